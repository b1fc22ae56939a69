package source

import (
	"path/filepath"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// withUserDir gives a source whose folder the user cannot write to, such as an organisation's baseline,
// a folder in the user's home to stand in for it. Once that has been applied, it stays in use.
func withUserDir(m schemas.Machine, src Source, query Query) Source {
	if src.File == "" {
		return src
	}
	dir := src.Dir
	if IsPersonalFile(m, src.File) {
		dir = filepath.Dir(PersonalFile(m)) // A link into the Nix store leads somewhere new after each change.
	}
	// The folder is spelled from the home folder, so that a copy of that finds the same stand-in.
	userDir := schemas.UserBase(m, filepath.FromSlash(paths.Shorten(m, m.Home, dir)))

	// A project's own file belongs with its editors' files, even in a checkout that is mounted read-only.
	_, inRepo := schemas.FindRepository(src.Dir)
	isProjectFile := inRepo && (!src.Trusted || query.ReadOnly)
	// Some systems give root a home with no write bit.
	isReadOnly := paths.IsReadOnlyFolder(src.Dir) && src.Dir != schemas.RealPath(m.Home)
	// Root can write beside the file, but the users who get a copy of the skeleton could not use a base there.
	isOutsideSkeleton := isSkeleton(m.Home) && !paths.Within(schemas.RealPath(m.Home), src.Dir) && !inRepo
	if bases.IsInstalled(m, userDir) || (isReadOnly && !isProjectFile) || isOutsideSkeleton {
		src.UserDir = userDir
	}
	return src
}

// isSkeleton reports whether a home folder has the name of the one that is copied for each new user, such
// as /etc/skel or /usr/share/skel.
func isSkeleton(home string) bool {
	return filepath.Base(home) == "skel"
}

// DefaultBase returns the base of a file that names none.
func (s Source) DefaultBase(m schemas.Machine) string {
	if s.UserDir == "" || bases.IsTrusted(m, s.Dir) {
		return s.Dir
	}
	return s.UserDir
}

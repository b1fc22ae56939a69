package source

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/legacy"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/textfile"
	"github.com/x7-code-line/x7/schemas"
)

// Query says which configuration to find.
type Query struct {
	Machine schemas.Machine
	File    string // File is the value of -f, or "".
	// ReadOnly takes a linked worktree's file as it is, even if the repository was applied from a copy of it.
	ReadOnly bool
	Base     string // Base, if File is empty, names the base whose file is wanted.
}

// Find looks in the order that docs/configuration.md gives.
func Find(query Query) (Source, error) {
	src, err := search(query)
	return withUserDir(query.Machine, src, query), err
}

func search(query Query) (Source, error) {
	m := query.Machine
	if query.Base != "" && query.File == "" {
		return ofBase(m, query.Base)
	}
	if path := NamedFile(m, query.File); path != "" {
		return existingNamed(path)
	}
	src, ok, err := searchUpward(m)
	switch {
	case err != nil:
		return Source{}, err
	case ok && query.ReadOnly:
		return src, nil
	case ok:
		return preferAppliedCopy(m, src), nil
	}
	if m.Getenv(schemas.BaseVar) != "" {
		return ofBaseVariable(m)
	}
	here := schemas.RealPath(m.Dir)
	repo, inRepo := schemas.FindRepository(here)
	if inRepo {
		if base, ok := bases.Nearest(m, repo); ok {
			return ofBase(m, base)
		}
	}
	// A base may have been applied from a file that lies elsewhere, or has another name.
	for _, dir := range []string{here, repo.Root} {
		if bases.IsTrusted(m, dir) {
			return ofBase(m, dir)
		}
	}
	if base := legacy.FindBase(m); base != "" && base != repo.Root {
		return Source{}, fmt.Errorf("x7-code-line is installed from %s, which has no %s yet: upgrade it with `x7 install --dir ...` in that folder",
			base, schemas.ConfigFile)
	}
	src, ok, err = InFolder(m, filepath.Dir(PersonalFile(m)))
	if ok || err != nil {
		return src, err
	}
	if system := schemas.SystemConfig(m); !inRepo && paths.Exists(system) {
		return found(m, system), nil
	}
	if !inRepo {
		return Source{}, NotFoundError{m.Dir}
	}
	return Source{Dir: repo.Root}, nil
}

// FindForEnable finds the source for enable and disable. It prefers the base whose hooks run here to a
// file that merely lies nearer, as one in a linked worktree does. Outside any project it takes the
// newest base, as x7-code-line did.
func FindForEnable(query Query) (Source, error) {
	src, err := searchForEnable(query)
	return withUserDir(query.Machine, src, query), err
}

func searchForEnable(query Query) (Source, error) {
	m := query.Machine
	if NamedFile(m, query.File) != "" {
		return search(query)
	}
	if m.Getenv(schemas.BaseVar) != "" {
		return ofBaseVariable(m)
	}
	here := schemas.RealPath(m.Dir)
	var nearest string
	if repo, ok := schemas.FindRepository(here); ok {
		nearest, _ = bases.Nearest(m, repo)
	}
	// A file that only declares hooks has no say in the trailer, so the one that counts this repository is meant.
	if bases.IsTrusted(m, here) && (nearest == "" || len(bases.Projects(m, here)) > 0) {
		return ofBase(m, here)
	}
	if nearest != "" {
		return ofBase(m, nearest)
	}
	if base := legacy.FindBase(m); base != "" {
		return ofBase(m, base)
	}
	src, err := search(query)
	if _, notFound := errors.AsType[NotFoundError](err); notFound {
		for newest := range schemas.Bases(m) {
			return ofBase(m, newest.Dir)
		}
	}
	return src, err
}

// FindForInstall finds the source for install, whose file need not exist yet. It does not search
// upward, since the folder that install runs in becomes a base.
func FindForInstall(m schemas.Machine, fileFlag string) (Source, error) {
	if path := NamedFile(m, fileFlag); path != "" {
		return withUserDir(m, Named(path), Query{}), nil
	}
	return forBaseAt(m, schemas.RealPath(m.Dir))
}

// FindForAddDir is FindForInstall for addDir. Outside a base, it takes the base that the environment
// names, or else the personal file, or else the nearest base above.
func FindForAddDir(m schemas.Machine, fileFlag string) (Source, error) {
	if NamedFile(m, fileFlag) != "" || couldBeBase(m, schemas.RealPath(m.Dir)) {
		return FindForInstall(m, fileFlag)
	}
	if m.Getenv(schemas.BaseVar) != "" {
		return forBaseAt(m, baseVariable(m))
	}
	if personal := Named(PersonalFile(m)); paths.Exists(personal.File) {
		return withUserDir(m, personal, Query{}), nil
	}
	listed := schemas.ListedBases(m)
	for dir := schemas.RealPath(m.Dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.Contains(listed, dir) {
			return forBaseAt(m, dir)
		}
	}
	return FindForInstall(m, fileFlag)
}

// forBaseAt returns the file in dir, or else the one that dir was applied from, or else a new one in dir.
func forBaseAt(m schemas.Machine, dir string) (Source, error) {
	src, ok, err := InFolder(m, dir)
	if ok || err != nil {
		return src, err
	}
	if slices.Contains(schemas.ListedBases(m), dir) {
		applied, err := ofBase(m, dir)
		if err == nil && applied.File != "" {
			return withUserDir(m, applied, Query{}), nil
		}
	}
	return found(m, filepath.Join(dir, schemas.ConfigFile)), nil
}

func existingNamed(path string) (Source, error) {
	src := Named(path)
	if !paths.Exists(path) {
		return Source{}, MissingFileError{File: filepath.Join(src.Dir, filepath.Base(path))}
	}
	if !paths.Exists(src.File) {
		src.File = "" // The user named x7.local.yaml, which then overrides the defaults.
	}
	return src, nil
}

func searchUpward(m schemas.Machine) (Source, bool, error) {
	for dir := schemas.RealPath(m.Dir); ; dir = filepath.Dir(dir) {
		src, ok, err := InFolder(m, dir)
		if ok || err != nil || dir == filepath.Dir(dir) {
			return src, ok, err
		}
	}
}

// preferAppliedCopy replaces a linked worktree's file with an identical one that the repository is
// already counted from, since worktrees share their git hooks.
func preferAppliedCopy(m schemas.Machine, src Source) Source {
	base, ok := bases.InSiblingWorktree(m, src.Dir)
	if !ok {
		return src
	}
	applied, _ := ofBase(m, base) // After an error it has no file, and so no text.
	appliedText, _ := textfile.Read(applied.File)
	ownText, _ := textfile.Read(src.File)
	if appliedText == nil || !bytes.Equal(ownText, appliedText) {
		return src
	}
	return applied
}

// ofBaseVariable returns the source of the base that X7_CODE_LINE_BASE names.
func ofBaseVariable(m schemas.Machine) (Source, error) {
	dir := baseVariable(m)
	if !couldBeBase(m, dir) {
		return Source{}, fmt.Errorf("%s names %s, where x7 is not installed: correct or unset it", schemas.BaseVar, dir)
	}
	return ofBase(m, dir)
}

func baseVariable(m schemas.Machine) string {
	return schemas.RealPath(paths.Absolute(m, m.Dir, m.Getenv(schemas.BaseVar)))
}

// couldBeBase reports whether dir has an x7.yaml, or an installation of x7 or of the npm package.
func couldBeBase(m schemas.Machine, dir string) bool {
	return bases.IsInstalled(m, dir) || legacy.IsInstalled(dir) || paths.Exists(filepath.Join(dir, schemas.ConfigFile))
}

// Package paths reads and writes paths as users type them, by the rules of a Machine's OS.
// It looks at the file system, but opens no file.
package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// WithSlashes writes a path of the machine's OS with forward slashes.
func WithSlashes(m schemas.Machine, path string) string {
	if m.OS == "windows" {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return path
}

// HasDrive reports whether a path starts at the root of a Windows drive, as C:\work does.
func HasDrive(path string) bool {
	if len(path) < 3 {
		return false
	}
	isLetter := ('a' <= path[0] && path[0] <= 'z') || ('A' <= path[0] && path[0] <= 'Z')
	return isLetter && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
}

// IsAbsolute follows the rules of the machine's OS, where filepath follows the OS that x7 was built for.
func IsAbsolute(m schemas.Machine, path string) bool {
	return strings.HasPrefix(WithSlashes(m, path), "/") || (m.OS == "windows" && HasDrive(path))
}

// StartsAtHome reports whether a path starts with ~ for the home folder.
func StartsAtHome(m schemas.Machine, path string) bool {
	return path == "~" || strings.HasPrefix(WithSlashes(m, path), "~/")
}

// IsRelative reports whether a path starts neither at the root nor at the home folder.
func IsRelative(m schemas.Machine, path string) bool {
	return !IsAbsolute(m, path) && !StartsAtHome(m, path)
}

// LooksLikeGlob reports whether a path has a character that a glob gives a meaning to.
func LooksLikeGlob(path string) bool { return strings.ContainsAny(path, "*?[{") }

// Absolute resolves a path that a user wrote, from dir or from ~.
func Absolute(m schemas.Machine, dir, path string) string {
	path = WithSlashes(m, path)
	switch {
	case StartsAtHome(m, path):
		return filepath.Join(m.Home, path[1:])
	case !IsAbsolute(m, path):
		return filepath.Join(dir, path)
	case filepath.VolumeName(path) == "":
		path = filepath.VolumeName(dir) + path
	}
	return filepath.Clean(path)
}

// Shorten writes dir for an x7.yaml in configDir so that it holds on as many machines as possible.
// It starts the path at configDir if it can, and otherwise at ~ if it can.
func Shorten(m schemas.Machine, configDir, dir string) string {
	starts := []struct{ dir, spelling string }{{configDir, "."}, {m.Home, "~"}, {schemas.RealPath(m.Home), "~"}}
	for _, start := range starts {
		for _, path := range []string{dir, schemas.RealPath(dir)} {
			rel, err := filepath.Rel(start.dir, path)
			if err == nil && filepath.IsLocal(rel) {
				return strings.TrimSuffix(start.spelling+"/"+filepath.ToSlash(rel), "/.")
			}
		}
	}
	return filepath.ToSlash(dir)
}

// DependsOnMachine reports whether a path that Shorten returned could be wrong on another machine.
func DependsOnMachine(shortened string) bool { return !strings.HasPrefix(shortened, ".") }

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// Exists reports whether anything is at path, even a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// WhyNotFolder says why a path is no folder that can be entered. It returns "" for such a folder.
func WhyNotFolder(path string) string {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		_, err = os.Stat(path + string(filepath.Separator) + ".")
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "does not exist"
	case err != nil:
		return "is not accessible (" + errors.Unwrap(err).Error() + ")"
	case !info.IsDir():
		return "is not a folder"
	}
	return ""
}

// Hint guesses why a path, as it was written, leads nowhere. It returns "" or a clause to append to a message.
func Hint(m schemas.Machine, written string) string {
	switch {
	case problem.Lookalike(written) != "":
		return "; it has " + problem.Lookalike(written)
	case strings.ContainsAny(written, "$%"):
		return "; variables are not expanded, but ~ is"
	case m.OS != "windows" && strings.Contains(written, `\`):
		return "; write paths with /, which works on Windows too"
	case strings.Contains(written, ","):
		return "; write several paths as a list: [a, b]"
	}
	return ""
}

// SplitList splits a variable as the machine's OS splits PATH.
func SplitList(m schemas.Machine, list string) []string {
	separator, quoted := ':', false
	if m.OS == "windows" {
		separator = ';'
	}
	var paths []string
	var path strings.Builder
	for _, r := range list + string(separator) {
		switch {
		case r == '"' && m.OS == "windows":
			quoted = !quoted
		case r != separator || quoted:
			path.WriteRune(r)
		default:
			paths = append(paths, strings.TrimSpace(path.String()))
			path.Reset()
		}
	}
	// Something is left over only after a quote that never closed.
	paths = append(paths, strings.TrimSuffix(path.String(), string(separator)))
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

package desired

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// slashed writes a path of the machine's OS with forward slashes.
func slashed(m schemas.Machine, path string) string {
	if m.OS == "windows" {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return path
}

func hasDrive(path string) bool {
	return len(path) >= 3 && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z' && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
}

// isAbsolute goes by the machine's OS, where filepath goes by the one that x7 was built for.
func isAbsolute(m schemas.Machine, path string) bool {
	return strings.HasPrefix(slashed(m, path), "/") || m.OS == "windows" && hasDrive(path)
}

func startsAtHome(m schemas.Machine, path string) bool {
	return path == "~" || strings.HasPrefix(slashed(m, path), "~/")
}

// absolute resolves a path that a user wrote, from dir or from ~.
func absolute(m schemas.Machine, dir, path string) string {
	path = slashed(m, path)
	switch {
	case startsAtHome(m, path):
		return filepath.Join(m.Home, path[1:])
	case !isAbsolute(m, path):
		return filepath.Join(dir, path)
	case filepath.VolumeName(path) == "":
		path = filepath.VolumeName(dir) + path
	}
	return filepath.Clean(path)
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// notFolder says why a path is no folder that can be entered; "" if it is one.
func notFolder(path string) string {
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

// pathHint guesses why a path, as it was written, leads nowhere.
func pathHint(m schemas.Machine, written string) string {
	switch {
	case lookalike(written) != "":
		return "; it has " + lookalike(written)
	case strings.ContainsAny(written, "$%"):
		return "; variables are not expanded, but ~ is"
	case m.OS != "windows" && strings.Contains(written, `\`):
		return "; write paths with /, which works on Windows too"
	case strings.Contains(written, ","):
		return "; write several paths as a list: [a, b]"
	}
	return ""
}

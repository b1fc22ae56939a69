package launcher

import (
	"os"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/schemas"
)

// Binary returns the x7 that hooks are to run, free of symlinks, or "" if there is none. It is the
// given executable if that exists, or else the x7 on PATH, or else what the launcher runs now.
func Binary(m schemas.Machine, executable string) string {
	if binary := resolveExisting(executable); binary != "" {
		return binary
	}
	if binary := resolveExisting(findOnPath(m)); binary != "" {
		return binary
	}
	return resolveExisting(Path(m))
}

// resolveExisting returns the absolute final target of path, or "" if there is no such file.
func resolveExisting(path string) string {
	if path == "" {
		return ""
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return ""
	}
	absolute, err := filepath.Abs(resolved)
	if err != nil {
		return ""
	}
	return absolute
}

// findOnPath returns the first x7 on PATH that does not depend on the launcher, or "".
func findOnPath(m schemas.Machine) string {
	launcher := Path(m)
	for path := range program.Installed(m, filepath.Base(launcher)) {
		if !leadsThrough(path, launcher) {
			return path
		}
	}
	return ""
}

// leadsThrough reports whether link is path itself, or one of the symlinks that lead from path to a file.
func leadsThrough(path, link string) bool {
	for range disk.MaxSymlinks {
		dir := schemas.RealPath(filepath.Dir(path))
		if filepath.Join(dir, filepath.Base(path)) == link {
			return true
		}
		target, err := os.Readlink(path)
		if err != nil {
			return false
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return false
}

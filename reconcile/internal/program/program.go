// Package program searches a Machine's PATH for programs. It starts none.
package program

import (
	"iter"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// Find returns the executable file that a shell would start for a name: the first one on the Machine's
// PATH, or the one at that path from the working folder if the name holds a slash.
func Find(m schemas.Machine, name string) (path string, found bool) {
	dirs := filepath.SplitList(m.Getenv("PATH"))
	if strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		dirs = []string{""}
	}
	for path := range executablesIn(m, dirs, name) {
		return path, true
	}
	return "", false
}

// Installed yields every program of a name on the Machine's PATH, in PATH's order. It leaves out the
// relative entries of PATH, since what they hold depends on the working folder.
func Installed(m schemas.Machine, name string) iter.Seq[string] {
	dirs := slices.DeleteFunc(filepath.SplitList(m.Getenv("PATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	return executablesIn(m, dirs, name)
}

func executablesIn(m schemas.Machine, dirs []string, name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, dir := range dirs {
			candidate := filepath.Join(dir, name)
			if !filepath.IsAbs(candidate) {
				candidate = filepath.Join(m.Dir, candidate)
			}
			path, err := exec.LookPath(candidate)
			if err != nil {
				continue
			}
			if !yield(path) {
				return
			}
		}
	}
}

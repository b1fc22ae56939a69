// Package program finds a program as a shell on a Machine would. It starts none.
package program

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// Find returns the executable file that a name stands for: on the Machine's PATH, or from its
// working folder if the name is a path.
func Find(m schemas.Machine, name string) (path string, found bool) {
	dirs := filepath.SplitList(m.Getenv("PATH"))
	if strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		if path = filepath.Join(dir, name); !filepath.IsAbs(path) {
			path = filepath.Join(m.Dir, path)
		}
		if path, err := exec.LookPath(path); err == nil {
			return path, true
		}
	}
	return "", false
}

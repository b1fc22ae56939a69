package schemas

import (
	"cmp"
	"path/filepath"
	"strings"
)

// SystemRootVar names a folder that stands for the root of the file system in every machine-wide
// path. It lets `scope: system` be tried without touching the machine.
const SystemRootVar = "X7_SYSTEM_ROOT"

// SystemPath is a machine-wide path on each OS, with forward slashes. On Windows it starts with
// %ProgramData% or %ProgramFiles%. Every OS that is not named takes the path for Linux.
type SystemPath struct {
	Linux, Darwin, Windows string
}

// On returns the path on a machine, or "" if its OS has none.
func (p SystemPath) On(m Machine) string {
	path, root := p.Linux, m.Getenv(SystemRootVar)
	switch m.OS {
	case "darwin":
		path = p.Darwin
	case "windows":
		path = p.Windows
	}
	if path == "" {
		return ""
	}
	if rest, hasVariable := strings.CutPrefix(path, "%"); hasVariable {
		variable, below, _ := strings.Cut(rest, "%")
		usual := strings.Replace(variable, "ProgramFiles", "Program Files", 1)
		if root == "" {
			return filepath.Join(cmp.Or(m.Getenv(variable), `C:\`+usual), below)
		}
		path = usual + below
	}
	return filepath.Join(root, path)
}

// SystemFiles says where an editor keeps the hooks that it runs for every user of a machine. The
// zero value says that it has no such place. Names are slash-separated and relative to Dir.
type SystemFiles struct {
	Dir SystemPath
	// Hooks is the file that x7 writes. It is a drop-in if the editor has those.
	Hooks string
	// Settings is the JSON file that takes `settings:`; "" if there is none.
	Settings string
	// HooksKey, if set, replaces Shape.HooksKey in these files.
	HooksKey string
	// Pin, if set, keeps users from switching hooks off.
	Pin *Pin
}

// Pin is a key of a TOML file that x7 sets to true, unless the file sets it already.
type Pin struct {
	File, Table, Key string
}

// HasSystemScope reports whether the editor reads hooks from a machine-wide file.
func (e *Editor) HasSystemScope() bool {
	return e.Files.System.Hooks != ""
}

// AtSystemScope returns the editor as it reads its machine-wide files. They lie in Files.System.Dir.
func (e *Editor) AtSystemScope() *Editor {
	scoped, system := *e, e.Files.System
	scoped.Files.Hooks, scoped.Files.Settings, scoped.Files.Local = system.Hooks, system.Settings, ""
	scoped.Files.Overriding = nil
	scoped.Shape.HooksKey = cmp.Or(system.HooksKey, e.Shape.HooksKey)
	return &scoped
}

// SystemBase returns the folder of the machine-wide x7.yaml. It is also the base of the machine's one
// installation at system scope, whichever file that is applied from. On Windows it is not under
// ProgramData, where any user may make a folder.
func SystemBase(m Machine) string {
	return SystemPath{Linux: "/etc/x7", Darwin: "/etc/x7", Windows: "%ProgramFiles%/x7"}.On(m)
}

// SystemLauncher returns the x7 that machine-wide hooks call. It is not under /usr/local, which
// Homebrew gives to one user.
func SystemLauncher(m Machine) string {
	return SystemPath{Linux: "/opt/x7/bin/x7", Darwin: "/opt/x7/bin/x7", Windows: "%ProgramFiles%/x7/bin/x7.exe"}.On(m)
}

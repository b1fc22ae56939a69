// Package systemwide says how the installation at system scope differs from a user's. It writes nothing.
//
// That installation is planned as if the machine were one more user, whose home folder is the system
// base. So it has a lock, a base list and a launcher of its own, and reads no state that a user can write,
// even where sudo has kept that user's HOME.
package systemwide

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/schemas"
)

// MachineFor returns m as the base in dir sees it.
func MachineFor(m schemas.Machine, dir string) schemas.Machine {
	if dir == schemas.SystemBase(m) {
		m.Home = dir
	}
	return m
}

// Is reports whether m is the machine as the system base sees it.
func Is(m schemas.Machine) bool {
	return filepath.Base(m.Home) == "system" && m.Home == schemas.SystemBase(m)
}

// EditorNamed is schemas.EditorNamed, with the editor as it reads the files that m plans.
func EditorNamed(m schemas.Machine, name string) *schemas.Editor {
	editor := schemas.EditorNamed(name)
	if editor != nil && Is(m) {
		return editor.AtSystemScope()
	}
	return editor
}

// HasRights reports whether this process may change the machine-wide files.
func HasRights(m schemas.Machine) bool {
	root := m.Getenv(schemas.SystemRootVar)
	if root == "" {
		return disk.IsAdministrator()
	}
	// A stand-in for the root is for whoever may write it. Its mode holds for root too.
	info, err := os.Stat(root)
	return err == nil && info.Mode()&0o222 != 0 && disk.Writable(root)
}

// LacksRights reports whether m is the system base's, and this process may not change that.
func LacksRights(m schemas.Machine) bool {
	return Is(m) && !HasRights(m)
}

// NoRightsError tells the user to run the command again with the rights that it needs.
func NoRightsError(m schemas.Machine) error {
	if root := m.Getenv(schemas.SystemRootVar); root != "" && !disk.Exists(root) {
		return fmt.Errorf("%s names %s, which does not exist: make that folder, or unset the variable. Nothing was written", schemas.SystemRootVar, root)
	}
	remedy := "run the command again with sudo"
	if m.OS == "windows" {
		remedy = "run the command again as an administrator, or with sudo"
	}
	return fmt.Errorf("scope: system changes machine-wide files, and you do not have the rights: %s. Nothing was written", remedy)
}

// RejectUsersFolders returns an error if an ordinary user could replace one of the folders above path.
// That user could then change what every other user's hooks run, or lead root's write elsewhere.
func RejectUsersFolders(path string) error {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if disk.OthersMayChange(dir) {
			return fmt.Errorf("x7 will not use %s for every user, because someone other than root may change %s: "+
				"run `sudo chown root %[2]s` and `sudo chmod o-w %[2]s`", path, dir)
		}
	}
	return nil
}

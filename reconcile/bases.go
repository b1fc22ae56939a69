package reconcile

import (
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// Bases returns the user's bases, the newest last. One may have been deleted since it was listed.
func Bases(m schemas.Machine) ([]string, error) {
	list, err := state.ReadBaseList(m)
	return list.Doc.Bases, err
}

// Installation is a base, and what it was last applied from.
type Installation struct {
	Base string
	File string // File is the x7.yaml, or "" if the defaults serve.
	// Named is set if the user has named File with -f, so that it may be named again on their behalf.
	Named bool
}

// Installations returns the bases that are installed: the system's, if this process may change it, and
// then the user's, the newest last.
func Installations(m schemas.Machine) ([]Installation, error) {
	dirs, err := Bases(m)
	if err != nil {
		return nil, err
	}
	if systemwide.HasRights(m) {
		dirs = append([]string{schemas.SystemBase(m)}, dirs...)
	}
	var installations []Installation
	for _, dir := range dirs {
		seen := systemwide.MachineFor(m, dir)
		opened, isInstalled := schemas.OpenBase(seen, dir)
		if !isInstalled {
			continue
		}
		// If either of these cannot be read, planning the base says why.
		install, _ := opened.Install(seen)
		base, err := state.ReadBase(seen, dir)
		named := err == nil && install.Config != "" && base.Records.NamedFile == install.Config
		if systemwide.Is(seen) && (disk.OthersMayChange(install.Config) || systemwide.RejectUsersFolders(install.Config) != nil) {
			named = false // A user may have edited the file since root chose it.
		}
		installations = append(installations, Installation{Base: dir, File: install.Config, Named: named})
	}
	return installations, nil
}

package planner

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/launcher"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// This file plans the two things in the home folder that all of a user's bases share.

// planBaseList adds the base to the base list or takes it off, as d.next.Installed says.
func planBaseList(d *draft) error {
	const why = "the list of your installations"
	base, list := d.base, d.base.List
	if d.next.Installed == base.Listed && !base.WasListedAt(base.MovedFrom) {
		return nil
	}
	if list.Found.Kind == entry.File && !list.Valid && !json.Valid(list.Found.Data) {
		d.warnf("%s cannot be read, and is started afresh: if you have other installations, run `x7 apply` in each.", list.Path)
	}
	bases := slices.DeleteFunc(slices.Clone(list.Doc.Bases), func(dir string) bool {
		// A base whose parent is missing too stays, because it may be on a drive that is not mounted.
		return dir == base.Dir || dir == base.MovedFrom || (!disk.Exists(dir) && disk.Exists(filepath.Dir(dir)))
	})
	if d.next.Installed {
		bases = append(bases, base.Dir)
	}
	if len(bases) == 0 {
		d.add(list.StepsToRemove(why)...)
		return nil
	}
	return planStateFile(d, list, schemas.BaseList{FormatVersion: schemas.FormatVersion, Bases: bases, Origin: schemas.OriginOf(d.request.Machine, "")}, why)
}

// hooksCallX7 reports whether any of the configuration's hooks runs x7 itself.
func hooksCallX7(config *desired.State) bool {
	callsX7 := slices.ContainsFunc(config.Hooks, func(hook desired.Hook) bool { return hook.Script != "" || hook.Portable != nil })
	return config.Counts() || callsX7
}

func needsLauncher(request Request) bool {
	usual := ""
	if systemwide.Is(request.Machine) {
		usual = launcher.Name(request.Machine)
	}
	return request.Config.Binary == usual && hooksCallX7(request.Config)
}

// planLauncher installs the launcher if d.next.NeedsLauncher is set, and removes it once no base needs it.
func planLauncher(d *draft) error {
	m, base := d.request.Machine, d.base
	neededByOthers, wasCopy := false, base.Records.CopiedLauncher
	for _, other := range base.Others {
		neededByOthers = neededByOthers || other.Records.NeedsLauncher
		wasCopy = wasCopy || other.Records.CopiedLauncher
	}
	if d.next.NeedsLauncher {
		steps, isCopy, err := launcher.StepsToInstall(m, d.request.Executable, wasCopy)
		d.add(steps...)
		d.next.CopiedLauncher = isCopy
		return err
	}

	d.next.CopiedLauncher = false
	lastBaseLeaves := !d.next.Installed && base.Listed && !isUserSideOfSystem(m, base) && len(base.Others) == 0
	if neededByOthers || (!base.Records.NeedsLauncher && !lastBaseLeaves) {
		return nil
	}
	steps, err := launcher.StepsToRemove(m, wasCopy)
	if len(steps) > 0 {
		d.add(steps...)
		// Whichever base made the launcher's folders, they go when this step leaves them empty.
		d.next.Folders = append(d.next.Folders, launcher.Folders(m)...)
	}
	return err
}

package planner

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/configblock"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/launcher"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// CheckSystem plans the machine-wide files for a user who may not change them. That user cannot read
// the records either, so it looks only for what is missing. Its plan cannot be applied.
func CheckSystem(request Request, base *state.Base) (*Plan, error) {
	d := newDraft(request, base)
	files, err := declaredFiles(d, permitAnyPath)
	if err != nil {
		return nil, err
	}
	if err := d.runTasks(fileTasks(d, files)); err != nil {
		return nil, err
	}
	if err := planPins(d, request.Config); err != nil {
		return nil, err
	}
	if needsLauncher(request) && !disk.Exists(launcher.Path(request.Machine)) {
		d.next.NeedsLauncher = true
		if err := planLauncher(d); err != nil {
			return nil, err
		}
	}
	found, err := readCoverage(request.Machine, base)
	if err != nil {
		return nil, err
	}
	doc, err := coverageDoc(request.Machine, request.Config)
	if err != nil {
		return nil, err
	}
	if found.Doc.Settings != nil {
		doc.Settings.GitHooksEnabled = found.Doc.Settings.GitHooksEnabled // That is for each user to choose.
	}
	if err := planStateFile(d, found, doc, whyCoverage); err != nil {
		return nil, err
	}
	plan := d.toPlan()
	plan.IsCheck = true
	return plan, nil
}

// planPins keeps users from switching off the hooks of each editor at system scope that allows it.
// It takes out every other pin, and all of them if config is nil.
func planPins(d *draft, config *desired.State) error {
	m := d.request.Machine
	if !systemwide.Is(m) {
		return nil
	}
	withFiles := d.changedEditors()
	for _, editor := range schemas.Editors() {
		system := editor.Files.System
		if system.Pin == nil {
			continue
		}
		path := filepath.Join(system.Dir.On(m), system.Pin.File)
		var err error
		if _, hasFiles := withFiles[editor.Name]; hasFiles && config != nil {
			err = planPin(d, editor, path)
		} else {
			err = planRewrite(d, path, "no longer pins the hooks of "+editor.Title, func(data []byte) ([]byte, error) {
				return configblock.RemovePin(data, *system.Pin)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func planPin(d *draft, editor *schemas.Editor, path string) error {
	return planRewrite(d, path, "keeps users from switching off the hooks of "+editor.Title, func(data []byte) ([]byte, error) {
		pinned, err := configblock.SetPin(data, *editor.Files.System.Pin)
		if err != nil {
			d.warnf("The hooks of %s are not pinned on, and %s is left as it is: %v.", editor.Title, path, err)
			return data, nil
		}
		return pinned, nil
	})
}

// planSystemSwitch passes `x7 enable` and `x7 disable` on to every user.
func planSystemSwitch(d *draft) error {
	if !systemwide.Is(d.request.Machine) {
		return nil
	}
	found, err := readCoverage(d.request.Machine, d.base)
	if err != nil || found.Doc.Settings == nil {
		return err
	}
	doc, settings := found.Doc, *found.Doc.Settings
	settings.GitHooksEnabled = d.request.Config.Enabled
	doc.Settings = &settings
	return planStateFile(d, found, doc, whyHookState)
}

// checkSystemFiles refuses machine-wide files that a user could tamper with, and warns of those that
// not every user's editor will load.
func checkSystemFiles(d *draft) error {
	if !systemwide.Is(d.request.Machine) {
		return nil
	}
	names := slices.Concat(journal.Paths(d.steps), slices.Collect(maps.Keys(d.links)))
	for _, path := range append(names, d.base.StorePath) {
		if err := systemwide.RejectUsersFolders(path); err != nil {
			return err
		}
	}
	if d.request.Machine.OS == "windows" {
		return nil
	}
	for _, path := range slices.Sorted(maps.Keys(d.next.Files)) {
		if info, err := os.Stat(path); err == nil && info.Mode()&0o026 != 0o004 {
			d.warnf("%s has mode %o, so an editor may not load it for every user: run `sudo chmod 644` on it.", path, info.Mode().Perm())
		}
	}
	return nil
}

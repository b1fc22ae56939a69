package planner

import (
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/state"
)

// permitFunc returns an error for a path that x7 may not write. It is usually desired.State.Permit,
// which keeps a configuration that may have come with a clone inside its own repository.
type permitFunc = func(path string) error

func permitAnyPath(string) error { return nil }

// permitTarget asks whether x7 may write target, which is where the symlinks in name lead.
func permitTarget(permit permitFunc, name, target string) error {
	err := permit(target)
	if err != nil && name != target {
		return fmt.Errorf("%s leads through a symlink: %w", name, err)
	}
	return err
}

// draftWithConfigEdits starts a draft with the configuration's warnings, and with the edits to the
// YAML files that a command such as `x7 disable` has asked for.
func draftWithConfigEdits(request Request, base *state.Base, permit permitFunc) (*draft, error) {
	d := newDraft(request, base)
	d.warnings = slices.Concat(request.Config.Warnings, d.warnings)
	for _, edit := range request.Config.Edits {
		if err := planConfigEdit(d, edit, permit); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func planConfigEdit(d *draft, edit desired.Edit, permit permitFunc) error {
	path, err := disk.Resolve(edit.Path)
	if err != nil {
		return err
	}
	if path != edit.Path {
		if err := permitTarget(permit, edit.Path, path); err != nil {
			return err
		}
	}
	found, err := disk.Read(path)
	if err != nil {
		return err
	}
	if found.Holds(edit.After) {
		return nil
	}
	if !found.Holds(edit.Before) {
		return fmt.Errorf("%s %w: run the command again", edit.Path, journal.ErrChanged)
	}
	d.add(journal.Rewrite(path, found, edit.After, "the configuration"))
	return nil
}

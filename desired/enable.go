package desired

import (
	"fmt"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/edits"
	"github.com/x7-code-line/x7/desired/internal/legacy"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/schemas"
)

// SetEnabled sets `enabled` in x7.local.yaml. It returns the state that results, of which the caller
// applies only Edits and Enabled. A repository that has gone does not stop it.
func SetEnabled(options Options, on bool) (*State, error) {
	m := options.Machine
	src, err := source.FindForEnable(source.Query(options))
	if err != nil {
		return nil, err
	}
	pending := edits.New(m, src)
	if err := pending.SetEnabled(on); err != nil {
		return nil, err
	}
	l, err := newLoader(m, src, pending.Unsaved())
	if err != nil {
		return nil, err
	}
	l.allowMissingRepos = true
	state, err := l.resolve()
	if err != nil {
		return nil, err
	}
	if state.Enabled != on {
		return nil, fmt.Errorf("X7_ENABLED=%s overrides %s, so the next apply would undo this: unset it first",
			m.Getenv("X7_ENABLED"), schemas.LocalConfigFile)
	}

	// Only the base's state folder is written. The user has already chosen a base that this file was applied to.
	var chosenFolders []string
	if base, ok := bases.AppliedFrom(m, src.File); ok && base == state.Base {
		chosenFolders = []string{base, schemas.StateDir(base)}
	}
	state.confinement, err = l.confine(&State{Base: state.Base}, chosenFolders)
	if err != nil {
		return nil, err
	}

	state.Warnings = nil // The warnings about other keys do not concern this command.
	if legacy.IsInstalled(state.Base) {
		pending.Warn("the hooks are still those of the npm package: run `x7 install --dir ...` in " + state.Base + " to replace them")
	} else if !bases.IsInstalled(m, state.Base) {
		pending.Warn("nothing is installed from " + state.Base + " yet: this takes effect with `x7 apply`")
	}
	if err := state.addEdits(pending); err != nil {
		return nil, err
	}
	return state, nil
}

package desired

import (
	"errors"
	"fmt"

	"github.com/x7-code-line/x7/schemas"
)

// SetEnabled sets `enabled` in x7.local.yaml. It returns the state that results, for its edits and
// its switch to be applied alone. A repository that has gone does not stop it.
func SetEnabled(options Options, on bool) (*State, error) {
	m := options.Machine
	src, err := findSwitch(options)
	if err != nil {
		return nil, err
	}
	r := newRevision(m, src)
	if err := r.setEnabled(on); err != nil {
		return nil, err
	}
	l, err := r.load()
	if err != nil {
		return nil, err
	}
	l.lenient = true
	state, err := l.state()
	if err != nil {
		return nil, err
	}
	if state.Enabled != on {
		return nil, fmt.Errorf("X7_ENABLED=%s overrides %s, so the next apply would undo this: unset it first",
			m.Getenv("X7_ENABLED"), schemas.LocalConfigFile)
	}
	// Only the base's state is written, and a base that this file was applied to is already chosen.
	var chosen []string
	if base, ok := appliedFrom(m, src.file); ok && base == state.Base {
		chosen = append(chosen, base, schemas.StateDir(base))
	}
	written := &State{Base: state.Base}
	if err := l.confine(written, chosen); err != nil {
		return nil, err
	}
	state.confinement, state.Warnings = written.confinement, nil
	if oldInstallIn(state.Base) != "" {
		r.warnings = append(r.warnings, "the hooks are still those of the npm package: run `x7 install --dir ...` in "+state.Base+" to replace them")
	} else if !isInstalled(state.Base) {
		r.warnings = append(r.warnings, "nothing is installed from "+state.Base+" yet: this takes effect with `x7 apply`")
	}
	return r.finish(state)
}

// findSwitch puts the base whose hooks run here before any file that merely lies nearer, as in a
// linked worktree. Outside any project it takes the newest base, as x7-code-line did.
func findSwitch(options Options) (source, error) {
	m := options.Machine
	if namedFile(options) != "" {
		return find(options)
	}
	if m.Getenv(schemas.BaseVar) != "" {
		return sourceOfNamedBase(m)
	}
	here := schemas.RealPath(m.Dir)
	if isOwnBase(m, here) {
		return sourceOfBase(m, here)
	}
	if repo, ok := schemas.FindRepository(here); ok {
		if base, ok := schemas.BaseCounting(m, repo); ok {
			return sourceOfBase(m, base.Dir)
		}
	}
	if old := oldBaseFor(m); old != "" {
		return sourceOfBase(m, old)
	}
	src, err := find(options)
	if errors.As(err, new(nowhereError)) {
		for base := range schemas.Bases(m) {
			return sourceOfBase(m, base.Dir)
		}
	}
	return src, err
}

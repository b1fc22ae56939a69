package desired

import "github.com/x7-code-line/x7/schemas"

const localHeader = "# Overrides x7.yaml on this machine. Keep it out of git.\n"

// revision is a set of edits to one source's files, and the configuration that they lead to.
type revision struct {
	machine  schemas.Machine
	source   source
	drafts   map[string]*draft
	warnings []string
}

func newRevision(m schemas.Machine, src source) *revision {
	return &revision{machine: m, source: src, drafts: map[string]*draft{}}
}

func (r *revision) open(path, header string) (*draft, error) {
	if d, ok := r.drafts[path]; ok {
		return d, nil
	}
	d, err := openDraft(path, header)
	if err == nil {
		r.drafts[path] = d
	}
	return d, err
}

func (r *revision) setEnabled(on bool) error {
	d, err := r.open(r.source.localFile(), localHeader)
	if err != nil {
		return err
	}
	return d.setSwitch("enabled", on)
}

// keepOff makes a switch that only the state folder remembers part of the configuration.
func (r *revision) keepOff() error {
	r.warnings = append(r.warnings, "the trailer was switched off here, and stays off: `x7 enable` switches it on")
	return r.setEnabled(false)
}

func (r *revision) load() (*loader, error) {
	edited := map[string][]byte{}
	for path, d := range r.drafts {
		edited[path] = d.bytes()
	}
	return newLoader(r.machine, r.source, edited)
}

// finish gives a state, which has been confined, the edits that lead to it.
func (r *revision) finish(state *State) (*State, error) {
	state.Warnings = append(state.Warnings, r.warnings...)
	for _, path := range []string{r.source.file, r.source.localFile()} {
		d, ok := r.drafts[path]
		if !ok {
			continue
		}
		for _, edit := range d.edits() {
			if err := state.Permit(edit.Path); err != nil {
				return nil, err
			}
			state.Edits = append(state.Edits, edit)
		}
		if path == r.source.localFile() {
			edits, warnings := keepOutOfGit(r.machine, path)
			state.Edits, state.Warnings = append(state.Edits, edits...), append(state.Warnings, warnings...)
		}
	}
	return state, nil
}

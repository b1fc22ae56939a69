package desired

import (
	"path/filepath"

	"github.com/x7-code-line/x7/schemas"
)

const localHeader = "# Overrides x7.yaml on this machine. Keep it out of git.\n"

// revision is a set of edits to one source's files, and the configuration that they lead to.
type revision struct {
	machine schemas.Machine
	source  source
	drafts  map[string]*draft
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
	d, err := r.open(filepath.Join(r.source.dir, schemas.LocalConfigFile), localHeader)
	if err != nil {
		return err
	}
	return d.setSwitch("enabled", on)
}

func (r *revision) load() (*loader, error) {
	edited := map[string][]byte{}
	for path, d := range r.drafts {
		edited[path] = d.bytes()
	}
	return newLoader(r.machine, r.source, edited)
}

// edits returns what the reconciler must write for state to be the configuration on disk.
func (r *revision) edits(state *State) ([]Edit, error) {
	var edits []Edit
	for _, path := range []string{r.source.file, r.source.localFile()} {
		d, ok := r.drafts[path]
		if !ok {
			continue
		}
		for _, edit := range d.edits() {
			if err := state.Permit(edit.Path); err != nil {
				return nil, err
			}
			edits = append(edits, edit)
		}
		if filepath.Base(path) == schemas.LocalConfigFile {
			more, warnings := keepOutOfGit(r.machine, path)
			edits, state.Warnings = append(edits, more...), append(state.Warnings, warnings...)
		}
	}
	return edits, nil
}

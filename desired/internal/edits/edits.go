// Package edits drafts changes to x7.yaml and x7.local.yaml, and returns them as bytes. It writes nothing.
package edits

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/git"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/desired/internal/textfile"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
	"github.com/x7-code-line/x7/schemas"
)

// LocalHeader starts a new x7.local.yaml.
const LocalHeader = "# Overrides x7.yaml on this machine. Keep it out of git.\n"

// Pending holds changes to one source's YAML files that have not been written.
type Pending struct {
	machine  schemas.Machine
	source   source.Source
	drafts   map[string]*yamldoc.Draft // drafts is keyed by the files' paths.
	warnings []string
}

// New returns a Pending with no change yet.
func New(m schemas.Machine, src source.Source) *Pending {
	return &Pending{machine: m, source: src, drafts: map[string]*yamldoc.Draft{}}
}

// Warn adds warnings to those that Finish returns.
func (p *Pending) Warn(warnings ...string) { p.warnings = append(p.warnings, warnings...) }

// Draft returns the draft of a file. A file that does not exist starts with the header.
func (p *Pending) Draft(path, header string) (*yamldoc.Draft, error) {
	if draft := p.drafts[path]; draft != nil {
		return draft, nil
	}
	original, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	draft, err := yamldoc.NewDraft(path, original, header)
	if err != nil {
		return nil, err
	}
	p.drafts[path] = draft
	return draft, nil
}

// SetEnabled sets `enabled` in x7.local.yaml.
func (p *Pending) SetEnabled(on bool) error {
	draft, err := p.Draft(p.source.LocalFile(), LocalHeader)
	if err != nil {
		return err
	}
	return draft.SetBool("enabled", on)
}

// KeepDisabled records in x7.local.yaml that the trailer is off, which only the state folder knew.
func (p *Pending) KeepDisabled() error {
	p.Warn("the trailer was switched off here, and stays off: `x7 enable` switches it on")
	return p.SetEnabled(false)
}

// Unsaved returns the content of each drafted file, by path.
func (p *Pending) Unsaved() map[string][]byte {
	unsaved := map[string][]byte{}
	for path, draft := range p.drafts {
		unsaved[path] = draft.Bytes()
	}
	return unsaved
}

// Edit is a change to one file.
type Edit struct {
	Path          string // Path is free of symlinks.
	Before, After []byte // Before is nil if the file does not exist.
}

// Finish returns the edits to write, and their warnings. It asks permit about each YAML file that changes.
func (p *Pending) Finish(permit func(path string) error) (edits []Edit, warnings []string, err error) {
	warnings = slices.Clone(p.warnings)
	for _, path := range p.source.Files() {
		draft := p.drafts[path]
		if draft == nil {
			continue
		}
		edit := Edit{Path: schemas.RealPath(path), Before: draft.Original, After: draft.Bytes()}
		if !bytes.Equal(edit.Before, edit.After) {
			if err := permit(edit.Path); err != nil {
				return nil, nil, err
			}
			edits = append(edits, edit)
		}
		if path == p.source.LocalFile() && p.source.UserDir == "" {
			excludeEdits, excludeWarnings := keepOutOfGit(p.machine, path)
			edits = append(edits, excludeEdits...)
			warnings = append(warnings, excludeWarnings...)
		}
	}
	return edits, warnings, nil
}

// keepOutOfGit adds the local file's name to info/exclude, which belongs to this clone alone, unless
// git ignores the file already. It returns a warning where that cannot help.
func keepOutOfGit(m schemas.Machine, localFile string) (edits []Edit, warnings []string) {
	dir, name := filepath.Split(localFile)
	repo, inRepo := schemas.FindRepository(dir)
	if !inRepo {
		return nil, nil
	}
	useGitignore := []string{localFile + " is meant for this machine: add it to .gitignore"}
	ignored, err := git.IsIgnored(m, localFile)
	switch {
	case err != nil:
		return nil, useGitignore
	case ignored:
		return nil, nil
	case git.MayBeTracked(m, localFile):
		return nil, []string{fmt.Sprintf("%s is meant for this machine, but git tracks it: run `git rm --cached %s`", localFile, name)}
	}
	excludeFile := schemas.RealPath(filepath.Join(repo.CommonDir, "info", "exclude"))
	before, err := textfile.Read(excludeFile)
	// If the name is there and git still does not ignore the file, a stronger rule overrides info/exclude.
	if err != nil || slices.Contains(strings.Fields(string(before)), name) {
		return nil, useGitignore
	}
	after := string(before)
	if after != "" && !strings.HasSuffix(after, "\n") {
		after += "\n"
	}
	return []Edit{{Path: excludeFile, Before: before, After: []byte(after + name + "\n")}}, nil
}

package planner

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// This file plans what makes a glob a standing rule: coverage.json, and a marker in each repository that has joined.

const whyCoverage = "the repositories to count as they appear"

func isUserSideOfSystem(m schemas.Machine, base *state.Base) bool {
	return base.Dir == schemas.UserSideOfSystem(m)
}

func readCoverage(m schemas.Machine, base *state.Base) (state.File[schemas.AppliedCoverage], error) {
	dir := base.StateDir
	if systemwide.Is(m) || isUserSideOfSystem(m, base) {
		dir = schemas.SystemBase(m)
	}
	return state.ReadFile[schemas.AppliedCoverage](filepath.Join(dir, schemas.CoverageFile))
}

// planCoverage makes coverage.json and git's own configuration match config. Nil takes them out.
func planCoverage(d *draft, config *desired.State) error {
	m := d.request.Machine
	if isUserSideOfSystem(m, d.base) {
		return nil // The system base has them for every user.
	}
	found, err := readCoverage(m, d.base)
	if err != nil {
		return err
	}
	if config == nil || (len(config.Coverage) == 0 && !systemwide.Is(m)) {
		d.add(found.StepsToRemove(whyCoverage)...)
		return planFirstCommitHooks(d, nil)
	}
	doc, err := coverageDoc(m, config)
	if err != nil {
		return err
	}
	if err := planStateFile(d, found, doc, whyCoverage); err != nil {
		return err
	}
	return planFirstCommitHooks(d, config)
}

func coverageDoc(m schemas.Machine, config *desired.State) (schemas.AppliedCoverage, error) {
	// This leaves out what is the same for no two machines, and what `x7 disable` changes by itself.
	applied := *config
	applied.File, applied.Base, applied.Enabled = "", "", false
	applied.Repos, applied.Coverage, applied.Ignore, applied.Explicit, applied.Edits, applied.Warnings = nil, nil, nil, nil, nil, nil
	text, err := json.Marshal(applied)
	if err != nil {
		return schemas.AppliedCoverage{}, err
	}
	doc := schemas.AppliedCoverage{FormatVersion: schemas.FormatVersion, Rules: config.Coverage, Binary: config.Binary, Config: text}
	if systemwide.Is(m) {
		settings := hookStateDoc(config)
		settings.Explicit = nil // No base is farther away, so there is nothing to override.
		doc.File, doc.Revision, doc.Settings = config.File, disk.Sum(text)[:16], &settings
	}
	return doc, nil
}

// appliedConfig returns the configuration that coverageDoc stored, with no repositories.
func appliedConfig(doc schemas.AppliedCoverage, base, file string) (*desired.State, error) {
	config := &desired.State{}
	if err := json.Unmarshal(doc.Config, config); err != nil {
		return nil, err
	}
	config.Base, config.File, config.Coverage, config.Enabled = base, file, doc.Rules, true
	for i, editor := range config.Editors {
		if string(editor.Settings) == "null" {
			config.Editors[i].Settings = nil
		}
	}
	return config, nil
}

// planJoinMarkers marks the repositories that the coverage takes in, and unmarks the others. It must
// follow their git hooks, since a hook that finds the marker relies on those.
func planJoinMarkers(d *draft, repos []hookedRepo) error {
	m, revision := d.request.Machine, ""
	if isUserSideOfSystem(m, d.base) {
		applied, err := schemas.ReadSystemCoverage(m)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && d.next.Installed {
			return err
		}
		revision = applied.Revision
	}
	for _, hooked := range repos {
		marker := schemas.JoinMarkerOf(m, d.base.Dir, revision, hooked.repo)
		found, err := disk.Read(marker.Path)
		if err != nil {
			return err
		}
		var want []byte
		if hooked.config != nil && hooked.config.Coverage.Covers(m, hooked.repo) {
			if marker.IsSet() {
				continue
			}
			want = append(linesOfOtherMachines(found.Data, hooked.repo), marker.Line...)
		}
		if !found.Holds(want) {
			d.add(journal.Rewrite(marker.Path, found, want, "says that the repository has the git hooks of "+d.base.Dir))
		}
	}
	return nil
}

// linesOfOtherMachines keeps the lines of a marker that name the repository by another path.
func linesOfOtherMachines(marker []byte, repo schemas.Repository) []byte {
	var kept []byte
	for line := range strings.Lines(string(marker)) {
		if gitDir, _, _ := strings.Cut(line, "\t"); gitDir != repo.CommonDir && !disk.Exists(gitDir) && strings.HasSuffix(line, "\n") {
			kept = append(kept, line...)
		}
	}
	return kept
}

package planner

import (
	"fmt"
	"path/filepath"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/advice"
	"github.com/x7-code-line/x7/reconcile/internal/configblock"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/firstcommit"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// planFirstCommitHooks has git call x7 in the clones that have not joined yet. Nil takes that out.
func planFirstCommitHooks(d *draft, config *desired.State) error {
	var hooks []byte
	if wantsFirstCommitHooks(d, config) {
		hooks = []byte(firstcommit.Hooks(schemas.JoinMarkerName(d.request.Machine, d.base.Dir), config.Binary))
	} else {
		config = nil
	}
	err := planRewrite(d, firstCommitFile(d), "git hooks for clones that no agent has come to", func([]byte) ([]byte, error) { return hooks, nil })
	if err != nil {
		return err
	}
	return planGitIncludes(d, config)
}

func firstCommitFile(d *draft) string {
	if systemwide.Is(d.request.Machine) {
		return filepath.Join(d.base.Dir, firstcommit.HooksFile) // Users cannot read the state folder.
	}
	return filepath.Join(d.base.StateDir, firstcommit.HooksFile)
}

// wantsFirstCommitHooks holds only if every agent's hooks load in a new clone, since a 0 could otherwise be wrong.
func wantsFirstCommitHooks(d *draft, config *desired.State) bool {
	m := d.request.Machine
	if config == nil || len(config.Coverage) == 0 || !advice.AllLoadEverywhere(m, config) {
		return false
	}
	// Once installed the hooks stay, so that a run with another git on PATH finds no drift.
	if disk.Exists(firstCommitFile(d)) || systemwide.Is(m) {
		return true
	}
	version, err := git.InstalledVersion(m)
	return err == nil && version.HasConfigHooks()
}

// planGitIncludes has git's own configuration include the first-commit hooks. Nil takes that out.
func planGitIncludes(d *draft, config *desired.State) error {
	m := d.request.Machine
	if config == nil && !disk.Exists(firstCommitFile(d)) {
		return nil
	}
	path, includes := firstcommit.GitConfig(m), ""
	if config != nil {
		includes = firstcommit.Includes(m, config.Coverage, firstCommitFile(d))
	}
	if !mayEditGitConfig(d, path) {
		if config != nil {
			d.warnf("%s cannot be written, so a new clone is counted only from its first agent on.", path)
		}
		return nil
	}
	return planRewrite(d, path, "has git count a clone's first commit", func(data []byte) (_ []byte, err error) {
		if d.base.MovedFrom != "" {
			data, err = configblock.Prepend(data, schemas.JoinMarkerName(m, d.base.MovedFrom), "")
		}
		if err != nil {
			return nil, err
		}
		return configblock.Prepend(data, schemas.JoinMarkerName(m, d.base.Dir), includes)
	})
}

func mayEditGitConfig(d *draft, name string) bool {
	m, config := d.request.Machine, d.request.Config
	path, err := disk.Resolve(name)
	if err != nil || (config != nil && config.Permit(path) != nil) {
		return false
	}
	_, folder, err := disk.MissingFolders(filepath.Dir(path))
	return err == nil && !isReadOnly(m, folder) && (!disk.Exists(path) || !isReadOnly(m, path))
}

// planRewrite adds the step that passes a file through edit, to which nil stands for no file.
func planRewrite(d *draft, path, why string, edit func(data []byte) ([]byte, error)) error {
	path, err := disk.Resolve(path)
	if err != nil {
		return err
	}
	found, err := disk.Read(path)
	if err != nil {
		return err
	}
	data, err := edit(found.Data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if !found.Holds(data) {
		d.add(journal.Rewrite(path, found, data, why))
	}
	return nil
}

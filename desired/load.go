package desired

import (
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/desired/internal/edits"
	"github.com/x7-code-line/x7/desired/internal/legacy"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/schemas"
)

// Options says which configuration to load.
type Options struct {
	Machine schemas.Machine
	File    string // File is the value of -f, or "" to search.
	// ReadOnly is for a caller that writes no file. The file is then taken as it stands: a tracked
	// one is not confined, and a linked worktree's is its own.
	ReadOnly bool
	// Base, if File is empty, names an installed base. What that was applied from is loaded, with no search.
	Base string
}

// Load finds the configuration, merges its layers and checks it. The error lists every mistake.
func Load(options Options) (*State, error) {
	m := options.Machine
	src, err := source.Find(source.Query(options))
	if err != nil {
		return nil, err
	}
	l, err := newLoader(m, src, nil)
	if err != nil {
		return nil, err
	}
	state, err := l.resolve()
	if err != nil || options.ReadOnly {
		return state, err
	}

	pending := edits.New(m, src)
	if l.wouldLoseLegacyDisable(state.Base) {
		if err := pending.KeepDisabled(); err != nil {
			return nil, err
		}
		l, err = newLoader(m, src, pending.Unsaved())
		if err != nil {
			return nil, err
		}
		state.Enabled = l.merged.Config.Enabled
	}
	state.Named = src.IsNamed
	state.confinement, err = l.confine(state, nil)
	if err != nil {
		return nil, err
	}
	if err := state.confinement.CheckExtends(l.merged); err != nil {
		return nil, err
	}
	state.Warnings = append(state.Warnings, legacy.WarnOfDroppedProjects(m, state.Base, l.merged, state.Repos)...)
	if !state.Named && options.Base == "" {
		state.Warnings = append(state.Warnings, warnOfUnexpectedSource(m, src, state)...)
	}
	if err := state.addEdits(pending); err != nil {
		return nil, err
	}
	return state, nil
}

// warnOfUnexpectedSource warns if the search ended at the defaults in place of a deleted file, or at a
// personal file that does not count the repository that the user is in.
func warnOfUnexpectedSource(m schemas.Machine, src source.Source, state *State) []string {
	if src.LostFile != "" {
		return []string{src.LostFile + " no longer exists, so the defaults serve: put it back to keep what it declared"}
	}
	if !src.Trusted || !state.Counts() {
		return nil
	}
	repo, inRepo := schemas.FindRepository(m.Dir)
	isCounted := slices.ContainsFunc(state.Repos, func(counted schemas.Repository) bool { return counted.CommonDir == repo.CommonDir })
	if !inRepo || isCounted || state.Coverage.Covers(m, repo) || paths.Within(repo.Root, src.Dir) {
		return nil
	}
	return []string{fmt.Sprintf("%s does not count this repository: add it with `x7 addDir --dir %s`, or give it a file of its own with `x7 init`",
		src.File, repos.MainWorktree(repo))}
}

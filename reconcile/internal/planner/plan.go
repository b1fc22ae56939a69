// Package planner compares what x7.yaml wants with what is on the machine, and returns a Plan.
// It reads files and asks git. It writes nothing.
//
// Each mode of planning is one function in modes.go or undo.go. A mode starts a draft, has the parts
// that it needs add their steps to it (the base list, the launcher, the state folder, the editors'
// files, the git hooks), and finishes it. No part knows which mode it serves.
package planner

import (
	"maps"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// Plan is all that an apply needs. A saved plan is this struct as JSON.
type Plan struct {
	FormatVersion int    `json:"format_version"`
	Base          string `json:"base"`
	Home          string `json:"home"`

	// The plan is stale once one of the next five has changed, or the Before of one of its steps.

	// Serial is that of the base's records.
	Serial int `json:"serial"`
	// Unchanged holds the SHA-256 of each editor file that needs no step.
	Unchanged map[string]string `json:"unchanged,omitempty"`
	// Links holds the final target of each editor file that lies behind a symlink.
	Links map[string]string `json:"links,omitempty"`
	// SharedClaims is the other bases' ClaimsDigest for the plan's Paths.
	SharedClaims string `json:"shared,omitempty"`
	// SharedGitHooks is their GitWantsDigest for the repositories that the base has, before or after the plan.
	SharedGitHooks string `json:"shared_git_hooks,omitempty"`

	Transaction *journal.Transaction `json:"transaction"`
	// Records are stored together with the transaction. They are nil if the store is not needed.
	Records *state.Records `json:"records,omitempty"`
	// Purge is set if the state folder is deleted after the transaction.
	Purge bool `json:"purge,omitempty"`
	// PurgedRepos are the common git folders of the repositories whose line records are deleted with it.
	PurgedRepos []string `json:"purged_repos,omitempty"`
	// Purged lists what is deleted with them, besides the files that have steps.
	Purged   []string `json:"purged,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	OwnFiles map[string]bool `json:"-"` // These are the steps' paths whose diffs the user need not read.

	ConfigFile string `json:"-"` // This is the x7.yaml, free of symlinks.
	IsUndo     bool   `json:"-"` // An undo cannot be saved, and cannot itself be undone.
	IsJoin     bool   `json:"-"` // A join is undone together with the apply before it.
	IsCheck    bool   `json:"-"` // A check can be neither saved nor applied.
}

// Paths returns the editor files that the plan leaves as they are, and then the files that it changes.
func (p *Plan) Paths() []string {
	return append(slices.Sorted(maps.Keys(p.Unchanged)), journal.Paths(p.Transaction.Steps)...)
}

// FoldersToPurge returns the folders that a purge deletes. The state folder comes last, since its records name the others.
func (p *Plan) FoldersToPurge(base *state.Base) []string {
	var dirs []string
	for _, commonDir := range p.PurgedRepos {
		dirs = append(dirs, schemas.RecordsDir(commonDir))
	}
	return append(dirs, base.StateDirs()...)
}

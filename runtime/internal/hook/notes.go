package hook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/notes"
)

// noteCommit serves post-commit.
func (c *commit) noteCommit() error {
	if !c.tree.Settings.Notes {
		return nil
	}
	var origins []string
	if picked := c.tree.Git.Marker("CHERRY_PICK_HEAD"); picked != "" {
		if c.tree.Git.Has(picked) && c.tree.Git.Rebasing() {
			return nil // post-rewrite serves the picks, unless the rebase is aborted
		}
		origins = []string{picked}
	}
	return notes.Annotate(c.tree, "HEAD", origins)
}

// noteRewrites serves post-rewrite. The hook's input is left for the user's own script, so the
// rewritten commits are read from where git has them.
func (c *commit) noteRewrites(args []string) error {
	if !c.tree.Settings.Notes {
		return nil
	}
	if slices.Contains(args, "amend") {
		moves := c.tree.Git.LastMoves()
		if len(moves) == 0 {
			return nil
		}
		return notes.Annotate(c.tree, "HEAD", []string{moves[len(moves)-1].From})
	}
	var made []string
	origins := map[string][]string{}
	for line := range strings.Lines(cmp.Or(c.tree.Git.File("rebase-merge/rewritten-list"), c.tree.Git.File("rebase-apply/rewritten"))) {
		old, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		if origins[id] == nil {
			made = append(made, id)
		}
		origins[id] = append(origins[id], old)
	}
	for _, id := range made {
		// Its own note has what an amend during the rebase has carried.
		if err := notes.Annotate(c.tree, id, append(origins[id], id)); err != nil {
			return err
		}
	}
	return nil
}

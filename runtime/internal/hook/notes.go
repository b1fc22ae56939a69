package hook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// noteCommit serves post-commit.
func noteCommit(tree *workspace.Worktree) error {
	if err := loadSettings(tree); err != nil || !tree.Repo.Settings.Notes {
		return err
	}
	var origins []string
	if picked := tree.Git.Marker("CHERRY_PICK_HEAD"); picked != "" {
		if tree.Git.Has(picked) && tree.Git.Rebasing() {
			return nil // post-rewrite serves the picks, unless the rebase is aborted.
		}
		origins = []string{picked}
	}
	return notes.Annotate(tree, "HEAD", origins)
}

// noteRewrites serves post-rewrite. The hook's input is left for the user's own script, so the
// rewritten commits are read from where git has them.
func noteRewrites(tree *workspace.Worktree, args []string) error {
	if err := loadSettings(tree); err != nil || !tree.Repo.Settings.Notes {
		return err
	}
	if slices.Contains(args, "amend") {
		moves := tree.Git.Reflog().Latest()
		if len(moves) == 0 {
			return nil
		}
		return notes.Annotate(tree, "HEAD", []string{moves[len(moves)-1].From})
	}
	var made []string
	origins := map[string][]string{}
	for line := range strings.Lines(cmp.Or(tree.Git.File("rebase-merge/rewritten-list"), tree.Git.File("rebase-apply/rewritten"))) {
		old, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		if origins[id] == nil {
			made = append(made, id)
		}
		origins[id] = append(origins[id], old)
	}
	for _, id := range made {
		// Its own note has what an amend during the rebase has carried.
		if err := notes.Annotate(tree, id, append(origins[id], id)); err != nil {
			return err
		}
	}
	return nil
}

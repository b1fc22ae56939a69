package hook

import (
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// This file serves the calls that run where a glob may come to cover a repository.

// basesAwaiting returns the bases whose globs could cover a repository that a call makes at or beneath the paths.
func (r *Run) basesAwaiting(paths []string) []schemas.Base {
	return slices.DeleteFunc(schemas.BasesWithGlobs(r.machine), func(base schemas.Base) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return base.MayCoverBeneath(schemas.RealPath(path)) })
	})
}

// noteEarlyWork records that an agent may have written at those of the paths that are in no repository.
func (r *Run) noteEarlyWork(paths []string, from time.Time) {
	for _, path := range paths {
		if _, inRepo := schemas.FindRepository(path); inRepo {
			continue
		}
		for _, base := range r.basesAwaiting([]string{path}) {
			r.logOf(base).NoteEarlyWork(logbook.EarlyWork{Path: schemas.RealPath(path), From: from, Until: r.now})
		}
	}
}

// beginIfNewborn opens a call that is about to end, if it has made the repository of the trees.
func beginIfNewborn(event payload.Event, trees []*workspace.Worktree, begun start) error {
	wasSeen := func(tree *workspace.Worktree) bool { return slices.Contains(begun.roots, tree.Git.Root) }
	if !begun.isRecorded || slices.ContainsFunc(trees, wasSeen) || content.Created(trees[0].Git.CommonDir).Before(begun.at) {
		return nil
	}
	return tracker.New(trees[0].Repo).BeginSweepLate(event, trees, begun.at)
}

package tracker

import (
	"path/filepath"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// This file deals with an agent's work from before its repository existed.

const writtenBeforeRepository = "an agent worked in this folder before it was a repository"

// BeginSweepLate opens a call in a repository that the call itself has made, as if it had begun there.
// It needs no checkpoint, since there was nothing to see.
func (t *Tracker) BeginSweepLate(event payload.Event, trees []*workspace.Worktree, started time.Time) error {
	opened := newCall(event, started)
	for _, tree := range trees {
		opened.Trees = append(opened.Trees, tree.ID.Key)
	}
	return t.Transact(func(s *Session) error {
		if s.calls.find(opened.Key) == nil && !hasJustEnded(s.Tx, trees[0].ID.Key, opened.Key, t.repo.Now.UnixNano()) {
			late := *opened // The transaction may run again.
			s.calls.add(&late)
		}
		return nil
	})
}

// suspectEarlyWork puts in doubt what an agent may have written in a working tree before `git init`.
// It looks once, at the tree's first commit.
func suspectEarlyWork(c *checkpoint) {
	if c.state.ConversationsChecked != 0 {
		return
	}
	root := c.tree.Git.Root
	folderMade, repositoryMade := content.Created(root), content.Created(c.tree.Git.GitDir)
	for _, work := range (logbook.Book{Dir: c.tree.Repo.Base.StateDir}).EarlyWork() {
		mayReachTree := isWithin(root, work.Path) || isWithin(work.Path, root)
		// Where the file system keeps no time of birth, folderMade is that of the last change, such as `git init`.
		folderExisted := work.Until.After(folderMade) || (isWithin(root, work.Path) && !content.KnowsBirth(root))
		if mayReachTree && folderExisted && work.Until.Before(repositoryMade) {
			c.state.Suspect(linedb.Suspicion{From: work.From.UnixNano(), Until: work.Until.UnixNano(), Reason: writtenBeforeRepository})
		}
	}
}

func isWithin(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

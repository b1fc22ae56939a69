package tracker

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// catchUp accounts for what was stashed, or committed with no git hook running, during the covering calls.
func catchUp(c *checkpoint, found *scan, covering []*linedb.Call) error {
	isUnchanged := c.state.Scanned && c.state.ReflogPosition == found.reflogPosition && slices.Equal(c.state.Stashes, stashIDs(found.stashes))
	if len(covering) == 0 || isUnchanged {
		return nil
	}
	commits, _ := c.answers.commitsAfter.Get(c.state.ReflogPosition)
	moves, loaded := c.answers.moves(c.state.ReflogPosition)
	if !loaded {
		return content.ErrNotLoaded
	}
	isNew := func(stash git.Move) bool { return c.state.Scanned && !slices.Contains(c.state.Stashes, stash.To) }
	snapshots := slices.Concat(commits, stashedHere(c, found, moves, isNew))
	if err := c.tree.Repo.Queue.Err(); err != nil {
		return err
	}
	if !c.state.Scanned && len(moves) > 0 {
		c.state.Head = moves[0].To // This is where the new worktree started.
	}

	c.tooLate = map[string]bool{}
	for _, snapshot := range snapshots {
		c.tooLate[snapshot.ID] = true
	}
	for _, snapshot := range snapshots {
		if err := catchUpOn(c, snapshot, covering); err != nil {
			return err
		}
		delete(c.tooLate, snapshot.ID)
	}
	c.visited = gitop.Visited(moves)
	return nil
}

// stashedHere returns the wanted stashes that were made in the checkpoint's working tree, the oldest first.
// One that is not loaded is empty, and stays on the queue.
func stashedHere(c *checkpoint, found *scan, moves []git.Move, wanted func(git.Move) bool) (snapshots []gitop.Snapshot) {
	for _, stash := range slices.Backward(found.stashes) {
		if wanted(stash) && gitop.StashedHere(c.tree.Git, stash, found.status.Branch, moves) {
			snapshot, _ := c.answers.stashContents.Get(stash.To)
			snapshots = append(snapshots, snapshot)
		}
	}
	return snapshots
}

func catchUpOn(c *checkpoint, snapshot gitop.Snapshot, covering []*linedb.Call) error {
	key := gitop.ChangeKey(snapshot.Changes, false)
	if snapshot.IsCommit && c.tx.Commits.Has(key) {
		for _, call := range covering {
			release(call, key)
		}
		return nil
	}
	var changes []*change
	for _, changed := range snapshot.Changes {
		if changed.OldPath != changed.Path && c.tree.Repo.Follows(changed.OldPath) {
			changes = append(changes, &change{path: changed.OldPath, stamp: content.Stamp{}.Unsettled()})
		}
		if !c.tree.Repo.Follows(changed.Path) {
			continue
		}
		text := content.Text{Kind: content.Unread}
		if len(changes) < maxFiles {
			text, _ = c.tree.Content.Objects.Text(changed.New) // If it is not loaded, observe ends the attempt.
		}
		changes = append(changes, fromGit(c, changed.Path, text))
	}
	c.head, c.visited = "", snapshot.Earlier
	if err := c.observe(changes); err != nil || !snapshot.IsCommit {
		return err
	}
	for _, call := range covering {
		call.Unhooked = append(call.Unhooked, linedb.CommitInTree{Tree: c.tree.ID.Key, ID: snapshot.ID})
	}
	return nil
}

package tracker

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// ObserveCommit takes a checkpoint of the files that a commit changes, and of their staged versions.
// If an agent is making the commit, its call takes what it has been offered so far.
func (s *Session) ObserveCommit(tree *workspace.Worktree, commit *gitop.Commit) error {
	supplyKnownBlobs(s.Tx, tree, commit)
	under, editorWithoutHooks := findCommitter(s.checkpoint(tree))
	if !commit.Automatic {
		if editorWithoutHooks != nil {
			s.state(tree).Suspect(linedb.Suspicion{Until: s.repo.Now.UnixNano(), Reason: hooksNotLoaded(editorWithoutHooks)})
		}
		suspectEarlyWork(s.checkpoint(tree))
		if err := suspectUnhookedConversations(s.checkpoint(tree)); err != nil {
			return err
		}
		if err := s.settleDoubt(tree); err != nil {
			return err
		}
	}

	c := s.checkpoint(tree)
	c.head = commit.Head.ID
	if commit.Automatic {
		c.calls = nil // No call has written what git alone has made.
	}
	if err := observeCommittedFiles(c, commit); err != nil {
		return err
	}
	if under != nil {
		s.calls.take(under)
	}
	s.calls.takeWithoutEnd()
	committed := markCommittedFiles(c, commit.Diffs[0])
	for _, call := range c.calls {
		noteCounted(c, call, commit.Diffs, committed)
	}
	unwatchCleanFiles(c, s.Tx.Files.All(tree.ID.Key))
	return nil
}

// supplyKnownBlobs spares the reading of the blobs whose lines are in the records.
func supplyKnownBlobs(tx *linedb.Tx, tree *workspace.Worktree, commit *gitop.Commit) {
	objects := tree.Content.Objects
	for _, changed := range commit.Diffs[0] {
		if !commit.Amends && changed.OldPath == changed.Path && len(commit.Diffs) == 1 && changed.Old+changed.New != "" {
			objects.Alias(content.At(commit.Head.ID, changed.Path), changed.Old)
		}
		seen, watched := tx.Files.Get(tree.ID.Key, changed.Path)
		if !watched || !seen.MayHaveAgentLines {
			continue
		}
		if seen.Blob != changed.New || changed.New == "" || objects.Has(changed.New) {
			continue
		}
		lastSeen := tx.Files.Text(tree.ID.Key, changed.Path, seen)
		objects.Supply(lastSeen)
		if baseline := tx.Files.Baseline(tree.ID.Key, changed.Path, lastSeen); baseline.Blob == changed.Old && changed.Old != "" {
			objects.Supply(baseline)
		}
	}
}

func observeCommittedFiles(c *checkpoint, commit *gitop.Commit) error {
	const mostOrigins = 4
	for _, origin := range commit.Origins[:min(len(commit.Origins), mostOrigins)] {
		c.visited = append(c.visited, origin.Commit.ID)
	}
	isDuringSweep := slices.ContainsFunc(c.calls, func(call *linedb.Call) bool { return covers(call, c.tree.ID) })
	if isDuringSweep {
		addCommitsVisitedSinceScan(c)
	}
	var paths []string
	for _, changed := range commit.Diffs[0] {
		paths = append(paths, changed.OldPath, changed.Path)
	}
	paths = slices.DeleteFunc(sortedOnce(paths), func(path string) bool { return !c.tree.Repo.Follows(path) })

	var working []*change
	if commit.Automatic {
		working = readChanged(c, paths, c.tx.Files.All(c.tree.ID.Key))
	} else {
		working = readChangedWithAgentFiles(c, paths)
	}
	for _, change := range working {
		change.kind = atCommit
		if change.text.Kind == content.Plain {
			c.tree.Content.Objects.Supply(change.text)
		}
	}
	if err := c.observe(working); err != nil {
		return err
	}

	var inIndex []*change
	for _, changed := range commit.Diffs[0] {
		mayMatter := isDuringSweep || c.tx.Versions.HadAgentLines(changed.Path)
		if changed.New == "" || !mayMatter || !c.tree.Repo.Follows(changed.Path) {
			continue
		}
		c.tree.Content.Objects.Get(changed.Old) // The count will need it, and it comes with the same request.
		if seen, _ := c.tx.Files.Get(c.tree.ID.Key, changed.Path); seen.Blob == changed.New && !seen.Skipped {
			continue
		}
		text, _ := c.tree.Content.Objects.Text(changed.New) // If it is not loaded, observe ends the attempt.
		version := fromGit(c, changed.Path, text)
		version.kind = staged
		inIndex = append(inIndex, version)
	}
	return c.observe(inIndex)
}

// addCommitsVisitedSinceScan leaves moves that are not loaded on the queue, where observe finds them.
func addCommitsVisitedSinceScan(c *checkpoint) {
	moves, _ := c.answers.moves(c.state.ReflogPosition)
	if len(moves) == 0 {
		return
	}
	c.visited = append(append(c.visited, moves[0].To), gitop.Visited(moves)...)
	if !c.state.Scanned {
		c.state.Head = moves[0].To // This is where the new worktree started.
	}
}

// markCommittedFiles marks the watched files that are being committed as they are, and returns their paths.
func markCommittedFiles(c *checkpoint, changes []git.Change) (paths []string) {
	for _, changed := range changes {
		seen, watched := c.tx.Files.Get(c.tree.ID.Key, changed.Path)
		if !watched || seen.Skipped || changed.New == "" {
			continue
		}
		isSame := seen.Blob == changed.New
		if !isSame && c.tree.Content.Objects.Has(changed.New) {
			text, _ := c.tree.Content.Objects.Text(changed.New)
			isSame = seen.Fingerprint == authorship.Fingerprint(text.Lines)
		}
		if isSame {
			seen.Clean = true
			c.tx.Files.Put(c.tree.ID.Key, changed.Path, seen)
			paths = append(paths, changed.Path)
		}
	}
	return paths
}

// noteCounted tells a sweep that is not making the commit which of its offers the commit counts as the human's.
// If the commit is really made, the sweep does not take them, so that an amend gives the same count.
func noteCounted(c *checkpoint, call *linedb.Call, diffs gitop.Diffs, paths []string) {
	if !call.IsSweep() || call.Doubt != "" || len(call.Offered) == 0 {
		return
	}
	offered := setOf(call.Offered)
	var batches []authorship.Batch
	for _, path := range paths {
		for _, line := range c.tx.Files.Lines(c.tree.ID.Key, path).Lines() {
			if batch := line.ID.Batch(); offered[batch] {
				batches = append(batches, batch)
				delete(offered, batch)
			}
		}
	}
	if len(batches) > 0 {
		call.Counted = append(call.Counted, linedb.CountedCommit{ChangeKey: []byte(diffs.Key()), Batches: batches})
	}
}

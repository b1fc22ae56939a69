package tracker

import (
	"maps"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// A scan is what git says of a whole working tree at one moment.
type scan struct {
	status         git.Status
	reflogPosition int64
	stashes        []git.Move
}

func takeScan(client *git.Client) (*scan, error) {
	found := &scan{reflogPosition: client.Reflog().Position(), stashes: client.Reflog().Stashes()}
	var err error
	found.status, err = client.Status()
	return found, err
}

// scanAll scans working trees at the same time, before the store is opened.
func (t *Tracker) scanAll(trees []*workspace.Worktree) error {
	t.repo.AwaitTurn()
	for _, tree := range trees {
		t.answersFor(tree).scan()
	}
	return t.repo.Queue.Run()
}

// observeTree takes a checkpoint of a whole working tree.
func (s *Session) observeTree(tree *workspace.Worktree) error {
	c := s.checkpoint(tree)
	found, loaded := c.answers.scan()
	if !loaded {
		return content.ErrNotLoaded
	}
	// stagedBlobs has an entry for each path that differs from HEAD. It is "" if nothing is staged there.
	stagedBlobs := map[string]string{}
	for _, dirty := range found.status.Dirty {
		tree.Content.Objects.Alias(content.At(found.status.Head, dirty.Path), dirty.InHead)
		switch {
		case !s.repo.Follows(dirty.Path):
		case dirty.InIndex == dirty.InHead:
			stagedBlobs[dirty.Path] = ""
		default:
			stagedBlobs[dirty.Path] = dirty.InIndex
		}
	}
	if err := catchUp(c, found, s.calls.covering(tree.ID)); err != nil {
		return err
	}

	c.head = found.status.Head
	watched := s.Tx.Files.All(tree.ID.Key)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(stagedBlobs)), maps.Keys(watched))
	changes := readChanged(c, sortedOnce(paths), watched)
	for _, change := range changes {
		if _, isDirty := stagedBlobs[change.path]; !isDirty {
			change.kind = checkedOut
		}
	}
	if err := c.observe(changes); err != nil {
		return err
	}

	for _, change := range changes {
		watched[change.path], _ = s.Tx.Files.Get(tree.ID.Key, change.path)
	}
	for path, seen := range watched {
		blob, isDirty := stagedBlobs[path]
		if seen.Clean == isDirty || seen.Staged != blob {
			seen.Clean, seen.Staged = !isDirty, blob
			watched[path] = seen
			s.Tx.Files.Put(tree.ID.Key, path, seen)
		}
	}
	unwatchCleanFiles(c, watched)
	c.state.Scanned, c.state.Head = true, found.status.Head
	c.state.ReflogPosition, c.state.Stashes = found.reflogPosition, stashIDs(found.stashes)
	closeLostCalls(s.calls, tree.ID.Key, s.repo.Now)
	return nil
}

func (s *Session) observeTrees(trees []*workspace.Worktree) error {
	for _, tree := range trees {
		if err := s.observeTree(tree); err != nil {
			return err
		}
	}
	return nil
}

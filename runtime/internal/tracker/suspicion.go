package tracker

import (
	"maps"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// settleDoubt moves doubt from a tree to its lines. If the tree has a lost call or a suspicion, it is scanned,
// and the lines that an agent may have written unrecorded get an author who is in doubt.
func (s *Session) settleDoubt(tree *workspace.Worktree) error {
	state := s.state(tree)
	hasLostCall := slices.ContainsFunc(s.calls.list, func(call *linedb.Call) bool { return isLostIn(call, tree.ID.Key) })
	if state.Suspicion == nil && !hasLostCall {
		return nil
	}
	if err := s.observeTree(tree); err != nil || state.Suspicion == nil {
		return err
	}
	marker := &doubtMarker{at: s.checkpoint(tree), from: state.Suspicion.From, doubt: linedb.Author{Doubt: state.Suspicion.Reason}}
	if err := marker.markTree(); err != nil {
		return err
	}
	if now := s.repo.Now.UnixNano(); len(state.Suspicion.Running) > 0 && state.Suspicion.Until > now {
		state.Suspicion.From = now
	} else {
		state.Suspicion = nil
	}
	return nil
}

// A doubtMarker puts in doubt the lines without an agent that may have been written since a moment.
// It has to follow a scan. What is not loaded reads as absent and stays on the queue, where markTree finds it.
type doubtMarker struct {
	at    *checkpoint
	from  int64
	doubt linedb.Author
}

func (m *doubtMarker) markTree() error {
	c := m.at
	found, _ := c.answers.scan()
	moves, loaded := c.answers.moves(0)
	if !loaded {
		return content.ErrNotLoaded
	}
	moves = slices.DeleteFunc(slices.Clone(moves), func(move git.Move) bool { return !m.isRecent(move) })
	commits, _ := c.answers.uncountedCommits.Get(c.tree.Repo.Queue, func() ([]gitop.Snapshot, error) { return uncountedCommits(c.tree.Git, moves) })
	for _, snapshot := range slices.Concat(commits, stashedHere(c, found, moves, m.isRecent)) {
		if snapshot.IsCommit && c.tx.Commits.Has(gitop.ChangeKey(snapshot.Changes, false)) {
			continue
		}
		for _, changed := range snapshot.Changes {
			m.markBlob(changed.Path, changed.New, changed.Old)
		}
	}
	watched := c.tx.Files.All(c.tree.ID.Key)
	for _, path := range slices.Sorted(maps.Keys(watched)) {
		seen := watched[path]
		if seen.Stamp.Modified == 0 || seen.Stamp.Modified > m.from-coarsestClock {
			m.markWatched(path, seen, content.At(found.status.Head, path))
		}
	}
	return c.tree.Repo.Queue.Err()
}

func (m *doubtMarker) isRecent(move git.Move) bool { return move.MayBeAfter(m.from) }

// uncountedCommits returns the last few commits that the moves made with no count in their message.
func uncountedCommits(client *git.Client, moves []git.Move) (uncounted []gitop.Snapshot, err error) {
	const mostMoves = 8
	made, err := gitop.CommitsMade(client, moves[max(0, len(moves)-mostMoves):])
	for _, snapshot := range made {
		commit, err := client.Commit(snapshot.ID)
		if err != nil {
			return nil, err
		}
		if _, hasCount := trailer.Parse(commit.Message, "#", false).Count(); !hasCount {
			uncounted = append(uncounted, snapshot)
		}
	}
	return uncounted, err
}

func (m *doubtMarker) markWatched(path string, seen linedb.Seen, inHead string) {
	files, tree := m.at.tx.Files, m.at.tree.ID.Key
	if seen.Skipped {
		seen.SkippedInCall = true
		m.at.tx.Versions.MarkAgentLines(path)
	} else {
		lines := files.Lines(tree, path).Lines()
		m.markLines(path, lines, inHead)
		files.PutLines(tree, path, lines)
		seen.MayHaveAgentLines = authorship.MayHaveAgentLines(lines)
	}
	files.Put(tree, path, seen)
	m.markBlob(path, seen.Staged, inHead)
}

func (m *doubtMarker) markBlob(path, blob, parentBlob string) {
	if blob == "" || !m.at.tree.Repo.Follows(path) {
		return
	}
	text, _ := m.at.tree.Content.Objects.Text(blob)
	lines, _ := m.at.tree.Identify(m.at.tx, path, text)
	m.markLines(path, lines, parentBlob)
}

// markLines marks the lines that a version has beyond its parent, and stores the version.
func (m *doubtMarker) markLines(path string, lines []authorship.Line, parentBlob string) {
	tx := m.at.tx
	parentText, _ := m.at.tree.Content.Objects.Text(parentBlob)
	parent, _ := m.at.tree.Identify(tx, path, parentText)
	if m.at.tree.Repo.Queue.Err() != nil {
		return
	}
	draft := authorship.NewDraft(path, lines)
	draft.MatchPrevious(parent)
	isNew := setOf(draft.Unmatched())
	var batch authorship.Batch
	for n, inherited := range draft.Finish() {
		hasID := lines[n].ID != authorship.Human
		switch {
		case !isNew[n]:
			// The parent may be a commit that has just been put in doubt.
			if author := tx.Authors.Of(inherited.ID.Batch()); !hasID && author != nil && author.Doubt != "" {
				lines[n].ID = inherited.ID
			}
		case !hasID:
			if batch == 0 {
				batch = authorship.Batch(tx.Counter.Next())
				tx.Authors.Set(batch, m.doubt)
			}
			lines[n].ID = batch.Line(n)
		case tx.Authors.Of(lines[n].ID.Batch()) == nil:
			// The line keeps its ID, so that an open call can still take it.
			tx.Authors.Set(lines[n].ID.Batch(), m.doubt)
		}
	}
	tx.Versions.Put(path, lines)
}

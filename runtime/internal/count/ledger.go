package count

import (
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// A ledger is one working tree's records, within one attempt at a transaction.
// What is not loaded reads as absent and stays on the queue, so that the transaction is tried again.
type ledger struct {
	tx   *linedb.Tx
	tree *workspace.Worktree
}

func (l ledger) text(name string) content.Text {
	text, _ := l.tree.Content.Objects.Text(name)
	return text
}

func (l ledger) isComplete() bool { return l.tree.Repo.Queue.Err() == nil }

// countable returns the changes that no exclusion covers.
func (l ledger) countable(changes []git.Change) (countable []git.Change) {
	for _, change := range changes {
		if !l.tree.Repo.Follows(change.Path) {
			continue
		}
		ruling, _ := l.tree.Content.Attributes.Ruling(change.Path)
		if ruling == content.Included || (ruling == content.NoRuling && !l.text(change.New).Generated) {
			countable = append(countable, change)
		}
	}
	return countable
}

func (l ledger) diffsOf(origin *gitop.Origin) (diffs gitop.Diffs, loaded bool) {
	if origin.Diffs != nil {
		return origin.Diffs, true
	}
	return origin.LaterDiffs.Get(l.tree.Repo.Queue, func() (gitop.Diffs, error) {
		_, diffs, err := gitop.DiffsOf(l.tree.Git, origin.Commit.ID)
		return diffs, err
	})
}

// store keeps a commit's record for the reports, and notes which blobs hold its files' lines.
func (l ledger) store(diffs gitop.Diffs, record linedb.Record) {
	if len(diffs[0]) > 0 {
		l.tx.Commits.Put(diffs.Key(), record)
	}
	for _, change := range diffs[0] {
		if change.New != "" && l.tx.Versions.HadAgentLines(change.Path) {
			l.tx.Versions.SetLastCommitted(change.Path, change.New)
		}
	}
}

package report

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// maxOriginals bounds the work for a commit that has been replayed many times.
const maxOriginals = 8

// readReplays gives records to commits that were rebased with no hook running, as by a forge. The
// originals are in this machine's reflogs, with the same author, date and message.
func (r *Reader) readReplays(commits []*Commit) error {
	commits = those(commits, func(c *Commit) bool { return c.stated.count > 0 && c.record == nil && c.note == nil && !c.isMerge() })
	if len(commits) == 0 {
		return nil
	}
	originals, err := r.originals()
	for _, c := range commits {
		var sources []count.Source
		for _, original := range originals[c.likeness] {
			sources = append(sources, count.Source{Commit: original.ID, Record: *original.record})
		}
		if len(sources) == 0 {
			continue
		}
		r.consult(func(tree *workspace.Worktree) error {
			defer tree.Forget()
			_, diffs, err := gitop.DiffsOf(tree.Git, c.ID)
			if err != nil {
				return err
			}
			record, err := count.Carry(tree, diffs, linedb.Record{}, sources)
			if record.Lines > 0 {
				c.record = &record
			}
			return err
		})
	}
	return err
}

// findOriginals returns the latest commits in the reflogs that have agents' lines on record, by their likeness.
func (r *Reader) findOriginals() (map[uint64][]*Commit, error) {
	const most = 1000
	var commits []*Commit
	err := r.list(nil, []string{"--reflog", "--no-walk"}, func(c *Commit) error {
		if c.stated.count > 0 && len(commits) < most {
			commits = append(commits, c)
		}
		return nil
	})
	if err == nil {
		err = r.lookUp(commits, commits)
	}
	originals := map[uint64][]*Commit{}
	for _, c := range commits {
		if like := originals[c.likeness]; c.record != nil && len(like) < maxOriginals {
			c.changes, originals[c.likeness] = nil, slices.Insert(like, 0, c)
		}
	}
	return originals, err
}

package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/tracker"
)

// Squash returns the count that a range would get as one commit.
func (r *Reader) Squash(span string) (int, error) {
	span = strings.Replace(span, "...", "..", 1) // forges write a pull request's range so
	var commits []*Commit
	err := r.Walk(Selection{Range: span}, func(batch []*Commit, _ int) error { commits = append(commits, batch...); return nil })
	if err != nil {
		return 0, err
	}
	diffs, err := r.netChange(span, commits)
	if err != nil {
		return 0, err
	}
	var sources []tracker.Source
	var stated []tracker.Stated
	for _, c := range slices.Backward(commits) {
		switch {
		case c.AI == 0:
		case c.lines(c.note, nil) >= c.AI && c.detail() == c.note:
			sources = append(sources, tracker.Source{Commit: c.ID, Record: *c.note})
		default:
			stated = append(stated, tracker.Stated{Commit: c.ID, Count: c.AI})
		}
	}
	record, err := r.tree.Tally(diffs)
	if err == nil {
		record, err = r.tree.Carry(diffs, record, sources)
	}
	if err != nil {
		return 0, err
	}
	count, err := r.tree.Squash(diffs, record, stated)
	unknown := len(those(commits, func(c *Commit) bool { return !c.Counted && !c.isMerge() }))
	switch {
	case err == nil && count == 0 && !slices.ContainsFunc(commits, (*Commit).hasCount):
		return 0, fmt.Errorf("no commit in %s has a count, so the range has none", span)
	case unknown > 0:
		r.warnings = append(r.warnings, fmt.Sprintf("%d of %d commits have no count, so agents may have written more", unknown, len(commits)))
	}
	if count > record.Lines && len(commits) > 1 {
		r.warnings = append(r.warnings, fmt.Sprintf("%d of these lines are known only from trailers, which give an upper bound", count-record.Lines))
	}
	return count, err
}

// netChange returns what the last of the commits changes in the ones that they start from.
func (r *Reader) netChange(span string, commits []*Commit) (diffs tracker.Diffs, err error) {
	starts := map[string]bool{}
	for _, c := range commits {
		if r.cut[c.ID] {
			return nil, fmt.Errorf("%s reaches past the edge of this shallow clone: `git fetch --unshallow` brings the rest", span)
		}
		for _, parent := range c.parents {
			starts[parent] = true
		}
	}
	tips := those(commits, func(c *Commit) bool { return !starts[c.ID] })
	if len(tips) != 1 {
		return nil, fmt.Errorf("%s holds no branch's commits: name a range such as main..HEAD", span)
	}
	for _, c := range commits {
		delete(starts, c.ID)
	}
	bases := []string{""}
	if len(starts) > 0 {
		// A branch that has merged its target starts from the latest commit that it merged.
		out, err := r.git.Output(nil, append([]string{"merge-base", "--independent"}, slices.Sorted(maps.Keys(starts))...)...)
		if err != nil {
			return nil, err
		}
		bases = strings.Fields(string(out))
	}
	return r.between(bases, tips[0].ID)
}

// between returns what a commit or tree changes in each of the parents.
func (r *Reader) between(parents []string, to string) (diffs tracker.Diffs, err error) {
	diffs = make(tracker.Diffs, len(parents))
	for i, parent := range parents {
		if diffs[i], err = r.git.Between(parent, to); err != nil {
			return nil, err
		}
	}
	return diffs, nil
}

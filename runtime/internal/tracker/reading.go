package tracker

import (
	"fmt"
	"os"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// OpenReading returns a Tree for reports, which leaves the state folder as it is. counted is false if
// no base counts the repository: the Tree then knows only what an earlier one left in its git folder.
func OpenReading(m schemas.Machine, repo schemas.Repository) (tree *Tree, counted bool, err error) {
	base, counted := schemas.BaseCounting(m, repo)
	if !counted {
		base = schemas.Base{Dir: repo.Root, StateDir: schemas.StateDir(repo.Root)}
	}
	t, err := Open(m, base, nil)
	t.Store.ReadOnly = true
	t.Log.Dir = os.DevNull // no log can be made beneath it
	return t.Tree(repo), counted, err
}

// Rulings returns those of the paths that count or not whatever their header says: false for one that
// its name or attributes exclude, true for one that attributes declare to be the project's own.
func (t *Tree) Rulings(paths []string) (map[string]bool, error) {
	counts := map[string]bool{}
	changes := make([]git.Change, len(paths))
	for i, path := range paths {
		counts[path], changes[i].Path = false, path
	}
	// It needs no store, so that a report can go on without one.
	t.wants = nil
	t.countable(changes)
	for _, fetch := range t.wants {
		if err := fetch(); err != nil {
			return nil, err
		}
	}
	for _, change := range t.countable(changes) {
		if counts[change.Path] = true; !t.rulings[change.Path].made {
			delete(counts, change.Path)
		}
	}
	return counts, nil
}

// Own returns the files in which the commit has lines that no parent has.
func (d Diffs) Own() []git.Change { return d.own() }

// Preview takes the checkpoint that committing a change on top of head would take.
func (t *Tree) Preview(head git.Commit, changes []git.Change) error {
	return t.transact(func(r records) error {
		calls := t.openCalls(r)
		c := t.checkpoint(r, calls)
		under, _ := t.committer(r, calls)
		if err := c.observeCommit(&operation{head: head, diffs: Diffs{changes}}); err != nil {
			return err
		}
		if under != nil {
			r.take(under)
		}
		r.saveCalls(calls)
		c.finish()
		return nil
	})
}

// Written returns the agents' lines of a file in the working tree, committed or not.
func (t *Tree) Written(head git.Commit, path string) (record Record, err error) {
	if err := t.Preview(head, []git.Change{{Path: path, OldPath: path}}); err != nil {
		return record, err
	}
	err = t.transact(func(r records) error {
		record = Record{}
		authors := r.authors()
		for n, line := range t.identify(r, path, t.read(path, t.stamp(path)).content) {
			if author := authors.of(line.ID); author != nil {
				record.add(path, n+1, *author)
			}
		}
		return nil
	})
	return record, err
}

// Spans returns the record's spans in one file.
func (r Record) Spans(path string) []Span {
	if i := slices.IndexFunc(r.Files, func(file FileRecord) bool { return string(file.Path) == path }); i >= 0 {
		return r.Files[i].Spans
	}
	return nil
}

// A Source is a commit that has been rewritten, with its agents' lines.
type Source struct {
	Commit string
	Record Record
}

// Carry returns a change's record, with the lines added that it has from the sources, the oldest first.
func (t *Tree) Carry(diffs Diffs, own Record, sources []Source) (record Record, err error) {
	if len(sources) == 0 {
		return own, nil
	}
	err = t.transact(func(records) error {
		record = Record{}
		for _, change := range t.countable(diffs.own()) {
			lines := t.object(change.New).lines
			authors := make([]*Author, len(lines))
			for _, source := range sources {
				t.carry(source, change, authors)
			}
			for _, diff := range diffs {
				if i := slices.IndexFunc(diff, func(c git.Change) bool { return c.Path == change.Path }); i >= 0 {
					draft := authorship.NewDraft(change.Path, lines)
					draft.MatchPrevious(t.object(diff[i].Old).lines)
					authors = only(authors, draft.Unmatched())
				}
			}
			own.paint(change.Path, authors)
			for n, author := range authors {
				if author != nil {
					record.add(change.Path, n+1, *author)
				}
			}
		}
		return nil
	})
	return record, err
}

// carry sets the author of each line of a changed file that continues an agent's line in the source.
func (t *Tree) carry(source Source, change git.Change, authors []*Author) {
	path := change.Path
	if source.Record.Spans(path) == nil {
		if path = change.OldPath; source.Record.Spans(path) == nil {
			return
		}
	}
	earlier := t.object(at(source.Commit, path)).copy()
	were := make([]*Author, len(earlier))
	source.Record.paint(path, were)
	for n := range earlier {
		earlier[n].ID = authorship.ID(n + 1)
	}
	draft := authorship.NewDraft(path, t.object(change.New).lines)
	draft.MatchPrevious(earlier)
	for n, line := range draft.Finish() {
		if line.ID != authorship.Human && were[line.ID-1] != nil {
			authors[n] = were[line.ID-1]
		}
	}
}

// paint sets the author of each of a file's lines that the record has.
func (r Record) paint(path string, authors []*Author) {
	for _, span := range r.Spans(path) {
		for n := span.Line - 1; n < min(span.Line-1+span.Length, len(authors)); n++ {
			authors[n] = &r.Authors[span.Author]
		}
	}
}

func only(authors []*Author, indexes []int) []*Author {
	kept := make([]*Author, len(authors))
	for _, n := range indexes {
		kept[n] = authors[n]
	}
	return kept
}

// A Stated is a commit with a count, whose lines may be known only to another machine.
type Stated struct {
	Commit string
	Count  int
}

// Squash returns the count of a change that takes the place of several commits.
func (t *Tree) Squash(diffs Diffs, record Record, commits []Stated) (count int, err error) {
	op := &operation{diffs: diffs}
	for _, stated := range commits {
		squashed := &origin{Commit: git.Commit{ID: stated.Commit, Message: "squashed\n\n" + trailer.Line(stated.Count)}}
		if _, squashed.diffs, err = t.DiffsOf(stated.Commit); err != nil {
			return 0, err
		}
		op.origins = append(op.origins, squashed)
	}
	for _, change := range diffs[0] {
		if record.Spans(change.Path) != nil {
			if err := t.fetch(change.New); err != nil {
				return 0, err
			}
		}
	}
	err = t.transact(func(r records) error { count = t.judge(r, op, record).Count; return nil })
	if err == nil && t.budget < 0 {
		err = fmt.Errorf("the files that these commits change hold more than %d lines in all", maxLinesInMemory)
	}
	return count, err
}

package count

import (
	"errors"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// A Source is a commit that has been rewritten, with its agents' lines.
type Source struct {
	Commit string
	Record linedb.Record
}

// Carry returns a change's own record, with the lines added that it has from the sources. The oldest source comes first.
func Carry(tree *workspace.Worktree, diffs gitop.Diffs, own linedb.Record, sources []Source) (record linedb.Record, err error) {
	if len(sources) == 0 || own.Doubt != "" {
		return own, nil
	}
	err = tree.Repo.Queue.Until(func() error {
		blobs := ledger{tree: tree}
		record = linedb.Record{}
		for _, change := range blobs.countable(diffs.Own()) {
			authors := make([]*linedb.Author, len(blobs.text(change.New).Lines))
			for _, source := range sources {
				carryAuthors(blobs, source, change, authors)
			}
			clearInherited(blobs, diffs, change, authors)
			setAuthors(own, change.Path, authors)
			for n, author := range authors {
				if author != nil {
					record.Add(change.Path, n+1, *author)
				}
			}
		}
		if tree.Content.Exhausted() {
			return errors.New(tooLarge)
		}
		return tree.Repo.Queue.Err()
	})
	return record, err
}

// carryAuthors sets the author of each line of a changed file that continues an agent's line in the source.
func carryAuthors(blobs ledger, source Source, change git.Change, authors []*linedb.Author) {
	path := change.Path
	if source.Record.Spans(path) == nil {
		path = change.OldPath
	}
	if source.Record.Spans(path) == nil {
		return
	}
	earlier := blobs.text(content.At(source.Commit, path)).CopyLines()
	earlierAuthors := make([]*linedb.Author, len(earlier))
	setAuthors(source.Record, path, earlierAuthors)
	for n := range earlier {
		earlier[n].ID = authorship.ID(n + 1)
	}
	draft := authorship.NewDraft(path, blobs.text(change.New).Lines)
	draft.MatchPrevious(earlier)
	for n, line := range draft.Finish() {
		if line.ID != authorship.Human && earlierAuthors[line.ID-1] != nil {
			authors[n] = earlierAuthors[line.ID-1]
		}
	}
}

// clearInherited takes the author from each line of a changed file that a parent has already.
func clearInherited(blobs ledger, diffs gitop.Diffs, change git.Change, authors []*linedb.Author) {
	for _, diff := range diffs {
		i := slices.IndexFunc(diff, func(other git.Change) bool { return other.Path == change.Path })
		if i < 0 {
			continue
		}
		draft := authorship.NewDraft(change.Path, blobs.text(change.New).Lines)
		draft.MatchPrevious(blobs.text(diff[i].Old).Lines)
		carried := slices.Clone(authors)
		clear(authors)
		for _, n := range draft.Unmatched() {
			authors[n] = carried[n]
		}
	}
}

// setAuthors sets the author of each of a file's lines that a record has.
func setAuthors(record linedb.Record, path string, authors []*linedb.Author) {
	for _, span := range record.Spans(path) {
		for n := span.Line - 1; n < min(span.Line-1+span.Length, len(authors)); n++ {
			authors[n] = &record.Authors[span.Author]
		}
	}
}

package count

import (
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// Records returns the records of the commits with these change keys, leaving out those that have none.
func Records(tree *workspace.Worktree, keys []string) (map[string]linedb.Record, error) {
	found := map[string]linedb.Record{}
	err := tree.Repo.Transact(func(tx *linedb.Tx) error {
		for _, key := range keys {
			if record, has := tx.Commits.Get(key); has {
				found[key] = record
			}
		}
		return nil
	})
	return found, err
}

// Tally counts a change that has been made, by what is known of its lines today.
func Tally(tree *workspace.Worktree, diffs gitop.Diffs) (record linedb.Record, err error) {
	err = tree.Repo.Transact(func(tx *linedb.Tx) error {
		record, _ = ledger{tx, tree}.tally(diffs)
		return nil
	})
	return record, err
}

// Preview counts a change as if it were being committed on top of head. The tree must be read-only.
func Preview(tree *workspace.Worktree, head git.Commit, diffs gitop.Diffs) (record linedb.Record, err error) {
	err = tracker.New(tree.Repo).Transact(func(s *tracker.Session) error {
		if err := s.ObserveCommit(tree, &gitop.Commit{Head: head, Diffs: diffs}); err != nil {
			return err
		}
		record, _ = ledger{s.Tx, tree}.tally(diffs)
		return nil
	})
	return record, err
}

// Written returns the agents' lines of a file in the working tree, committed or not. The tree must be read-only.
func Written(tree *workspace.Worktree, head git.Commit, path string) (record linedb.Record, err error) {
	err = tracker.New(tree.Repo).Transact(func(s *tracker.Session) error {
		if err := s.ObserveCommit(tree, &gitop.Commit{Head: head, Diffs: gitop.Diffs{{{Path: path, OldPath: path}}}}); err != nil {
			return err
		}
		files, loaded := tree.Content.Files.Get([]content.Stamped{{Path: path, Stamp: tree.Content.Files.Stamp(path)}})
		if !loaded {
			return content.ErrNotLoaded
		}
		lines, _ := tree.Identify(s.Tx, path, files[0].Text) // What is not loaded has the transaction tried again.
		record = linedb.Record{}
		for n, line := range lines {
			if author := s.Tx.Authors.Of(line.ID.Batch()); author != nil {
				record.Add(path, n+1, *author)
			}
		}
		return nil
	})
	return record, err
}

// Rulings returns what each path's name and attributes say about whether its lines count. It needs no records.
func Rulings(tree *workspace.Worktree, paths []string) (map[string]content.Ruling, error) {
	rulings := make(map[string]content.Ruling, len(paths))
	err := tree.Repo.Queue.Until(func() error {
		for _, path := range paths {
			rulings[path] = content.Excluded
			if tree.Repo.Follows(path) {
				rulings[path], _ = tree.Content.Attributes.Ruling(path)
			}
		}
		return tree.Repo.Queue.Err()
	})
	return rulings, err
}

// Package tracker records who wrote each line of a base's repositories, and counts commits by it.
//
// It reads working trees and git, and writes only to the base's state folder.
//
// A checkpoint compares a file with its last seen version. Lines that continue old ones, come out of
// the pool of removed lines, or were brought in by git keep their author. The rest are new: they are
// offered to every open call that could have written them, and are the human's until one takes them.
// A count consumes nothing, so an aborted commit, an amend and a squash all take the same path.
package tracker

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/runtime/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// A Tracker works on one base, for the length of one command. It is not for several goroutines.
type Tracker struct {
	Base     schemas.Base
	Settings schemas.HookState
	Log      logbook.Book
	Store    *store.Store
	// Now is when the command began.
	Now time.Time

	machine schemas.Machine
	trees   map[string]*Tree
	wants   []func() error
	budget  int // lines that may still be read into memory
}

// Open returns the Tracker of a base. debug, if not nil, gets a copy of the log and more detail.
func Open(m schemas.Machine, base schemas.Base, debug io.Writer) (*Tracker, error) {
	t := &Tracker{
		Base: base, Settings: schemas.HookState{GitHooksEnabled: true}, Now: time.Now(),
		Log: logbook.Book{Dir: base.StateDir, Echo: debug}, machine: m, trees: map[string]*Tree{}, budget: maxLinesInMemory,
	}
	t.Store = &store.Store{Path: filepath.Join(base.StateDir, schemas.AuthorshipDB), OnReset: func(cause error) {
		t.Log.Fault(cause)
		t.Log.MarkGap()
	}}
	err := schemas.ReadState(filepath.Join(base.StateDir, schemas.HookStateFile), &t.Settings)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return t, err
}

// Close ends the git processes that the Tracker started.
func (t *Tracker) Close() {
	for _, tree := range t.trees {
		tree.Git.Close()
	}
}

// A Tree is one working tree of a counted repository.
type Tree struct {
	*Tracker
	Git *git.Client

	repoKey, key string // key starts with repoKey
	born         int64  // when a linked worktree was made; 0 for the main one
	cache
}

// Tree returns the Tree of a repository that the base counts.
func (t *Tracker) Tree(repo schemas.Repository) *Tree {
	if tree := t.trees[repo.GitDir]; tree != nil {
		return tree
	}
	tree := &Tree{Tracker: t, Git: git.New(t.machine, repo), cache: newCache()}
	if repo.GitDir != repo.CommonDir {
		// A worktree that takes the name of a removed one is not that one.
		if info, err := os.Stat(filepath.Join(repo.GitDir, "commondir")); err == nil {
			tree.born = info.ModTime().UnixNano()
		}
	}
	tree.repoKey = digest(t.relative(repo.CommonDir))[:keyBytes]
	tree.key = tree.repoKey + digest(t.relative(repo.GitDir), fmt.Sprint(tree.born))[:keyBytes]
	t.trees[repo.GitDir] = tree
	return tree
}

// relative spells a path from the state folder, so that records survive a move of the whole base.
func (t *Tracker) relative(path string) string {
	if rel, err := filepath.Rel(t.Base.StateDir, path); err == nil {
		return filepath.ToSlash(rel)
	}
	return path
}

// Follows reports whether a path's lines can count, going by its name alone.
func (t *Tracker) Follows(path string) bool {
	return !exclude.ByName(path) && !exclude.Ignored(path, t.Settings.Ignore)
}

// errWanting ends a pass that needs something from outside the store.
var errWanting = errors.New("the work needs more from git")

// want asks for slow work to be done before the next pass.
func (t *Tracker) want(fetch func() error) { t.wants = append(t.wants, fetch) }

// wanting returns errWanting if this pass has asked for something.
func (t *Tracker) wanting() error {
	if len(t.wants) > 0 {
		return errWanting
	}
	return nil
}

// transact runs work on the store. The store is never held while git runs: work asks for what it
// lacks, its writes are dropped, and it runs again once that has been fetched.
func (t *Tracker) transact(work func(records) error) error {
	const maxPasses = 400 // each commit that is caught up on takes a few
	for range maxPasses {
		err := t.Store.Update(func(tx *store.Tx) error {
			t.wants = nil
			if err := work(records{tx}); err != nil {
				return err
			}
			return t.wanting()
		})
		if !errors.Is(err, errWanting) {
			return err
		}
		for _, fetch := range t.wants {
			if err := fetch(); err != nil {
				return err
			}
		}
	}
	return errors.New("files kept changing while they were read")
}

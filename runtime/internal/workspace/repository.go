// Package workspace brings together what one command knows of one repository: its records, its settings,
// and what has been read of its working trees. The tracker and the count both work in one.
//
// It writes only to the repository's records and to the log.
package workspace

import (
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/schemas"
)

// A Repository is one repository with all its working trees, for the length of one command.
// It is not for several goroutines.
type Repository struct {
	Machine  schemas.Machine
	Base     schemas.Base
	Settings schemas.HookState
	Log      logbook.Book
	// Now is when the command began. It is the only clock that the counting rules read.
	Now time.Time

	DB *linedb.DB
	// Queue holds what the transaction under way has asked git for.
	Queue *content.Queue

	worktrees map[string]*Worktree // They are by git folder.
	readUntil time.Time
	turns     chan struct{}
	hasTurn   bool
}

// Options says which repository to open, and when.
type Options struct {
	Machine   schemas.Machine
	Base      schemas.Base // It is the base that counts the repository.
	CommonDir string
	Settings  schemas.HookState
	Log       logbook.Book
	Now       time.Time
	ReadOnly  bool
	// ReadUntil is when the command stops reading files, by the real clock. It is zero if the command has no time limit.
	ReadUntil time.Time
	// Turns is shared by the repositories that one command works on at once. Its capacity is how many may be busy. It may be nil.
	Turns chan struct{}
}

// Open returns a Repository. It reads nothing yet. Close it.
func Open(options Options) *Repository {
	db := linedb.Open(linedb.Options{
		CommonDir: options.CommonDir, BaseStateDir: options.Base.StateDir, Now: options.Now, ReadOnly: options.ReadOnly, OnReset: options.Log.Fault,
	})
	return &Repository{
		Machine: options.Machine, Base: options.Base, Settings: options.Settings, Log: options.Log, Now: options.Now,
		DB: db, Queue: &content.Queue{}, worktrees: map[string]*Worktree{}, turns: options.Turns, readUntil: options.ReadUntil,
	}
}

// OpenReadOnly returns a working tree for the reports, which change no record and write no log.
// counted is false if no base counts the repository.
func OpenReadOnly(m schemas.Machine, location schemas.Repository, now time.Time) (tree *Worktree, counted bool, err error) {
	base, counted := schemas.BaseCounting(m, location)
	if !counted {
		base = schemas.Base{Dir: location.Root, StateDir: schemas.StateDir(location.Root)}
	}
	settings, err := schemas.SettingsFor(m, location)
	repo := Open(Options{Machine: m, Base: base, CommonDir: location.CommonDir, Settings: settings, Now: now, ReadOnly: true})
	return repo.Worktree(location), counted, err
}

// AwaitTurn waits until the repository may start git or open its records. Its turn lasts until Close.
func (r *Repository) AwaitTurn() {
	if r.turns != nil && !r.hasTurn {
		r.turns <- struct{}{}
		r.hasTurn = true
	}
}

// Close ends the git processes that were started for the repository.
func (r *Repository) Close() {
	for _, tree := range r.worktrees {
		tree.Git.Close()
	}
	if r.hasTurn {
		<-r.turns
		r.hasTurn = false
	}
}

// Follows reports whether a path's lines can count, going by its name alone.
func (r *Repository) Follows(path string) bool {
	return !exclude.ByName(path) && !exclude.Ignored(path, r.Settings.Ignore)
}

// Transact runs work on the records, and keeps what it wrote unless it fails.
//
// The store is never held while git runs. If work has asked for something that is not loaded, its writes
// are dropped, and it runs again once that has been fetched. So work may have no other effect.
func (r *Repository) Transact(work func(*linedb.Tx) error) error {
	r.AwaitTurn()
	return r.Queue.Until(func() error {
		return r.DB.Update(func(tx *linedb.Tx) error {
			if err := work(tx); err != nil {
				return err
			}
			return r.Queue.Err()
		})
	})
}

// Worktree returns one of the repository's working trees.
func (r *Repository) Worktree(location schemas.Repository) *Worktree {
	tree := r.worktrees[location.GitDir]
	if tree == nil {
		tree = &Worktree{Repo: r, Git: git.New(r.Machine, location), ID: linedb.TreeAt(location.CommonDir, location.GitDir)}
		tree.Git.MayCopyIndex = !r.DB.ReadOnly()
		tree.Forget()
		r.worktrees[location.GitDir] = tree
	}
	return tree
}

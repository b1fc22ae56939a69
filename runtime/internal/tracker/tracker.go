// Package tracker records who wrote each line of a repository's working trees.
//
// It reads working trees, git and the list of each editor's conversations. It writes only to the
// repository's records.
//
// A checkpoint compares a file with its last seen version. Lines that continue old ones, have moved, or
// were brought in by git keep their author. The rest are new. They are offered to every open call that
// could have written them, and are the human's until one of those calls ends and takes them.
//
// Where a checkpoint is missing, the lines that an agent may have written get an author who is "in doubt".
// They then move and stay like any others.
package tracker

import (
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// A Tracker works on one repository, for the length of one command. It is not for several goroutines.
type Tracker struct {
	repo    *workspace.Repository
	answers map[linedb.TreeKey]*gitAnswers
}

// New returns the Tracker of a repository.
func New(repo *workspace.Repository) *Tracker {
	return &Tracker{repo: repo, answers: map[linedb.TreeKey]*gitAnswers{}}
}

func (t *Tracker) answersFor(tree *workspace.Worktree) *gitAnswers {
	if t.answers[tree.ID.Key] == nil {
		t.answers[tree.ID.Key] = newGitAnswers(tree)
	}
	return t.answers[tree.ID.Key]
}

// A Session is one attempt at a transaction, with the open calls and the states of the trees in memory.
type Session struct {
	Tx *linedb.Tx

	tracker *Tracker
	repo    *workspace.Repository
	calls   *openCalls
	states  map[linedb.TreeKey]*linedb.TreeState
}

// Transact runs work as workspace.Repository.Transact does, so work may run several times.
func (t *Tracker) Transact(work func(*Session) error) error {
	return t.repo.Transact(func(tx *linedb.Tx) error {
		s := &Session{Tx: tx, tracker: t, repo: t.repo, calls: loadCalls(tx, t.repo.Now), states: map[linedb.TreeKey]*linedb.TreeState{}}
		noticeFailedHooks(tx, s.calls)
		if err := work(s); err != nil {
			return err
		}
		s.calls.save()
		for key, state := range s.states {
			tx.Trees.Put(key, state)
		}
		return nil
	})
}

// state returns a tree's state, which is stored again when the session ends.
func (s *Session) state(tree *workspace.Worktree) *linedb.TreeState {
	if s.states[tree.ID.Key] == nil {
		s.states[tree.ID.Key] = s.Tx.Trees.Get(tree.ID)
	}
	return s.states[tree.ID.Key]
}

// MarkCommitted notes that a commit has been counted. Lines that were removed before it are less likely to come back.
func (s *Session) MarkCommitted(tree *workspace.Worktree) {
	s.state(tree).CounterAtCommit = s.Tx.Counter.Last()
	s.expireIfDue()
}

func (s *Session) expireIfDue() {
	willBeKept := s.repo.Queue.Err() == nil
	if willBeKept && s.Tx.ExpiryIsDue() {
		s.Tx.Expire()
	}
}

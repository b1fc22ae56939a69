package tracker

import (
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// A Sweep is a call that may write any file: a shell or MCP tool, or the whole turn of a hook that names no editor.
type Sweep struct {
	// Trees lists the working trees to scan. It is empty for a command that only has git make commits.
	Trees []*workspace.Worktree
	// Commits and Revisions are what the command says to git: whether it commits, and what it names.
	Commits   bool
	Revisions []string
}

// BeginSweep takes a checkpoint of whole working trees, and opens a call that covers them.
func (t *Tracker) BeginSweep(event payload.Event, sweep Sweep) error {
	held := holdMarkers(t.repo, sweep.Trees, linedb.Marker{CallInTurn: callInTurn(event), From: t.repo.Now.UnixNano()})
	defer held.Abandon()
	if err := t.scanAll(sweep.Trees); err != nil {
		return err
	}
	opened := newCall(event, t.repo.Now)
	opened.Commits, opened.Revisions = sweep.Commits, slices.Clone(sweep.Revisions)
	if sweep.Commits {
		opened.Author.Model = modelOf(event) // Its commit takes lines before the call ends.
	}
	for _, tree := range sweep.Trees {
		opened.Trees = append(opened.Trees, tree.ID.Key)
		// The command may move a name, or fetch what it will stand for, so both readings are kept.
		ids, err := resolve(tree, sweep.Revisions)
		if err != nil {
			return err
		}
		opened.Revisions = append(opened.Revisions, ids...)
	}
	return t.Transact(func(s *Session) error {
		s.Tx.Markers.RemoveOnCommit(held)
		recordHeard(s.Tx, event, t.repo.Now)
		inheritDenial(opened, s.calls.find(opened.Key))
		// The same call begins again after a refusal, and what was typed in between is not its own.
		s.calls.drop(opened.Key)
		if err := s.observeTrees(sweep.Trees); err != nil {
			return err
		}
		s.calls.add(opened)
		return nil
	})
}

// resolve returns the ids of those names that stand for something.
func resolve(tree *workspace.Worktree, names []string) (ids []string, err error) {
	err = tree.Repo.Queue.Until(func() error {
		ids = nil
		for _, name := range names {
			if object, _ := tree.Content.Objects.Get(name); object.ID != "" {
				ids = append(ids, object.ID)
			}
		}
		return tree.Repo.Queue.Err()
	})
	return ids, err
}

// Look takes a checkpoint of whole working trees, for a command that claims nothing.
func (t *Tracker) Look(event payload.Event, trees []*workspace.Worktree) error {
	if err := t.scanAll(trees); err != nil {
		return err
	}
	return t.Transact(func(s *Session) error {
		recordHeard(s.Tx, event, t.repo.Now)
		return s.observeTrees(trees)
	})
}

// DropCall closes a call that claims nothing, because it was refused, was interrupted or could not write.
func (t *Tracker) DropCall(event payload.Event) error {
	return t.Transact(func(s *Session) error {
		recordHeard(s.Tx, event, t.repo.Now)
		s.calls.drop(KeyOf(event))
		return nil
	})
}

// EndSweep takes a checkpoint again, and gives the agent what has changed. In a tree where the sweep's start
// was not recorded, all that has changed since earliestStart is in doubt.
// It returns the commits that were made during the sweep with no git hook running.
func (t *Tracker) EndSweep(event payload.Event, trees []*workspace.Worktree, earliestStart time.Time) (unhooked []linedb.CommitInTree, err error) {
	key, now := KeyOf(event), t.repo.Now.UnixNano()
	held := holdMarkers(t.repo, trees, linedb.Marker{CallInTurn: callInTurn(event), IsEnd: true, From: earliestStart.UnixNano()})
	defer held.Abandon()
	if len(trees) == 1 {
		trees[0].Git.Objects.Expect()
	}
	if err := t.scanAll(trees); err != nil {
		return nil, err
	}
	err = t.Transact(func(s *Session) error {
		s.Tx.Markers.RemoveOnCommit(held)
		recordHeard(s.Tx, event, t.repo.Now)
		ending := findEndingSweep(s, event, trees)
		var covered []*workspace.Worktree
		for _, tree := range trees {
			s.state(tree).NoteEnded(key)
			if ending != nil && covers(ending, tree.ID) {
				covered = append(covered, tree)
			} else if err := endWithoutStart(s, event, tree, linedb.Period{Call: key, Started: earliestStart.UnixNano(), Ended: now}); err != nil {
				return err
			}
		}
		if ending == nil {
			return nil
		}
		err := s.endSweep(event, ending, covered)
		unhooked = ending.Unhooked
		return err
	})
	return unhooked, err
}

// endWithoutStart puts in doubt what a sweep may have written in a tree, unless its end is only being repeated.
func endWithoutStart(s *Session, event payload.Event, tree *workspace.Worktree, ran linedb.Period) error {
	switch {
	case !hasJustEnded(s.Tx, tree.ID.Key, ran.Call, ran.Ended):
		s.state(tree).Suspect(linedb.Suspicion{From: ran.Started, Until: ran.Ended, Reason: startNotRecorded})
		s.Tx.Periods.Add(tree.ID.Key, ran)
	case event.Call != nil && event.Editor.Payload.CallID == "":
		// Without call ids, the command itself may have run again. If it has not, no file has changed.
		rerun := &linedb.Call{Key: ran.Call, Started: ran.Started, Trees: []linedb.TreeKey{tree.ID.Key}}
		markLost(s.Tx, rerun, ran.Ended)
		rerun.Doubt = startNotRecorded
		s.calls.add(rerun)
	}
	return s.settleDoubt(tree)
}

// findEndingSweep returns nil if the sweep's start was not recorded. Where an editor gives no call ids and another hook has
// rewritten the command, the two events have different keys. The agent's latest open sweep is then the one that ends.
func findEndingSweep(s *Session, event payload.Event, trees []*workspace.Worktree) *linedb.Call {
	wanted := newCall(event, s.repo.Now)
	found := s.calls.find(wanted.Key)
	if found != nil || event.Call == nil || event.Editor.Payload.CallID != "" {
		return found
	}
	isRepeat := func(tree *workspace.Worktree) bool {
		return hasJustEnded(s.Tx, tree.ID.Key, wanted.Key, wanted.Started)
	}
	for _, call := range s.calls.list {
		if len(call.Trees) > 0 && !call.Superseded && isSameAgent(call, wanted) && !slices.ContainsFunc(trees, isRepeat) {
			return call
		}
	}
	return nil
}

func (s *Session) endSweep(event payload.Event, ending *linedb.Call, trees []*workspace.Worktree) error {
	now := s.repo.Now
	if event.Call != nil && event.Call.Took > 0 {
		// What was saved while the call waited for permission is the human's.
		ending.Started = max(ending.Started, now.Add(-event.Call.Took).UnixNano())
	}
	for _, tree := range trees {
		ending.Trees = append(ending.Trees, tree.ID.Key)
	}
	if err := s.observeTrees(trees); err != nil {
		return err
	}
	for _, tree := range trees {
		s.Tx.Periods.Add(tree.ID.Key, linedb.Period{Call: KeyOf(event), Started: ending.Started, Ended: now.UnixNano()})
	}
	s.endCall(event, ending)
	return nil
}

func (s *Session) endCall(event payload.Event, call *linedb.Call) {
	if call.Author.Model == "" && len(call.Offered) > 0 {
		call.Author.Model = modelOf(event)
	}
	s.calls.end(call)
}

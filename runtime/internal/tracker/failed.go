package tracker

import (
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/transcript"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// EndFailedSweeps serves an editor that sends no event after a command which has failed. At its agent's
// next event, such a command is still open, and takes what it has written in the trees.
//
// The conversation's file tells a failure from a refusal, and when it happened. If that file cannot be
// read, every open command is taken to have failed just now.
func (t *Tracker) EndFailedSweeps(next payload.Event, trees []*workspace.Worktree) error {
	agent := newCall(next, t.repo.Now)
	isOpenSweep := func(call *linedb.Call) bool {
		return len(call.Trees) > 0 && !call.Superseded && isSameAgent(call, agent)
	}
	return t.Transact(func(s *Session) error {
		if !slices.ContainsFunc(s.calls.list, isOpenSweep) {
			return nil
		}
		failedAt, isRecorded := transcript.LastFailure(next.Editor, next.Transcript)
		if !isRecorded {
			failedAt = t.repo.Now
		}
		for _, call := range slices.Clone(s.calls.list) {
			if !isOpenSweep(call) || failedAt.Before(time.Unix(0, call.Started)) {
				continue
			}
			call.EndedAt = failedAt.UnixNano()
			covered := slices.DeleteFunc(slices.Clone(trees), func(tree *workspace.Worktree) bool { return !covers(call, tree.ID) })
			if err := s.observeTrees(covered); err != nil {
				return err
			}
			for _, tree := range covered {
				s.Tx.Periods.Add(tree.ID.Key, linedb.Period{Call: call.Key, Started: call.Started, Ended: call.EndedAt})
			}
			s.endCall(next, call)
		}
		return nil
	})
}

// wasRunningAt reports whether a sweep may have written a file with this modification time.
func wasRunningAt(call *linedb.Call, modified int64) bool {
	return modified > call.Started-coarsestClock && (call.EndedAt == 0 || modified <= call.EndedAt+clockTick)
}

package tracker

import (
	"slices"
	"strconv"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// These are the reasons for doubt when a hook has not done its work.
const (
	startNotRecorded = "the start of an agent's call was not recorded"
	endNotRecorded   = "the end of an agent's call was not recorded"
)

// longestCommand is how long a command whose start was lost is taken to run, unless it or its turn ends first.
const longestCommand = time.Hour

// holdMarkers leaves a marker for each tree. If the hook fails or is killed, a later one finds them.
func holdMarkers(repo *workspace.Repository, trees []*workspace.Worktree, marker linedb.Marker) *linedb.Held {
	markers := make([]linedb.Marker, len(trees))
	for i, tree := range trees {
		markers[i] = marker
		markers[i].Tree, markers[i].At = tree.ID.Key, repo.Now.UnixNano()
	}
	return repo.DB.Hold(markers)
}

// noticeFailedHooks turns the markers that hooks have left behind into lost calls and suspicions.
func noticeFailedHooks(tx *linedb.Tx, calls *openCalls) {
	markers := tx.Markers.TakeAbandoned()
	var lost []*linedb.Call
	var lostAt int64
	for _, marker := range markers {
		call := calls.find(marker.Call)
		switch {
		case !marker.IsEnd:
			until, running := marker.At+int64(longestCommand), []linedb.CallInTurn{marker.CallInTurn}
			tx.Trees.Suspect(marker.Tree, linedb.Suspicion{From: marker.From, Until: until, Reason: startNotRecorded, Running: running})
		case call != nil && slices.Contains(treesOf(call), marker.Tree):
			lost = append(lost, call)
			lostAt = max(lostAt, marker.At)
		case !hasJustEnded(tx, marker.Tree, marker.Call, marker.At):
			tx.Trees.Suspect(marker.Tree, linedb.Suspicion{From: marker.From, Until: marker.At, Reason: endNotRecorded})
		}
	}
	for _, call := range lost {
		markLost(tx, call, lostAt)
	}
}

// markLost keeps a call open until the next scan, and puts the lines that it is offered in doubt.
// The call gets a new key, since an editor without call ids uses the old one when it repeats a command.
func markLost(tx *linedb.Tx, call *linedb.Call, at int64) {
	tx.Calls.Delete(call.Key)
	call.Key = linedb.NewCallKey(string(call.Key), strconv.FormatInt(at, 10))
	call.LostAt, call.Doubt, call.Superseded, call.AwaitsSave = at, endNotRecorded, true, false
}

// hasJustEnded reports whether a sweep's end is recorded already. An editor that reads two files runs each hook twice.
func hasJustEnded(tx *linedb.Tx, tree linedb.TreeKey, key linedb.CallKey, now int64) bool {
	earliest := now - int64(10*time.Minute)
	for period := range tx.Periods.Near(tree, earliest) {
		if period.Call == key && period.Ended > earliest {
			return true
		}
	}
	return false
}

func isLostIn(call *linedb.Call, tree linedb.TreeKey) bool {
	return call.LostAt != 0 && slices.Contains(treesOf(call), tree)
}

// closeLostCalls is for after a scan, which has offered the lost calls all that they may have written in a tree.
func closeLostCalls(calls *openCalls, tree linedb.TreeKey, scannedAt time.Time) {
	for _, call := range calls.list {
		if !isLostIn(call, tree) || call.LostAt > scannedAt.UnixNano() {
			continue
		}
		if call.IsSweep() {
			// It may also have written ignored files, which no scan lists.
			calls.tx.Periods.Add(tree, linedb.Period{Call: call.Key, Started: call.Started, Ended: call.LostAt})
		}
		call.Trees = slices.DeleteFunc(call.Trees, func(key linedb.TreeKey) bool { return key == tree })
		call.Targets = slices.DeleteFunc(call.Targets, func(target linedb.Target) bool { return target.Tree == tree })
		if len(treesOf(call)) == 0 {
			calls.end(call)
		}
	}
}

// LoseEnd records that one of an editor's calls has ended with a payload that cannot be read.
// If none of them is open, the trees are suspected only if mayHaveWritten is set.
func (t *Tracker) LoseEnd(editor string, trees []*workspace.Worktree, mayHaveWritten bool) error {
	now := t.repo.Now.UnixNano()
	return t.Transact(func(s *Session) error {
		foundOpen := false
		for _, call := range s.calls.list {
			if !call.Superseded && (editor == "" || call.Author.Editor == editor) && len(treesOf(call)) > 0 {
				markLost(s.Tx, call, now)
				foundOpen = true
			}
		}
		if foundOpen || !mayHaveWritten {
			return nil
		}
		for _, tree := range trees {
			s.state(tree).Suspect(linedb.Suspicion{From: now - int64(longestCommand), Until: now, Reason: endNotRecorded})
			if err := s.settleDoubt(tree); err != nil {
				return err
			}
		}
		return nil
	})
}

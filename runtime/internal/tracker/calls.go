package tracker

import (
	"cmp"
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/payload"
)

const (
	// CallLifetime is how long a call stays open if it never ends, as one that was refused may not.
	CallLifetime = 12 * time.Hour
	// maxCalls is how many calls stay open in one repository.
	maxCalls = 128

	// coarsestClock allows for file systems that round the times of files.
	coarsestClock = int64(3 * time.Second)
	// clockTick is how far the time of a new file may lag behind the clock on any system.
	clockTick = int64(10 * time.Millisecond)
)

// KeyOf returns the key of an event's call, or of its turn if it has no call.
func KeyOf(event payload.Event) linedb.CallKey {
	if event.Call == nil {
		return turnKeyOf(event)
	}
	author := authorOf(event)
	return linedb.NewCallKey(author.Editor, author.Conversation, string(event.Call.Kind), event.Call.ID)
}

// turnKeyOf leaves out the editor, since a turn may begin and end under different aliases.
func turnKeyOf(event payload.Event) linedb.CallKey {
	return linedb.NewCallKey(authorOf(event).Conversation)
}

func callInTurn(event payload.Event) linedb.CallInTurn {
	return linedb.CallInTurn{Call: KeyOf(event), Turn: turnKeyOf(event)}
}

func newCall(event payload.Event, now time.Time) *linedb.Call {
	call := &linedb.Call{Key: KeyOf(event), Author: authorOf(event), Subagent: clip(event.Subagent), Started: now.UnixNano(), IsTurn: event.Call == nil}
	if event.Call != nil && event.Call.InputProblem != "" {
		call.Doubt = "an agent used a file tool whose input " + string(event.Call.InputProblem)
	}
	return call
}

// covers reports whether a call may write any file of a tree. That includes a worktree which it has made.
func covers(call *linedb.Call, tree linedb.Tree) bool {
	return slices.Contains(call.Trees, tree.Key) || (len(call.Trees) > 0 && tree.Born > call.Started-clockTick)
}

func aimsAt(call *linedb.Call, tree linedb.TreeKey, path string) bool {
	return slices.ContainsFunc(call.Targets, func(target linedb.Target) bool { return target.Tree == tree && string(target.Path) == path })
}

func isSameAgent(a, b *linedb.Call) bool {
	return a.Author.Editor == b.Author.Editor && a.Author.Conversation == b.Author.Conversation && a.Subagent == b.Subagent
}

func hasSweep(calls []*linedb.Call) bool { return slices.ContainsFunc(calls, (*linedb.Call).IsSweep) }

// openCalls is the calls that may still end.
type openCalls struct {
	tx   *linedb.Tx
	list []*linedb.Call // The newest is first.
}

// loadCalls reads the open calls, and drops those that are too old or too many.
func loadCalls(tx *linedb.Tx, now time.Time) *openCalls {
	calls := &openCalls{tx: tx, list: tx.Calls.All()}
	slices.SortFunc(calls.list, func(a, b *linedb.Call) int { return cmp.Compare(b.Started, a.Started) })
	for _, call := range slices.Clone(calls.list) {
		if now.Sub(time.Unix(0, call.Started)) >= CallLifetime && call.LostAt == 0 {
			calls.expire(call)
		}
	}
	for len(calls.list) > maxCalls {
		calls.expire(calls.leastLikelyToEnd())
	}
	return calls
}

func (o *openCalls) leastLikelyToEnd() *linedb.Call {
	for _, call := range slices.Backward(o.list) {
		if call.Superseded {
			return call
		}
	}
	return o.list[len(o.list)-1]
}

// expire drops a call. If its end was lost, the doubt passes to the trees that it may have written in.
func (o *openCalls) expire(call *linedb.Call) {
	o.drop(call.Key)
	if call.LostAt == 0 {
		return
	}
	for _, tree := range treesOf(call) {
		o.tx.Trees.Suspect(tree, linedb.Suspicion{From: call.Started, Until: call.LostAt, Reason: call.Doubt})
	}
}

func treesOf(call *linedb.Call) []linedb.TreeKey {
	trees := slices.Clone(call.Trees)
	for _, target := range call.Targets {
		trees = append(trees, target.Tree)
	}
	return trees
}

// find returns nil if the call is not open.
func (o *openCalls) find(key linedb.CallKey) *linedb.Call {
	for _, call := range o.list {
		if call.Key == key {
			return call
		}
	}
	return nil
}

func (o *openCalls) covering(tree linedb.Tree) []*linedb.Call {
	return slices.DeleteFunc(slices.Clone(o.list), func(call *linedb.Call) bool { return !covers(call, tree) })
}

func (o *openCalls) add(call *linedb.Call) { o.list = slices.Insert(o.list, 0, call) }

// drop closes a call, which takes nothing.
func (o *openCalls) drop(key linedb.CallKey) {
	o.list = slices.DeleteFunc(slices.Clone(o.list), func(call *linedb.Call) bool { return call.Key == key })
	o.tx.Calls.Delete(key)
}

// end closes a call, which takes what it was offered.
func (o *openCalls) end(call *linedb.Call) {
	o.take(call)
	o.drop(call.Key)
}

// take gives the batches that a call was offered to its agent.
func (o *openCalls) take(call *linedb.Call) {
	author := call.Author
	if call.Doubt != "" {
		author = linedb.Author{Doubt: call.Doubt}
	}
	for _, batch := range call.Offered {
		if outranks(call, o.tx.Authors.Of(batch)) {
			o.tx.Authors.Set(batch, author)
		}
	}
	call.Offered, call.Counted = nil, nil
}

// outranks reports whether a call takes a batch from the author that it has so far. Any agent outranks doubt,
// and a file tool outranks a command that merely ran at the same time.
func outranks(call *linedb.Call, current *linedb.Author) bool {
	switch {
	case current == nil:
		return true
	case call.Doubt != "":
		return false
	}
	return current.Doubt != "" || !call.IsSweep()
}

// release withdraws the offer of the batches that a commit has counted as the human's, now that it has been made.
func release(call *linedb.Call, changeKey string) {
	for _, counted := range call.Counted {
		if string(counted.ChangeKey) == changeKey {
			released := setOf(counted.Batches)
			call.Offered = slices.DeleteFunc(call.Offered, func(batch authorship.Batch) bool { return released[batch] })
		}
	}
}

// takeWithoutEnd serves the calls for which no further event will come. They take their lines as those are found.
func (o *openCalls) takeWithoutEnd() {
	for _, call := range o.list {
		switch {
		case call.LostAt != 0:
			o.take(call)
		case call.AwaitsSave && len(call.Offered) > 0:
			o.end(call)
		}
	}
}

func (o *openCalls) save() {
	o.takeWithoutEnd()
	for _, call := range o.list {
		o.tx.Calls.Put(call)
	}
}

package linedb

import (
	"encoding/hex"
	"iter"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/store"
)

// A CallKey stands for one call, in 32 hexadecimal digits. It is the same before and after the call.
type CallKey string

// NewCallKey returns the key of the call that the parts name.
func NewCallKey(parts ...string) CallKey {
	return CallKey(hex.EncodeToString([]byte(digest(parts...))))
}

// A Call is a tool call that has begun, or the whole turn of a hook that names no editor.
type Call struct {
	Key      CallKey `json:"-"`
	Author   Author  `json:"author"`
	Subagent string  `json:"subagent,omitempty"`
	Started  int64   `json:"started"` // It is in nanoseconds.
	// EndedAt is set while a call is being closed that has ended some time before.
	EndedAt int64 `json:"-"`
	IsTurn  bool  `json:"turn,omitempty"`

	// An edit writes its Targets. Any other call is a sweep, and may write anything in its Trees.
	Targets []Target  `json:"targets,omitempty"`
	Trees   []TreeKey `json:"trees,omitempty"`
	// Commits and Revisions are what a sweep's command says to git: whether it commits, and what it names.
	Commits   bool     `json:"commits,omitempty"`
	Revisions []string `json:"revisions,omitempty"`

	// Superseded is set once its agent has gone on, so that a later commit is not made under it.
	Superseded bool `json:"overtaken,omitempty"`
	// DeniedAt is when a portable hook denied it, if one has. No commit is then made under it.
	DeniedAt int64 `json:"denied_at,omitempty"`
	// AwaitsSave marks an edit that has ended, and is not on disk yet. It takes its lines when they are saved.
	AwaitsSave bool `json:"ended,omitempty"`
	// Doubt is set if the lines that it takes are in doubt, and not its agent's. It says why.
	Doubt string `json:"doubt,omitempty"`
	// LostAt is when a hook set out to record the call's end, if that hook did not finish.
	LostAt int64 `json:"lost_at,omitempty"`

	// Offered lists the batches that it takes if it ends.
	Offered []authorship.Batch `json:"offered,omitempty"`
	// Counted lists the commits that others made while it was open, with the batches that they counted as the human's.
	Counted []CountedCommit `json:"counted,omitempty"`
	// Unhooked lists the commits that were made during it with no git hook running.
	Unhooked []CommitInTree `json:"unhooked,omitempty"`
}

// A Target is a file that an edit is to write.
type Target struct {
	Tree TreeKey `json:"tree"`
	Path []byte  `json:"path"` // A name need not be UTF-8.
	// Expected is the lines that the edit sets out to add. If it is nil, any will do.
	Expected authorship.StoredLines `json:"expected,omitempty"`
}

// A CountedCommit is a commit that was about to be made.
type CountedCommit struct {
	ChangeKey []byte             `json:"key"`
	Batches   []authorship.Batch `json:"batches"`
}

// A CommitInTree is a commit, with the working tree in which it was made.
type CommitInTree struct {
	Tree TreeKey `json:"tree"`
	ID   string  `json:"id"`
}

// IsSweep reports whether the call may write any file.
func (c *Call) IsSweep() bool { return len(c.Targets) == 0 }

// Calls holds the calls that have begun and not ended.
type Calls struct{ tx *store.Tx }

// All returns the calls in no particular order.
func (c Calls) All() (calls []*Call) {
	for key, data := range c.tx.Scan(callBucket, "") {
		if call, found := decodeJSON[Call](data); found {
			call.Key = CallKey(key)
			calls = append(calls, &call)
		}
	}
	return calls
}

// Put stores a call.
func (c Calls) Put(call *Call) { putJSON(c.tx, callBucket, string(call.Key), call) }

// Delete removes a call, if it is there.
func (c Calls) Delete(key CallKey) { c.tx.Delete(callBucket, string(key)) }

// A Period is the time that a sweep ran for.
type Period struct {
	Call           CallKey
	Started, Ended int64 // They are in nanoseconds.
}

// Periods holds when the sweeps that have ended ran, by working tree and day.
type Periods struct{ tx *store.Tx }

const nanosecondsPerDay = secondsPerDay * 1e9

func periodPrefix(tree TreeKey, day int64) string { return string(tree) + numberKey(uint64(day)) }

// Add records a sweep that has ended.
func (p Periods) Add(tree TreeKey, period Period) {
	key := periodPrefix(tree, period.Ended/nanosecondsPerDay) + numberKey(uint64(period.Ended))
	p.tx.Put(periodBucket, key, numbers(period.Ended, period.Started).withText(string(period.Call)))
}

// Near yields the periods that ended on the day of a moment, or on the next.
func (p Periods) Near(tree TreeKey, moment int64) iter.Seq[Period] {
	return func(yield func(Period) bool) {
		day := moment / nanosecondsPerDay
		for _, prefix := range []string{periodPrefix(tree, day), periodPrefix(tree, day+1)} {
			for _, data := range p.tx.Scan(periodBucket, prefix) {
				record := fields(data)
				if !yield(Period{Ended: record.number(), Started: record.number(), Call: CallKey(record.text())}) {
					return
				}
			}
		}
	}
}

package linedb

import (
	"encoding/binary"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/store"
)

// A PooledRun is consecutive lines that have left a file, and may turn up elsewhere.
type PooledRun struct {
	// Number is from the Counter. It is 0 for a run that is not stored yet.
	Number uint64
	LeftAt int64 // It is in seconds.
	// Unsaved marks uncommitted lines of an agent's that no agent removed. They may be in a stash, or in a renamed file.
	Unsaved       bool
	Path          string
	Before, After uint64 // They are the keys of the lines that were around the run.
	Lines         authorship.StoredLines
}

// Pool holds the runs that have left each working tree's files.
type Pool struct {
	tx      *store.Tx
	counter Counter
}

// All returns a tree's runs, the newest first.
func (p Pool) All(tree TreeKey) (runs []PooledRun) {
	for key, data := range p.tx.Scan(poolBucket, string(tree)) {
		f := fields(data)
		run := PooledRun{LeftAt: f.number(), Unsaved: f.flag(), Before: uint64(f.number()), After: uint64(f.number()), Path: f.text()}
		run.Number = binary.BigEndian.Uint64([]byte(key[len(tree):]))
		run.Lines = authorship.StoredLines(f)
		runs = append(runs, run)
	}
	slices.Reverse(runs)
	return runs
}

// Add stores a run under a new number.
func (p Pool) Add(tree TreeKey, run PooledRun) {
	record := append(numbers(run.LeftAt).withFlag(run.Unsaved), numbers(int64(run.Before), int64(run.After))...)
	p.tx.Put(poolBucket, string(tree)+numberKey(p.counter.Next()), append(record.withText(run.Path), run.Lines...))
}

// Delete removes a run.
func (p Pool) Delete(tree TreeKey, run PooledRun) {
	p.tx.Delete(poolBucket, string(tree)+numberKey(run.Number))
}

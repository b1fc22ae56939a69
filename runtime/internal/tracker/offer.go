package tracker

import (
	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// offerNewLines gives an ID to each unmatched line that a call could have written, or that is in doubt.
// Lines that the same calls could have written form one batch, which is offered to those calls.
func offerNewLines(tx *linedb.Tx, tree linedb.TreeKey, change *change) {
	if len(change.writers) == 0 && change.doubt == "" {
		return
	}
	unmatched := change.draft.Unmatched()
	// writersOf holds a byte for each call that could have written a line. maxCalls keeps the index within a byte.
	writersOf := map[int]string{}
	for i, writer := range change.writers {
		var lines []int
		switch {
		case !writer.IsSweep():
			lines = accountedFor(writer, tree, change.draft)
		case change.doubt == "":
			lines = unmatched
		}
		for _, n := range lines {
			writersOf[n] += string([]byte{byte(i)})
		}
	}
	batches := map[string]authorship.Batch{}
	for _, n := range unmatched {
		writers := writersOf[n]
		if writers == "" && change.doubt == "" {
			continue
		}
		if batches[writers] == 0 {
			batches[writers] = newBatch(tx, change, []byte(writers))
		}
		change.draft.Lines[n].ID = batches[writers].Line(n)
	}
}

func newBatch(tx *linedb.Tx, change *change, writerIndexes []byte) authorship.Batch {
	batch := authorship.Batch(tx.Counter.Next())
	for _, i := range writerIndexes {
		change.writers[i].Offered = append(change.writers[i].Offered, batch)
	}
	if change.doubt != "" {
		tx.Authors.Set(batch, linedb.Author{Doubt: change.doubt})
	}
	return batch
}

// accountedFor returns the unmatched lines of a draft that a file tool's input accounts for.
// A file may have several targets, which are readings of the same input.
func accountedFor(edit *linedb.Call, tree linedb.TreeKey, draft *authorship.Draft) (most []int) {
	for _, target := range edit.Targets {
		if target.Tree != tree || string(target.Path) != draft.Path {
			continue
		}
		if target.Expected == nil {
			return draft.Unmatched()
		}
		if lines := draft.AccountedFor(target.Expected.Lines()); len(lines) > len(most) {
			most = lines
		}
	}
	return most
}

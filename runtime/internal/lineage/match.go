package lineage

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
)

// A filePair is one file before and after a change.
type filePair struct {
	path          string
	isAdded       bool
	before, after []authorship.Line
}

// An oldLine is one line from before a change: its file's position among the pairs, and its own in that file.
type oldLine struct{ file, index int32 }

var noLine = oldLine{file: -1}

func (l oldLine) id() authorship.ID { return authorship.Batch(l.file + 1).Line(int(l.index)) }

func oldLineOf(id authorship.ID) oldLine {
	batch := id.Batch()
	return oldLine{file: int32(batch) - 1, index: int32(id - batch.Line(0))}
}

// A matching says what became of the lines of some files.
type matching struct {
	// sources holds, for each line of each file after the change, the line that it continues, or noLine.
	sources [][]oldLine
	// fates holds what became of each line of each file before the change.
	fates [][]fate
}

// A join is a line that a formatter put on one line with another. That line continues only the host.
type join struct{ piece, host oldLine }

// matchFiles finds where the lines of the files come from. Lines for which isNew holds take no part.
func matchFiles(files []filePair, isNew func(Place) bool) matching {
	drafts := make([]*authorship.Draft, len(files))
	indexes := make([][]int, len(files))
	var removed []*authorship.Run
	for i, file := range files {
		for n := range file.before {
			file.before[n].ID = oldLine{int32(i), int32(n)}.id()
		}
		drafts[i], indexes[i] = draftWithoutNewLines(file, isNew)
		removed = append(removed, drafts[i].MatchPrevious(file.before)...)
	}

	pool := authorship.NewPool(removed)
	sources := make([][]oldLine, len(files))
	for i, file := range files {
		if file.isAdded {
			pool.MatchRenamedFile(drafts[i])
		}
		pool.MatchMovedLines(drafts[i])
		sources[i] = slices.Repeat([]oldLine{noLine}, len(file.after))
		for k, line := range drafts[i].Finish() {
			if line.ID != authorship.Human {
				sources[i][indexes[i][k]] = oldLineOf(line.ID)
			}
		}
	}
	return matching{sources: sources, fates: findFates(files, sources, removed)}
}

// draftWithoutNewLines also returns the place of each of the draft's lines in the whole file.
func draftWithoutNewLines(file filePair, isNew func(Place) bool) (*authorship.Draft, []int) {
	kept := make([]authorship.Line, 0, len(file.after))
	indexes := make([]int, 0, len(file.after))
	for n, line := range file.after {
		if !isNew(Place{Path: file.path, Line: n + 1}) {
			kept = append(kept, line)
			indexes = append(indexes, n)
		}
	}
	return authorship.NewDraft(file.path, kept), indexes
}

// A fate is what a change did to one old line.
type fate uint8

const (
	absorbed  fate = iota // It is neither removed nor continued, so its text is part of another line.
	deleted               // Its text is gone.
	continued             // It goes on with the same text.
	rewrapped             // It goes on with more text, or less.
)

func (m matching) joins() []join {
	var joins []join
	for i, fates := range m.fates {
		for first := 0; first < len(fates); first++ {
			end := first
			for end < len(fates) && fates[end] == absorbed {
				end++
			}
			// The host is the neighbour whose text has changed, and the one above if in doubt.
			host := first - 1
			if end < len(fates) && (first == 0 || fates[end] > fates[first-1]) {
				host = end
			}
			for n := first; n < end && host >= 0; n++ {
				joins = append(joins, join{piece: oldLine{int32(i), int32(n)}, host: oldLine{int32(i), int32(host)}})
			}
			first = end
		}
	}
	return joins
}

func findFates(files []filePair, sources [][]oldLine, removed []*authorship.Run) [][]fate {
	fates := make([][]fate, len(files))
	for i, file := range files {
		fates[i] = make([]fate, len(file.before))
	}
	for _, run := range removed {
		for _, rest := range run.Rest() {
			for _, line := range rest.Lines {
				old := oldLineOf(line.ID)
				fates[old.file][old.index] = deleted
			}
		}
	}
	for i, file := range files {
		for n, old := range sources[i] {
			switch {
			case old == noLine:
			case files[old.file].before[old.index].Key == file.after[n].Key:
				fates[old.file][old.index] = continued
			default:
				fates[old.file][old.index] = rewrapped
			}
		}
	}
	return fates
}

package authorship

import (
	"slices"
	"sort"
)

// An alignment pairs the lines of two versions of a file.
type alignment struct {
	old, new []Line
	from     []int32 // for each new line, the old one that it continues, or none
	kept     []bool  // for each old line, whether a new one continues it
}

const none = -1

// maxDepth bounds the search for anchors, each level of which reads all that is left.
const maxDepth = 8

func align(old, new []Line) *alignment {
	a := &alignment{old: old, new: new, from: slices.Repeat([]int32{none}, len(new)), kept: make([]bool, len(old))}
	a.between(0, len(old), 0, len(new), 0)
	a.reordered()
	a.slide()
	return a
}

func (a *alignment) pair(o, n int) { a.from[n], a.kept[o] = int32(o), true }

// between aligns old[o:oEnd] with new[n:nEnd]. Lines that stand once on each side anchor it, so
// that braces and blanks are paired only with their like nearby.
func (a *alignment) between(o, oEnd, n, nEnd, depth int) {
	for ; o < oEnd && n < nEnd && a.old[o].Key == a.new[n].Key; o, n = o+1, n+1 {
		a.pair(o, n)
	}
	// The like lines at the end are paired only from a distinct one on. Those before it close the
	// block above them, which may have moved.
	tail, sure := 0, 0
	for tail < min(oEnd-o, nEnd-n) && a.old[oEnd-tail-1].Key == a.new[nEnd-tail-1].Key {
		if tail++; a.new[nEnd-tail].Weight > 0 && !a.new[nEnd-tail].common {
			sure = tail
		}
	}
	pairLast := func(count int) {
		for range count {
			oEnd, nEnd = oEnd-1, nEnd-1
			a.pair(oEnd, nEnd)
		}
	}
	if pairLast(sure); o == oEnd || n == nEnd {
		return
	}
	var anchors []twin
	if depth < maxDepth {
		anchors = inOrder(twins(a.old[o:oEnd], a.new[n:nEnd]))
	}
	if len(anchors) == 0 {
		pairLast(tail - sure)
		a.rewrapped(o, oEnd, n, nEnd)
		a.common(o, oEnd, n, nEnd)
		return
	}
	oStart, nStart := o, n
	for _, anchor := range anchors {
		a.between(o, oStart+anchor.old, n, nStart+anchor.new, depth+1)
		a.pair(oStart+anchor.old, nStart+anchor.new)
		o, n = oStart+anchor.old+1, nStart+anchor.new+1
	}
	a.between(o, oEnd, n, nEnd, depth+1)
}

// A twin is a line with letters or digits that stands exactly once in each of two versions.
type twin struct{ old, new int }

// twins returns them in the order of the new version.
func twins(old, new []Line) []twin {
	type tally struct{ at, inOld, inNew int32 }
	tallies := make(map[uint64]tally, len(old))
	for o, line := range old {
		if line.Weight > 0 {
			tallies[line.Key] = tally{at: int32(o), inOld: tallies[line.Key].inOld + 1}
		}
	}
	for _, line := range new {
		if t, found := tallies[line.Key]; found {
			t.inNew++
			tallies[line.Key] = t
		}
	}
	var found []twin
	for n, line := range new {
		if t := tallies[line.Key]; t.inOld == 1 && t.inNew == 1 {
			found = append(found, twin{int(t.at), n})
		}
	}
	return found
}

// inOrder returns the most twins that are in the same order on both sides.
func inOrder(all []twin) []twin {
	var ends []int // ends[k] ends the best chain of k+1 twins
	previous := make([]int, len(all))
	for i, t := range all {
		k := sort.Search(len(ends), func(k int) bool { return all[ends[k]].old > t.old })
		if k > 0 {
			previous[i] = ends[k-1]
		}
		if k == len(ends) {
			ends = append(ends, i)
		}
		ends[k] = i
	}
	chain := make([]twin, len(ends))
	if len(ends) > 0 {
		for k, i := len(ends)-1, ends[len(ends)-1]; k >= 0; k, i = k-1, previous[i] {
			chain[k] = all[i]
		}
	}
	return chain
}

// reordered pairs the twins that changed places, however short: a formatter sorts imports.
func (a *alignment) reordered() {
	if !slices.Contains(a.kept, false) || !slices.Contains(a.from, none) {
		return
	}
	var ends []twin
	for _, t := range twins(a.old, a.new) {
		if a.kept[t.old] || a.from[t.new] != none {
			continue
		}
		// A twin's neighbours moved with it.
		a.pair(t.old, t.new)
		for _, step := range []int{1, -1} {
			o, n := t.old+step, t.new+step
			for ; a.free(o, n); o, n = o+step, n+step {
				a.pair(o, n)
			}
			if step > 0 && len(ends) < maxRewrap/shortSide {
				ends = append(ends, twin{o, n})
			}
		}
	}
	// What follows them may have been wrapped on the way.
	for _, end := range ends {
		o, n := end.old, end.new
		for o < min(len(a.old), end.old+shortSide) && !a.kept[o] {
			o++
		}
		for n < min(len(a.new), end.new+shortSide) && a.from[n] == none {
			n++
		}
		if o > end.old && n > end.new {
			a.rewrapped(end.old, o, end.new, n)
		}
	}
}

// free reports whether the two lines exist, are alike, and are both without a partner.
func (a *alignment) free(o, n int) bool {
	return o >= 0 && n >= 0 && o < len(a.old) && n < len(a.new) &&
		!a.kept[o] && a.from[n] == none && a.old[o].Key == a.new[n].Key
}

// Added returns the lines of new that old lacks, as a diff of their text shows them.
func Added(old, new []Line) []Line {
	var added []Line
	for n, o := range align(old, new).from {
		if o == none {
			added = append(added, new[n])
		}
	}
	return added
}

// AlreadyIn marks the lines of new that old plainly has already: the twins, for a twin that suspect
// holds for the like lines around it, and the other pieces of a line that old has joined.
func AlreadyIn(old, new []Line, suspect func(n int) bool) []bool {
	present := make([]bool, len(new))
	for _, t := range twins(old, new) {
		if present[t.new] || !suspect(t.new) {
			continue
		}
		present[t.new] = true
		for _, step := range []int{-1, 1} {
			o, n := t.old+step, t.new+step
			for ; o >= 0 && n >= 0 && o < len(old) && n < len(new) && old[o].Key == new[n].Key && suspect(n); o, n = o+step, n+step {
				present[n] = true
			}
		}
	}
	markPieces(old, new, suspect, present)
	return present
}

// markPieces finds the lines that were joined in old, which kept the ID of only one of them.
func markPieces(old, new []Line, suspect func(n int) bool, present []bool) {
	batches := map[Batch]bool{}
	for _, line := range old {
		batches[line.ID.Batch()] = true
	}
	var a *alignment
	for n, line := range new {
		if present[n] || !batches[line.ID.Batch()] || !suspect(n) {
			continue
		}
		if a == nil {
			a = align(old, new)
		}
		o := a.from[n]
		present[n] = o != none && old[o].Key != line.Key && old[o].ID.Batch() == line.ID.Batch()
	}
}

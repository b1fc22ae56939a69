package authorship

import "slices"

// An alignment pairs the lines of two versions of a file. Throughout the package, o is an index into
// the old lines and n is an index into the new ones.
type alignment struct {
	old, new []Line
	// source holds, for each new line, the index of the old line that it continues, or none.
	source []int32
	// kept tells, for each old line, whether its text lives on in a new line.
	kept []bool
	// rewrapped counts the lines that were paired although they are broken at other places.
	rewrapped int
	// respelled holds the new lines that were paired with one old line each, from which they differ in layout.
	respelled []int
}

const none = -1

// A span is the lines from one index up to, but not including, another.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// maxAnchorDepth bounds the recursive search for anchors, because each level reads every line that is left.
const maxAnchorDepth = 8

// align pairs the lines that two versions have in common.
func align(old, new []Line) *alignment {
	a := &alignment{old: old, new: new, source: slices.Repeat([]int32{none}, len(new)), kept: make([]bool, len(old))}
	a.pairRange(span{0, len(old)}, span{0, len(new)}, 0)
	a.pairReordered()
	a.slide()
	a.settleLayout()
	return a
}

func (a *alignment) pair(o, n int) {
	a.source[n] = int32(o)
	a.kept[o] = true
}

// canPair reports whether the two lines exist, have the same text, and are both without a partner.
func (a *alignment) canPair(o, n int) bool {
	return sameText(a.old, o, a.new, n) && !a.kept[o] && a.source[n] == none
}

// sameText reports whether old[o] and new[n] exist and have the same text.
func sameText(old []Line, o int, new []Line, n int) bool {
	return o >= 0 && n >= 0 && o < len(old) && n < len(new) && old[o].Key == new[n].Key
}

// pairRange aligns a span of the old lines with a span of the new ones. It splits them at anchors,
// so that braces and blank lines are paired only with equal lines nearby.
func (a *alignment) pairRange(old, new span, depth int) {
	old, new = a.pairPrefix(old, new)
	// The equal lines at the end are paired only from a distinct one on. Those before it close the
	// block above them, which may have moved.
	equal, fromDistinct := a.equalSuffix(old, new)
	old, new = a.pairSuffix(old, new, fromDistinct)
	if old.len() == 0 || new.len() == 0 {
		return
	}
	if old.len() == 1 && new.len() == 1 && !a.canPair(old.from, new.from) {
		return // One line was changed, which is the commonest case and needs no search.
	}
	var anchors []anchor
	if depth < maxAnchorDepth {
		anchors = longestOrderedChain(findAnchors(a.old[old.from:old.to], a.new[new.from:new.to]))
	}
	if len(anchors) == 0 {
		old, new = a.pairSuffix(old, new, equal-fromDistinct)
		a.pairRewrapped(old, new)
		a.pairCommonSubsequence(old, new)
		return
	}
	oldStart, newStart := old.from, new.from
	for _, anchor := range anchors {
		o, n := oldStart+anchor.old, newStart+anchor.new
		a.pairRange(span{old.from, o}, span{new.from, n}, depth+1)
		a.pair(o, n)
		old.from, new.from = o+1, n+1
	}
	a.pairRange(old, new, depth+1)
}

// equalSuffix returns how many lines at the end of the two spans are equal, and how many of those
// remain when they are counted from the first distinct one.
func (a *alignment) equalSuffix(old, new span) (equal, fromDistinct int) {
	for equal < min(old.len(), new.len()) && a.canPair(old.to-equal-1, new.to-equal-1) {
		equal++
		if a.new[new.to-equal].isDistinct() {
			fromDistinct = equal
		}
	}
	return equal, fromDistinct
}

// pairSuffix pairs the last count lines of the two spans, and returns the spans without them.
func (a *alignment) pairSuffix(old, new span, count int) (oldRest, newRest span) {
	for range count {
		old.to--
		new.to--
		a.pair(old.to, new.to)
	}
	return old, new
}

// pairReordered pairs the anchors that changed places, however short, because formatters sort imports.
func (a *alignment) pairReordered() {
	if !a.hasUnpairedEqualLines() {
		return
	}
	type position struct{ old, new int }
	var blockEnds []position
	for _, moved := range findAnchors(a.old, a.new) {
		if !a.canPair(moved.old, moved.new) {
			continue
		}
		// The equal lines around an anchor have moved with it.
		after := a.pairWhileEqual(moved.old, moved.new, 1)
		a.pairWhileEqual(moved.old-1, moved.new-1, -1)
		blockEnds = append(blockEnds, position{moved.old + after, moved.new + after})
	}
	// The lines that follow a moved block may have been wrapped on the way.
	for _, end := range blockEnds {
		old, new := span{end.old, end.old}, span{end.new, end.new}
		for old.len() < maxShortSide && old.to < len(a.old) && !a.kept[old.to] {
			old.to++
		}
		for new.len() < maxShortSide && new.to < len(a.new) && a.source[new.to] == none {
			new.to++
		}
		if old.len() > 0 && new.len() > 0 {
			a.pairRewrapped(old, new)
		}
	}
}

// hasUnpairedEqualLines reports whether any text is without a partner in both versions.
func (a *alignment) hasUnpairedEqualLines() bool {
	removed := newKeyIndex(a.old)
	for o, kept := range a.kept {
		if !kept {
			removed.add(o)
		}
	}
	for n, o := range a.source {
		if o == none && removed.find(a.new[n].Key) != none {
			return true
		}
	}
	return false
}

// pairWhileEqual pairs lines from o and n on, in the direction of step, and returns how many it paired.
func (a *alignment) pairWhileEqual(o, n, step int) (count int) {
	for ; a.canPair(o, n); o, n = o+step, n+step {
		a.pair(o, n)
		count++
	}
	return count
}

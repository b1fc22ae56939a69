package authorship

import "slices"

// pairPrefix pairs the lines at the start of two spans for as long as they hold the same text, however it is
// wrapped, and returns the rest. So a file that was only formatted is paired in one pass, at any size.
func (a *alignment) pairPrefix(old, new span) (oldRest, newRest span) {
	for old.len() > 0 && new.len() > 0 {
		switch {
		case a.canPair(old.from, new.from):
			a.pair(old.from, new.from)
			old.from++
			new.from++
		// A bracket that was opened by earlier wrapping is passed over here, and left to settleLayout.
		case a.rewrapped > 0 && a.old[old.from].isClosingLayout():
			old.from++
		case a.rewrapped > 0 && a.new[new.from].isClosingLayout():
			new.from++
		default:
			was, is, found := a.pairLeadingText(old, new)
			if !found {
				return old, new
			}
			old.from, new.from = was.to, is.to
		}
	}
	return old, new
}

// pairLeadingText pairs the fewest lines at the start of two spans that hold the same text, and returns them.
func (a *alignment) pairLeadingText(old, new span) (was, is span, found bool) {
	if a.old[old.from].Size == 0 || a.new[new.from].Size == 0 {
		return was, is, false
	}
	for _, read := range readings {
		was, is, found = a.leadingLinesOfOneSize(old, new, read)
		if found && read.ofAll(a.old[was.from:was.to]) == read.ofAll(a.new[is.from:is.to]) && a.isRewrapped(was, is, read) {
			was, is = a.withClosingLayout(was, is, old.to, new.to)
			a.spread(was, is, read)
			return was, is, true
		}
	}
	return was, is, false
}

// leadingLinesOfOneSize takes unpaired lines from whichever span has given less text, until both have given as much.
func (a *alignment) leadingLinesOfOneSize(old, new span, read reading) (was, is span, found bool) {
	was, is = span{old.from, old.from}, span{new.from, new.from}
	var oldSize, newSize uint32
	for oldSize != newSize || oldSize == 0 {
		switch {
		case oldSize <= newSize && was.to < old.to && !a.kept[was.to]:
			oldSize += read.of(&a.old[was.to]).size
			was.to++
		case oldSize > newSize && is.to < new.to && a.source[is.to] == none:
			newSize += read.of(&a.new[is.to]).size
			is.to++
		default:
			return was, is, false
		}
	}
	return was, is, true
}

// isRewrapped reports whether wrapping explains that two spans hold the same text.
func (a *alignment) isRewrapped(was, is span, read reading) bool {
	// Where the last lines are equal, those before them were put around them and did not come from wrapping.
	oldLast, newLast := &a.old[was.to-1], &a.new[is.to-1]
	if oldLast.Key == newLast.Key && read.of(oldLast) == read.of(newLast) {
		return false
	}
	// Brackets alone are equal by chance, unless the start of what they close may have been wrapped.
	return a.rewrapped > 0 || totalWeight(a.new[is.from:is.to]) > 0
}

// withClosingLayout extends two spans with the same text over the closing layout that only one of them has next.
func (a *alignment) withClosingLayout(was, is span, oldEnd, newEnd int) (span, span) {
	for {
		oldCloses := was.to < oldEnd && !a.kept[was.to] && a.old[was.to].isClosingLayout()
		newCloses := is.to < newEnd && a.source[is.to] == none && a.new[is.to].isClosingLayout()
		switch {
		case oldCloses == newCloses:
			return was, is
		case oldCloses:
			was.to++
		default:
			is.to++
		}
	}
}

// spread pairs two spans that hold the same text. Each new line continues the old one that supplied most of
// its text, and a line of layout continues the one at its place. A blank line does so only from within it.
func (a *alignment) spread(old, new span, read reading) {
	if old.len() == 1 && new.len() == 1 {
		a.respelled = append(a.respelled, new.from)
	} else {
		a.rewrapped += max(old.len(), new.len())
	}
	o, used := old.from, uint32(0)
	for n := new.from; n < new.to; n++ {
		wanted := read.of(&a.new[n]).size
		if wanted == 0 && (used > 0 || a.new[n].Size > 0) {
			a.pair(min(o, old.to-1), n)
		}
		for most := uint32(0); wanted > 0 && o < old.to; {
			size := read.of(&a.old[o]).size
			share := min(wanted, size-used)
			if share > most {
				most = share
				a.pair(o, n)
			}
			wanted -= share
			used += share
			if used == size {
				o, used = o+1, 0
			}
		}
	}
	for o := old.from; o < old.to; o++ {
		a.kept[o] = a.kept[o] || a.old[o].Size > 0
	}
}

// settleLayout decides about changes of layout that stand apart from any wrapping: brackets within one line,
// and added lines that are blank or only layout. They are a formatter's if the change wraps at least as
// many lines as it writes. Otherwise someone meant them, and the lines are new.
func (a *alignment) settleLayout() {
	written := 0
	for n, line := range a.new {
		if a.source[n] == none && line.bare.size > 0 {
			written++
		}
	}
	if a.rewrapped == 0 || a.rewrapped < written {
		for _, n := range a.respelled {
			a.kept[a.source[n]] = false
			a.source[n] = none
		}
		return
	}
	hasText := func(line Line) bool { return line.bare.size > 0 }
	for from, to := range stretches(len(a.new), func(n int) bool { return a.source[n] == none }) {
		// Beside new text, only the brackets that close the line above belong to that line.
		standsAlone := !slices.ContainsFunc(a.new[from:to], hasText)
		for n := from; n > 0 && n < to && (standsAlone || a.new[n].isClosingLayout()); n++ {
			a.source[n] = a.source[n-1]
		}
	}
}

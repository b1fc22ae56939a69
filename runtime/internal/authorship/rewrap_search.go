package authorship

import "slices"

// After a real change, wrapped text is sought in windows of consecutive lines. A pair of windows has at most
// maxShortSide lines on one side and maxLongSide on the other. Windows are shorter where that is needed to hold
// about maxIndexed of them in memory, and to look up about maxLookups in one file.
const (
	maxShortSide = 12
	maxLongSide  = 400
	maxIndexed   = 60_000
	maxLookups   = 20_000_000
)

// pairRewrapped pairs the lines, anywhere in the two spans, that hold the same text broken at other places.
func (a *alignment) pairRewrapped(old, new span) {
	if old.len() == 0 || new.len() == 0 {
		return
	}
	a.pairEqualWindows(old, new, fullText)
	if slices.ContainsFunc(a.old[old.from:old.to], Line.readingsDiffer) || slices.ContainsFunc(a.new[new.from:new.to], Line.readingsDiffer) {
		a.pairEqualWindows(old, new, bareText)
	}
}

func (a *alignment) pairEqualWindows(old, new span, read reading) {
	oldSide := side{a.old, old, read, func(o int) bool { return a.kept[o] }}
	newSide := side{a.new, new, read, func(n int) bool { return a.source[n] != none }}
	pair := func(was, is span) bool {
		// Where the first lines are equal, a smaller pair of windows says the same.
		if sameText(a.old, was.from, a.new, is.from) || !a.isRewrapped(was, is, read) {
			return false
		}
		was, is = a.withClosingLayout(was, is, old.to, new.to)
		a.spread(was, is, read)
		// The two sides are in step again, so what follows is found even if it fits no window.
		a.pairPrefix(span{was.to, min(was.to+maxLongSide, old.to)}, span{is.to, min(is.to+maxLongSide, new.to)})
		return true
	}
	seekWindows(oldSide, newSide, pair)
	if old.len() > maxShortSide {
		seekWindows(newSide, oldSide, func(is, was span) bool { return pair(was, is) })
	}
}

// A side is the span of one version's lines that is searched.
type side struct {
	lines []Line
	span
	read     reading
	isPaired func(int) bool
}

// newSide returns a side of all the lines, none of them paired.
func newSide(lines []Line, read reading) side {
	return side{lines, span{0, len(lines)}, read, func(int) bool { return false }}
}

// windows yields the unpaired spans of at most most lines that start at from and end with text.
func (s side) windows(from, most int) func(yield func(span, digest) bool) {
	return func(yield func(span, digest) bool) {
		if s.lines[from].Size == 0 || s.lines[from].isClosingLayout() {
			return
		}
		var text digest
		for last := from; last < min(from+most, s.to) && !s.isPaired(last); last++ {
			next := s.read.of(&s.lines[last])
			text = text.join(next)
			if next.size > 0 && !yield(span{from, last + 1}, text) {
				return
			}
		}
	}
}

func (s side) anyPaired(window span) bool {
	for i := window.from; i < window.to; i++ {
		if s.isPaired(i) {
			return true
		}
	}
	return false
}

// seekWindows finds the short windows of one side among the windows of the other, and offers them to pair.
func seekWindows(short, long side, pair func(inShort, inLong span) bool) {
	index, largest := map[digest][]span{}, uint32(0)
	shortLines := min(max(maxIndexed/short.len(), 1), maxShortSide)
	for from := short.from; from < short.to; from++ {
		for window, text := range short.windows(from, shortLines) {
			index[text] = append(index[text], window)
			largest = max(largest, text.size)
		}
	}
	longLines := min(maxLookups/len(long.lines), maxLongSide)
	for from := long.from; from < long.to; from++ {
		for window, text := range long.windows(from, longLines) {
			if text.size > largest {
				break
			}
			candidates := index[text]
			if len(candidates) == 0 {
				continue
			}
			first := slices.IndexFunc(candidates, func(c span) bool { return !short.anyPaired(c) })
			if first < 0 {
				delete(index, text)
				continue
			}
			index[text] = candidates[first:]
			if pair(candidates[first], window) {
				break
			}
		}
	}
}

package authorship

// Wrapping is recognised where one side has at most shortSide lines and the other at most longSide,
// or where nothing else changed between two anchors.
const (
	shortSide = 12
	longSide  = 400
	// maxRewrap is the most lines between two anchors that are searched.
	maxRewrap = 20_000
)

// A window is consecutive lines, taken as one text.
type window struct{ from, to int }

// joined is the key and size that a window's lines would have as one line.
type joined struct{ key, size uint64 }

func (j joined) with(line Line, shift uint64) joined {
	return joined{j.key*shift + line.Key, j.size + uint64(line.Size)}
}

// shifts returns, for each line, what a key is multiplied by when that line is joined to it.
func shifts(lines []Line) []uint64 {
	all := make([]uint64, len(lines))
	for i, line := range lines {
		all[i] = 1
		for base, n := uint64(multiplier), line.Size; n > 0; base, n = base*base, n/2 {
			if n%2 == 1 {
				all[i] *= base
			}
		}
	}
	return all
}

// A side is one version's lines between two anchors.
type side struct {
	lines  []Line
	shifts []uint64
	taken  []bool
}

func newSide(lines []Line) side { return side{lines, shifts(lines), make([]bool, len(lines))} }

func (s side) whole() (j joined) {
	for i, line := range s.lines {
		j = j.with(line, s.shifts[i])
	}
	return j
}

// windows yields those that start at from, have at most most lines, and begin and end with text.
func (s side) windows(from, most int) func(yield func(window, joined) bool) {
	return func(yield func(window, joined) bool) {
		var j joined
		for to := from; to < min(from+most, len(s.lines)) && s.lines[from].Size > 0 && !s.taken[to]; to++ {
			j = j.with(s.lines[to], s.shifts[to])
			if s.lines[to].Size > 0 && !yield(window{from, to + 1}, j) {
				return
			}
		}
	}
}

// rewrapped pairs the lines in the two ranges that hold the same text, broken at other places.
func (a *alignment) pairRewrapped(o, oEnd, n, nEnd int) {
	if oEnd-o+nEnd-n > maxRewrap {
		return
	}
	old, new := newSide(a.old[o:oEnd]), newSide(a.new[n:nEnd])
	spread := func(was, is window) { a.spread(window{o + was.from, o + was.to}, window{n + is.from, n + is.to}) }
	seek(old, new, spread)
	seek(new, old, func(is, was window) { spread(was, is) })
	if whole := old.whole(); whole.size > 0 && whole == new.whole() {
		spread(window{0, oEnd - o}, window{0, nEnd - n})
	}
}

// seek finds the short windows of one side among the windows of the other.
func seek(short, long side, found func(inShort, inLong window)) {
	index, largest := map[joined][]window{}, uint64(0)
	for from := range short.lines {
		for w, j := range short.windows(from, shortSide) {
			index[j], largest = append(index[j], w), max(largest, j.size)
		}
	}
	for from := range long.lines {
		for w, j := range long.windows(from, longSide) {
			if j.size > largest {
				break
			}
			candidates := index[j]
			if len(candidates) == 0 {
				continue
			}
			for len(candidates) > 1 && short.anyTaken(candidates[0]) {
				candidates = candidates[1:]
			}
			index[j] = candidates
			match := candidates[0]
			// Where the first or last lines are alike, a smaller pair of windows says the same.
			if short.anyTaken(match) || short.lines[match.from].Key == long.lines[w.from].Key ||
				short.lines[match.to-1].Key == long.lines[w.to-1].Key || totalWeight(long.lines[w.from:w.to]) == 0 {
				continue
			}
			short.take(match)
			long.take(w)
			found(match, w)
			break
		}
	}
}

func (s side) anyTaken(w window) bool {
	for _, taken := range s.taken[w.from:w.to] {
		if taken {
			return true
		}
	}
	return false
}

func (s side) take(w window) {
	for i := w.from; i < w.to; i++ {
		s.taken[i] = true
	}
}

// spread gives each new line the old one that supplied most of its text. A blank line continues
// another only from within it.
func (a *alignment) spread(old, new window) {
	o, used := old.from, uint32(0)
	for n := new.from; n < new.to; n++ {
		if a.new[n].Size == 0 && used > 0 {
			a.pair(o, n)
		}
		most := uint32(0)
		for wanted := a.new[n].Size; wanted > 0 && o < old.to; {
			share := min(wanted, a.old[o].Size-used)
			if share > most {
				most = share
				a.pair(o, n)
			}
			a.kept[o] = a.kept[o] || share > 0
			if wanted, used = wanted-share, used+share; used == a.old[o].Size {
				o, used = o+1, 0
			}
		}
	}
}

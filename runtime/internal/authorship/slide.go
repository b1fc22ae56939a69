package authorship

// maxSlide is how far a run of added or removed lines is tried in each direction.
const maxSlide = 100

// slide settles what the text leaves open. A function added between two like it, or removed from
// there, can be shown at several places, each with other braces and blanks.
func (a *alignment) slide() {
	to := make([]int32, len(a.old)) // the inverse of from
	for o := range to {
		to[o] = none
	}
	for n, o := range a.from {
		if o != none {
			to[o] = int32(n)
		}
	}
	// A joined line is kept without being continued, and must not look removed.
	removed := func(o int) bool { return !a.kept[o] }
	slideRuns(a.old, to, a.from, removed, a.removalCost, func(was, is int) { a.kept[was], a.kept[is] = false, true }, a.new)
	added := func(n int) bool { return a.from[n] == none }
	slideRuns(a.new, a.from, to, added, a.additionCost, func(int, int) {}, a.old)
}

// slideRuns moves each run of loose lines to where it costs least. partners pairs lines with others,
// back is its inverse, and moved is told of each line that hands its partner on.
func slideRuns(lines []Line, partners, back []int32, loose func(int) bool, cost func(from, to int) int, moved func(was, is int), others []Line) {
	// A line can be passed if it simply continues its like, and the run has its like at the far end.
	passable := func(i, far int) bool {
		return i >= 0 && i < len(lines) && partners[i] != none && lines[i].Key == lines[far].Key && others[partners[i]].Key == lines[i].Key
	}
	hand := func(was, is int) {
		partners[is], partners[was] = partners[was], none
		back[partners[is]] = int32(is)
		moved(was, is)
	}
	for from, to := range stretches(len(lines), loose) {
		up, down := 0, 0
		for up < maxSlide && passable(from-up-1, to-up-1) {
			up++
		}
		for down < maxSlide && passable(to+down, from+down) {
			down++
		}
		if up+down == 0 {
			continue
		}
		best, least := down, cost(from+down, to+down)
		for by := down - 1; by >= -up; by-- {
			if c := cost(from+by, to+by); c < least {
				best, least = by, c
			}
		}
		for i := range best {
			hand(to+i, from+i)
		}
		for i := range -best {
			hand(from-i-1, to-i-1)
		}
	}
}

// removalCost prefers to take away whole what came together, then whole paragraphs, and then an
// agent's lines: in doubt, those that stay are the human's.
func (a *alignment) removalCost(from, to int) (cost int) {
	for _, edge := range []int{from, to} {
		if edge == 0 || edge == len(a.old) {
			continue
		}
		if a.old[edge-1].ID.Batch() == a.old[edge].ID.Batch() {
			cost += 16 * maxSlide
		}
		if a.old[edge-1].Size > 0 {
			cost += 4 * maxSlide
		}
	}
	// Only the ends of a run differ from place to place.
	for i := range min(to-from, maxSlide) {
		for _, line := range [...]Line{a.old[from+i], a.old[to-1-i]} {
			if line.ID == Human {
				cost++
			}
		}
	}
	return cost
}

// additionCost prefers edges after a blank line, and before one that is indented little.
func (a *alignment) additionCost(from, to int) (cost int) {
	for _, edge := range []int{from, to} {
		if edge == 0 || edge == len(a.new) {
			continue
		}
		cost += int(a.new[edge].indent)
		if a.new[edge-1].Size > 0 {
			cost += 2
		}
	}
	return cost
}

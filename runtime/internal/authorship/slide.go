package authorship

import "slices"

// maxSlide is how far a stretch of added or removed lines is tried in each direction.
const maxSlide = 100

// slide settles what the text leaves undecided. A function that is added between two similar ones, or
// removed from there, can be shown at several places, each with other braces and blank lines.
func (a *alignment) slide() {
	target := slices.Repeat([]int32{none}, len(a.old)) // This is the inverse of a.source.
	for n, o := range a.source {
		if o != none {
			target[o] = int32(n)
		}
	}
	old, new := pairedLines{a.old, target}, pairedLines{a.new, a.source}
	// A joined line is kept without having a partner, and must not look removed.
	isRemoved := func(o int) bool { return !a.kept[o] }
	for from, to := range stretches(len(a.old), isRemoved) {
		slideToCheapest(old, new, span{from, to}, old.removalCost, func(giver, taker int) {
			a.kept[giver] = false
			a.kept[taker] = true
		})
	}
	isAdded := func(n int) bool { return a.source[n] == none }
	for from, to := range stretches(len(a.new), isAdded) {
		slideToCheapest(new, old, span{from, to}, new.additionCost, func(int, int) {})
	}
}

// pairedLines is one version's lines, each with the index of its partner in the other version, or none.
type pairedLines struct {
	lines    []Line
	partners []int32
}

// slideToCheapest moves a stretch of unpaired lines to where it costs least. Each line that the stretch
// passes hands its partner to an equal line at the stretch's other end, and onHandOver is told of both.
func slideToCheapest(own, other pairedLines, unpaired span, cost func(from, to int) int, onHandOver func(giver, taker int)) {
	from, to := unpaired.from, unpaired.to
	canHandOver := func(giver, taker int) bool {
		if !sameText(own.lines, giver, own.lines, taker) {
			return false
		}
		return sameText(own.lines, giver, other.lines, int(own.partners[giver]))
	}
	up, down := 0, 0
	for up < maxSlide && canHandOver(from-up-1, to-up-1) {
		up++
	}
	for down < maxSlide && canHandOver(to+down, from+down) {
		down++
	}
	if up+down == 0 {
		return
	}
	bestShift, leastCost := down, cost(from+down, to+down)
	for shift := down - 1; shift >= -up; shift-- {
		if c := cost(from+shift, to+shift); c < leastCost {
			bestShift, leastCost = shift, c
		}
	}
	handOver := func(giver, taker int) {
		partner := own.partners[giver]
		own.partners[giver] = none
		own.partners[taker] = partner
		other.partners[partner] = int32(taker)
		onHandOver(giver, taker)
	}
	for i := range bestShift {
		handOver(to+i, from+i)
	}
	for i := range -bestShift {
		handOver(from-i-1, to-i-1)
	}
}

// removalCost prefers to take away whole what came together, then whole paragraphs, and then an
// agent's lines: in doubt, those that stay are the human's.
func (p pairedLines) removalCost(from, to int) (cost int) {
	for _, edge := range []int{from, to} {
		if edge == 0 || edge == len(p.lines) {
			continue
		}
		if p.lines[edge-1].ID.Batch() == p.lines[edge].ID.Batch() {
			cost += 16 * maxSlide
		}
		if p.lines[edge-1].Size > 0 {
			cost += 4 * maxSlide
		}
	}
	// Only the ends of a stretch differ from place to place.
	for i := range min(to-from, maxSlide) {
		for _, line := range [...]Line{p.lines[from+i], p.lines[to-1-i]} {
			if line.ID == Human {
				cost++
			}
		}
	}
	return cost
}

// additionCost prefers edges after a blank line, and before one that is indented little.
func (p pairedLines) additionCost(from, to int) (cost int) {
	for _, edge := range []int{from, to} {
		if edge == 0 || edge == len(p.lines) {
			continue
		}
		cost += int(p.lines[edge].indent)
		if p.lines[edge-1].Size > 0 {
			cost += 2
		}
	}
	return cost
}

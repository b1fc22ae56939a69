package authorship

import "slices"

// A Pool hands lines that left a file to the place where they turn up. Each is handed out once:
// a second copy belongs to whoever made it.
type Pool struct {
	runs []*Run
	// places holds where each text stands in the runs.
	places map[uint64][]place
	// seeds is made when a block is first sought.
	seeds map[digest]place
}

// A place is a line of a run.
type place struct {
	run *Run
	at  int
}

// maxPlaces is how many places of one text are compared, which keeps the work linear.
const maxPlaces = 32

// NewPool returns a Pool of runs, the likeliest first.
func NewPool(runs []*Run) *Pool {
	p := &Pool{runs: runs, places: map[uint64][]place{}}
	for _, run := range runs {
		if run.used == nil {
			run.used = make([]bool, len(run.Lines))
			run.weight = totalWeight(run.Lines)
		}
		for at, line := range run.Lines {
			if line.Weight > 0 || at == 0 {
				p.places[line.Key] = append(p.places[line.Key], place{run, at})
			}
		}
	}
	return p
}

// candidates returns the first places of a text, after dropping the leading ones that are used up.
func (p *Pool) candidates(key uint64) []place {
	places := p.places[key]
	if len(places) == 0 {
		return nil
	}
	for len(places) > 0 && places[0].run.used[places[0].at] {
		places = places[1:]
	}
	p.places[key] = places
	return places[:min(len(places), maxPlaces)]
}

// MatchRenamedFile explains a new file as one that disappeared, if they share half of that one's text, as git
// asks of a rename. Short lines then keep their author too. It returns the file's old path, or "".
func (p *Pool) MatchRenamedFile(d *Draft) (oldPath string) {
	gone := p.mostSimilarFile(d)
	if gone == nil || gone.Used() {
		return ""
	}
	a := align(gone.Lines, d.Lines)
	shared := 0
	for o, kept := range a.kept {
		if kept {
			shared += int(gone.Lines[o].Weight)
		}
	}
	sameFile := gone.Path == d.Path || Fingerprint(gone.Lines) == Fingerprint(d.Lines)
	hasHalfOfOld := 2*shared >= gone.weight
	beyondChance := shared >= gone.weightNeeded(d) || 2*shared >= totalWeight(d.Lines)
	if !sameFile && (!hasHalfOfOld || !beyondChance) {
		return ""
	}
	d.takeIDs(a)
	copy(gone.used, a.kept)
	return gone.Path
}

// mostSimilarFile returns the whole file in the pool that shares the most text with the draft, or nil.
// Of two that share as much, it prefers the one with the draft's path.
func (p *Pool) mostSimilarFile(d *Draft) (best *Run) {
	shared := map[*Run]int{}
	counted := map[uint64]bool{}
	for _, line := range d.Lines {
		if counted[line.Key] {
			continue
		}
		counted[line.Key] = true
		for _, place := range p.candidates(line.Key) {
			run := place.run
			if !run.isWholeFile() || run.used[place.at] {
				continue
			}
			shared[run] += int(line.Weight)
			if best == nil || shared[run] > shared[best] || (shared[run] == shared[best] && run.Path == d.Path) {
				best = run
			}
		}
	}
	return best
}

// weightNeeded returns how many letters and digits of the run must turn up in the draft to count as a move.
func (r *Run) weightNeeded(d *Draft) int {
	if r.Path == d.Path {
		return MoveWeight
	}
	return max(r.Needs, MoveWeight)
}

// A match is a span of a draft's lines that a run has too, starting at a place.
type match struct {
	place
	span
	// weight and hasDistinctLine describe those of the lines that are still unmatched.
	weight          int
	hasDistinctLine bool
}

// MatchMovedLines explains the unmatched lines that are in the pool.
func (p *Pool) MatchMovedLines(d *Draft) {
	if len(p.places) == 0 {
		return
	}
	for from, to := range stretches(len(d.Lines), d.isUnmatched) {
		p.matchBlocks(d, span{from, to})
		for i := from; i < to; i++ {
			if m, found := p.heaviestMatch(d, i); found {
				for n := m.from; n < m.to; n++ {
					m.run.handOver(m.at+n-m.from, d, n)
				}
			}
		}
	}
}

// bothDistinct reports whether a line of the run and an equal line elsewhere are both more than boilerplate.
func (r *Run) bothDistinct(at int, equal Line) bool {
	return equal.isDistinct() && r.Lines[at].isDistinct()
}

// MatchEarlierCopies gives the lines of the batches from first on the IDs of pooled lines that they are a copy of.
// It reports whether there were any.
func (p *Pool) MatchEarlierCopies(path string, lines []Line, first Batch) (changed bool) {
	d := &Draft{Path: path, Lines: slices.Clone(lines)}
	for i, line := range lines {
		if line.ID.Batch() >= first {
			d.Lines[i].ID = unmatched
		}
	}
	p.MatchMovedLines(d)
	for i, line := range d.Lines {
		if !d.isUnmatched(i) && line.ID != lines[i].ID {
			lines[i].ID = line.ID
			changed = true
		}
	}
	return changed
}

// handOver gives line n of the draft the ID of a line of the run, unless line n has one already.
func (r *Run) handOver(at int, d *Draft, n int) {
	if d.isUnmatched(n) {
		d.Lines[n].ID = r.Lines[at].ID
		r.used[at] = true
	}
}

// maxMatchReach is how far a match is followed from one line. The next unmatched line takes it up again.
const maxMatchReach = 200

// heaviestMatch returns the heaviest credible match that holds line i.
func (p *Pool) heaviestMatch(d *Draft, i int) (best match, found bool) {
	if !d.isUnmatched(i) {
		return best, false
	}
	for _, place := range p.candidates(d.Lines[i].Key) {
		if place.run.used[place.at] {
			continue
		}
		m := matchAround(place, d, i)
		if m.isCredible(d) && (!found || m.weight > best.weight) {
			best, found = m, true
		}
	}
	return best, found
}

// matchAround extends a place that has the text of line i over the equal lines before and after it.
func matchAround(start place, d *Draft, i int) match {
	run, offset := start.run, start.at-i
	extendsTo := func(n int) bool {
		return max(n-i, i-n) < maxMatchReach && sameText(run.Lines, n+offset, d.Lines, n) && !run.used[n+offset]
	}
	m := match{place: start, span: span{i, i}}
	for extendsTo(m.to) {
		m.to++
	}
	for extendsTo(m.from - 1) {
		m.from--
		m.at--
	}
	for n := m.from; n < m.to; n++ {
		if line := d.Lines[n]; d.isUnmatched(n) && line.Weight > 0 {
			m.weight += int(line.Weight)
			m.hasDistinctLine = m.hasDistinctLine || run.bothDistinct(n+offset, line)
		}
	}
	return m
}

// isCredible accepts a match that is heavy enough, or a whole run that is back in its place.
func (m match) isCredible(d *Draft) bool {
	// Boilerplate is more likely written anew than moved, unless it is all that went and all that came.
	moreThanBoilerplate := m.hasDistinctLine || m.weight >= boilerplateWeight
	allThatWent := m.weight >= m.run.weight
	allThatCame := (m.from == 0 || !d.isUnmatched(m.from-1)) && (m.to == len(d.Lines) || !d.isUnmatched(m.to))
	if m.weight >= m.run.weightNeeded(d) && (moreThanBoilerplate || (allThatWent && allThatCame)) {
		return true
	}
	return m.isBackInPlace(d)
}

// isBackInPlace reports whether the match is a whole run, in its own file and beside its old neighbours.
// One neighbour is enough for a run with a distinct line.
func (m match) isBackInPlace(d *Draft) bool {
	if m.run.Path != d.Path || m.len() < len(m.run.Lines) {
		return false
	}
	sameBefore := m.run.Before == keyAt(d.Lines, m.from-1)
	sameAfter := m.run.After == keyAt(d.Lines, m.to)
	switch {
	case sameBefore && sameAfter:
		return true
	case m.hasDistinctLine && (sameBefore || (sameAfter && m.run.After != fileEdge)):
		return true
	}
	return (sameBefore || sameAfter) && m.isBetweenNeighbours(d)
}

// isBetweenNeighbours allows for a few lines that have come to the same place meanwhile, as from the other
// side of a conflict. The match must have a line that stands only once in the file.
func (m match) isBetweenNeighbours(d *Draft) bool {
	const reach = 10
	hasNear := func(key uint64, from, step int) bool {
		for i := range reach {
			if keyAt(d.Lines, from+i*step) == key {
				return true
			}
		}
		return false
	}
	standsOnce := func(line Line) bool { return line.Weight > 0 && countKey(d.Lines, line.Key) == 1 }
	return hasNear(m.run.Before, m.from-1, -1) && hasNear(m.run.After, m.to, 1) && slices.ContainsFunc(d.Lines[m.from:m.to], standsOnce)
}

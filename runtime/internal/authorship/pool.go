package authorship

import "slices"

// A Pool hands lines that left a file to the place where they turn up. Each is handed out once:
// a second copy belongs to whoever made it.
type Pool struct {
	runs    []*Run
	places  map[uint64][]place
	wrapped map[joined]place // made when it is first needed
}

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
			run.used, run.weight = make([]bool, len(run.Lines)), weigh(run.Lines)
		}
		for at, line := range run.Lines {
			if line.Weight > 0 || at == 0 {
				p.places[line.Key] = append(p.places[line.Key], place{run, at})
			}
		}
	}
	return p
}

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
// asks of a rename. Short lines then keep their author too.
func (p *Pool) MatchRenamedFile(d *Draft) {
	shared, counted := map[*Run]int{}, map[uint64]bool{}
	var best *Run
	for _, line := range d.Lines {
		if counted[line.Key] {
			continue
		}
		counted[line.Key] = true
		for _, place := range p.candidates(line.Key) {
			if run := place.run; run.whole() && !run.used[place.at] {
				shared[run] += int(line.Weight)
				if best == nil || shared[run] > shared[best] || shared[run] == shared[best] && run.Path == d.Path {
					best = run
				}
			}
		}
	}
	if best == nil || best.Used() {
		return
	}
	a := align(best.Lines, d.Lines)
	weight := 0
	for o, kept := range a.kept {
		if kept {
			weight += int(best.Lines[o].Weight)
		}
	}
	same := Fingerprint(best.Lines) == Fingerprint(d.Lines)
	if !same && best.Path != d.Path && (2*weight < best.weight || weight < best.needs(d) && 2*weight < weigh(d.Lines)) {
		return
	}
	for n, o := range a.from {
		if o != none && d.open(n) {
			d.Lines[n].ID = best.Lines[o].ID
		}
	}
	copy(best.used, a.kept)
}

func (r *Run) needs(d *Draft) int {
	if r.Path == d.Path {
		return MoveWeight
	}
	return max(r.Needs, MoveWeight)
}

// A match is the lines d.Lines[from:to], found in a run from its line at.
type match struct {
	place
	from, to, weight int
	distinct         bool
}

// MatchMovedLines explains the open lines that are in the pool.
func (p *Pool) MatchMovedLines(d *Draft) {
	if len(p.places) == 0 {
		return
	}
	for from, to := range stretches(len(d.Lines), d.open) {
		p.giveBlocks(d, from, to)
		for i := from; i < to; i++ {
			if m, found := p.longest(d, i); found {
				for n := m.from; n < m.to; n++ {
					m.run.give(m.at+n-m.from, d, n)
				}
			}
		}
	}
}

// distinct reports whether a line of the run and its like are both more than boilerplate.
func (r *Run) distinct(at int, like Line) bool {
	return like.distinct() && r.Lines[at].distinct()
}

// MatchEarlierCopies gives the lines of the batches from first on the IDs of pooled lines that they are a copy of.
// It reports whether there were any.
func (p *Pool) MatchEarlierCopies(path string, lines []Line, first Batch) (changed bool) {
	d := &Draft{Path: path, Lines: slices.Clone(lines)}
	for i, line := range lines {
		if line.ID.Batch() >= first {
			d.Lines[i].ID = unknown
		}
	}
	p.MatchMovedLines(d)
	for i, line := range d.Lines {
		if !d.open(i) && line.ID != lines[i].ID {
			lines[i].ID, changed = line.ID, true
		}
	}
	return changed
}

func (r *Run) give(at int, d *Draft, n int) {
	if d.open(n) {
		d.Lines[n].ID, r.used[at] = r.Lines[at].ID, true
	}
}

// maxStretch is how far a match is followed from one line. The next open line takes it up again.
const maxStretch = 200

// longest returns the heaviest credible match that holds line i.
func (p *Pool) longest(d *Draft, i int) (best match, found bool) {
	if !d.open(i) {
		return best, false
	}
	for _, place := range p.candidates(d.Lines[i].Key) {
		run, shift := place.run, place.at-i
		alike := func(n int) bool {
			return n >= 0 && n < len(d.Lines) && n+shift >= 0 && n+shift < len(run.Lines) && max(n-i, i-n) < maxStretch &&
				!run.used[n+shift] && run.Lines[n+shift].Key == d.Lines[n].Key
		}
		m := match{place: place, from: i, to: i}
		for alike(m.to) {
			m.to++
		}
		for m.to > i && alike(m.from-1) {
			m.from, m.at = m.from-1, m.at-1
		}
		for n := m.from; n < m.to; n++ {
			if line := d.Lines[n]; d.open(n) && line.Weight > 0 {
				m.weight += int(line.Weight)
				m.distinct = m.distinct || run.distinct(n+shift, line)
			}
		}
		if m.to > i && m.credible(d) && (!found || m.weight > best.weight) {
			best, found = m, true
		}
	}
	return best, found
}

// credible accepts a match that is heavy enough, or a whole run that is back in its place.
// Boilerplate is more likely written anew than moved, unless it is all that went and all that came.
func (m match) credible(d *Draft) bool {
	telling := m.distinct || m.weight >= boilerplateWeight
	alone := (m.from == 0 || !d.open(m.from-1)) && (m.to == len(d.Lines) || !d.open(m.to))
	if m.weight >= m.run.needs(d) && (telling || m.weight >= m.run.weight && alone) {
		return true
	}
	if m.run.Path != d.Path || m.to-m.from < len(m.run.Lines) {
		return false
	}
	before, after := m.run.Before == keyAt(d.Lines, m.from-1), m.run.After == keyAt(d.Lines, m.to)
	if !m.distinct {
		return before && after
	}
	return before || after && m.run.After != edge
}

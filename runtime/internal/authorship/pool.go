package authorship

import "slices"

// The letters and digits that make a run the same run when it turns up elsewhere.
const (
	// MoveWeight is git's threshold for a move.
	MoveWeight = 20
	// CopyWeight is git's threshold for a copy from another file.
	CopyWeight = 40
	// StaleWeight is for a run that left another file long ago, and may well be written anew.
	StaleWeight = 100
	// boilerplateWeight is for a part of a run that tells nothing otherwise.
	boilerplateWeight = 200
)

// A Run is consecutive lines that left a file.
type Run struct {
	Path          string
	Lines         []Line
	Before, After uint64 // the keys of the lines that were around it, or edge
	// Needs is the weight that a part must have to be recognised in another file; MoveWeight if 0.
	Needs int

	used   []bool
	weight int
}

// edge stands for the start or the end of a file.
const edge = ^uint64(0)

func keyAt(lines []Line, i int) uint64 {
	if i < 0 || i >= len(lines) {
		return edge
	}
	return lines[i].Key
}

func runs(path string, lines []Line, in func(int) bool) []*Run {
	var all []*Run
	for from, to := range stretches(len(lines), in) {
		all = append(all, &Run{Path: path, Lines: lines[from:to], Before: keyAt(lines, from-1), After: keyAt(lines, to)})
	}
	return all
}

// whole reports whether the run was all of its file.
func (r *Run) whole() bool { return r.Before == edge && r.After == edge }

// Used reports whether any of the run has been found again.
func (r *Run) Used() bool { return slices.Contains(r.used, true) }

// Rest returns the parts of the run that have not been found again.
func (r *Run) Rest() []*Run {
	if !r.Used() {
		return []*Run{r}
	}
	rest := runs(r.Path, r.Lines, func(i int) bool { return !r.used[i] })
	for _, part := range rest {
		part.Needs = r.Needs
		if part.Before == edge {
			part.Before = r.Before
		}
		if part.After == edge {
			part.After = r.After
		}
	}
	return rest
}

// A Pool hands lines that left a file to the place where they turn up. Each is handed out once:
// a second copy belongs to whoever made it.
type Pool struct {
	places map[uint64][]place
}

type place struct {
	run *Run
	at  int
}

// maxPlaces is how many places of one text are compared, which keeps the work linear.
const maxPlaces = 32

// NewPool returns a Pool of runs, the likeliest first.
func NewPool(runs []*Run) *Pool {
	p := &Pool{places: map[uint64][]place{}}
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

// Adopt explains a new file as one that disappeared, if they share half of that one's text, as git
// asks of a rename. Short lines then keep their author too.
func (p *Pool) Adopt(d *Draft) {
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
	texts            int // its lines that have weight
	// distinct is set if it holds more than boilerplate: a line that stands once in each of the two files.
	distinct bool
}

// Reclaim explains the open lines that are in the pool.
func (p *Pool) Reclaim(d *Draft) {
	if len(p.places) == 0 {
		return
	}
	for from, to := range stretches(len(d.Lines), d.open) {
		var drawnOn []*Run
		taken := map[*Run]int{}
		for i := from; i < to; i++ {
			m, found := p.longest(d, i)
			if !found {
				continue
			}
			for n := m.from; n < m.to; n++ {
				m.run.give(m.at+n-m.from, d, n)
			}
			if _, known := taken[m.run]; !known {
				drawnOn = append(drawnOn, m.run)
			}
			taken[m.run] += m.weight
		}
		for _, run := range drawnOn {
			if 2*taken[run] >= run.weight {
				run.giveRest(d, from, to)
			}
		}
	}
}

// Supersede gives the lines of the batches from first on the IDs of pooled lines that they are a copy of.
// It reports whether there were any.
func (p *Pool) Supersede(path string, lines []Line, first Batch) (changed bool) {
	d := &Draft{Path: path, Lines: slices.Clone(lines)}
	for i, line := range lines {
		if line.ID.Batch() >= first {
			d.Lines[i].ID = unknown
		}
	}
	p.Reclaim(d)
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

// giveRest completes a block that moved with a change inside it, or with its blank line at the other end.
func (r *Run) giveRest(d *Draft, from, to int) {
	spare := map[uint64][]int{}
	for at, line := range r.Lines {
		if !r.used[at] {
			spare[line.Key] = append(spare[line.Key], at)
		}
	}
	for n := from; n < to && len(spare) > 0; n++ {
		if places := spare[d.Lines[n].Key]; len(places) > 0 && d.open(n) {
			r.give(places[0], d, n)
			spare[d.Lines[n].Key] = places[1:]
		}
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
				m.weight, m.texts = m.weight+int(line.Weight), m.texts+1
				m.distinct = m.distinct || !line.common && !run.Lines[n+shift].common
			}
		}
		if m.to > i && m.credible(d) && (!found || m.weight > best.weight) {
			best, found = m, true
		}
	}
	return best, found
}

// credible accepts a match that is heavy enough, or a whole run that is back in its place.
// Out of a longer run, boilerplate is more likely written anew than moved. So is a lone line in
// another file, such as an import.
func (m match) credible(d *Draft) bool {
	telling := m.distinct && (m.texts > 1 || m.run.Path == d.Path)
	if m.weight >= m.run.needs(d) && (telling || m.weight >= min(m.run.weight, boilerplateWeight)) {
		return true
	}
	if m.run.Path != d.Path || m.to-m.from < len(m.run.Lines) {
		return false
	}
	before, after := m.run.Before == keyAt(d.Lines, m.from-1), m.run.After == keyAt(d.Lines, m.to)
	if m.weight == 0 {
		return before && after
	}
	return before || after && m.run.After != edge
}

package authorship

import "slices"

// A block that has been wrapped anew is found by any text of up to seedLines lines on either side,
// among the first maxSeeded lines of the pool and of what is sought.
const (
	seedLines = 8
	maxSeeded = 1_000
	// growth is how many lines wrapping may make of one.
	growth = 8
)

// giveBlocks explains the open lines d.Lines[from:to] by the runs that have moved there as a whole.
func (p *Pool) giveBlocks(d *Draft, from, to int) {
	weight, tried := weigh(d.Lines[from:to]), map[*Run]bool{}
	if weight < MoveWeight {
		return
	}
	try := func(i int, seed place) {
		if run := seed.run; d.open(i) && !run.used[seed.at] && 2*weight > run.weight && !tried[run] {
			tried[run] = true
			run.giveBlock(d, max(from, i-growth*(seed.at+1)), min(to, i+growth*(len(run.Lines)-seed.at+1)))
		}
	}
	for i := from; i < to; i++ {
		for _, seed := range p.candidates(d.Lines[i].Key) {
			if seed.run.distinct(seed.at, d.Lines[i]) {
				try(i, seed)
			}
		}
	}
	if p.wrapped == nil {
		p.wrapped = map[joined]place{}
		left := maxSeeded
		for _, run := range p.runs {
			lines := run.Lines[:min(len(run.Lines), left)]
			left -= len(lines)
			eachSeed(lines, func(at int, text joined) { p.wrapped[text] = place{run, at} })
		}
	}
	eachSeed(d.Lines[from:min(to, from+maxSeeded)], func(at int, text joined) {
		if seed, found := p.wrapped[text]; found {
			try(from+at, seed)
		}
	})
}

// eachSeed gives each short window of lines that holds more than boilerplate.
func eachSeed(lines []Line, give func(at int, text joined)) {
	s := newSide(lines)
	for at := range lines {
		for w, text := range s.windows(at, seedLines) {
			if slices.ContainsFunc(lines[w.from:w.to], Line.distinct) {
				give(at, text)
			}
		}
	}
}

// giveBlock explains d.Lines[from:to] by a run that has moved there as a whole, if most of it is there.
// It may have been wrapped or changed on the way, or have its blank line at the other end.
func (r *Run) giveBlock(d *Draft, from, to int) {
	a := align(r.Lines, d.Lines[from:to])
	weight, first, last := 0, to, from
	for n, o := range a.from {
		if line := d.Lines[from+n]; o != none && d.open(from+n) && !r.used[o] && line.Weight > 0 {
			weight, first, last = weight+int(line.Weight), min(first, from+n), from+n
		}
	}
	if weight < r.needs(d) || 2*weight <= r.weight {
		return
	}
	free := slices.Clone(r.used)
	spare := map[uint64][]int{}
	for o, kept := range a.kept {
		if free[o] = !free[o]; free[o] && !kept && r.Lines[o].Weight == 0 {
			spare[r.Lines[o].Key] = append(spare[r.Lines[o].Key], o)
		}
		r.used[o] = r.used[o] || kept
	}
	for n, o := range a.from {
		if o != none && free[o] {
			r.give(int(o), d, from+n)
		}
	}
	for _, side := range [...]struct{ n, step int }{{first - 1, -1}, {last + 1, 1}} {
		for n := side.n; n >= from && n < to && d.Lines[n].Weight == 0; n += side.step {
			if places := spare[d.Lines[n].Key]; len(places) > 0 && d.open(n) {
				r.give(places[0], d, n)
				spare[d.Lines[n].Key] = places[1:]
			}
		}
	}
}

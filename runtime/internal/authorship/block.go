package authorship

import "slices"

// A seed is a short text by which a block is found after it has been moved and wrapped anew.
const (
	// maxSeedLines is the most lines that a seed may have on either side.
	maxSeedLines = 8
	// maxSeededLines is how many lines of the pool, and of the lines that are sought, give seeds.
	maxSeededLines = 1_000
	// maxGrowth is how many lines wrapping is expected to make of one.
	maxGrowth = 8
)

// matchBlocks explains a span of unmatched lines by the runs that have moved there as a whole.
func (p *Pool) matchBlocks(d *Draft, sought span) {
	weight := totalWeight(d.Lines[sought.from:sought.to])
	if weight < MoveWeight {
		return
	}
	tried := map[*Run]bool{}
	// try compares the run of a seed with the lines around line n, where the seed was found.
	try := func(n int, seed place) {
		run := seed.run
		if tried[run] || !d.isUnmatched(n) || run.used[seed.at] || 2*weight <= run.weight {
			return
		}
		tried[run] = true
		from := max(sought.from, n-maxGrowth*(seed.at+1))
		to := min(sought.to, n+maxGrowth*(len(run.Lines)-seed.at+1))
		run.matchBlock(d, span{from, to})
	}
	for n := sought.from; n < sought.to; n++ {
		for _, seed := range p.candidates(d.Lines[n].Key) {
			if seed.run.bothDistinct(seed.at, d.Lines[n]) {
				try(n, seed)
			}
		}
	}
	if p.seeds == nil {
		p.indexSeeds()
	}
	eachSeed(d.Lines[sought.from:min(sought.to, sought.from+maxSeededLines)], func(at int, text digest) {
		if seed, found := p.seeds[text]; found {
			try(sought.from+at, seed)
		}
	})
}

func (p *Pool) indexSeeds() {
	p.seeds = map[digest]place{}
	left := maxSeededLines
	for _, run := range p.runs {
		lines := run.Lines[:min(len(run.Lines), left)]
		left -= len(lines)
		eachSeed(lines, func(at int, text digest) { p.seeds[text] = place{run, at} })
	}
}

// eachSeed visits each short window of lines that holds more than boilerplate.
func eachSeed(lines []Line, visit func(at int, text digest)) {
	s := newSide(lines, bareText)
	for at := range lines {
		for w, text := range s.windows(at, maxSeedLines) {
			if slices.ContainsFunc(lines[w.from:w.to], Line.isDistinct) {
				visit(at, text)
			}
		}
	}
}

// matchBlock explains a span of the draft by a run that has moved there, if most of the run is there.
// The run may have been wrapped or changed on the way, or have its blank line at the other end.
func (r *Run) matchBlock(d *Draft, sought span) {
	a := align(r.Lines, d.Lines[sought.from:sought.to])
	weight, first, last := 0, sought.to, sought.from
	for i, o := range a.source {
		n := sought.from + i
		if o != none && d.isUnmatched(n) && !r.used[o] && d.Lines[n].Weight > 0 {
			weight += int(d.Lines[n].Weight)
			first, last = min(first, n), n
		}
	}
	if weight < r.weightNeeded(d) || 2*weight <= r.weight {
		return
	}
	// The pieces of a wrapped line all take its ID, so it matters only whether it was used before now.
	usedBefore := slices.Clone(r.used)
	spare := map[uint64][]int{} // It holds the run's blank lines and braces that found no partner.
	for o, line := range r.Lines {
		if a.kept[o] {
			r.used[o] = true
		} else if !usedBefore[o] && line.Weight == 0 {
			spare[line.Key] = append(spare[line.Key], o)
		}
	}
	for i, o := range a.source {
		if o != none && !usedBefore[o] {
			r.handOver(int(o), d, sought.from+i)
		}
	}
	handOverSpare := func(n, step int) {
		for ; n >= sought.from && n < sought.to && d.Lines[n].Weight == 0; n += step {
			key := d.Lines[n].Key
			if len(spare[key]) > 0 && d.isUnmatched(n) {
				r.handOver(spare[key][0], d, n)
				spare[key] = spare[key][1:]
			}
		}
	}
	handOverSpare(first-1, -1)
	handOverSpare(last+1, 1)
}

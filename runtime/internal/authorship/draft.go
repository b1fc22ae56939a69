package authorship

import "slices"

// A Draft is a new version of a file, while the origin of its lines is sought.
type Draft struct {
	Path  string
	Lines []Line
}

// NewDraft copies lines into a Draft in which none is explained.
func NewDraft(path string, lines []Line) *Draft {
	d := &Draft{Path: path, Lines: slices.Clone(lines)}
	for i := range d.Lines {
		d.Lines[i].ID = unknown
	}
	return d
}

func (d *Draft) open(i int) bool { return d.Lines[i].ID == unknown }

// Unmatched returns the indexes of the lines that are not explained yet.
func (d *Draft) Unmatched() []int {
	var open []int
	for i := range d.Lines {
		if d.open(i) {
			open = append(open, i)
		}
	}
	return open
}

// MatchPrevious explains the lines that continue those of an earlier version, and returns the runs of
// that version which nothing continues.
func (d *Draft) MatchPrevious(earlier []Line) []*Run {
	a := align(earlier, d.Lines)
	for n, o := range a.from {
		if o != none && d.open(n) {
			d.Lines[n].ID = earlier[o].ID
		}
	}
	return runs(d.Path, earlier, func(o int) bool { return !a.kept[o] })
}

// MatchSimilar explains the lines of a version that was never seen by one that was, which may be later.
// It has a batch only if it has a distinct line of it, or all of it: braces pair up by chance.
// It returns the runs that nothing continues.
func (d *Draft) MatchSimilar(like []Line) []*Run {
	a, present, partial := align(like, d.Lines), map[Batch]bool{0: true}, map[Batch]bool{}
	for o, line := range like {
		if batch := line.ID.Batch(); !a.kept[o] {
			partial[batch] = true
		} else if line.Weight > 0 && !line.common {
			present[batch] = true
		}
	}
	has := func(o int) bool { return a.kept[o] && (present[like[o].ID.Batch()] || !partial[like[o].ID.Batch()]) }
	for n, o := range a.from {
		if o != none && d.open(n) && has(int(o)) {
			d.Lines[n].ID = like[o].ID
		}
	}
	return runs(d.Path, like, func(o int) bool { return !has(o) })
}

// MatchFromGit explains lines by a version that git may have brought in. Only what that version has beyond
// the earlier one can have come from it, and only a run that is credible as a whole is taken.
func (d *Draft) MatchFromGit(source, earlier []Line) {
	if Fingerprint(source) == Fingerprint(d.Lines) {
		d.MatchPrevious(source)
		return
	}
	a := align(earlier, source)
	novel := runs(d.Path, source, func(n int) bool { return a.from[n] == none })
	NewPool(novel).MatchMovedLines(d)
}

// Finish makes every line that is still open the human's, and returns the lines.
func (d *Draft) Finish() []Line {
	for _, i := range d.Unmatched() {
		d.Lines[i].ID = Human
	}
	return d.Lines
}

// AccountedFor returns the open lines that an edit accounts for, given the lines that it set out to add.
// A formatter may have wrapped them since. Blanks and braces alone do not show that an edit landed.
func (d *Draft) AccountedFor(expected []Line) []int {
	open := d.Unmatched()
	found := make([]Line, len(open))
	for k, i := range open {
		found[k] = d.Lines[i]
	}
	a := align(expected, found)
	spare := map[uint64]int{}
	for o, line := range expected {
		if !a.kept[o] {
			spare[line.Key]++
		}
	}
	var accounted []int
	weight := 0
	for k, line := range found {
		if a.from[k] == none {
			if spare[line.Key] == 0 {
				continue
			}
			spare[line.Key]--
		}
		accounted, weight = append(accounted, open[k]), weight+int(line.Weight)
	}
	if weight == 0 && weigh(expected) > 0 && len(accounted) < len(open) {
		return nil
	}
	return accounted
}

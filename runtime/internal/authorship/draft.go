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
		d.Lines[i].ID = unmatched
	}
	return d
}

func (d *Draft) isUnmatched(i int) bool { return d.Lines[i].ID == unmatched }

// Unmatched returns the indexes of the lines that are not explained yet.
func (d *Draft) Unmatched() []int {
	var indexes []int
	for i := range d.Lines {
		if d.isUnmatched(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// MatchPrevious explains the lines that continue those of an earlier version, and returns the runs of
// that version which nothing continues.
func (d *Draft) MatchPrevious(earlier []Line) []*Run {
	a := align(earlier, d.Lines)
	d.takeIDs(a)
	return runsWhere(d.Path, earlier, func(o int) bool { return !a.kept[o] })
}

// takeIDs gives each unmatched line the ID of the old line that it continues.
func (d *Draft) takeIDs(a *alignment) {
	for n, o := range a.source {
		if o != none && d.isUnmatched(n) {
			d.Lines[n].ID = a.old[o].ID
		}
	}
}

// MatchSimilar explains the lines of a version that was never seen by a similar one that was, which may
// be later. Braces pair up by chance, so the draft takes lines from a batch only if it has a distinct
// line of that batch, or all of it. MatchSimilar returns the runs that nothing continues.
func (d *Draft) MatchSimilar(similar []Line) []*Run {
	a := align(similar, d.Lines)
	hasDistinctLine := map[Batch]bool{Human.Batch(): true}
	lacksLine := map[Batch]bool{}
	for o, line := range similar {
		if !a.kept[o] {
			lacksLine[line.ID.Batch()] = true
		} else if line.isDistinct() {
			hasDistinctLine[line.ID.Batch()] = true
		}
	}
	continues := func(o int) bool {
		batch := similar[o].ID.Batch()
		return a.kept[o] && (hasDistinctLine[batch] || !lacksLine[batch])
	}
	for n, o := range a.source {
		if o != none && d.isUnmatched(n) && continues(int(o)) {
			d.Lines[n].ID = similar[o].ID
		}
	}
	return runsWhere(d.Path, similar, func(o int) bool { return !continues(o) })
}

// MatchFromGit explains lines by a version that git may have brought in. Only what that version has beyond
// the earlier one can have come from it, and only a run that is credible as a whole is taken.
func (d *Draft) MatchFromGit(source, earlier []Line) {
	if Fingerprint(source) == Fingerprint(d.Lines) {
		d.MatchPrevious(source)
		return
	}
	a := align(earlier, source)
	novel := runsWhere(d.Path, source, func(n int) bool { return a.source[n] == none })
	NewPool(novel).MatchMovedLines(d)
}

// Finish makes every line that is still unmatched the human's, and returns the lines.
func (d *Draft) Finish() []Line {
	for _, i := range d.Unmatched() {
		d.Lines[i].ID = Human
	}
	return d.Lines
}

// AccountedFor returns the unmatched lines that an edit accounts for, given the lines that it set out to add.
// A formatter may have wrapped them since. Blanks and braces alone do not show that an edit landed.
func (d *Draft) AccountedFor(expected []Line) []int {
	indexes := d.Unmatched()
	found := make([]Line, len(indexes))
	for k, i := range indexes {
		found[k] = d.Lines[i]
	}
	a := align(expected, found)
	// An expected line also accounts for an equal line that is out of order.
	spare := map[uint64]int{}
	for o, line := range expected {
		if !a.kept[o] {
			spare[line.Key]++
		}
	}
	var accounted []int
	weight := 0
	for k, line := range found {
		if a.source[k] == none {
			if spare[line.Key] == 0 {
				continue
			}
			spare[line.Key]--
		}
		accounted = append(accounted, indexes[k])
		weight += int(line.Weight)
	}
	if weight == 0 && totalWeight(expected) > 0 && len(accounted) < len(indexes) {
		return nil
	}
	return accounted
}

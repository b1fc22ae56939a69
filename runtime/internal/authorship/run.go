package authorship

import "slices"

// The letters and digits that make a run the same run when it turns up elsewhere.
const (
	// MoveWeight is git's threshold for a move.
	MoveWeight = 20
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

// Batches returns a run for each stretch of lines that came in one batch.
func Batches(path string, lines []Line) (all []*Run) {
	for from, to := 0, 1; from < len(lines); to++ {
		if batch := lines[from].ID.Batch(); to == len(lines) || lines[to].ID.Batch() != batch {
			if batch != 0 {
				all = append(all, &Run{Path: path, Lines: lines[from:to], Before: keyAt(lines, from-1), After: keyAt(lines, to)})
			}
			from = to
		}
	}
	return all
}

// whole reports whether the run was all of its file.
func (r *Run) whole() bool { return r.Before == edge && r.After == edge }

// HasDistinctLine reports whether the run holds more than boilerplate.
func (r *Run) HasDistinctLine() bool { return slices.ContainsFunc(r.Lines, Line.distinct) }

func (l Line) distinct() bool { return l.Weight > 0 && !l.common }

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

package authorship

import "slices"

// These weights say how many letters and digits make a run the same run when it turns up elsewhere.
const (
	// MoveWeight is git's threshold for a move.
	MoveWeight = 20
	// StaleWeight is for a run that left another file long ago, and may well be written anew.
	StaleWeight = 100
	// boilerplateWeight is for a part of a run that has no distinct line.
	boilerplateWeight = 200
)

// A Run is consecutive lines that left a file.
type Run struct {
	Path  string
	Lines []Line
	// Before and After are the keys of the lines that were around the run, or fileEdge.
	Before, After uint64
	// Needs is the weight that a part must have to be recognised in another file. Zero means MoveWeight.
	Needs int

	// used tells, for each line, whether it has been found again.
	used   []bool
	weight int
}

// fileEdge stands for the start or the end of a file.
const fileEdge = ^uint64(0)

func keyAt(lines []Line, i int) uint64 {
	if i < 0 || i >= len(lines) {
		return fileEdge
	}
	return lines[i].Key
}

func newRun(path string, lines []Line, from, to int) *Run {
	return &Run{Path: path, Lines: lines[from:to], Before: keyAt(lines, from-1), After: keyAt(lines, to)}
}

// runsWhere returns a run for each stretch of the lines for whose indexes in holds.
func runsWhere(path string, lines []Line, in func(int) bool) []*Run {
	var all []*Run
	for from, to := range stretches(len(lines), in) {
		all = append(all, newRun(path, lines, from, to))
	}
	return all
}

// Batches returns a run for each stretch of lines that came in one batch.
func Batches(path string, lines []Line) (all []*Run) {
	for from, to := 0, 1; from < len(lines); to++ {
		if batch := lines[from].ID.Batch(); to == len(lines) || lines[to].ID.Batch() != batch {
			if batch != 0 {
				all = append(all, newRun(path, lines, from, to))
			}
			from = to
		}
	}
	return all
}

// isWholeFile reports whether the run was all of its file.
func (r *Run) isWholeFile() bool { return r.Before == fileEdge && r.After == fileEdge }

// HasDistinctLine reports whether the run holds more than boilerplate.
func (r *Run) HasDistinctLine() bool { return slices.ContainsFunc(r.Lines, Line.isDistinct) }

// Used reports whether any of the run has been found again.
func (r *Run) Used() bool { return slices.Contains(r.used, true) }

// Rest returns the parts of the run that have not been found again.
func (r *Run) Rest() []*Run {
	if !r.Used() {
		return []*Run{r}
	}
	rest := runsWhere(r.Path, r.Lines, func(i int) bool { return !r.used[i] })
	for _, part := range rest {
		part.Needs = r.Needs
		if part.Before == fileEdge {
			part.Before = r.Before
		}
		if part.After == fileEdge {
			part.After = r.After
		}
	}
	return rest
}

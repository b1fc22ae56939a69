package authorship

// Added returns the lines of new that old lacks, as a diff of their text shows them.
func Added(old, new []Line) []Line {
	var added []Line
	for n, o := range align(old, new).source {
		if o == none {
			added = append(added, new[n])
		}
	}
	return added
}

// AlreadyIn tells, for each line of new, whether old plainly has it already. It looks only at the lines
// for which suspect holds. Old has such a line if the line stands once in each version, if it is among
// the equal lines around one that does, or if it is a piece of a line that old has joined.
func AlreadyIn(old, new []Line, suspect func(n int) bool) []bool {
	present := make([]bool, len(new))
	for _, anchor := range findAnchors(old, new) {
		if present[anchor.new] || !suspect(anchor.new) {
			continue
		}
		present[anchor.new] = true
		for _, step := range []int{-1, 1} {
			o, n := anchor.old+step, anchor.new+step
			for ; sameText(old, o, new, n) && suspect(n); o, n = o+step, n+step {
				present[n] = true
			}
		}
	}
	markJoinedPieces(old, new, suspect, present)
	return present
}

// markJoinedPieces marks the lines that are joined into one in old, which kept the ID of only one of them.
func markJoinedPieces(old, new []Line, suspect func(n int) bool, present []bool) {
	oldBatches := map[Batch]bool{}
	for _, line := range old {
		oldBatches[line.ID.Batch()] = true
	}
	var a *alignment // Most commits never need it.
	for n, line := range new {
		if present[n] || !oldBatches[line.ID.Batch()] || !suspect(n) {
			continue
		}
		if a == nil {
			a = align(old, new)
		}
		o := a.source[n]
		present[n] = o != none && old[o].Key != line.Key && old[o].ID.Batch() == line.ID.Batch()
	}
}

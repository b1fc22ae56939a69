package authorship

// SharedEnds returns how many lines two versions have in common at their start, and then at their end.
// Lines are the same if all that is stored of them is, apart from their IDs.
func SharedEnds(a, b []Line) (start, end int) {
	isSame := func(x, y Line) bool {
		x.ID, x.indent = y.ID, y.indent
		return x == y
	}
	shorter := min(len(a), len(b))
	for start < shorter && isSame(a[start], b[start]) {
		start++
	}
	for start+end < shorter && isSame(a[len(a)-1-end], b[len(b)-1-end]) {
		end++
	}
	return start, end
}

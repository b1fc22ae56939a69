package authorship

// maxEdits bounds one round of Myers's search. Past it the furthest path so far is taken, and the
// search starts again from its end. All rounds together take about lines times edits steps.
func maxEdits(lines int) int { return min(max(60_000_000/lines, 100), 2_000) }

// pairCommonSubsequence pairs a longest common subsequence of the unpaired lines in the two spans.
func (a *alignment) pairCommonSubsequence(old, new span) {
	// A text that only one side has cannot be paired, so the search leaves it out.
	const inOld, inNew = 1, 2
	sides := map[uint64]uint8{}
	for o := old.from; o < old.to; o++ {
		if !a.kept[o] {
			sides[a.old[o].Key] = inOld
		}
	}
	var olds, news []int
	for n := new.from; n < new.to; n++ {
		if a.source[n] == none && sides[a.new[n].Key] != 0 {
			sides[a.new[n].Key] |= inNew
			news = append(news, n)
		}
	}
	for o := old.from; o < old.to; o++ {
		if !a.kept[o] && sides[a.old[o].Key]&inNew != 0 {
			olds = append(olds, o)
		}
	}
	var furthest []int32
	for len(olds) > 0 && len(news) > 0 {
		var x, y int
		x, y, furthest = a.pairBestPath(olds, news, furthest[:0])
		olds, news = olds[x:], news[y:]
	}
}

// pairBestPath pairs lines along the best path of at most maxEdits edits, and returns where that ends.
// The letters are those of Myers's paper: x indexes olds, y indexes news, d counts edits, and k is the
// diagonal x-y.
// For d edits, furthest holds d+1 entries: how far into olds each diagonal reaches, or none.
func (a *alignment) pairBestPath(olds, news []int, furthest []int32) (x, y int, buffer []int32) {
	reachOf := func(d, k int) int {
		if k < -d || k > d {
			return none
		}
		return int(furthest[d*(d+1)/2+(k+d)/2])
	}
	// entryOf returns where diagonal k is entered with d edits, and the diagonal that leads there.
	entryOf := func(d, k int) (x, from int) {
		if d == 0 {
			return 0, 0
		}
		x = none
		if down := reachOf(d-1, k+1); down != none && down-k <= len(news) {
			x, from = down, k+1
		}
		if right := reachOf(d-1, k-1); right != none && right < len(olds) && right+1 > x {
			x, from = right+1, k-1
		}
		return x, from
	}
	bestD, bestK, reach := 0, 0, -1
	for d := 0; d <= maxEdits(len(a.old)+len(a.new)) && reach < len(olds)+len(news); d++ {
		for k := -d; k <= d; k += 2 {
			x, _ := entryOf(d, k)
			for x != none && x < len(olds) && x-k < len(news) && a.old[olds[x]].Key == a.new[news[x-k]].Key {
				x++
			}
			furthest = append(furthest, int32(x))
			if x != none && 2*x-k > reach {
				bestD, bestK, reach = d, k, 2*x-k
			}
		}
	}
	for d, k := bestD, bestK; d >= 0; d-- {
		first, from := entryOf(d, k)
		for x := first; x < reachOf(d, k); x++ {
			a.pair(olds[x], news[x-k])
		}
		k = from
	}
	x = reachOf(bestD, bestK)
	return x, x - bestK, furthest
}

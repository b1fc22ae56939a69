package authorship

// maxEdits bounds one round of Myers's search. Past it the furthest path so far is taken, and the
// search starts again from its end. All rounds together take about lines times edits steps.
func maxEdits(lines int) int { return min(max(60_000_000/lines, 100), 2_000) }

// common pairs a longest common subsequence of the lines in the two ranges that have no partner.
func (a *alignment) common(o, oEnd, n, nEnd int) {
	const inOld, inNew = 1, 2
	sides := map[uint64]uint8{}
	for i := o; i < oEnd; i++ {
		if !a.kept[i] {
			sides[a.old[i].Key] = inOld
		}
	}
	var olds, news []int
	for i := n; i < nEnd; i++ {
		if a.from[i] == none && sides[a.new[i].Key] != 0 {
			sides[a.new[i].Key] |= inNew
			news = append(news, i)
		}
	}
	for i := o; i < oEnd; i++ {
		if !a.kept[i] && sides[a.old[i].Key]&inNew != 0 {
			olds = append(olds, i)
		}
	}
	var furthest []int32
	for len(olds) > 0 && len(news) > 0 {
		var x, y int
		x, y, furthest = a.round(olds, news, furthest[:0])
		olds, news = olds[x:], news[y:]
	}
}

// round pairs lines along the best path of at most maxEdits edits, and returns where that ends.
// For d edits, furthest holds d+1 entries: how far into olds each diagonal reaches, or none.
func (a *alignment) round(olds, news []int, furthest []int32) (x, y int, buffer []int32) {
	at := func(d, k int) int {
		if k < -d || k > d {
			return none
		}
		return int(furthest[d*(d+1)/2+(k+d)/2])
	}
	// start returns where diagonal k is entered with d edits, and the diagonal that leads there.
	start := func(d, k int) (x, from int) {
		if d == 0 {
			return 0, 0
		}
		x = none
		if down := at(d-1, k+1); down != none && down-k <= len(news) {
			x, from = down, k+1
		}
		if right := at(d-1, k-1); right != none && right < len(olds) && right+1 > x {
			x, from = right+1, k-1
		}
		return x, from
	}
	bestD, bestK, reach := 0, 0, -1
	for d := 0; d <= maxEdits(len(a.old)+len(a.new)) && reach < len(olds)+len(news); d++ {
		for k := -d; k <= d; k += 2 {
			x, _ := start(d, k)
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
		first, from := start(d, k)
		for x := first; x < at(d, k); x++ {
			a.pair(olds[x], news[x-k])
		}
		k = from
	}
	x = at(bestD, bestK)
	return x, x - bestK, furthest
}

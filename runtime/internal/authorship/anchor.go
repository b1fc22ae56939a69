package authorship

import "sort"

// An anchor is a line with letters or digits that stands exactly once in each of two versions.
// It holds the line's index in each.
type anchor struct{ old, new int }

// findAnchors returns the anchors of two versions, in the order of the new one.
func findAnchors(old, new []Line) []anchor {
	type occurrences struct{ oldIndex, inOld, inNew int32 }
	byKey := make(map[uint64]occurrences, len(old))
	for o, line := range old {
		if line.Weight > 0 {
			byKey[line.Key] = occurrences{oldIndex: int32(o), inOld: byKey[line.Key].inOld + 1}
		}
	}
	for _, line := range new {
		if seen, found := byKey[line.Key]; found {
			seen.inNew++
			byKey[line.Key] = seen
		}
	}
	var anchors []anchor
	for n, line := range new {
		if seen := byKey[line.Key]; seen.inOld == 1 && seen.inNew == 1 {
			anchors = append(anchors, anchor{int(seen.oldIndex), n})
		}
	}
	return anchors
}

// longestOrderedChain returns the most anchors that are in the same order in both versions.
func longestOrderedChain(anchors []anchor) []anchor {
	if len(anchors) == 0 {
		return nil
	}
	var chainEnds []int // The best chain of k+1 anchors ends at anchors[chainEnds[k]].
	previous := make([]int, len(anchors))
	for i, next := range anchors {
		k := sort.Search(len(chainEnds), func(k int) bool { return anchors[chainEnds[k]].old > next.old })
		if k > 0 {
			previous[i] = chainEnds[k-1]
		}
		if k == len(chainEnds) {
			chainEnds = append(chainEnds, i)
		}
		chainEnds[k] = i
	}
	chain := make([]anchor, len(chainEnds))
	i := chainEnds[len(chainEnds)-1]
	for k := len(chain) - 1; k >= 0; k-- {
		chain[k] = anchors[i]
		i = previous[i]
	}
	return chain
}

package authorship

import (
	"slices"
	"sort"
)

// An anchor is a line with letters or digits that stands exactly once in each of two versions.
// It holds the line's index in each.
type anchor struct{ old, new int }

// findAnchors returns the anchors of two versions, in the order of the new one.
func findAnchors(old, new []Line) []anchor {
	// The counts of a text are kept at the index of its first old line.
	counts := make([]struct{ inOld, inNew int32 }, len(old))
	index := newKeyIndex(old)
	for o := range old {
		if old[o].Weight > 0 {
			counts[index.add(o)].inOld++
		}
	}
	anchors := make([]anchor, 0, min(len(old), len(new)))
	for n := range new {
		if o := index.find(new[n].Key); o != none {
			counts[o].inNew++
			anchors = append(anchors, anchor{o, n})
		}
	}
	return slices.DeleteFunc(anchors, func(a anchor) bool { return counts[a.old].inOld > 1 || counts[a.old].inNew > 1 })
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

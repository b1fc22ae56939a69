package authorship

import "math/bits"

// A keyIndex finds the first line with a text. One is built for every file that is read, and
// a map takes several times as long to fill.
type keyIndex struct {
	lines []Line
	// slots is a hash table with linear probing. It holds a line's index plus one, so that 0 is a free slot.
	slots []int32
	shift int
}

// newKeyIndex returns an empty index with room for all the lines.
func newKeyIndex(lines []Line) keyIndex {
	sizeBits := bits.Len(uint(len(lines))) + 1
	return keyIndex{lines, make([]int32, 1<<sizeBits), 64 - sizeBits}
}

// slot returns the slot that holds a key, or the free one where it belongs.
func (x keyIndex) slot(key uint64) *int32 {
	at := int(key * multiplier >> x.shift)
	for x.slots[at] != 0 && x.lines[x.slots[at]-1].Key != key {
		at = (at + 1) & (len(x.slots) - 1)
	}
	return &x.slots[at]
}

// add indexes line i, and returns the first line with its text.
func (x keyIndex) add(i int) (first int) {
	slot := x.slot(x.lines[i].Key)
	if *slot == 0 {
		*slot = int32(i + 1)
	}
	return int(*slot) - 1
}

// find returns the first line with a key, or none.
func (x keyIndex) find(key uint64) int { return int(*x.slot(key)) - 1 }

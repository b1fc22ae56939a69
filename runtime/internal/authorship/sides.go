package authorship

// MatchSides explains a merged file by the versions that have gone into it.
//
// Where two sides add similar blocks at one place, a diff with either may pair its braces with the other's.
// So each brace goes with the distinct lines that it came with, whatever it has been paired with so far.
func (d *Draft) MatchSides(sides [][]Line) {
	for _, side := range sides {
		d.MatchPrevious(side)
	}
	p := placement{draft: d, isPlaced: make([]bool, len(d.Lines)), keyOfPlaced: map[ID]uint64{}}
	shared := make([][]sharedBlock, len(sides))
	for i, side := range sides {
		shared[i] = findSharedBlocks(side, d.Lines)
		p.placeAgentLines(side, shared[i])
	}
	p.dropSecondCopies()
	for i, side := range sides {
		p.fillHumanLines(side, shared[i])
	}
}

// A sharedBlock is the equal lines around one or more anchors. Its spans index the draft.
type sharedBlock struct {
	// before is the lines ahead of the first anchor, and rest begins with that anchor.
	before, rest span
	// offset is what to add to a line's index to find it in the side.
	offset int
	// anchored holds the batches of the anchors.
	anchored map[Batch]bool
}

func findSharedBlocks(side, lines []Line) (blocks []sharedBlock) {
	var last sharedBlock
	for _, at := range findAnchors(side, lines) {
		if offset := at.old - at.new; at.new >= last.rest.to {
			from, to := at.new, at.new
			for from > last.rest.from && sameText(side, from-1+offset, lines, from-1) {
				from--
			}
			for sameText(side, to+offset, lines, to) {
				to++
			}
			last = sharedBlock{span{from, at.new}, span{at.new, to}, offset, map[Batch]bool{}}
			blocks = append(blocks, last)
		}
		last.anchored[side[at.old].ID.Batch()] = true
	}
	return blocks
}

// A placement notes the agents' lines whose place in a draft is certain.
type placement struct {
	draft       *Draft
	isPlaced    []bool
	keyOfPlaced map[ID]uint64
}

// placeAgentLines takes the lines after anchors first, since a brace more likely closes a block than leads into the next.
func (p placement) placeAgentLines(side []Line, blocks []sharedBlock) {
	place := func(block sharedBlock, lines span) {
		for n := lines.from; n < lines.to; n++ {
			line := side[n+block.offset]
			key, hasPlace := p.keyOfPlaced[line.ID]
			if line.ID != Human && block.anchored[line.ID.Batch()] && !p.isPlaced[n] && (!hasPlace || key != line.Key) {
				p.draft.Lines[n].ID = line.ID
				p.isPlaced[n], p.keyOfPlaced[line.ID] = true, line.Key
			}
		}
	}
	for _, block := range blocks {
		place(block, block.rest)
	}
	for _, block := range blocks {
		place(block, block.before)
	}
}

// dropSecondCopies takes the ID from each line that was paired with one whose place is elsewhere.
func (p placement) dropSecondCopies() {
	for n, line := range p.draft.Lines {
		if key, hasPlace := p.keyOfPlaced[line.ID]; hasPlace && key == line.Key && !p.isPlaced[n] {
			p.draft.Lines[n].ID = unmatched
		}
	}
}

func (p placement) fillHumanLines(side []Line, blocks []sharedBlock) {
	for _, block := range blocks {
		for n := block.before.from; n < block.rest.to; n++ {
			if p.draft.isUnmatched(n) && side[n+block.offset].ID == Human {
				p.draft.Lines[n].ID = Human
			}
		}
	}
}

// conflictDivider is the key of the line that git puts between the sides of a conflict.
var conflictDivider = newLine([]byte("======="), make([]role, len("======="))).Key

// MayHaveConflict reports whether a version has the line that git puts between the sides of a conflict.
func MayHaveConflict(lines []Line) bool { return countKey(lines, conflictDivider) > 0 }

func countKey(lines []Line, key uint64) (count int) {
	for _, line := range lines {
		if line.Key == key {
			count++
		}
	}
	return count
}

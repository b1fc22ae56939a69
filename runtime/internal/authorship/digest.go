package authorship

// A digest stands for a text. Its hash is the low half of the polynomial that gives a line's Key, so the
// digest of joined lines follows from their own.
type digest struct{ hash, size uint32 }

const digestMultiplier = uint32(multiplier & (1<<32 - 1))

// digestWithoutLayout returns the digest of a line's bare text, in which each byte is hashed with its role.
func digestWithoutLayout(text []byte, roles []role) (d digest) {
	for i, c := range text {
		if value := textBytes[c].value; value != 0 && roles[i] != layout {
			d.hash = d.hash*digestMultiplier + uint32(roles[i])<<8 + uint32(value)
			d.size++
		}
	}
	return d
}

// join returns the digest of d's text followed by next's.
func (d digest) join(next digest) digest {
	for factor, n := digestMultiplier, next.size; n > 0; factor, n = factor*factor, n/2 {
		if n%2 == 1 {
			d.hash *= factor
		}
	}
	return digest{d.hash + next.hash, d.size + next.size}
}

// A reading is one of the two texts by which wrapped lines are compared.
type reading uint8

const (
	fullText reading = iota
	// bareText leaves out the layout.
	bareText
)

// readings holds both, the stricter first.
var readings = [...]reading{fullText, bareText}

func (r reading) of(line *Line) digest {
	if r == bareText {
		return line.bare
	}
	return digest{uint32(line.Key), line.Size}
}

// ofAll returns the digest of joined lines.
func (r reading) ofAll(lines []Line) (text digest) {
	for i := range lines {
		text = text.join(r.of(&lines[i]))
	}
	return text
}

// readingsDiffer reports whether the line has layout or a comment.
func (l Line) readingsDiffer() bool { return l.bare != fullText.of(&l) }

var (
	closingBracketKey = newLine([]byte(")"), []role{code}).Key
	commentEndKey     = newLine([]byte("*/"), []role{code, code}).Key
)

// isClosingLayout reports whether the line holds only the end of a comment, or a bracket that is layout.
func (l Line) isClosingLayout() bool {
	return l.bare.size == 0 && (l.Key == closingBracketKey || l.Key == commentEndKey)
}

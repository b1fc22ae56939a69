// Package authorship follows lines, and who wrote them, from one version of a file to the next.
//
// It touches nothing. Its work is bounded for any input: where an exact diff would be quadratic,
// it settles for a longer one.
package authorship

import (
	"bytes"
	"slices"
)

// An ID tells one line from another with the same text. Only a line that an agent may have written
// needs one. The pieces of a wrapped line share its ID.
type ID uint64

const (
	// Human is every line that no agent can have written.
	Human ID = 0
	// unmatched is a line whose origin is still sought.
	unmatched = ^ID(0)

	placeBits = 24
)

// A Batch is the lines that appeared together. An agent takes a batch whole or not at all.
type Batch uint64

// Line returns the ID of the batch's nth line.
func (b Batch) Line(n int) ID { return ID(b)<<placeBits | ID(n) }

// Batch returns the batch that the line appeared in, which is 0 for Human.
func (id ID) Batch() Batch { return Batch(id >> placeBits) }

// A Line stands for a line's text, which is what remains without whitespace, commas, semicolons,
// a continuation backslash and the difference between quotes. The text itself is never kept.
type Line struct {
	// Key is a polynomial hash of the text, so that the key of joined lines follows from their own keys.
	Key uint64
	ID  ID
	// bare stands for the text without its layout, by which a line is found after a formatter has wrapped it.
	bare digest
	// Size is the length of the text in bytes.
	Size uint32
	// Weight is the number of letters and digits in the text.
	Weight uint16
	// indent helps to place new lines among equal ones. It is not stored.
	indent uint8
	// boilerplate is set for an import, and for a text that stands more than once in its file.
	boilerplate bool
}

// isDistinct reports whether the line says enough to be recognised on its own.
func (l Line) isDistinct() bool { return l.Weight > 0 && !l.boilerplate }

const multiplier = 0x9E3779B97F4A7C15

// MaxLines is the most lines that a followed file may have.
const MaxLines = 500_000

// Split returns the lines of a file, all Human.
func Split(content []byte) []Line {
	lines := make([]Line, 0, bytes.Count(content, []byte("\n"))+1)
	roles := findRoles(content)
	for text := range bytes.Lines(content) {
		lines = append(lines, newLine(text, roles))
		roles = roles[len(text):]
	}
	index := newKeyIndex(lines)
	for i := range lines {
		if first := index.add(i); first != i {
			lines[i].boilerplate, lines[first].boilerplate = true, true
		}
	}
	return lines
}

// newLine reads a line, given the roles of the bytes from its start on.
func newLine(text []byte, roles []role) Line {
	from, to := 0, len(text)
	for to > 0 && isSpace(text[to-1]) {
		to--
	}
	for from < len(text) && (text[from] == ' ' || text[from] == '\t') {
		from++
	}
	line := Line{indent: uint8(min(from, 255)), boilerplate: isImport(bytes.TrimSpace(text[min(from, to):to]))}
	if to > 0 && text[to-1] == '\\' {
		to--
	}
	if from >= to {
		return line
	}
	text, roles = text[from:to], roles[from:to]
	key, size, weight, allRoles := uint64(0), uint32(0), 0, code
	for i, c := range text {
		if b := textBytes[c]; b.value != 0 {
			key = key*multiplier + uint64(b.value)
			size++
			weight += int(b.weight)
			allRoles |= roles[i]
		}
	}
	line.Key, line.Size, line.Weight = key, size, uint16(min(weight, boilerplateBit-1))
	line.bare = fullText.of(&line)
	if allRoles != code {
		line.bare = digestWithoutLayout(text, roles)
	}
	return line
}

// textBytes holds what each byte adds to a line's key and weight. The value is 0 for a byte that is not text.
var textBytes = func() (table [256]struct{ value, weight uint16 }) {
	for c := range table {
		switch c {
		case ' ', '\t', '\r', '\f', '\v', ',', ';':
		case '\'', '`':
			table[c].value = '"' + 1
		default:
			table[c].value = uint16(c) + 1
		}
		if isLetterOrDigit(byte(c)) {
			table[c].weight = 1
		}
	}
	return table
}()

// isLetterOrDigit takes each byte of a character outside ASCII for a letter: such scripts say more with fewer.
func isLetterOrDigit(c byte) bool { return c >= 0x80 || c-'0' < 10 || (c|0x20)-'a' < 26 }

// isImport recognises the lines by which most languages name a library. They come and go in many files
// without having moved.
func isImport(text []byte) bool {
	word, rest, _ := bytes.Cut(text, []byte(" "))
	switch string(word) {
	case "import", "use", "using", "#include", "require", "package":
		return true
	case "from":
		return bytes.Contains(rest, []byte(" import "))
	default: // Go lists its imports as bare strings inside brackets.
		return len(rest) == 0 && len(word) > 2 && word[0] == '"' && word[len(word)-1] == '"'
	}
}

// Fingerprint identifies a version by its lines' text.
func Fingerprint(lines []Line) uint64 {
	sum := uint64(len(lines))
	for _, line := range lines {
		sum = (sum ^ line.Key) * multiplier
		sum ^= sum >> 29
	}
	return sum
}

// MayHaveAgentLines reports whether any of the lines may be an agent's.
func MayHaveAgentLines(lines []Line) bool {
	return slices.ContainsFunc(lines, func(line Line) bool { return line.ID != Human })
}

func totalWeight(lines []Line) (weight int) {
	for _, line := range lines {
		weight += int(line.Weight)
	}
	return weight
}

// stretches yields the bounds of each longest stretch of indexes below n for which in holds.
func stretches(n int, in func(int) bool) func(yield func(from, to int) bool) {
	return func(yield func(from, to int) bool) {
		for from := 0; from < n; from++ {
			to := from
			for to < n && in(to) {
				to++
			}
			if to > from && !yield(from, to) {
				return
			}
			from = to
		}
	}
}

package authorship

import (
	"encoding/binary"
	"slices"
)

// The stored forms are part of the format of line-id-cache.db.
//
// Lines start with their number as a varint. Each line then has its key, size and weight in 8, 4 and
// 2 bytes, little-endian, with boilerplateBit in the weight. Their IDs follow.
//
// IDs are stored in sequences, each as two varints: its length and its first ID. The IDs in a
// sequence go up by one, unless they are Human.
//
// The IDs may be followed by the bare texts that differ from their line's full text. Each has the number
// of lines skipped since the last one and its size, as varints, and then its hash in 4 bytes. A reader that
// stops after the IDs loses nothing else, and lines that were stored without bare texts match by their full text.
const (
	lineBytes      = 14
	boilerplateBit = 1 << 15
)

// AppendLines appends the stored form of lines.
func AppendLines(data []byte, lines []Line) []byte {
	data = slices.Grow(data, len(lines)*lineBytes+32)
	data = binary.AppendUvarint(data, uint64(len(lines)))
	for _, line := range lines {
		data = binary.LittleEndian.AppendUint64(data, line.Key)
		data = binary.LittleEndian.AppendUint32(data, line.Size)
		if line.boilerplate {
			line.Weight |= boilerplateBit
		}
		data = binary.LittleEndian.AppendUint16(data, line.Weight)
	}
	return appendBareTexts(AppendIDs(data, lines), lines)
}

func appendBareTexts(data []byte, lines []Line) []byte {
	skipped := uint64(0)
	for _, line := range lines {
		if !line.readingsDiffer() {
			skipped++
			continue
		}
		data = binary.AppendUvarint(data, skipped)
		data = binary.AppendUvarint(data, uint64(line.bare.size))
		data = binary.LittleEndian.AppendUint32(data, line.bare.hash)
		skipped = 0
	}
	return data
}

func restoreBareTexts(lines []Line, data []byte) {
	for i := range lines {
		lines[i].bare = fullText.of(&lines[i])
	}
	for {
		skipped, size, rest, ok := cutTwoNumbers(data)
		if !ok || skipped >= uint64(len(lines)) || len(rest) < 4 {
			return
		}
		lines[skipped].bare = digest{hash: binary.LittleEndian.Uint32(rest), size: uint32(size)}
		lines, data = lines[skipped+1:], rest[4:]
	}
}

// cutTwoNumbers reads the two varints that data starts with.
func cutTwoNumbers(data []byte) (first, second uint64, rest []byte, ok bool) {
	first, firstBytes := binary.Uvarint(data)
	second, secondBytes := binary.Uvarint(data[max(firstBytes, 0):])
	if firstBytes <= 0 || secondBytes <= 0 {
		return 0, 0, nil, false
	}
	return first, second, data[firstBytes+secondBytes:], true
}

// StoredLines is the stored form of lines. Data that was cut short reads as no lines.
type StoredLines []byte

func (s StoredLines) parts() (texts, ids []byte) {
	count, size := binary.Uvarint(s)
	if size <= 0 || count > uint64(len(s)-size)/lineBytes {
		return nil, nil
	}
	end := size + int(count)*lineBytes
	return s[size:end], s[end:]
}

// Len returns the number of lines.
func (s StoredLines) Len() int {
	texts, _ := s.parts()
	return len(texts) / lineBytes
}

// Holds reports whether one of the lines has a key in keys, without decoding them.
func (s StoredLines) Holds(keys map[uint64]bool) bool {
	for texts, _ := s.parts(); len(texts) > 0; texts = texts[lineBytes:] {
		if keys[binary.LittleEndian.Uint64(texts)] {
			return true
		}
	}
	return false
}

// Lines decodes the lines.
func (s StoredLines) Lines() []Line {
	texts, ids := s.parts()
	lines := make([]Line, len(texts)/lineBytes)
	for i := range lines {
		text := texts[i*lineBytes:]
		weight := binary.LittleEndian.Uint16(text[12:])
		lines[i] = Line{
			Key: binary.LittleEndian.Uint64(text), Size: binary.LittleEndian.Uint32(text[8:]),
			Weight: weight &^ boilerplateBit, boilerplate: weight&boilerplateBit != 0,
		}
	}
	restoreBareTexts(lines, restoreIDs(lines, ids))
	return lines
}

// next returns the ID that follows in a stored sequence.
func (id ID) next() ID {
	if id == Human {
		return Human
	}
	return id + 1
}

// AppendIDs appends the stored form of the lines' IDs, which is a few bytes for most files.
func AppendIDs(data []byte, lines []Line) []byte {
	for from := 0; from < len(lines); {
		to := from + 1
		for to < len(lines) && lines[to].ID == lines[to-1].ID.next() {
			to++
		}
		data = binary.AppendUvarint(data, uint64(to-from))
		data = binary.AppendUvarint(data, uint64(lines[from].ID))
		from = to
	}
	return data
}

// RestoreIDs gives lines the IDs that AppendIDs stored for the same text. Any that it lacks are Human.
func RestoreIDs(lines []Line, data []byte) { restoreIDs(lines, data) }

// restoreIDs returns the data that follows the IDs.
func restoreIDs(lines []Line, data []byte) []byte {
	for len(lines) > 0 {
		length, first, rest, ok := cutTwoNumbers(data)
		if !ok {
			break
		}
		length = min(length, uint64(len(lines)))
		id := ID(first)
		for i := range length {
			lines[i].ID = id
			id = id.next()
		}
		lines, data = lines[length:], rest
	}
	for i := range lines {
		lines[i].ID = Human
	}
	return data
}

package authorship

import (
	"encoding/binary"
	"slices"
)

// The stored forms are part of the format of line-id-cache.db.
//
// Lines: their number as a varint; for each, its key, size and weight in 8, 4 and 2 bytes,
// little-endian, with commonBit in the weight; then their IDs.
//
// IDs: spans of varints (length, first ID). The IDs in a span go up by one, except Human.
const (
	lineBytes = 14
	commonBit = 1 << 15
)

// AppendLines appends the stored form of lines.
func AppendLines(data []byte, lines []Line) []byte {
	data = binary.AppendUvarint(slices.Grow(data, len(lines)*lineBytes+32), uint64(len(lines)))
	for _, line := range lines {
		data = binary.LittleEndian.AppendUint64(data, line.Key)
		data = binary.LittleEndian.AppendUint32(data, line.Size)
		if line.common {
			line.Weight |= commonBit
		}
		data = binary.LittleEndian.AppendUint16(data, line.Weight)
	}
	return AppendIDs(data, lines)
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
			Weight: weight &^ commonBit, common: weight&commonBit != 0,
		}
	}
	RestoreIDs(lines, ids)
	return lines
}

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
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(to-from)), uint64(lines[from].ID))
		from = to
	}
	return data
}

// RestoreIDs gives lines the IDs that AppendIDs stored for the same text. Any that it lacks are Human.
func RestoreIDs(lines []Line, data []byte) {
	for len(lines) > 0 {
		length, a := binary.Uvarint(data)
		first, b := binary.Uvarint(data[max(a, 0):])
		if a <= 0 || b <= 0 {
			length, first, a, b = uint64(len(lines)), uint64(Human), 0, 0
		}
		length = min(length, uint64(len(lines)))
		for i, id := 0, ID(first); i < int(length); i, id = i+1, id.next() {
			lines[i].ID = id
		}
		lines, data = lines[length:], data[a+b:]
	}
}

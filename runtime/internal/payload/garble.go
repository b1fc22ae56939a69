package payload

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// withEditsAsSent adds to a repaired event the edits that were different before the repair. Text that
// only looks garbled cannot be told from text that is, so the file has to decide between the two.
func withEditsAsSent(repaired, asSent Event) Event {
	if repaired.Call == nil || asSent.Call == nil {
		return repaired
	}
	repairedIDs := map[string]bool{}
	for _, edit := range repaired.Call.Edits {
		repairedIDs[editsID([]Edit{edit})] = true
	}
	for _, edit := range asSent.Call.Edits {
		if !repairedIDs[editsID([]Edit{edit})] {
			edit.AsSent = true
			repaired.Call.Edits = append(repaired.Call.Edits, edit)
		}
	}
	return repaired
}

// undoCodePage returns the payload that gives this one when its UTF-8 is read in an ANSI code page.
// It reports false if there is none, or if it is the same. The double-byte code pages of East Asia
// are not tried, because reading UTF-8 in them loses bytes.
func undoCodePage(data []byte) ([]byte, bool) {
	text := withoutEscapes(data)
	if utf8.RuneCount(text) == len(text) {
		return nil, false
	}
	for _, page := range []*charmap.Charmap{
		charmap.Windows1252, charmap.Windows1250, charmap.Windows1251, charmap.Windows1253, charmap.Windows1254,
		charmap.Windows1255, charmap.Windows1256, charmap.Windows1257, charmap.Windows1258, charmap.Windows874,
	} {
		if original, fits := encodeIn(page, text); fits && utf8.Valid(original) {
			return original, true
		}
	}
	return nil, false
}

// withoutEscapes writes the \u escapes of characters outside ASCII as those characters.
func withoutEscapes(data []byte) []byte {
	if !bytes.Contains(data, []byte(`\u`)) {
		return data
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return data
	}
	text, _ := json.Marshal(value) // What has just been decoded can be encoded.
	return text
}

func encodeIn(page *charmap.Charmap, text []byte) ([]byte, bool) {
	encoded := make([]byte, 0, len(text))
	for _, r := range string(text) {
		b, found := page.EncodeRune(r)
		// Windows reads a byte that the code page leaves undefined as the control character of that number.
		if !found && r <= 0x9F {
			b, found = byte(r), true
		}
		if !found {
			return nil, false
		}
		encoded = append(encoded, b)
	}
	return encoded, true
}

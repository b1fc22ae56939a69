package payload

import (
	"bytes"
	"slices"
	"strings"
)

// An Edit is what a file tool sets out to do to one file.
type Edit struct {
	Path string
	// Text is what it writes: all of the file if Whole, and otherwise the lines that it adds.
	Text  string
	Whole bool
	// Replacements, if there are any, say exactly where Text goes.
	Replacements []Replacement
	// Original is the file as the tool found it, where the event after the call tells.
	Original *string
	// Opaque is set if the input does not show the lines, as for a notebook's cell.
	Opaque bool
	// AsSent marks a second reading of an earlier Edit: the one before garbled text was repaired.
	// The file matches only one of the two.
	AsSent bool
}

// A Replacement may hold only part of a line.
type Replacement struct {
	Old, New string
	All      bool
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// After returns what the edit makes of a file, if its input shows that.
func (e Edit) After(before []byte, limit int) ([]byte, bool) {
	if e.Whole {
		return []byte(e.Text), true
	}
	return replace(before, e.Replacements, limit)
}

// Before returns what a file was before the edit, if the input and the result show that.
func (e Edit) Before(after []byte, limit int) ([]byte, bool) {
	if e.Original != nil && e.Whole && len(*e.Original) <= limit && withLF(string(after)) == withLF(e.Text) {
		return []byte(*e.Original), true
	}
	var back []Replacement
	for _, r := range slices.Backward(e.Replacements) {
		back = append(back, Replacement{Old: r.New, New: r.Old, All: r.All})
	}
	return replace(after, back, limit)
}

// replace fails where the place of a replacement is in doubt, or the result would be larger than limit.
func replace(content []byte, replacements []Replacement, limit int) ([]byte, bool) {
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	for _, r := range replacements {
		count := bytes.Count(content, []byte(r.Old))
		ambiguous := count > 1 && (!r.All || r.Old == "")
		newSize := len(content) + count*(len(r.New)-len(r.Old))
		if count == 0 || ambiguous || newSize > limit {
			return nil, false
		}
		content = bytes.ReplaceAll(content, []byte(r.Old), []byte(r.New))
	}
	return content, len(replacements) > 0
}

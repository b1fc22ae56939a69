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
}

// A Replacement may hold only part of a line.
type Replacement struct {
	Old, New string
	All      bool
}

// readEdits reads the input of a tool that names its one file. It returns nil for any other.
func readEdits(input record, at place) []Edit {
	path := input.text("file_path", "filePath", "path", "notebook_path", "target_file")
	if path == "" {
		return nil
	}
	edit := Edit{Path: at.resolve(path)}
	edit.Text, edit.Whole = input.find("content", "contents", "file_text", "fileText")
	parts := []record{input}
	for _, part := range input.get("edits").Array() {
		parts = append(parts, object(part))
	}
	for _, part := range parts {
		new, found := part.find("new_string", "newString")
		if !found {
			continue
		}
		all := part.get("replace_all").Bool() || part.get("replaceAll").Bool() || part.get("allow_multiple").Bool() ||
			part.get("expected_replacements").Int() > 1
		edit.Replacements = append(edit.Replacements, Replacement{lf(part.text("old_string", "oldString")), lf(new), all})
		// A completion also gives the whole line that it ends up in.
		if line, found := part.find("new_line"); found && !strings.Contains(new, "\n") {
			new = line
		}
		edit.Text, edit.Whole = edit.Text+strings.TrimSuffix(new, "\n")+"\n", false
	}
	if patch := readPatch(input.text("patch"), at); patch != nil {
		return patch
	}
	edit.Opaque = !edit.Whole && edit.Replacements == nil
	return []Edit{edit}
}

func lf(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// readPatch reads the notation of apply_patch. A file that is moved gives an Edit for each name.
func readPatch(patch string, at place) (edits []Edit) {
	var added strings.Builder
	finish := func() {
		if len(edits) > 0 {
			edits[len(edits)-1].Text = added.String()
		}
		added.Reset()
	}
	for line := range strings.Lines(patch) {
		if text, adds := strings.CutPrefix(line, "+"); adds {
			added.WriteString(strings.TrimSuffix(text, "\n") + "\n")
			continue
		}
		header, isHeader := strings.CutPrefix(line, "*** ")
		verb, path, _ := strings.Cut(header, ": ")
		if isHeader && slices.Contains([]string{"Add File", "Update File", "Delete File", "Move to"}, verb) {
			finish()
			edits = append(edits, Edit{Path: at.resolve(strings.TrimSpace(path)), Whole: verb == "Add File"})
		}
	}
	finish()
	return edits
}

// After returns what the edit makes of a file, if its input shows that.
func (e Edit) After(before []byte, limit int) ([]byte, bool) {
	if e.Whole {
		return []byte(e.Text), true
	}
	return replace(before, e.Replacements, limit)
}

// Before returns what a file was before the edit, if the input and the result show that.
func (e Edit) Before(after []byte, limit int) ([]byte, bool) {
	if e.Original != nil && e.Whole && len(*e.Original) <= limit && lf(string(after)) == lf(e.Text) {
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
		if count == 0 || count > 1 && (!r.All || r.Old == "") || len(content)+count*(len(r.New)-len(r.Old)) > limit {
			return nil, false
		}
		content = bytes.ReplaceAll(content, []byte(r.Old), []byte(r.New))
	}
	return content, len(replacements) > 0
}

package payload

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// An editReader reads a file tool's input by the keys in an editor's description.
type editReader struct {
	keys  schemas.ToolInput
	paths pathResolver
}

// fromObject returns an Edit for each file that the input names.
func (r editReader) fromObject(input object) []Edit {
	if edits := readPatch(input.text(r.keys.Patch...), r.paths); edits != nil {
		return edits
	}
	var parts []object
	for _, item := range input.items(r.keys.Edits...) {
		parts = append(parts, newObject(item))
	}
	if len(parts) == 0 {
		parts = []object{input}
	}
	var edits []Edit
	for _, part := range parts {
		path := part.text(r.keys.Path...)
		if path == "" {
			path = input.text(r.keys.Path...)
		}
		if path == "" {
			continue
		}
		path = r.paths.resolve(path)
		i := slices.IndexFunc(edits, func(edit Edit) bool { return edit.Path == path })
		if i < 0 {
			i = len(edits)
			edits = append(edits, Edit{Path: path})
		}
		r.addPart(&edits[i], part)
	}
	return edits
}

// addPart adds to an edit the replacement, or the whole text, that one part of the input holds.
// A part with neither makes the edit opaque.
func (r editReader) addPart(edit *Edit, part object) {
	oldText, hasOld := part.lookup(r.keys.Old...)
	newText, hasNew := part.lookup(r.keys.New...)
	content, hasContent := part.lookup(r.keys.Content...)
	inserts := slices.ContainsFunc(r.keys.InsertAt, func(key string) bool { return part.get(key).Type != gjson.Null })
	switch {
	case hasContent && !hasOld && !inserts:
		edit.Text, edit.Whole = content, true
	case hasNew:
		edit.Replacements = append(edit.Replacements, Replacement{Old: withLF(oldText), New: withLF(newText), All: r.replacesAll(part)})
		if line, found := part.lookup(r.keys.NewLine...); found && !strings.Contains(newText, "\n") {
			newText = line
		}
		edit.Text += strings.TrimSuffix(newText, "\n") + "\n"
		edit.Whole = false
	default:
		edit.Opaque = true
	}
}

func (r editReader) replacesAll(part object) bool {
	return slices.ContainsFunc(r.keys.ReplaceAll, func(key string) bool {
		value := part.get(key)
		if value.Type == gjson.Number {
			return value.Int() > 1
		}
		return value.Bool()
	})
}

// readPatch reads the notation of apply_patch. A file that is moved gives an Edit for each name.
func readPatch(patch string, paths pathResolver) (edits []Edit) {
	var added strings.Builder
	finishFile := func() {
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
		if verb, path, isHeader := patchHeader(line); isHeader {
			finishFile()
			edits = append(edits, Edit{Path: paths.resolve(path), Whole: verb == "Add File"})
		}
	}
	finishFile()
	return edits
}

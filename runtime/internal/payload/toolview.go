package payload

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/x7-code-line/x7/schemas"
)

// addToolCall adds the views of a tool's event. As in Claude Code, a call that was refused has no event after it.
func (r translator) addToolCall(t *Translated) {
	format, input := r.from.format, r.input()
	t.Input = cmp.Or(input.Raw, "{}")
	t.common["tool_use_id"] = jsonText(r.doc.text(format.Payload.CallID))
	if r.event == schemas.PreTool {
		t.Views = r.toolViews(input)
		return
	}
	var outcome Call
	r.readOutcome(&outcome, t.NativeEvent)
	if outcome.Refused {
		return
	}
	result := r.result()
	t.Result, t.Views = result.String(), r.toolViews(input)
	commandFailed := r.doc.get(r.translation.ExitCode).Int() != 0 || r.doc.meetsAny(r.translation.Failed, r.machine)
	t.Failed = outcome.Failed || (commandFailed && r.from.toolKind(r.toolName()) == schemas.ShellTool)
	if t.Failed {
		t.common["error"] = jsonText(cmp.Or(r.field("error").Str, t.Result))
		t.common["is_interrupt"] = jsonBool(outcome.Interrupted)
		return
	}
	if !r.isReference() {
		for _, view := range t.Views {
			view.own["tool_response"] = response(view, result, outcome.Interrupted)
		}
	}
}

func (r translator) toolName() string { return r.doc.text(r.from.format.Payload.Tool) }

func (r translator) result() gjson.Result {
	for _, path := range r.translation.Result {
		if result := r.doc.get(path); result.Type != gjson.Null {
			return result
		}
	}
	return gjson.Result{}
}

// response gives a tool's result the shape that it has in Claude Code.
func response(view View, result gjson.Result, interrupted bool) json.RawMessage {
	text := jsonText(result.String())
	switch {
	case view.Kind == schemas.ShellTool:
		return members{"stdout": text, "stderr": jsonText(""), "interrupted": jsonBool(interrupted), "isImage": jsonBool(false)}.encode()
	case view.Kind == schemas.EditTool && view.File != "":
		return members{"filePath": jsonText(view.File), "success": jsonBool(true)}.encode()
	case view.File != "":
		return members{"type": jsonText("text"), "file": members{"filePath": jsonText(view.File), "content": text}.encode()}.encode()
	}
	return json.RawMessage(cmp.Or(result.Raw, "{}"))
}

func (r translator) toolViews(input gjson.Result) []View {
	name := r.toolName()
	kind, reads := r.from.toolKind(name), slices.Contains(r.translation.Read, name)
	switch {
	case r.isReference():
		return []View{r.verbatimView(name, kind, input, kind == schemas.EditTool || reads)}
	case reads:
		return []View{r.verbatimView("Read", "", input, true)}
	case slices.Contains(r.translation.ReadSeveral, name):
		return r.readViews(input)
	case kind == schemas.ShellTool:
		return r.commandViews(newObject(input))
	case kind == schemas.MCPTool:
		name = r.translation.MCPName(r.from.format.Tools, name, r.doc.text(r.translation.MCPServer))
	case kind == schemas.EditTool:
		if changes := r.fileChanges(name, input); len(changes) > 0 {
			return r.fileViews(changes)
		}
	}
	return []View{r.verbatimView(name, kind, input, false)}
}

func newView(tool string, kind schemas.ToolKind, input members) View {
	return View{Subject: tool, Kind: kind, own: members{"tool_name": jsonText(tool), "tool_input": input.encode()}}
}

// verbatimView shows an input as the editor sent it, except that the path of a file becomes absolute.
func (r translator) verbatimView(tool string, kind schemas.ToolKind, input gjson.Result, namesFile bool) View {
	fields := newObject(input)
	shown, file := rawMembers(fields), ""
	if input.Exists() && !input.IsObject() {
		shown["input"] = json.RawMessage(input.Raw) // Scripts take tool_input for an object.
	}
	if path := fields.text(r.from.format.Tools.Input.Path...); namesFile && path != "" {
		file = r.paths.resolve(path)
		if _, isNotebook := shown["notebook_path"]; !isNotebook {
			shown["file_path"] = jsonText(file)
		}
	}
	view := newView(tool, kind, shown)
	view.File, view.verbatim = file, r.isReference()
	return view
}

// readViews returns a Read for each path in an input, however deep it lies.
func (r translator) readViews(input gjson.Result) []View {
	if input.Type == gjson.String {
		file := r.paths.resolve(input.Str)
		view := newView("Read", "", members{"file_path": jsonText(file)})
		view.File = file
		return []View{view}
	}
	var views []View
	if input.Type == gjson.JSON {
		input.ForEach(func(_, member gjson.Result) bool {
			views = append(views, r.readViews(member)...)
			return true
		})
	}
	return views
}

// commandViews returns a Bash call for each command in a shell tool's input.
func (r translator) commandViews(input object) []View {
	keys := r.from.format.Tools.Input
	var paths []string
	for _, key := range keys.Commands {
		for i := range input.items(key) {
			paths = append(paths, fmt.Sprint(key, ".", i))
		}
	}
	if len(paths) == 0 {
		present := slices.IndexFunc(keys.Command, func(key string) bool { return input.get(key).Exists() })
		paths = []string{"command"}
		if present >= 0 {
			paths = []string{keys.Command[present]}
		}
	}
	var views []View
	for _, path := range paths {
		shown := members{"command": jsonText(input.get(path).String())}
		shown.setIfSent("description", input["description"])
		view := newView("Bash", schemas.ShellTool, shown)
		view.commandPath = path
		if dir := input.text(keys.Dir...); dir != "" {
			view.own["cwd"] = jsonText(r.paths.resolve(dir))
		}
		views = append(views, view)
	}
	return views
}

// A fileChange is what one Write or Edit shows. A Write has all of the file's text in New.
type fileChange struct {
	path string
	Replacement
	whole, removes bool
}

func (r translator) fileChanges(tool string, input gjson.Result) []fileChange {
	patch := cmp.Or(input.Str, newObject(input).text(r.from.format.Tools.Input.Patch...))
	if changes := patchChanges(patch, r.paths); len(changes) > 0 {
		return changes
	}
	var changes []fileChange
	for _, edit := range r.editReader().fromObject(newObject(input)) {
		for _, replacement := range edit.Replacements {
			changes = append(changes, fileChange{path: edit.Path, Replacement: replacement})
		}
		if len(edit.Replacements) == 0 {
			removes := slices.Contains(r.translation.Delete, tool)
			changes = append(changes, fileChange{path: edit.Path, Replacement: Replacement{New: edit.Text}, whole: edit.Whole, removes: removes})
		}
	}
	return changes
}

// patchChanges returns a change for each file in a patch. The old and new text of an update are
// its hunks, one after another. A move removes one file and changes another.
func patchChanges(patch string, paths pathResolver) []fileChange {
	var changes []fileChange
	var before, after strings.Builder
	finishFile := func() {
		if len(changes) > 0 {
			last := &changes[len(changes)-1]
			last.Old, last.New = before.String(), after.String()
		}
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(patch) {
		// A header may be indented, but within an update an indented line is the file's own text.
		inUpdate := len(changes) > 0 && !changes[len(changes)-1].whole && !changes[len(changes)-1].removes
		header := line
		if !inUpdate {
			header = strings.TrimSpace(line)
		}
		if verb, path, isHeader := patchHeader(header); isHeader {
			finishFile()
			if verb == "Move to" && len(changes) > 0 {
				changes[len(changes)-1].removes = true
			}
			changes = append(changes, fileChange{path: paths.resolve(path), whole: verb == "Add File", removes: verb == "Delete File"})
			continue
		}
		mark, text := line[0], strings.TrimSuffix(line[1:], "\n")+"\n"
		if mark == '-' || mark == ' ' {
			before.WriteString(text)
		}
		if mark == '+' || mark == ' ' {
			after.WriteString(text)
		}
	}
	finishFile()
	return changes
}

// fileViews shows a file that is to be removed as an Edit with no text, and leaves it out once it has gone.
func (r translator) fileViews(changes []fileChange) []View {
	var views []View
	for _, change := range changes {
		path := jsonText(change.path)
		var view View
		switch {
		case change.removes && r.event == schemas.PostTool:
			continue
		case change.whole:
			view = newView("Write", schemas.EditTool, members{"file_path": path, "content": jsonText(change.New)})
		default:
			view = newView("Edit", schemas.EditTool, members{
				"file_path": path, "old_string": jsonText(change.Old), "new_string": jsonText(change.New), "replace_all": jsonBool(change.All),
			})
		}
		view.File = change.path
		views = append(views, view)
	}
	return views
}

// Rewrite applies a script's updatedInput for this view to the tool's own input, and returns the
// whole of that. Keys that the script has left out keep their values.
func (v View) Rewrite(input string, updated gjson.Result) (string, error) {
	command := updated.Get("command")
	switch {
	case v.verbatim:
		merged := rawMembers(newObject(gjson.Parse(input)))
		for key, value := range updated.Map() {
			merged[key] = json.RawMessage(value.Raw)
		}
		return string(merged.encode()), nil
	case v.commandPath != "" && command.Type == gjson.String:
		return sjson.SetRaw(input, v.commandPath, command.Raw)
	case v.commandPath != "" || v.showsAlready(updated):
		return input, nil
	}
	return "", errors.New("only a command can be rewritten here, not the input of " + v.Subject)
}

// showsAlready reports whether an updatedInput changes nothing, as when a script hands back what it got.
func (v View) showsAlready(updated gjson.Result) bool {
	shown := gjson.ParseBytes(v.own["tool_input"]).Map()
	for key, value := range updated.Map() {
		if value.String() != shown[key].String() {
			return false
		}
	}
	return true
}

// patchHeader reads a line of a patch that names a file.
func patchHeader(line string) (verb, path string, isHeader bool) {
	header, marked := strings.CutPrefix(line, "*** ")
	verb, path, _ = strings.Cut(header, ": ")
	return verb, strings.TrimSpace(path), marked && slices.Contains([]string{"Add File", "Update File", "Delete File", "Move to"}, verb)
}

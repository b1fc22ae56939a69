package trial

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// A Scene is one event to try a portable hook on, whichever editor it happens in.
type Scene struct {
	Event schemas.Event
	// Payload is a JSON object with some of Claude Code's fields. On a tool's event it has tool_name and tool_input.
	Payload string
}

func (s Scene) tool() string { return gjson.Get(s.Payload, "tool_name").Str }

func (s Scene) input(key string) string { return gjson.Get(s.Payload, "tool_input."+key).Str }

// Subject says in a few words what a tool is asked to do. It is "" on other events.
func (s Scene) Subject() string {
	if !s.Event.IsAboutTool() {
		return ""
	}
	return strings.TrimSpace(s.tool() + " " + cmp.Or(s.input("command"), s.input("file_path")))
}

// Wish is what the user wants a portable hook tried on. At most one of its fields is set.
type Wish struct {
	Payload []byte // Payload is in Claude Code's form, and need hold only the fields that matter.
	Command string // Command is for the shell tool.
	Path    string // Path is for a file tool.
}

// Scenes returns what to try a portable hook on: its events, or those that the wish or event singles out.
// The event may be in the words of any of the editors. A relative path starts at dir.
func Scenes(hook desired.Hook, event string, wish Wish, dir string, editors []*schemas.Editor) ([]Scene, error) {
	payload, err := wish.payload(hook)
	if err != nil {
		return nil, err
	}
	event = cmp.Or(event, gjson.Get(payload, "hook_event_name").Str)
	for _, editor := range append([]*schemas.Editor{schemas.PortableReference()}, editors...) {
		event = cmp.Or(string(editor.Events.PortableName(event)), event)
	}
	namesTool := gjson.Get(payload, "tool_name").Exists()
	var scenes []Scene
	for _, declared := range hook.Events {
		scene := Scene{Event: schemas.Event(declared.Name), Payload: payload}
		isNamed := event == "" || event == declared.Name
		if !isNamed || (namesTool && !scene.Event.IsAboutTool()) {
			continue
		}
		if scene.Event.IsAboutTool() {
			scene.Payload = withCall(payload, hook, dir)
		} else if subject := subjectOf(hook, scene.Event); subject != "" && wish.Payload == nil {
			scene.Payload = subject
		}
		scenes = append(scenes, scene)
	}
	if len(scenes) == 0 {
		return nil, fmt.Errorf("the hook %q does not run on %s", hook.Name, cmp.Or(event, "a tool's event"))
	}
	return scenes, nil
}

// payload returns the fields that the wish sets. The paths are x7's own, so setting them cannot fail.
func (w Wish) payload(hook desired.Hook) (string, error) {
	switch {
	case w.Command != "":
		return sjson.Set(`{"tool_name":"Bash"}`, "tool_input.command", w.Command)
	case w.Path != "":
		tool := cmp.Or(firstSelected(hook, "Write", "Edit", "Read"), "Write")
		return sjson.Set(`{"tool_name":"`+tool+`"}`, "tool_input.file_path", w.Path)
	case w.Payload == nil:
		return "{}", nil
	}
	document, err := jsonedit.Parse(w.Payload)
	if err != nil {
		return "", fmt.Errorf("the payload cannot be read: %w", err)
	}
	root := document.Root()
	if root.Kind() != jsonedit.Object {
		return "", errors.New("the payload is not a JSON object")
	}
	if input := root.Member("tool_input"); input != nil && (input.Kind() != jsonedit.Object || root.Member("tool_name").Text() == "") {
		return "", errors.New(`the payload needs a "tool_name", and an object as its "tool_input"`)
	}
	return root.JSON(), nil
}

// firstSelected returns the first of Claude Code's tools that a hook selects, or "".
func firstSelected(hook desired.Hook, tools ...string) string {
	matcher, _ := schemas.ReadPortableMatcher(hook.Matcher) // desired has checked it.
	kinds := schemas.PortableReference().Tools
	for _, tool := range tools {
		hasFile := kinds.Kind(tool) == schemas.EditTool || tool == "Read"
		isOfKind := len(hook.Tools) == 0 || slices.Contains(hook.Tools, kinds.Kind(tool))
		if matcher.Selects(tool) && isOfKind && (hasFile || len(hook.Portable.Files) == 0) {
			return tool
		}
	}
	return ""
}

// withCall completes a payload's tool call from Claude Code's samples. If it has none, it gets one that the hook selects.
func withCall(payload string, hook desired.Hook, dir string) string {
	reference := schemas.PortableReference()
	samples := reference.Conduct().Exchanges[reference.Events.Portable[schemas.PreTool][0]].Calls
	var tools []string
	for _, sample := range samples {
		tools = append(tools, sample.Tool)
	}
	matcher, _ := schemas.ReadPortableMatcher(hook.Matcher)
	tool := cmp.Or(gjson.Get(payload, "tool_name").Str, firstSelected(hook, slices.Concat(tools, matcher.Names)...), tools[0])
	input := "{}"
	if i := slices.Index(tools, tool); i >= 0 {
		input = samples[i].Input
	}
	if gjson.Get(input, "file_path").Exists() {
		input, _ = sjson.Set(input, "file_path", samplePath(hook.Portable.Files))
	}
	for key, value := range gjson.Get(payload, "tool_input").Map() {
		input, _ = sjson.SetRaw(input, gjson.Escape(key), value.Raw)
	}
	if path := gjson.Get(input, "file_path").Str; path != "" && !filepath.IsAbs(path) {
		input, _ = sjson.Set(input, "file_path", filepath.Join(dir, path))
	}
	payload, _ = sjson.Set(payload, "tool_name", tool)
	payload, _ = sjson.SetRaw(payload, "tool_input", input)
	return payload
}

// samplePath makes up a path that the first of some globs matches.
func samplePath(globs []string) string {
	const name = "x7-doctor"
	if len(globs) == 0 {
		return name + ".txt"
	}
	firstChoice := regexp.MustCompile(`\{([^,}]*)[^}]*\}|\[(.)[^\]]*\]`)
	path := firstChoice.ReplaceAllString(strings.TrimPrefix(globs[0], "/"), "$1$2")
	if strings.HasSuffix(path, "/") {
		path += "*"
	}
	return strings.NewReplacer("**/", "", "**", name, "*", name, "?", "x").Replace(path)
}

// subjectOf returns a payload with a cause that the hook's matcher names, such as the source of a session, or "".
func subjectOf(hook desired.Hook, event schemas.Event) string {
	reference := schemas.PortableReference()
	field := reference.Conduct().Exchanges[reference.Events.Portable[event][0]].Subject
	matcher, _ := schemas.ReadPortableMatcher(hook.Matcher)
	if field == "" || len(matcher.Names) == 0 {
		return ""
	}
	payload, _ := sjson.Set("{}", field, matcher.Names[0])
	return payload
}

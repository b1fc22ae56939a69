// Package payload reads what an editor sends to a hook, by that editor's description in schemas.
//
// It touches nothing but the reader that it is given.
package payload

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/x7-code-line/x7/schemas"
)

const maxSize = 32 << 20

// ErrTooLarge is the refusal of a payload past maxSize.
var ErrTooLarge = errors.New("the payload is larger than the limit of 32 MB")

// An Event is what one payload says. Its paths are absolute.
type Event struct {
	Editor                        *schemas.Editor // nil if neither the hook nor the payload tells
	Conversation, Subagent, Model string
	Dirs                          []string // where the agent works; at least one
	Call                          *Call    // nil unless a tool that can write is called
}

// A Call is one use of a tool.
type Call struct {
	Kind schemas.ToolKind
	// ID is the same before and after the call: the editor's, or else made of the input.
	ID     string
	Failed bool
	// Took is how long the tool ran, without the wait for permission; 0 if that is not told.
	Took time.Duration
	// Completion is set for an accepted inline completion, which has no event before it.
	Completion bool

	Edits   []Edit   // of a file tool
	Command string   // of a shell tool
	Paths   []string // what an MCP tool's input may name
}

// Read returns the first JSON value of a stream, without waiting for the stream to end.
// An empty stream gives nil.
func Read(stream io.Reader) ([]byte, error) {
	limited := &io.LimitedReader{R: stream, N: maxSize}
	var value json.RawMessage
	switch err := json.NewDecoder(transform.NewReader(limited, unicode.BOMOverride(transform.Nop))).Decode(&value); {
	case err == nil, errors.Is(err, io.EOF) && limited.N > 0:
		return value, nil
	case limited.N <= 0:
		return nil, ErrTooLarge
	default:
		return nil, fmt.Errorf("the payload is not JSON: %w", err)
	}
}

// Parse reads what Read returned. editor is the one whose file holds the hook, or nil.
// A field of the wrong type is taken as missing.
func Parse(data []byte, editor *schemas.Editor, m schemas.Machine) Event {
	doc := object(gjson.ParseBytes(data))
	event := Event{Editor: sender(doc, editor)}
	fields := schemas.Payload{Conversation: "session_id", Model: "model", Cwd: "cwd"} // what most editors have in common
	if event.Editor != nil {
		fields = event.Editor.Payload
	}
	event.Conversation, event.Subagent, event.Model = doc.text(fields.Conversation), doc.text(fields.Subagent), doc.text(fields.Model)
	at := place{m.OS, m.Dir}
	if cwd := doc.text(fields.Cwd); cwd != "" {
		event.Dirs = []string{at.resolve(cwd)}
	} else {
		for _, root := range doc.get(fields.Roots).Array() {
			event.Dirs = append(event.Dirs, at.resolve(root.Str))
		}
	}
	if len(event.Dirs) == 0 {
		event.Dirs = []string{m.Dir}
	}
	if event.Editor != nil {
		at.dir = event.Dirs[0]
		event.readCall(doc, at)
	}
	return event
}

// sender prefers the payload's own word: one editor runs another's hooks.
func sender(doc record, named *schemas.Editor) *schemas.Editor {
	editors := schemas.Editors()
	if i := slices.IndexFunc(editors, func(e *schemas.Editor) bool { return doc.get(e.Payload.Signature).Exists() }); i >= 0 {
		return editors[i]
	}
	if named != nil {
		return named
	}
	// Of two editors with a tool of this name, either one's description will do.
	for _, e := range slices.Backward(editors) {
		if e.Tools.Kind(doc.text(e.Payload.Tool)) != "" && e.Events.PortableName(doc.text(e.Payload.Event)) != "" {
			return e
		}
	}
	return nil
}

func (event *Event) readCall(doc record, at place) {
	editor := event.Editor
	name, tool := doc.text(editor.Payload.Event), doc.text(editor.Payload.Tool)
	if name != "" && name == editor.Events.Completion {
		edits := readEdits(doc, at)
		event.Call = &Call{Kind: schemas.EditTool, Completion: true, Edits: edits, ID: fmt.Sprint(edits)}
		return
	}
	call := &Call{Kind: editor.Tools.Kind(tool), ID: doc.text(editor.Payload.CallID)}
	if other := schemas.EditorNamed(editor.Rules.AlsoRuns); call.Kind == "" && other != nil {
		call.Kind = other.Tools.Kind(tool)
	}
	if tool == "" || call.Kind == "" || doc.get("tool_target_is_remote").Bool() {
		return
	}
	call.Failed = slices.Index(editor.Events.Portable[schemas.PostTool], name) > 0 ||
		doc.get("tool_response.error").IsObject() || doc.get("tool.isError").Bool()
	call.Took = time.Duration(max(0, doc.get("duration_ms").Int())) * time.Millisecond

	raw := doc.get(editor.Payload.Input)
	if strings.HasPrefix(raw.Str, "{") && json.Valid([]byte(raw.Str)) {
		raw = gjson.Parse(raw.Str)
	}
	input := object(raw)
	switch call.Kind {
	case schemas.EditTool:
		if call.Edits = readEdits(input, at); call.Edits == nil {
			call.Edits = readPatch(cmp.Or(raw.Str, input.text("command", "patch", "input", "patchText", "patch_text")), at)
		}
		call.ID = cmp.Or(call.ID, fmt.Sprint(call.Edits))
		if original, told := doc.find("tool_response.originalFile"); told && len(call.Edits) == 1 {
			call.Edits[0].Original = &original
		}
	case schemas.ShellTool:
		call.Command = input.text("command", "cmd")
		if dir := input.text("workdir", "working_directory", "dir_path", "directory", "cwd"); dir != "" {
			event.Dirs = []string{at.resolve(dir)}
		}
		call.ID = cmp.Or(call.ID, call.Command)
	default:
		call.Paths = namedPaths(raw, at, 3)
		call.ID = cmp.Or(call.ID, tool+raw.Raw)
	}
	event.Call = call
}

// namedPaths returns the strings near the top of a value that could be paths.
func namedPaths(value gjson.Result, at place, depth int) (paths []string) {
	if value.Type == gjson.String && len(value.Str) < 1024 && strings.ContainsAny(value.Str, `/\`) && !strings.Contains(value.Str, "\n") {
		return []string{at.resolve(value.Str)}
	}
	if value.Type == gjson.JSON && depth > 0 {
		value.ForEach(func(_, item gjson.Result) bool {
			paths = append(paths, namedPaths(item, at, depth-1)...)
			return len(paths) < 100
		})
	}
	return paths
}

// A record is a JSON object that has been split once, since a tool's output can make it long.
type record map[string]gjson.Result

func object(value gjson.Result) record { return value.Map() }

// get returns the value at a dotted path.
func (r record) get(path string) gjson.Result {
	first, rest, nested := strings.Cut(path, ".")
	switch {
	case path == "":
		return gjson.Result{}
	case nested:
		return r[first].Get(rest)
	}
	return r[first]
}

// find returns the first string among the paths.
func (r record) find(paths ...string) (string, bool) {
	for _, path := range paths {
		if value := r.get(path); value.Type == gjson.String {
			return value.Str, true
		}
	}
	return "", false
}

func (r record) text(paths ...string) string {
	text, _ := r.find(paths...)
	return text
}

// A place is where relative paths start.
type place struct{ os, dir string }

func (p place) resolve(path string) string {
	if p.os == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
		if len(path) > 2 && path[0] == '/' && path[2] == ':' {
			path = path[1:] // Cursor writes /c:/x
		}
		if len(path) > 1 && path[1] == ':' {
			return filepath.Clean(strings.ToUpper(path[:1]) + path[1:])
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.dir, path)
}

package payload

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// A Call is one use of a tool.
type Call struct {
	Kind schemas.ToolKind
	// ID is the same before and after the call. It is the editor's, or else it is made of the input.
	ID     string
	Failed bool
	// Refused is set, along with Failed, if the user or a hook did not let the tool run.
	Refused bool
	// Interrupted is set if the user stopped the tool while it ran.
	Interrupted bool
	// InputProblem is set if a file tool's input has a shape that x7 does not understand.
	InputProblem InputProblem
	// Took is how long the tool ran, without the wait for permission. It is 0 if the payload does not tell.
	Took time.Duration
	// Completion is set for an accepted inline completion, which has no event before it.
	Completion bool
	// MayBeUnsaved is set for a file tool whose last event can come before its files are on disk.
	MayBeUnsaved bool
	// Relayed is set if a portable hook tells of the call. That does not show that the counting hooks fire.
	Relayed bool

	Edits   []Edit   // Edits is set for a file tool.
	Command string   // Command is set for a shell tool.
	Paths   []string // Paths lists what an MCP tool's input may name.
}

// An InputProblem says what is missing from a file tool's input, in words that follow "its input".
type InputProblem string

// The problems of an input.
const (
	// NoPath means that the tool may have written any file. The call has no Edits.
	NoPath InputProblem = "names no file"
	// NoText means that the tool may have written any line of the Edits that are Opaque.
	NoText InputProblem = "shows no text"
)

func problemOf(edits []Edit, showsText bool) InputProblem {
	switch {
	case len(edits) == 0:
		return NoPath
	case showsText && slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Opaque }):
		return NoText
	}
	return ""
}

// A callReader reads the tool call in one payload.
type callReader struct {
	doc     object
	from    sender
	machine schemas.Machine
	paths   pathResolver
}

// read returns nil if no tool that can write here is called. It also returns the folder that a shell
// tool is told to run in, or "".
func (r callReader) read() (call *Call, commandDir string) {
	format := r.from.format
	event, tool := r.doc.text(format.Payload.Event), r.doc.text(format.Payload.Tool)
	if event != "" && event == format.Events.Completion {
		// A completion is no tool, so its edits stand at the top of the payload.
		edits := r.editReader().fromObject(r.doc)
		return &Call{Kind: schemas.EditTool, Completion: true, Edits: edits, ID: editsID(edits), InputProblem: problemOf(edits, true)}, ""
	}
	kind := r.from.toolKind(tool)
	if kind == "" || r.doc.meetsAny(format.Tools.Outcome.Remote, r.machine) {
		return nil, ""
	}
	call = &Call{Kind: kind, ID: r.doc.text(format.Payload.CallID)}
	r.readOutcome(call, event)
	input := r.input()
	switch kind {
	case schemas.EditTool:
		call.Edits, call.MayBeUnsaved = r.readEdits(input), format.Tools.Outcome.SavesLate
		call.InputProblem = problemOf(call.Edits, !slices.Contains(format.Tools.Input.Textless, tool))
		if call.ID == "" {
			call.ID = editsID(call.Edits)
		}
	case schemas.ShellTool:
		call.Command, commandDir = r.readCommand(newObject(input))
		call.ID = cmp.Or(call.ID, call.Command)
	default:
		call.Paths = r.namedPaths(input, maxPathDepth)
		call.ID = cmp.Or(call.ID, tool+input.Raw)
	}
	return call, commandDir
}

func (r callReader) readOutcome(call *Call, event string) {
	outcome := r.from.format.Tools.Outcome
	// The first post-tool event is the ordinary one. Any other reports a failure.
	isFailureEvent := slices.Index(r.from.format.Events.Portable[schemas.PostTool], event) > 0
	call.Refused = r.doc.meetsAny(outcome.Refused, r.machine)
	call.Interrupted = r.doc.meetsAny(outcome.Interrupted, r.machine)
	call.Failed = isFailureEvent || call.Refused || r.doc.meetsAny(outcome.Failed, r.machine)
	call.Took = time.Duration(max(0, r.doc.get(outcome.Milliseconds).Float()) * float64(time.Millisecond))
}

// input returns the tool's input. Some editors send the object as JSON inside a string.
func (r callReader) input() gjson.Result {
	input := r.doc.get(r.from.format.Payload.Input)
	if strings.HasPrefix(input.Str, "{") && json.Valid([]byte(input.Str)) {
		return gjson.Parse(input.Str)
	}
	return input
}

func (r callReader) editReader() editReader {
	return editReader{keys: r.from.format.Tools.Input, paths: r.paths}
}

func (r callReader) readEdits(input gjson.Result) []Edit {
	if input.Type == gjson.String {
		return readPatch(input.Str, r.paths)
	}
	edits := r.editReader().fromObject(newObject(input))
	original, told := r.doc.lookup(r.from.format.Tools.Outcome.OriginalFile)
	if told && len(edits) == 1 {
		edits[0].Original = &original
	}
	return edits
}

// editsID identifies a call by what it is asked to write, which both of its events show.
func editsID(edits []Edit) string {
	var id strings.Builder
	for _, edit := range edits {
		fmt.Fprint(&id, edit.Path, "\x00", edit.Text, "\x00", edit.Replacements, "\x00")
	}
	return id.String()
}

// readCommand joins a list of commands into one script.
func (r callReader) readCommand(input object) (command, dir string) {
	keys := r.from.format.Tools.Input
	var commands []string
	for _, item := range input.items(keys.Commands...) {
		commands = append(commands, item.Str)
	}
	command = cmp.Or(input.text(keys.Command...), strings.Join(commands, "\n"))
	if named := input.text(keys.Dir...); named != "" {
		dir = r.paths.resolve(named)
	}
	return command, dir
}

// These limits bound the search for paths in the input of an MCP tool.
const (
	maxPathDepth  = 3
	maxPathLength = 1024
	maxPaths      = 100
)

// namedPaths returns the strings near the top of a value that could be paths.
func (r callReader) namedPaths(value gjson.Result, depth int) (paths []string) {
	if text := value.Str; len(text) < maxPathLength && strings.ContainsAny(text, `/\`) && !strings.Contains(text, "\n") {
		return []string{r.paths.resolve(text)}
	}
	if value.Type == gjson.JSON && depth > 0 {
		value.ForEach(func(_, item gjson.Result) bool {
			paths = append(paths, r.namedPaths(item, depth-1)...)
			return len(paths) < maxPaths
		})
	}
	return paths
}

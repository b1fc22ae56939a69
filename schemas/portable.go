package schemas

import (
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// A Translation says how an editor's events and replies relate to Claude Code's, which are the ones
// that a portable hook's script knows. It adds to what Payload and Tools say.
type Translation struct {
	// Answers holds the replies that the editor honours. An event with no entry can only be watched.
	Answers map[Event]Answers
	// Caveats completes "TITLE ..." for each event that does not fire as it does in Claude Code.
	Caveats map[Event]string
	// Skip holds, by event, conditions under which Claude Code would not have fired. One is enough.
	Skip map[Event][]Condition

	// ProjectVar is set for hooks to the folder in which the editor was started. It may be "".
	ProjectVar string
	// Renamed gives the path in the editor's payload of each of Claude Code's top-level fields that
	// the editor has under another name. An editor that can hold a stop must send stop_hook_active or StopCount.
	Renamed map[string]string
	// StopCount is the path of the number of stops that have been held in a row, if that is sent.
	StopCount string

	// Read lists the tools that read one file, which Tools.Input.Path names.
	Read []string
	// ReadSeveral lists the tools that read several files. Every string in their input is a path.
	ReadSeveral []string
	// Delete lists the file tools that remove the file.
	Delete []string
	// MCPSeparator stands between the server and the tool in an MCP tool's name. MCPServer is the
	// path of the server's name, if that is sent too.
	MCPSeparator, MCPServer string
	// Result lists paths of what a tool has returned, as text if possible. The first that is present counts.
	Result []string
	// ExitCode is the path of a command's status, and Failed holds for a command that has failed.
	// Both add to Tools.Outcome.
	ExitCode string
	Failed   []Condition
}

// Answers holds what an editor can be told on one event. An empty Reply is one that it cannot honour.
// Several replies may be merged into one, and then the earlier field of this struct wins.
type Answers struct {
	// Block denies a tool or a prompt, or makes the agent go on at a stop. Leave it empty after a
	// tool: the reason is then sent as Context, which does not replace the tool's result.
	Block Reply
	// Ask has the user confirm a tool. Without it, the tool is denied.
	Ask Reply
	// Rewrite runs a tool with another input.
	Rewrite Reply
	// Context adds text for the model.
	Context Reply
	// Halt ends the agent's turn. Without it, a tool or a prompt is denied.
	Halt Reply
	// Notice shows text to the user.
	Notice Reply
}

// Limits completes "TITLE ..." for each way in which the editor falls short of Claude Code on an event.
func (t Translation) Limits(event Event) []string {
	var limits []string
	can, usual := t.Answers[event], claudeTranslation().Answers[event]
	lacks := func(own, claudes Reply, limit string) {
		if own == "" && claudes != "" {
			limits = append(limits, limit)
		}
	}
	if event == Stop || event == SubagentStop {
		lacks(can.Block, usual.Block, "cannot be made to go on")
	} else {
		lacks(can.Block, usual.Block, "cannot block it")
	}
	lacks(can.Ask, usual.Ask, "cannot ask the user, so `ask` becomes a denial")
	lacks(can.Rewrite, usual.Rewrite, "cannot rewrite a command")
	lacks(can.Context, usual.Context, "cannot give the model context")
	if caveat := t.Caveats[event]; caveat != "" {
		limits = append(limits, caveat)
	}
	return limits
}

// A Reply is a JSON object with placeholders for the ReplyValues: $TEXT, $EVENT, $INPUT and $APPENDED.
type Reply string

// ReplyValues fill in a Reply.
type ReplyValues struct {
	Text  string // Text is the reason, the context or the notice.
	Event string // Event is the editor's name for the event that fired.
	Input string // Input is the tool's whole new input, as JSON.
	// Result is what the tool has returned. $APPENDED stands for Result followed by Text.
	Result string
}

// AddTo fills in the reply, and adds its members to a JSON object. Members that are there already stay.
func (r Reply) AddTo(object string, values ReplyValues) string {
	quoted := func(text string) string { return string(gjson.AppendJSONString(nil, text)) }
	filled := strings.NewReplacer(
		"$TEXT", quoted(values.Text), "$EVENT", quoted(values.Event), "$INPUT", values.Input,
		"$APPENDED", quoted(values.Result+"\n\n"+values.Text),
	).Replace(string(r))
	return addMembers(object, gjson.Parse(filled))
}

func addMembers(object string, more gjson.Result) string {
	more.ForEach(func(key, value gjson.Result) bool {
		path := gjson.Escape(key.Str)
		present := gjson.Get(object, path)
		// The keys are a description's own, so setting them cannot fail.
		switch {
		case !present.Exists():
			object, _ = sjson.SetRaw(object, path, value.Raw)
		case present.IsObject() && value.IsObject():
			object, _ = sjson.SetRaw(object, path, addMembers(present.Raw, value))
		}
		return true
	})
	return object
}

// These are Claude Code's replies, many of which other editors take too.
const (
	blockReply   Reply = `{"decision":"block","reason":$TEXT}`
	contextReply Reply = `{"hookSpecificOutput":{"hookEventName":$EVENT,"additionalContext":$TEXT}}`
	haltReply    Reply = `{"continue":false,"stopReason":$TEXT}`
	noticeReply  Reply = `{"systemMessage":$TEXT}`
	denyReply    Reply = `{"hookSpecificOutput":{"hookEventName":$EVENT,"permissionDecision":"deny","permissionDecisionReason":$TEXT}}`
	askReply     Reply = `{"hookSpecificOutput":{"hookEventName":$EVENT,"permissionDecision":"ask","permissionDecisionReason":$TEXT}}`
	rewriteReply Reply = `{"hookSpecificOutput":{"hookEventName":$EVENT,"updatedInput":$INPUT}}`
)

// PortableReference returns the editor whose protocol portable hooks speak.
func PortableReference() *Editor { return claude() }

// MCPName returns an MCP tool's name as Claude Code spells it. server is "" unless the payload names it.
func (t Translation) MCPName(tools Tools, name, server string) string {
	tool := strings.TrimPrefix(name, tools.mcpPrefix)
	if server != "" {
		return "mcp__" + server + "__" + strings.TrimPrefix(tool, server+t.MCPSeparator)
	}
	server, rest, found := strings.Cut(tool, t.MCPSeparator)
	switch {
	case found && t.MCPSeparator != "":
		return "mcp__" + server + "__" + rest
	case tool == name:
		return name // Nothing in the name shows that it is a server's.
	}
	return "mcp__unknown__" + tool
}

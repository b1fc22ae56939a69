package schemas

import (
	"slices"
	"time"
)

// This file describes the agent event: the payload that x7's plugins send, and that any other tool
// may send to report its edits. docs/events.md is its reference.

// pluginPatience is how long a plugin waits for a counting hook.
const pluginPatience = 5 * time.Second

// pluginShape returns the shape of the table of hooks in a plugin, whose own part is in the file source.
func pluginShape(source string) Shape {
	return Shape{
		Plugin: source, Keys: usualHookKeys(), TimeoutUnit: time.Millisecond, WindowsShell: Cmd,
		CommandKeys: map[string]string{"windows": "commandWindows", "darwin": "commandDarwin", "linux": "commandLinux"},
		HandlerKeys: []string{"command", "commandWindows", "commandDarwin", "commandLinux", "matcher", "timeout", "counting", "description"},
	}
}

// pluginEvents returns the events of a plugin, which are called by their portable names.
func pluginEvents(events ...Event) Events {
	names := Events{Portable: map[Event][]string{}}
	for _, event := range events {
		names.Portable[event] = []string{string(event)}
		if event != PreTool && event != PostTool {
			names.IgnoreMatcher = append(names.IgnoreMatcher, string(event))
		}
	}
	return names
}

// agentEventPayload returns the fields of an agent event, with the variables that mark the agent's shell.
func agentEventPayload(shellVar, conversationVar string) Payload {
	return Payload{
		Agent: "agent", Event: "event", Conversation: "conversation", Subagent: "subagent", Model: "model", Cwd: "cwd",
		Tool: "tool.name", Input: "tool.input", CallID: "tool.id",
		ShellVar: shellVar, ConversationVar: conversationVar,
	}
}

func agentEventOutcome() ToolOutcome {
	return ToolOutcome{
		Failed:  []Condition{{Field: "tool.failed", Is: "true"}},
		Refused: []Condition{{Field: "tool.refused", Is: "true"}},
	}
}

// ReportingTool describes any tool that sends agent events under a name of its own, which the
// caller fills in. It is not one of the Editors, since x7 installs nothing for it.
func ReportingTool() *Editor {
	return &Editor{
		Events:  pluginEvents(Prompt, PreTool, PostTool, Stop),
		Payload: agentEventPayload("", ""),
		Tools: Tools{
			Edit: []string{"write", "edit", "patch"}, Shell: []string{"shell"}, mcpPrefix: "mcp__",
			Input: ToolInput{
				Path: []string{"path"}, Content: []string{"content"}, Patch: []string{"patch"},
				Old: []string{"old"}, New: []string{"new"}, ReplaceAll: []string{"all"}, Edits: []string{"edits"},
				Command: []string{"command"}, Dir: []string{"cwd"},
			},
			Outcome: agentEventOutcome(),
		},
	}
}

// pluginTranslation returns what portable hooks need to know of a plugin. read lists the tools that read one file.
func pluginTranslation(mcpSeparator string, read ...string) Translation {
	return Translation{
		Answers: map[Event]Answers{
			SessionStart:  {Context: contextReply},
			Prompt:        {Block: blockReply, Context: contextReply},
			PreTool:       {Block: blockReply, Rewrite: rewriteReply, Context: contextReply},
			PostTool:      {Context: contextReply},
			Stop:          {Block: blockReply},
			SubagentStart: {Context: contextReply},
		},
		Renamed: map[string]string{"error": "tool.output"},
		Read:    read, MCPSeparator: mcpSeparator, Result: []string{"tool.output"},
	}
}

// pluginConduct describes what x7's plugin does with its hooks in an editor. calls are samples of its tools.
func pluginConduct(editor *Editor, version string, calls []Call) Conduct {
	limits := map[string]TimeLimit{}
	if cutOff := editor.Shape.CutOff; cutOff > 0 {
		for _, event := range editor.Events.Native() {
			limits[event] = TimeLimit{Default: cutOff, Max: cutOff}
		}
	}
	exchanges := pluginExchanges(editor.Name, calls)
	for event := range exchanges {
		if event != "" && !slices.Contains(editor.Events.Native(), event) {
			delete(exchanges, event)
		}
	}
	return Conduct{
		Version: version,
		Loading: Loading{Handlers: map[string][]Field{"command": {
			mandatory("command", "string"), optional("commandWindows", "string"), optional("commandDarwin", "string"),
			optional("commandLinux", "string"), optional("matcher", "string"), optional("timeout", "positive"),
		}}},
		Matchers:  Matchers{JavaScript: true},
		Process:   Process{Shell: "/bin/sh", Timeout: time.Minute, Limits: limits, Wanders: editor.Files.Loads != FromStartFolder},
		Exchanges: exchanges,
	}
}

func pluginExchanges(agent string, calls []Call) map[string]Exchange {
	session := []Field{
		sent("format_version", "count", "1"), sent("agent", "string", `"`+agent+`"`), sent("event", "string", `"$EVENT"`),
		sent("cwd", "string", `"$CWD"`), usual("conversation", "string", sampleSession), usual("model", "string", `"model-1"`),
	}
	tool := plus(session, mandatory("tool", "object"), mandatory("tool.name", "string"),
		sent("tool.id", "string", `"call_1"`), mandatory("tool.input", ""))
	adds := Ruling{If: replyContext, Verdict: Context, Reason: replyContext}
	objecting := func(verdict Verdict, more ...Ruling) []Ruling {
		return plus([]Ruling{
			{If: "decision", Is: "block", Verdict: verdict, Reason: "reason"},
			{If: replyPermission, Is: "deny", Verdict: verdict, Reason: replyPermissionReason},
			{If: replyPermission, Is: "ask", Verdict: verdict, Reason: replyPermissionReason},
		}, more...)
	}
	return map[string]Exchange{
		"":                   {Input: session},
		string(SessionStart): {Input: plus(session, sent("source", "string", `"startup"`, "startup", "resume")), Rulings: []Ruling{adds}, Text: Context},
		string(Prompt): {
			Input: plus(session, usual("prompt", "string", samplePrompt)), Rulings: objecting(Block, adds), Blocked: Block, Text: Context,
		},
		string(PreTool): {
			Input: tool, Subject: "tool.name", Calls: calls,
			Rulings: objecting(Deny, Ruling{If: replyInput, Verdict: Modify}, adds), Blocked: Deny,
		},
		string(PostTool): {
			Input:   plus(tool, optional("tool.output", "string"), usual("tool.failed", "boolean", "false")),
			Subject: "tool.name", Calls: calls, Result: "tool.output", Rulings: objecting(Feedback, adds), Blocked: Feedback,
		},
		string(Stop): {
			Input: plus(session, sent("stop_hook_active", "boolean", "false")), Rulings: objecting(Continue), Blocked: Continue,
		},
		string(SubagentStart): {Input: plus(session, sent("subagent", "string", sampleTurn)), Rulings: []Ruling{adds}},
	}
}

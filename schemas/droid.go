package schemas

import (
	"slices"
	"time"
)

func droid() *Editor {
	return &Editor{
		Name: "droid", Title: "Factory Droid", Program: "droid",
		Files: Files{
			Dir: ".factory", Hooks: "settings.json", Settings: "settings.json",
			UserHomeVar: "FACTORY_HOME_OVERRIDE", Loads: FromGitRootDown,
			System: SystemFiles{
				Dir:   SystemPath{Linux: "/etc/factory", Darwin: "/Library/Application Support/Factory", Windows: "%ProgramFiles%/Factory"},
				Hooks: "settings.json", Settings: "settings.json",
			},
		},
		OverridingFiles: []string{"hooks.json", "hooks/hooks.json"},
		Shape: Shape{
			Keys:     usualHookKeys(),
			HooksKey: "hooks", Grouped: true, Typed: true, TimeoutUnit: time.Second,
			HandlerKeys: []string{"type", "command", "timeout"}, WindowsShell: Cmd,
		},
		Events: Events{
			Portable: map[Event][]string{
				SessionStart: {"SessionStart"}, SessionEnd: {"SessionEnd"},
				Prompt: {"UserPromptSubmit"}, Stop: {"Stop"},
				PreTool: {"PreToolUse"}, PostTool: {"PostToolUse"},
				PreCompact: {"PreCompact"}, SubagentStop: {"SubagentStop"},
			},
			others:        []string{"Notification"},
			IgnoreMatcher: []string{"Stop", "UserPromptSubmit"},
		},
		Tools: Tools{
			Edit: []string{"Create", "Edit", "ApplyPatch"}, Shell: []string{"Execute"},
			mcpInfix: "__", // An MCP tool is called SERVER___TOOL.
			Input: ToolInput{
				Path: []string{"file_path"}, Content: []string{"content"}, Patch: []string{"input"},
				Old: []string{"old_str"}, New: []string{"new_str"}, ReplaceAll: []string{"change_all"},
				Command: []string{"command"},
			},
			Outcome: ToolOutcome{FailsSilently: true},
		},
		// Nothing marks its shell, so a commit is known by the command of the open call.
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", Transcript: "transcript_path",
		},
		Transcripts: Transcripts{
			Layout: ByEncodedPath, Dir: "sessions", ID: []string{"id"}, Cwd: "cwd", Started: "timestamp", Model: "message.modelId",
			Failure: `message.content.#(is_error==true)#|#(content%"*exit code*").content`,
		},
		Rules:       Rules{AcceptsComments: true},
		Translation: droidTranslation,
		Conduct:     droidConduct,
		NextStep:    "Factory Droid reads its hooks when it starts, and runs them only if you trust the folder: restart it.",
	}
}

func droidTranslation() Translation {
	return Translation{
		Answers: map[Event]Answers{
			SessionStart: {Context: contextReply, Notice: noticeReply},
			Prompt:       {Block: blockReply, Context: contextReply, Halt: haltReply, Notice: noticeReply},
			// It can ask in a terminal. Without one it runs the tool unasked, and a hook cannot tell which it is.
			PreTool:      {Block: denyReply, Rewrite: rewriteReply, Halt: haltReply, Notice: noticeReply},
			PostTool:     {Context: contextReply, Halt: haltReply, Notice: noticeReply},
			Stop:         {Block: blockReply, Halt: haltReply, Notice: noticeReply},
			SubagentStop: {Block: blockReply, Halt: haltReply, Notice: noticeReply},
		},
		Caveats:    map[Event]string{Prompt: "does not send it under `droid exec`", PostTool: "does not send it after a call that has failed"},
		ProjectVar: "FACTORY_PROJECT_DIR",
		Read:       []string{"Read"}, MCPSeparator: "___", Result: []string{"tool_response"},
	}
}

func droidConduct() Conduct {
	const result = `"hello"`
	exchanges := claudeStyleExchanges(nil, []Call{
		{"Execute", sampleCommand, result},
		{"Create", `{"file_path":"$CWD/x7-doctor.txt","content":"hello\n"}`, result},
		{"Edit", `{"file_path":"$CWD/x7-doctor.txt","old_str":"hello","new_str":"goodbye"}`, result},
		{"Read", `{"file_path":"$CWD/x7-doctor.txt"}`, result},
		{"server___tool", `{}`, result},
	})
	before := exchanges["PreToolUse"]
	asks := Ruling{If: replyPermission, Is: "ask", Verdict: Ask, Reason: replyPermissionReason, Note: "Under `droid exec`, the tool runs unasked."}
	before.Rulings = slices.Concat([]Ruling{asks}, before.Rulings, []Ruling{{If: replyInput, Verdict: Modify}})
	exchanges["PreToolUse"] = before
	return Conduct{
		Version: "0.225.2",
		Loading: Loading{
			Strict: true, NotEvents: []string{"hooksDisabled", "showHookOutput"},
			Group:    []Field{optional("matcher", "string"), optional("commandRegex", "string"), mandatory("hooks", "array")},
			Handlers: map[string][]Field{"command": {mandatory("command", "string"), optional("timeout", "number")}},
		},
		Switch:   Switch{Path: "hooksDisabled", Off: true, BesideEvents: true},
		Matchers: Matchers{JavaScript: true},
		Process: Process{
			Shell: "/bin/sh", Wanders: true, Timeout: time.Minute,
			Variables: []string{"FACTORY_PROJECT_DIR", "DROID_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
		},
		Exchanges: exchanges,
	}
}

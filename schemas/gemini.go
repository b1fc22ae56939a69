package schemas

import "time"

func gemini() *Editor {
	return &Editor{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini",
		Files: Files{
			Dir: ".gemini", Hooks: "settings.json", Settings: "settings.json",
			UserHomeVar: "GEMINI_CLI_HOME", Loads: FromStartFolder,
			System: SystemFiles{
				Dir:   SystemPath{Linux: "/etc/gemini-cli", Darwin: "/Library/Application Support/GeminiCli", Windows: "%ProgramData%/gemini-cli"},
				Hooks: "settings.json", Settings: "settings.json",
			},
		},
		Shape: Shape{
			Keys:     usualHookKeys(),
			HooksKey: "hooks", Grouped: true, Typed: true, TimeoutUnit: time.Millisecond,
			HandlerKeys:  []string{"type", "command", "timeout", "name", "description", "env"},
			WindowsShell: PowerShell,
		},
		Events: Events{
			Portable: map[Event][]string{
				SessionStart: {"SessionStart"}, SessionEnd: {"SessionEnd"},
				Prompt: {"BeforeAgent"}, Stop: {"AfterAgent"},
				PreTool: {"BeforeTool"}, PostTool: {"AfterTool"}, PreCompact: {"PreCompress"},
			},
			others:        []string{"BeforeModel", "AfterModel", "BeforeToolSelection", "Notification"},
			IgnoreMatcher: []string{"BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel", "BeforeToolSelection", "Notification"},
		},
		Tools: Tools{
			Edit: []string{"write_file", "replace"}, Shell: []string{"run_shell_command"}, mcpPrefix: "mcp_",
			Input: ToolInput{
				Path: []string{"file_path"}, Content: []string{"content"},
				Old: []string{"old_string"}, New: []string{"new_string"}, ReplaceAll: []string{"allow_multiple", "expected_replacements"},
				Command: []string{"command"}, Dir: []string{"dir_path", "directory"},
			},
			Outcome: ToolOutcome{Failed: []Condition{{Field: "tool_response.error"}}},
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", Transcript: "transcript_path", ShellVar: "GEMINI_CLI",
		},
		Transcripts: Transcripts{
			Layout: ByProjectIndex, Dir: "tmp", Index: "projects.json", Subagents: "{id}",
			ID: []string{"sessionId"}, Started: "startTime", Model: "model",
		},
		Rules:       Rules{AcceptsComments: true, ExpandsVariables: true, GitHooksOff: true},
		Translation: geminiTranslation,
		Conduct:     geminiConduct,
		NextStep:    "Gemini CLI reads its settings only when it starts: restart it.",
	}
}

func geminiTranslation() Translation {
	const rewrite = `{"hookSpecificOutput":{"hookEventName":$EVENT,"tool_input":$INPUT}}`
	return Translation{
		Answers: map[Event]Answers{
			SessionStart: {Context: contextReply, Notice: noticeReply},
			Prompt:       {Block: blockReply, Context: contextReply, Halt: haltReply, Notice: noticeReply},
			// It can ask in a terminal. Without one, asking ends the session in silence, and a hook cannot tell which it is.
			PreTool:  {Block: blockReply, Rewrite: rewrite, Halt: haltReply, Notice: noticeReply},
			PostTool: {Context: contextReply, Halt: haltReply, Notice: noticeReply},
			Stop:     {Block: blockReply, Halt: haltReply, Notice: noticeReply},
		},
		Caveats:    map[Event]string{PreCompact: "sends it before every model request"},
		ProjectVar: "GEMINI_PROJECT_DIR",
		Renamed:    map[string]string{"last_assistant_message": "prompt_response", "error": "tool_response.error.message"},
		Read:       []string{"read_file"}, MCPSeparator: "_", MCPServer: "mcp_context.server_name",
		Result: []string{"tool_response.llmContent"},
		Failed: []Condition{{Field: "tool_response.llmContent", Contains: "\nExit Code: "}},
	}
}

func geminiConduct() Conduct {
	return Conduct{
		Version: "0.72.0",
		Managed: Managed{
			Defaults: []string{"system-defaults.json"}, Overrides: []string{"settings.json"},
			OverrideVar: "GEMINI_CLI_SYSTEM_SETTINGS_PATH", NeedsRootOwner: true,
		},
		Loading: Loading{
			Fatal: true, NullHidesAll: true, NotEvents: []string{"enabled", "disabled", "notifications"},
			Group: []Field{optional("matcher", "string|null"), mandatory("hooks", "array"), optional("sequential", "")},
			Handlers: map[string][]Field{
				"command": {mandatory("command", "string")},
				"plugin":  nil, "runtime": nil,
			},
			Skipped: []string{"plugin", "runtime"},
		},
		Switch: Switch{Path: "hooksConfig.enabled", Names: "hooksConfig.disabled"},
		Folders: &FolderTrust{
			File: "trustedFolders.json", FileVar: "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
			Trusted: "TRUST_FOLDER", TrustsParent: "TRUST_PARENT", Distrusted: "DO_NOT_TRUST",
			Inherited: true, StopsUser: true, Switch: "security.folderTrust.enabled",
			Overrides: map[string]bool{
				"GEMINI_CLI_TRUST_WORKSPACE=true": true, "GEMINI_CLI_TRUST_WORKSPACE=false": false, "GEMINI_RESTRICTED_MODE=true": false,
			},
			Remedy: "Start gemini here and trust the folder, when it asks or with /permissions.",
		},
		Matchers: Matchers{JavaScript: true, ExactOffTool: true},
		Process: Process{
			Shell: "bash", Timeout: time.Minute, EnvKey: "env", RunsOnce: true, AnyStatus: true,
			Variables: []string{"GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"},
		},
		Exchanges: geminiExchanges(),
	}
}

func geminiExchanges() map[string]Exchange {
	session := []Field{
		sent("session_id", "string", sampleSession), sent("transcript_path", "string", `""`),
		sent("cwd", "string", `"$CWD"`), sent("hook_event_name", "string", `"$EVENT"`), sent("timestamp", "string", `"$NOW"`),
	}
	turn := plus(session, sent("prompt", "string", samplePrompt))
	tool := plus(session, mandatory("tool_name", "string"), mandatory("tool_input", "object"))
	const result = `{"llmContent":"hello","returnDisplay":"hello"}`
	calls := []Call{
		{"run_shell_command", sampleCommand, result},
		{"write_file", `{"file_path":"$CWD/x7-doctor.txt","content":"hello\n"}`, result},
		{"replace", `{"file_path":"$CWD/x7-doctor.txt","instruction":"Say goodbye.","old_string":"hello","new_string":"goodbye"}`, result},
		{"read_file", `{"file_path":"$CWD/x7-doctor.txt"}`, result},
		{"mcp_server_tool", `{}`, result},
	}
	halt := Ruling{If: "continue", Is: "false", Verdict: Halt, Reason: "stopReason"}
	adds := Ruling{If: replyContext, Verdict: Context, Reason: replyContext}
	blocking := func(verdict Verdict, more ...Ruling) []Ruling {
		return plus([]Ruling{
			halt,
			{If: "decision", Is: "deny", Verdict: verdict, Reason: "reason"},
			{If: "decision", Is: "block", Verdict: verdict, Reason: "reason"},
		}, more...)
	}
	return map[string]Exchange{
		"": {Input: session, Rulings: blocking(Block), Blocked: Block},
		"SessionStart": {
			Input:   plus(session, sent("source", "string", `"startup"`, "startup", "resume", "clear")),
			Subject: "source", Rulings: []Ruling{adds},
		},
		"SessionEnd": {
			Input:   plus(session, sent("reason", "string", `"exit"`, "exit", "clear", "logout", "prompt_input_exit", "other")),
			Subject: "reason",
		},
		"BeforeAgent": {Input: turn, Rulings: blocking(Block, adds), Blocked: Block},
		"AfterAgent": {
			Input:   plus(turn, sent("prompt_response", "string", sampleAnswer), sent("stop_hook_active", "boolean", "false")),
			Rulings: blocking(Continue), Blocked: Continue,
		},
		"BeforeTool": {
			Input: tool, Subject: "tool_name", Calls: calls, Blocked: Deny,
			Rulings: blocking(Deny,
				Ruling{If: "decision", Is: "ask", Verdict: Ask, Reason: "systemMessage", Note: "Without a terminal, the session ends in silence."},
				Ruling{If: "hookSpecificOutput.tool_input", Verdict: Modify}),
		},
		"AfterTool": {
			Input: plus(tool, mandatory("tool_response", "object")), Subject: "tool_name", Calls: calls, Result: "tool_response",
			Rulings: []Ruling{
				halt, {If: "decision", Is: "deny", Verdict: Feedback, Reason: "reason", Note: replacesResult},
				{If: "decision", Is: "block", Verdict: Feedback, Reason: "reason", Note: replacesResult}, adds,
			},
			Blocked: Feedback,
		},
		"PreCompress": {Input: plus(session, sent("trigger", "string", `"auto"`, "auto", "manual")), Subject: "trigger"},
		// The nearest that it has to a permission request. It can only watch.
		"Notification": {
			Input: plus(session, sent("notification_type", "string", `"ToolPermission"`),
				sent("message", "string", `"Tool Confirm Shell Command requires execution"`),
				sent("details", "object", `{"type":"exec","title":"Confirm Shell Command","command":"echo hello"}`)),
		},
	}
}

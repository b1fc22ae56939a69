package schemas

import "time"

func qwen() *Editor {
	keys := usualHookKeys()
	keys.Version = "$version"
	return &Editor{
		Name: "qwen", Title: "Qwen Code", Program: "qwen",
		Files: Files{
			Dir: ".qwen", Hooks: "settings.json", Settings: "settings.json", UserDirVar: "QWEN_HOME", Loads: FromStartFolder,
			System: SystemFiles{
				Dir:   SystemPath{Linux: "/etc/qwen-code", Darwin: "/Library/Application Support/QwenCode", Windows: "%ProgramData%/qwen-code"},
				Hooks: "settings.json", Settings: "settings.json",
			},
		},
		Shape: Shape{
			Keys:     keys,
			HooksKey: "hooks", Grouped: true, Typed: true, Version: 4, Migrates: true,
			// Older versions know only milliseconds.
			TimeoutUnit: time.Millisecond, SecondsBelow: 1000,
			HandlerKeys:  []string{"type", "command", "timeout", "name", "description", "env", "async", "shell", "statusMessage"},
			WindowsShell: Cmd,
		},
		Events: Events{
			Portable: map[Event][]string{
				SessionStart: {"SessionStart"}, SessionEnd: {"SessionEnd"},
				Prompt: {"UserPromptSubmit"}, Stop: {"Stop"},
				PreTool: {"PreToolUse"}, PostTool: {"PostToolUse", "PostToolUseFailure"},
				PreCompact: {"PreCompact"}, PostCompact: {"PostCompact"},
				SubagentStart: {"SubagentStart"}, SubagentStop: {"SubagentStop"},
			},
			others: []string{
				"PostToolBatch", "Notification", "StopFailure", "UserPromptExpansion", "SessionDelete", "MessageDisplay",
				"PermissionRequest", "PermissionDenied", "TodoCreated", "TodoCompleted", "InstructionsLoaded",
			},
			IgnoreMatcher: []string{"Stop", "UserPromptSubmit"},
		},
		Tools: Tools{
			Edit: []string{"write_file", "edit", "notebook_edit"}, Shell: []string{"run_shell_command"}, mcpPrefix: "mcp__",
			Aliases: map[string][]string{"write_file": {"Write"}, "run_shell_command": {"Bash"}},
			Input: ToolInput{
				Path: []string{"file_path", "notebook_path"}, Content: []string{"content"},
				Old: []string{"old_string"}, New: []string{"new_string"}, ReplaceAll: []string{"replace_all"},
				Textless: []string{"notebook_edit"}, Command: []string{"command"}, Dir: []string{"directory"},
			},
			Outcome: ToolOutcome{Interrupted: []Condition{{Field: "is_interrupt", Is: "true"}}, Milliseconds: "duration_ms"},
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Subagent: "agent_id", Model: "model", ModelVar: "QWEN_CODE_MODEL", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", CallID: "tool_use_id", Transcript: "transcript_path", Signature: "tool_call_id",
			ShellVar: "QWEN_CODE", ConversationVar: "QWEN_CODE_SESSION_ID",
		},
		Transcripts: Transcripts{
			Layout: ByEncodedPath, Dir: "projects", Chats: "chats",
			ID: []string{"sessionId"}, Cwd: "cwd", Started: "timestamp", Model: "model",
		},
		Rules:       Rules{AcceptsBOM: true, AcceptsComments: true, ExpandsVariables: true},
		Translation: qwenTranslation,
		Conduct:     qwenConduct,
		NextStep:    "Qwen Code reads its settings only when it starts: restart it.",
	}
}

func qwenTranslation() Translation {
	translation := claudeTranslation()
	translation.ProjectVar, translation.Read, translation.Result = "QWEN_PROJECT_DIR", []string{"read_file"}, []string{"tool_response.llmContent"}
	translation.Answers[PreTool] = Answers{Block: denyReply, Ask: askReply, Halt: haltReply, Notice: noticeReply}
	// It sends the event again, with an empty prompt, after each round of tools.
	translation.Skip = map[Event][]Condition{Prompt: {{Field: "prompt", Empty: true}}}
	return translation
}

func qwenConduct() Conduct {
	handler := []Field{optional("name", "string"), optional("description", "string")}
	return Conduct{
		Version: "0.24.4",
		Managed: Managed{
			Defaults: []string{"system-defaults.json"}, Overrides: []string{"settings.json"}, OverrideVar: "QWEN_CODE_SYSTEM_SETTINGS_PATH",
		},
		Loading: Loading{
			ReplacesBadJSON: true,
			NotEvents:       []string{"enabled", "disabled", "notifications"},
			Group:           []Field{optional("matcher", "string|null"), mandatory("hooks", "array"), optional("sequential", "")},
			Handlers: map[string][]Field{
				"command": plus(handler, mandatory("command", "string")),
				"http":    plus(handler, mandatory("url", "string"), optional("headers", "object"), optional("allowedEnvVars", "array")),
				"prompt":  plus(handler, mandatory("prompt", "string"), optional("model", "string")),
			},
		},
		Switch: Switch{Path: "disableAllHooks", Off: true},
		Folders: &FolderTrust{
			File: "trustedFolders.json", Trusted: "TRUST_FOLDER", TrustsParent: "TRUST_PARENT", Distrusted: "DO_NOT_TRUST",
			Inherited: true, Switch: "security.folderTrust.enabled", OptIn: true,
			Remedy: "Start qwen here and trust the folder.",
		},
		Matchers: Matchers{JavaScript: true},
		Process: Process{
			Shell: "bash", Timeout: time.Minute, EnvKey: "env", ShellKey: "shell", RunsOnce: true,
			Variables: []string{"QWEN_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
		},
		Exchanges: qwenExchanges(),
	}
}

func qwenExchanges() map[string]Exchange {
	const result = `{"llmContent":"hello","returnDisplay":"hello"}`
	exchanges := claudeStyleExchanges([]Field{sent("timestamp", "string", `"$NOW"`)}, []Call{
		{"run_shell_command", sampleCommand, result},
		{"write_file", `{"file_path":"$CWD/x7-doctor.txt","content":"hello\n"}`, result},
		{"edit", `{"file_path":"$CWD/x7-doctor.txt","old_string":"hello","new_string":"goodbye"}`, result},
		{"read_file", `{"file_path":"$CWD/x7-doctor.txt"}`, result},
		{"mcp__server__tool", `{}`, result},
	})
	before := exchanges["PreToolUse"]
	before.Input = plus(before.Input, sent("tool_use_id", "string", `"toolu_01"`), usual("tool_call_id", "string", `"call_1"`))
	before.Rulings = plus(before.Rulings, Ruling{If: "decision", Is: "block", Verdict: Deny, Reason: "reason"})
	exchanges["PreToolUse"] = before

	after := exchanges["PostToolUse"]
	after.Input = plus(before.Input, mandatory("tool_response", "object"))
	exchanges["PostToolUse"] = after
	after.Input, after.Result = plus(before.Input, sent("error", "string", `"Exit Code: 1"`)), ""
	exchanges["PostToolUseFailure"] = after
	return exchanges
}

// claudeStyleExchanges returns the part of Claude Code's contract that its imitators share. Every
// payload also has the fields in more, and calls are samples of the editor's tools.
func claudeStyleExchanges(more []Field, calls []Call) map[string]Exchange {
	session := plus([]Field{
		sent("session_id", "string", sampleSession), sent("transcript_path", "string", `"$CWD/x7-doctor-transcript.jsonl"`),
		sent("cwd", "string", `"$CWD"`), sent("hook_event_name", "string", `"$EVENT"`), usual("permission_mode", "string", `"default"`),
	}, more...)
	tool := plus(session, mandatory("tool_name", "string"), mandatory("tool_input", "object"))
	halt := Ruling{If: "continue", Is: "false", Verdict: Halt, Reason: "stopReason"}
	adds := Ruling{If: replyContext, Verdict: Context, Reason: replyContext}
	blocks := func(verdict Verdict) Ruling {
		return Ruling{If: "decision", Is: "block", Verdict: verdict, Reason: "reason"}
	}
	stop := Exchange{Input: plus(session, sent("stop_hook_active", "boolean", "false")), Rulings: []Ruling{halt, blocks(Continue)}, Blocked: Continue}
	return map[string]Exchange{
		"": {Input: session},
		"SessionStart": {
			Input:   plus(session, sent("source", "string", `"startup"`, "startup", "resume", "clear", "compact")),
			Subject: "source", Rulings: []Ruling{adds}, Text: Context,
		},
		"SessionEnd": {Input: plus(session, sent("reason", "string", `"other"`)), Subject: "reason"},
		"UserPromptSubmit": {
			Input: plus(session, sent("prompt", "string", samplePrompt)), Rulings: []Ruling{halt, blocks(Block), adds}, Blocked: Block, Text: Context,
		},
		"PreToolUse": {
			Input: tool, Subject: "tool_name", Calls: calls, Blocked: Deny,
			Rulings: []Ruling{
				halt,
				{If: replyPermission, Is: "deny", Verdict: Deny, Reason: replyPermissionReason},
				{If: replyPermission, Is: "ask", Verdict: Ask, Reason: replyPermissionReason},
				{If: replyPermission, Is: "allow", Verdict: Allow, Reason: replyPermissionReason},
			},
		},
		"PostToolUse": {
			Input: plus(tool, mandatory("tool_response", "")), Subject: "tool_name", Calls: calls, Result: "tool_response",
			Rulings: []Ruling{halt, blocks(Feedback), adds}, Blocked: Feedback,
		},
		"Stop": stop, "SubagentStop": stop,
		"PreCompact": {Input: plus(session, sent("trigger", "string", `"manual"`, "manual", "auto")), Subject: "trigger"},
	}
}

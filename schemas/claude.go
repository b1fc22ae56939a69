package schemas

import "time"

func claude() *Editor {
	return &Editor{
		Name: "claude", Title: "Claude Code", Program: "claude", Default: true,
		Files: Files{
			Dir: ".claude", Hooks: "settings.json", Local: "settings.local.json", Settings: "settings.json",
			UserDirVar: "CLAUDE_CONFIG_DIR", Loads: FromStartFolder,
			System: SystemFiles{
				Dir:   SystemPath{Linux: "/etc/claude-code", Darwin: "/Library/Application Support/ClaudeCode", Windows: "%ProgramFiles%/ClaudeCode"},
				Hooks: "managed-settings.d/x7.json", Settings: "managed-settings.d/x7.json",
			},
		},
		Shape: Shape{
			Keys:     usualHookKeys(),
			HooksKey: "hooks", Grouped: true, Typed: true, TimeoutUnit: time.Second,
			HandlerKeys: []string{"type", "command", "timeout", "async", "statusMessage", "shell", "if", "once", "args", "onFailure"},
			// It prefers Git Bash, which comes with the git that x7 needs anyway.
			WindowsShell: POSIX,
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
				"PostToolBatch", "Notification", "UserPromptExpansion", "StopFailure", "Interrupt",
				"PreModelSwitch", "PostModelSwitch", "PermissionRequest", "PermissionDenied", "Setup",
				"TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation", "ElicitationResult",
				"ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded", "CwdChanged",
				"FileChanged", "DirectoryAdded", "MessageDisplay", "PreSkillShellCommand",
			},
			IgnoreMatcher: []string{"Stop", "UserPromptSubmit"},
		},
		Tools: Tools{
			Edit: []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}, Shell: []string{"Bash", "PowerShell"},
			mcpPrefix: "mcp__", wholeNames: true,
			Input: ToolInput{
				Path: []string{"file_path", "notebook_path"}, Content: []string{"content"}, Edits: []string{"edits"},
				Old: []string{"old_string"}, New: []string{"new_string"}, ReplaceAll: []string{"replace_all"},
				Textless: []string{"NotebookEdit"}, Command: []string{"command"},
			},
			Outcome: ToolOutcome{
				Interrupted:  []Condition{{Field: "is_interrupt", Is: "true"}, {Field: "tool_response.interrupted", Is: "true"}},
				Milliseconds: "duration_ms", OriginalFile: "tool_response.originalFile",
			},
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Subagent: "agent_id", Model: "model", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", CallID: "tool_use_id", Transcript: "transcript_path", Common: true,
			ShellVar: "CLAUDECODE", ConversationVar: "CLAUDE_CODE_SESSION_ID",
		},
		Transcripts: Transcripts{
			Layout: ByEncodedPath, Dir: "projects", Subagents: "{id}/subagents",
			ID: []string{"sessionId"}, Cwd: "cwd", Started: "timestamp", Model: "message.model",
		},
		Rules:       Rules{AcceptsBOM: true},
		Translation: claudeTranslation,
		Conduct:     claudeConduct,
	}
}

func claudeTranslation() Translation {
	return Translation{
		Answers: map[Event]Answers{
			SessionStart:  {Context: contextReply, Notice: noticeReply},
			Prompt:        {Block: blockReply, Context: contextReply, Halt: haltReply, Notice: noticeReply},
			PreTool:       {Block: denyReply, Ask: askReply, Rewrite: rewriteReply, Context: contextReply, Halt: haltReply, Notice: noticeReply},
			PostTool:      {Context: contextReply, Halt: haltReply, Notice: noticeReply},
			Stop:          {Block: blockReply, Halt: haltReply, Notice: noticeReply},
			SubagentStart: {Context: contextReply, Notice: noticeReply},
			SubagentStop:  {Block: blockReply, Halt: haltReply, Notice: noticeReply},
			PreCompact:    {Block: blockReply, Notice: noticeReply},
			PostCompact:   {Notice: noticeReply},
		},
		ProjectVar: "CLAUDE_PROJECT_DIR",
		Read:       []string{"Read"}, MCPSeparator: "__", Result: []string{"tool_response"},
	}
}

func claudeConduct() Conduct {
	handler := []Field{
		optional("timeout", "positive"), optional("statusMessage", "string"), optional("if", "string"),
		optional("once", "boolean"), optional("onFailure", "string", "continue", "block"),
	}
	asksModel := plus(handler, mandatory("prompt", "string"), optional("model", "string"))
	return Conduct{
		Version: "2.1.358",
		Sources: Sources{LocalFromRoot: true},
		Managed: Managed{
			Overrides: []string{"managed-settings.json", "managed-settings.d/*.json"},
			Only: []ManagedOnly{
				{Path: "allowManagedHooksOnly", Value: "true"}, {Path: "strictPluginOnlyCustomization", Value: "hooks"},
			},
			IgnoresUserSwitch: true, BadJSONIsFatal: true,
		},
		Loading: Loading{
			AcceptsEmpty: true, StrictEvents: []string{"PreToolUse", "PermissionRequest"},
			BOMCaveat: "the desktop app", EventCaveat: "older versions",
			Settings: []Field{
				optional("disableAllHooks", "boolean"), optional("model", "string"), optional("env", "object"),
				optional("permissions", "object"), optional("permissions.allow", "array"), optional("permissions.deny", "array"),
				optional("permissions.ask", "array"), optional("permissions.defaultMode", "string"),
				optional("permissions.additionalDirectories", "array"),
				optional("includeCoAuthoredBy", "boolean"), optional("attribution", "object|boolean"),
				optional("cleanupPeriodDays", "number"), optional("statusLine", "object"), optional("sandbox", "object"),
				optional("enabledPlugins", "object"), optional("enableAllProjectMcpServers", "boolean"),
				optional("apiKeyHelper", "string"), optional("outputStyle", "string"), optional("language", "string"),
				optional("alwaysThinkingEnabled", "boolean"), optional("respectGitignore", "boolean"),
				optional("plansDirectory", "string"),
			},
			Group: []Field{optional("matcher", "string"), mandatory("hooks", "array")},
			Handlers: map[string][]Field{
				"command": plus(handler, mandatory("command", "string"), optional("args", "array"), optional("async", "boolean"),
					optional("asyncRewake", "boolean"), optional("shell", "string", "bash", "powershell")),
				"prompt": asksModel, "agent": asksModel,
				"http":     plus(handler, mandatory("url", "string"), optional("headers", "object"), optional("allowedEnvVars", "array")),
				"mcp_tool": plus(handler, mandatory("server", "string"), mandatory("tool", "string"), optional("input", "object")),
			},
		},
		Switch: Switch{Path: "disableAllHooks", Off: true, Sticky: true},
		Folders: &FolderTrust{
			File: ".claude.json", Beside: true, Table: "projects", Key: "hasTrustDialogAccepted", Trusted: "true",
			Inherited: true, StopsUser: true,
			Remedy: "Start claude here and accept the trust dialog. `claude -p` does not wait for it.",
		},
		Matchers: Matchers{ListChars: "|,- ", JavaScript: true},
		Process: Process{
			Shell: "/bin/sh", Wanders: true, Timeout: 10 * time.Minute, Variables: []string{"CLAUDE_PROJECT_DIR"},
			ArgsKey: "args", ShellKey: "shell", ConditionKey: "if", RunsOnce: true, ReplyOnError: true, FailKey: "onFailure", FailValue: "block",
			MaxContext: 10000,
		},
		Exchanges: claudeExchanges(),
	}
}

func claudeExchanges() map[string]Exchange {
	session := []Field{
		sent("session_id", "string", sampleSession), sent("transcript_path", "string", `"$CWD/x7-doctor-transcript.jsonl"`),
		sent("cwd", "string", `"$CWD"`), sent("hook_event_name", "string", `"$EVENT"`),
		optional("agent_id", "string"), optional("agent_type", "string"),
	}
	turn := plus(session, usual("prompt_id", "string", sampleTurn), usual("permission_mode", "string", `"default"`))
	model := usual("model", "string", `"model-1"`)
	tool := plus(turn, model, mandatory("tool_name", "string"), mandatory("tool_input", "object"))
	call := plus(tool, sent("tool_use_id", "string", `"toolu_01"`))
	stop := plus(turn, model, sent("stop_hook_active", "boolean", "false"), usual("last_assistant_message", "string", sampleAnswer))
	agent := []Field{sent("agent_id", "string", `"a0000000000000001"`), sent("agent_type", "string", `"general-purpose"`)}
	calls := []Call{
		{"Bash", sampleCommand, `{"stdout":"hello","stderr":"","interrupted":false,"isImage":false}`},
		{"Write", `{"file_path":"$CWD/x7-doctor.txt","content":"hello\n"}`, `{"type":"create","filePath":"$CWD/x7-doctor.txt","content":"hello\n"}`},
		{"Edit", `{"file_path":"$CWD/x7-doctor.txt","old_string":"hello","new_string":"goodbye","replace_all":false}`,
			`{"filePath":"$CWD/x7-doctor.txt","oldString":"hello","newString":"goodbye"}`},
		{"Read", `{"file_path":"$CWD/x7-doctor.txt"}`, `{"type":"text","file":{"filePath":"$CWD/x7-doctor.txt","content":"hello\n"}}`},
		{"Glob", `{"pattern":"**/*.txt"}`, `{"filenames":["$CWD/x7-doctor.txt"],"numFiles":1}`},
		{"Grep", `{"pattern":"hello"}`, `{"filenames":["$CWD/x7-doctor.txt"],"numFiles":1}`},
		{"WebFetch", `{"url":"https://example.com/","prompt":"Summarise the page."}`, `{"code":200,"result":"hello"}`},
		{"mcp__server__tool", `{}`, `[{"type":"text","text":"hello"}]`},
	}

	reply := func(event string, more ...Field) []Field {
		fields := plus(more,
			optional("continue", "boolean"), optional("stopReason", "string"), optional("suppressOutput", "boolean"),
			optional("systemMessage", "string"), optional("decision", "string", "approve", "block"), optional("reason", "string"),
			optional("hookSpecificOutput", "object"), optional(replyContext, "string"))
		if event == "" {
			return fields
		}
		return plus(fields, mandatory(replyEvent, "string", event))
	}
	halt := Ruling{If: "continue", Is: "false", Verdict: Halt, Reason: "stopReason"}
	adds := Ruling{If: replyContext, Verdict: Context, Reason: replyContext}
	blocking := func(verdict Verdict) []Ruling {
		return []Ruling{halt, {If: "decision", Is: "block", Verdict: verdict, Reason: "reason"}, adds}
	}
	return map[string]Exchange{
		"": {Input: session, Reply: reply(""), Rulings: blocking(Block)},
		"SessionStart": {
			Input:   plus(session, sent("source", "string", `"startup"`, "startup", "resume", "clear", "compact", "fork")),
			Subject: "source", Reply: reply("SessionStart"), Rulings: []Ruling{adds}, Text: Context,
		},
		"SessionEnd": {Input: plus(session, sent("reason", "string", `"other"`)), Subject: "reason"},
		"UserPromptSubmit": {
			Input: plus(turn, sent("prompt", "string", samplePrompt)),
			Reply: reply("UserPromptSubmit"), Rulings: blocking(Block), Blocked: Block, Text: Context,
		},
		"PreToolUse": {
			Input: call, Subject: "tool_name", Calls: calls, Blocked: Deny,
			Reply: reply("PreToolUse", optional(replyPermission, "string", "allow", "deny", "ask", "defer"),
				optional(replyPermissionReason, "string"), optional(replyInput, "object")),
			Rulings: []Ruling{
				{If: "continue", Is: "false", Verdict: Halt, Reason: "stopReason", Note: "This alone does not stop the tool: the turn ends after it has run."},
				{If: replyPermission, Is: "deny", Verdict: Deny, Reason: replyPermissionReason},
				{If: replyPermission, Is: "ask", Verdict: Ask, Reason: replyPermissionReason, Note: "Without a terminal, the tool is denied."},
				{If: "decision", Is: "block", Unless: replyPermission, Verdict: Deny, Reason: "reason"},
				{If: replyInput, Unless: replyPermission, Verdict: Modify},
				{If: replyInput, Verdict: Modify, Note: `With "allow" beside it, the changed call skips the permission prompt.`},
				{If: replyPermission, Is: "allow", Verdict: Allow, Reason: replyPermissionReason},
				{If: "decision", Is: "approve", Verdict: Allow, Reason: "reason"},
				adds,
			},
		},
		"PermissionRequest": {
			Input: plus(tool, usual("permission_suggestions", "array", "[]")), Subject: "tool_name", Calls: calls, Blocked: Deny,
			Reply: reply("PermissionRequest", optional(replyApproval, "object"), mandatory(replyApproval+".behavior", "string", "allow", "deny")),
			Rulings: []Ruling{
				halt,
				{If: replyApproval + ".behavior", Is: "deny", Verdict: Deny, Reason: replyApproval + ".message"},
				{If: replyApproval + ".behavior", Is: "allow", Verdict: Allow},
			},
		},
		"PostToolUse": {
			Input: plus(call, mandatory("tool_response", "")), Subject: "tool_name", Calls: calls, Result: "tool_response",
			Reply: reply("PostToolUse"), Rulings: blocking(Feedback), Blocked: Feedback,
		},
		"PostToolUseFailure": {
			Input:   plus(call, sent("error", "string", `"Exit code 1"`), usual("is_interrupt", "boolean", "false")),
			Subject: "tool_name", Calls: calls, Reply: reply("PostToolUseFailure"), Rulings: blocking(Feedback), Blocked: Feedback,
		},
		"Stop": {
			Input: stop, Reply: reply("Stop"), Blocked: Continue,
			Rulings: []Ruling{
				halt, {If: "decision", Is: "block", Verdict: Continue, Reason: "reason"},
				{If: replyContext, Verdict: Continue, Reason: replyContext, Note: "Context at a stop makes the agent go on."},
			},
		},
		"SubagentStart": {
			Input: plus(session, agent...), Subject: "agent_type", Reply: reply("SubagentStart"), Rulings: []Ruling{halt, adds},
		},
		"SubagentStop": {
			Input: plus(stop, agent...), Subject: "agent_type", Reply: reply("SubagentStop"), Rulings: blocking(Continue), Blocked: Continue,
		},
		"PreCompact": {
			Input:   plus(session, sent("trigger", "string", `"manual"`, "manual", "auto"), usual("custom_instructions", "string|null", "null")),
			Subject: "trigger", Reply: reply("PreCompact"), Rulings: blocking(Block), Blocked: Block,
		},
		"Notification": {
			Input: plus(session, sent("message", "string", `"Claude needs your permission"`),
				sent("notification_type", "string", `"permission_prompt"`)),
			Subject: "notification_type",
		},
	}
}

package schemas

import "time"

func codex() *Editor {
	return &Editor{
		Name: "codex", Title: "Codex", Program: "codex", Default: true,
		Files: Files{
			Dir: ".codex", Hooks: "hooks.json", UserDirVar: "CODEX_HOME", Loads: FromGitRootDown,
			System: SystemFiles{
				Dir:   SystemPath{Linux: "/etc/codex", Darwin: "/etc/codex", Windows: "%ProgramData%/OpenAI/Codex"},
				Hooks: "hooks.json", Pin: &Pin{File: "requirements.toml", Table: "features", Key: "hooks"},
			},
		},
		Shape: Shape{
			Keys:     usualHookKeys(),
			HooksKey: "hooks", Grouped: true, Typed: true, TimeoutUnit: time.Second, WholeTimeout: true,
			CommandKeys: map[string]string{"windows": "commandWindows"},
			HandlerKeys: []string{"type", "command", "commandWindows", "timeout", "async", "statusMessage", "additionalContextLimit", "onFailure"},
			Positional:  true, WindowsShell: PowerShell,
		},
		Events: Events{
			Portable: map[Event][]string{
				SessionStart: {"SessionStart"}, SessionEnd: {"SessionEnd"},
				Prompt: {"UserPromptSubmit"}, Stop: {"Stop"},
				PreTool: {"PreToolUse"}, PostTool: {"PostToolUse"},
				PreCompact: {"PreCompact"}, PostCompact: {"PostCompact"},
				SubagentStart: {"SubagentStart"}, SubagentStop: {"SubagentStop"},
			},
			others:        []string{"PermissionRequest", "Interrupt", "PreModelRequest", "PostModelRequest"},
			IgnoreMatcher: []string{"UserPromptSubmit", "Stop", "Interrupt", "PreModelRequest", "PostModelRequest"},
		},
		Tools: Tools{
			Edit: []string{"apply_patch"}, Shell: []string{"Bash"}, mcpPrefix: "mcp__", wholeNames: true,
			Aliases: map[string][]string{"apply_patch": {"Edit", "Write"}},
			Input:   ToolInput{Patch: []string{"command"}, Command: []string{"command"}, Dir: []string{"workdir"}},
			Outcome: ToolOutcome{Remote: []Condition{{Field: "tool_target_is_remote", Is: "true"}}},
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Subagent: "agent_id", Model: "model", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", CallID: "tool_use_id",
			ShellVar: "CODEX_THREAD_ID", ConversationVar: "CODEX_THREAD_ID",
		},
		Transcripts: Transcripts{
			Layout: ByDay, Dir: "sessions", Archive: "archived_sessions",
			// Older versions write no session_id. There, a subagent's file names its parent under source.
			ID:  []string{"payload.session_id", "payload.source.subagent.thread_spawn.parent_thread_id", "payload.id"},
			Cwd: "payload.cwd", Started: "payload.timestamp",
		},
		Rules:       Rules{TopLevelKeys: []string{"hooks", "description"}},
		Translation: codexTranslation,
		Conduct:     codexConduct,
		NextStep:    "Codex skips a new or changed hook until you trust it: open /hooks in Codex.",
	}
}

func codexTranslation() Translation {
	// Codex takes a rewrite only beside "allow", which there never skips the user's approval.
	const rewrite = `{"hookSpecificOutput":{"hookEventName":$EVENT,"permissionDecision":"allow","updatedInput":$INPUT}}`
	return Translation{
		Answers: map[Event]Answers{
			SessionStart:  {Context: contextReply, Notice: noticeReply},
			Prompt:        {Block: blockReply, Context: contextReply, Halt: haltReply, Notice: noticeReply},
			PreTool:       {Block: denyReply, Rewrite: rewrite, Context: contextReply, Notice: noticeReply},
			PostTool:      {Context: contextReply, Notice: noticeReply},
			Stop:          {Block: blockReply, Halt: haltReply, Notice: noticeReply},
			SubagentStart: {Context: contextReply, Notice: noticeReply},
			SubagentStop:  {Block: blockReply, Halt: haltReply, Notice: noticeReply},
			PreCompact:    {Notice: noticeReply},
			PostCompact:   {Notice: noticeReply},
		},
		Renamed:      map[string]string{"prompt_id": "turn_id"},
		MCPSeparator: "__", Result: []string{"tool_response"},
	}
}

func codexConduct() Conduct {
	handler := []Field{
		optional("timeout", "count|null"), optional("statusMessage", "string|null"),
		optional("additionalContextLimit", "count|null"), optional("onFailure", "string|null", "continue", "block"),
	}
	brief := TimeLimit{Default: time.Second, Max: 3 * time.Second}
	return Conduct{
		Version: "0.177.3",
		Sources: Sources{Inline: "config.toml", RootMarkers: "project_root_markers", MainCheckout: true},
		Managed: Managed{
			Defaults: []string{"hooks.json", "config.toml"}, Overrides: []string{"managed_config.toml", "requirements.toml"},
			Only: []ManagedOnly{{Path: "allow_managed_hooks_only", Value: "true", File: "requirements.toml"}},
		},
		Loading: Loading{
			Strict: true, StrictUTF8: true, UniqueKeys: true, NotEvents: []string{"state", "managed_dir", "windows_managed_dir"},
			Settings: []Field{optional("description", "string|null"), optional("hooks", "object")},
			Group:    []Field{optional("matcher", "string|null"), optional("hooks", "array")},
			Handlers: map[string][]Field{
				"command": plus(handler, mandatory("command", "string"), optional("async", "boolean"),
					optional("commandWindows", "string|null"), optional("command_windows", "string|null")),
				"mcp_tool": plus(handler, mandatory("server", "string"), mandatory("tool", "string"), optional("input", "object")),
				"prompt":   nil, "agent": nil,
			},
			Skipped: []string{"prompt", "agent", "mcp_tool:SessionEnd"},
		},
		Switch: Switch{Path: "features.hooks", Former: "features.codex_hooks"},
		Folders: &FolderTrust{
			File: "config.toml", Table: "projects", Key: "trust_level", Trusted: "trusted", Distrusted: "untrusted",
			Remedy: "Start codex here and trust the project when it asks.",
		},
		Review: &Review{
			State: "hooks.state",
			Hashed: []HashedField{
				{Key: "async", Default: "false"}, {Key: "statusMessage"}, {Key: "onFailure"},
				{Key: "server"}, {Key: "tool"}, {Key: "input", Default: "{}"},
				{
					Key: "additionalContextLimit", Omit: "2500",
					Events: []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart"},
				},
			},
			Remedy: "Open /hooks in Codex and review them.",
		},
		Matchers: Matchers{ListChars: "|"},
		Process: Process{
			Shell: "$SHELL", Wanders: true, Timeout: 10 * time.Minute, Limits: map[string]TimeLimit{"SessionEnd": brief, "Interrupt": brief},
			Synchronous: []string{"SessionEnd"}, NeedsReason: true, ClosedReplies: true, MaxContext: 10000,
			FailKey: "onFailure", FailValue: "block", FailNeedsSync: true,
			CannotFail: []string{"SessionEnd", "PreModelRequest", "PostModelRequest"},
		},
		Exchanges: codexExchanges(),
	}
}

func codexExchanges() map[string]Exchange {
	session := []Field{
		sent("session_id", "string", sampleSession), sent("transcript_path", "string|null", "null"),
		sent("cwd", "string", `"$CWD"`), sent("hook_event_name", "string", `"$EVENT"`),
	}
	model, turnID := sent("model", "string", `"model-1"`), sent("turn_id", "string", sampleTurn)
	mode := sent("permission_mode", "string", `"default"`, "default", "acceptEdits", "plan", "dontAsk", "bypassPermissions")
	turn := plus(session, turnID, model, mode)
	tool := plus(turn, mandatory("tool_name", "string"), mandatory("tool_input", ""))
	call := plus(tool, sent("tool_use_id", "string", `"call_1"`))
	stop := plus(turn, sent("stop_hook_active", "boolean", "false"), sent("last_assistant_message", "string|null", sampleAnswer))
	agent := []Field{sent("agent_id", "string", sampleTurn), sent("agent_type", "string", `"default"`)}
	calls := []Call{
		{"Bash", sampleCommand, `"hello\n"`},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Add File: x7-doctor.txt\n+hello\n*** End Patch\n"}`,
			`"Exit code: 0\nOutput:\nSuccess. Updated the following files:\nA x7-doctor.txt\n"`},
		{"mcp__server__tool", `{}`, `{"content":[{"type":"text","text":"hello"}]}`},
	}

	reply := []Field{
		optional("continue", "boolean"), optional("stopReason", "string|null"),
		optional("suppressOutput", "boolean"), optional("systemMessage", "string|null"),
	}
	decides := plus(reply, optional("decision", "string|null", "block"), optional("reason", "string|null"))
	// Codex needs the name of an event in the reply, and does not mind if it is another event's.
	specific := func(start []Field, more ...Field) []Field {
		return plus(plus(start, optional("hookSpecificOutput", "object|null"), mandatory(replyEvent, "string")), more...)
	}
	context := optional(replyContext, "string|null")
	halt := Ruling{If: "continue", Is: "false", Verdict: Halt, Reason: "stopReason"}
	adds := Ruling{If: replyContext, Verdict: Context, Reason: replyContext}
	blocking := func(verdict Verdict) []Ruling {
		return []Ruling{
			{If: "decision", Is: "block", Unless: "reason", Verdict: Failure},
			{If: "decision", Is: "block", Verdict: verdict, Reason: "reason"}, adds,
		}
	}
	suppresses := Ruling{If: "suppressOutput", Is: "true", Verdict: Failure}
	strayReason := Ruling{If: "reason", Unless: "decision", Verdict: Failure}
	cannotHalt := []Ruling{{If: "continue", Is: "false", Verdict: Failure}, {If: "stopReason", Verdict: Failure}, suppresses}
	stopping := plus([]Ruling{halt}, blocking(Continue)...)
	compact := Exchange{
		Input:   plus(session, turnID, model, sent("trigger", "string", `"manual"`, "manual", "auto")),
		Subject: "trigger", Reply: reply, Rulings: []Ruling{halt},
	}
	return map[string]Exchange{
		"": {Input: session},
		"SessionStart": {
			Input:   plus(session, model, mode, sent("source", "string", `"startup"`, "startup", "resume", "clear", "compact", "fork")),
			Subject: "source", Reply: specific(reply, context), Rulings: []Ruling{halt, adds}, Text: Context,
		},
		"SessionEnd": {Input: plus(session, sent("reason", "string", `"other"`, "other")), Subject: "reason"},
		"UserPromptSubmit": {
			Input: plus(turn, sent("prompt", "string", samplePrompt)), Reply: specific(decides, context),
			Rulings: plus([]Ruling{halt}, blocking(Block)...), Blocked: Block, Text: Context,
		},
		"PreToolUse": {
			Input: call, Subject: "tool_name", Calls: calls, Blocked: Deny,
			Reply: specific(decides, context, optional(replyPermission, "string|null", "allow", "deny", "ask"),
				optional(replyPermissionReason, "string|null"), optional(replyInput, "")),
			Rulings: plus(plus(cannotHalt,
				Ruling{If: replyPermission, Is: "ask", Verdict: Failure},
				Ruling{If: replyPermission, Is: "allow", Unless: replyInput, Verdict: Failure},
				Ruling{If: replyPermission, Is: "allow", Verdict: Modify},
				Ruling{If: replyInput, Verdict: Failure},
				Ruling{If: replyPermission, Is: "deny", Unless: replyPermissionReason, Verdict: Failure},
				Ruling{If: replyPermission, Is: "deny", Verdict: Deny, Reason: replyPermissionReason},
				Ruling{If: replyPermissionReason, Unless: replyPermission, Verdict: Failure},
				strayReason), blocking(Deny)...),
		},
		"PermissionRequest": {
			Input: tool, Subject: "tool_name", Calls: calls, Blocked: Deny,
			Reply: specific(reply, optional(replyApproval, "object|null"),
				mandatory(replyApproval+".behavior", "string", "allow", "deny"),
				optional(replyApproval+".message", "string|null"), optional(replyApproval+".interrupt", "boolean"),
				optional(replyApproval+".updatedInput", "null"), optional(replyApproval+".updatedPermissions", "null")),
			Rulings: plus(cannotHalt,
				Ruling{If: replyApproval + ".interrupt", Is: "true", Verdict: Failure},
				Ruling{If: replyApproval + ".behavior", Is: "deny", Verdict: Deny, Reason: replyApproval + ".message"},
				Ruling{If: replyApproval + ".behavior", Is: "allow", Verdict: Allow}),
		},
		"PostToolUse": {
			Input: plus(call, mandatory("tool_response", "")), Subject: "tool_name", Calls: calls, Result: "tool_response",
			Reply: specific(decides, context, optional("hookSpecificOutput.updatedMCPToolOutput", "null")),
			Rulings: []Ruling{
				{If: "continue", Is: "false", Verdict: Feedback, Reason: "stopReason", Note: replacesResult + " The turn does not end."},
				suppresses, strayReason, {If: "decision", Is: "block", Unless: "reason", Verdict: Failure},
				{If: "decision", Is: "block", Verdict: Feedback, Reason: "reason", Note: replacesResult}, adds,
			},
			Blocked: Feedback,
		},
		"Stop": {Input: stop, Reply: decides, Rulings: stopping, Blocked: Continue, Text: Failure},
		"SubagentStart": {
			Input: plus(turn, agent...), Subject: "agent_type",
			Reply: specific(reply, context), Rulings: []Ruling{adds}, Text: Context,
		},
		"SubagentStop": {
			Input:   plus(plus(stop, agent...), sent("agent_transcript_path", "string|null", "null")),
			Subject: "agent_type", Reply: decides, Rulings: stopping, Blocked: Continue, Text: Failure,
		},
		"PreCompact": compact, "PostCompact": compact,
		"Interrupt": {Input: turn, Reply: []Field{optional("systemMessage", "string|null")}, Text: Failure},
	}
}

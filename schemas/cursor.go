package schemas

import "time"

func cursor() *Editor {
	return &Editor{
		Name: "cursor", Title: "Cursor", Program: "cursor", Default: true,
		Files: Files{
			Dir: ".cursor", Hooks: "hooks.json", Loads: FromWorkspaceRoot,
			System: SystemFiles{
				Dir:   SystemPath{Linux: "/etc/cursor", Darwin: "/Library/Application Support/Cursor", Windows: "%ProgramData%/Cursor"},
				Hooks: "hooks.json",
			},
		},
		Shape: Shape{
			Keys:     usualHookKeys(),
			HooksKey: "hooks", Version: 1, TimeoutUnit: time.Second,
			HandlerKeys:  []string{"command", "type", "timeout", "matcher", "loop_limit", "failClosed"},
			WindowsShell: PowerShell,
		},
		Events: Events{
			Portable: map[Event][]string{
				SessionStart: {"sessionStart"}, SessionEnd: {"sessionEnd"},
				Prompt: {"beforeSubmitPrompt"}, Stop: {"stop"},
				PreTool: {"preToolUse"}, PostTool: {"postToolUse", "postToolUseFailure"},
				PreCompact:    {"preCompact"},
				SubagentStart: {"subagentStart"}, SubagentStop: {"subagentStop"},
			},
			others: []string{
				"beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution",
				"beforeReadFile", "afterFileEdit", "afterAgentResponse", "afterAgentThought",
				"beforeTabFileRead", "afterTabFileEdit", "workspaceOpen",
			},
			Completion: "afterTabFileEdit",
		},
		Tools: Tools{
			Edit: []string{"Write", "StrReplace", "Delete", "ApplyPatch"}, Shell: []string{"Shell"}, mcpPrefix: "MCP:",
			// Its documentation does not give the file tools' input, and reports of it differ by version.
			Input: ToolInput{
				Path:    []string{"file_path", "filePath", "path", "notebook_path", "target_file"},
				Content: []string{"content", "contents", "file_text", "fileText"},
				Old:     []string{"old_string", "oldString"}, New: []string{"new_string", "newString"},
				ReplaceAll: []string{"replace_all", "replaceAll"}, NewLine: []string{"new_line"}, Edits: []string{"edits"},
				Patch: []string{"patch", "command", "input", "patchText", "patch_text"}, Textless: []string{"Delete"},
				Command: []string{"command"}, Dir: []string{"working_directory", "cwd"},
			},
			Outcome: ToolOutcome{
				Refused:     []Condition{{Field: "failure_type", Is: "permission_denied"}},
				Interrupted: []Condition{{Field: "is_interrupt", Is: "true"}}, Milliseconds: "duration",
			},
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "conversation_id", Model: "model",
			Cwd: "cwd", Roots: "workspace_roots",
			Tool: "tool_name", Input: "tool_input", CallID: "tool_use_id", Signature: "cursor_version", MayBeGarbled: true,
			ShellVar: "CURSOR_AGENT", ConversationVar: "CURSOR_CONVERSATION_ID",
		},
		Rules:       Rules{DropsUnknownEvent: true, ForbiddenInCommand: "//", AlsoRuns: "claude"},
		Translation: cursorTranslation,
		Conduct:     cursorConduct,
	}
}

func cursorTranslation() Translation {
	const (
		context = `{"additional_context":$TEXT}`
		// Its documentation gives the model agent_message, and recorded runs give it user_message.
		deny   = `{"permission":"deny","user_message":$TEXT,"agent_message":$TEXT}`
		follow = `{"followup_message":$TEXT}`
	)
	cutShort := []Condition{{Field: "status", Is: "aborted"}, {Field: "status", Is: "error"}}
	return Translation{
		Answers: map[Event]Answers{
			SessionStart: {Context: context},
			Prompt:       {Block: `{"continue":false,"user_message":$TEXT}`, Context: context},
			PreTool:      {Block: deny, Rewrite: `{"updated_input":$INPUT}`, Context: context},
			PostTool:     {Context: context},
			Stop:         {Block: follow},
			SubagentStop: {Block: follow},
		},
		Skip:       map[Event][]Condition{Stop: cutShort, SubagentStop: cutShort},
		ProjectVar: "CURSOR_PROJECT_DIR",
		Renamed: map[string]string{
			"prompt_id": "generation_id", "agent_id": "subagent_id", "agent_type": "subagent_type",
			"error": "error_message", "duration_ms": "duration",
		},
		StopCount: "loop_count",
		Read:      []string{"Read"}, Delete: []string{"Delete"}, MCPSeparator: ":", MCPServer: "mcp_server_name",
		// A command's result is JSON inside a string.
		Result:   []string{"tool_output.@fromstr.output", "tool_output.@fromstr.stdout", "tool_output"},
		ExitCode: "tool_output.@fromstr.exitCode",
	}
}

func cursorConduct() Conduct {
	handler := []Field{
		optional("timeout", "number"), optional("matcher", "string"),
		optional("loop_limit", "number|null"), optional("failClosed", "boolean"),
	}
	return Conduct{
		Managed: Managed{RunsInOwnFolder: true},
		Loading: Loading{
			Unconfirmed: true, RefusesLinks: true,
			Handlers: map[string][]Field{
				"command": plus(handler, mandatory("command", "string")),
				"prompt":  plus(handler, mandatory("prompt", "string"), optional("model", "string")),
			},
		},
		Matchers: Matchers{JavaScript: true},
		Process: Process{
			Shell: "$SHELL", Timeout: time.Minute, UserDirIsCwd: true, FailKey: "failClosed", FailValue: "true", EmptyFailsClosed: true,
			HereDocumentClient: "Cursor's CLI",
			Variables:          []string{"CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
		},
		Exchanges: cursorExchanges(),
	}
}

func cursorExchanges() map[string]Exchange {
	session := []Field{
		sent("conversation_id", "string", sampleSession), usual("generation_id", "string", sampleTurn),
		usual("model", "string", `"model-1"`), sent("hook_event_name", "string", `"$EVENT"`),
		sent("cursor_version", "string", `"3.20.17"`), sent("workspace_roots", "array", `["$CWD"]`),
		usual("user_email", "string|null", "null"), usual("transcript_path", "string|null", "null"),
	}
	cwd, command := usual("cwd", "string", `"$CWD"`), sent("command", "string", `"echo hello"`)
	tool := plus(session, mandatory("tool_name", "string"), mandatory("tool_input", ""), usual("tool_use_id", "string", `"call_1"`), cwd)
	edit := plus(session, sent("file_path", "string", `"$CWD/x7-doctor.txt"`),
		sent("edits", "array", `[{"old_string":"hello","new_string":"goodbye"}]`))
	calls := []Call{
		{"Shell", sampleCommand, `"hello\n"`},
		{"Write", `{"file_path":"$CWD/x7-doctor.txt","content":"hello\n"}`, `""`},
		{"Read", `{"file_path":"$CWD/x7-doctor.txt"}`, `"hello\n"`},
		{"MCP:tool", `{}`, `"hello"`},
	}
	adds := Ruling{If: "additional_context", Verdict: Context, Reason: "additional_context"}
	asks := Ruling{If: "permission", Is: "ask", Verdict: Ask, Reason: "user_message"}
	cannotAsk := Ruling{If: "permission", Is: "ask", Verdict: NoDecision, Note: "Cursor cannot ask on this event, so the call goes ahead."}
	// permits makes the contract of a permission event, on which any output but a valid reply denies.
	permits := func(exchange Exchange, rulings ...Ruling) Exchange {
		exchange.Reply = []Field{optional("permission", "string", "allow", "deny", "ask")}
		exchange.Rulings = plus(plus([]Ruling{{If: "permission", Is: "deny", Verdict: Deny, Reason: "user_message"}}, rulings...),
			Ruling{If: "permission", Is: "allow", Verdict: NoDecision, Note: `Cursor is reported to ask for approval as usual, in spite of "allow".`})
		exchange.Blocked, exchange.Invalid = Deny, Deny
		return exchange
	}
	read := plus(session, sent("file_path", "string", `"$CWD/x7-doctor.txt"`), usual("content", "string", `"hello\n"`))
	return map[string]Exchange{
		"": {Input: session},
		"sessionStart": {
			Input: plus(session, usual("session_id", "string", sampleSession), usual("is_background_agent", "boolean", "false"),
				usual("composer_mode", "string", `"agent"`)),
			Rulings: []Ruling{adds},
		},
		"sessionEnd": {Input: plus(session, usual("session_id", "string", sampleSession), usual("reason", "string", `"completed"`))},
		"beforeSubmitPrompt": {
			Input:   plus(session, sent("prompt", "string", samplePrompt), usual("attachments", "array", "[]")),
			Reply:   []Field{optional("continue", "boolean")},
			Rulings: []Ruling{{If: "continue", Is: "false", Verdict: Block, Reason: "user_message"}, adds}, Blocked: Block, Text: Failure,
			FixedSubject: "UserPromptSubmit",
		},
		"preToolUse": permits(Exchange{Input: tool, Subject: "tool_name", Calls: calls},
			Ruling{If: "updated_input", Verdict: Modify}, adds, cannotAsk),
		"beforeReadFile":       permits(Exchange{Input: read}, cannotAsk),
		"beforeTabFileRead":    permits(Exchange{Input: read}, cannotAsk),
		"subagentStart":        permits(Exchange{Input: plus(session, usual("subagent_type", "string", `"generalPurpose"`)), Subject: "subagent_type"}),
		"beforeShellExecution": permits(Exchange{Input: plus(session, command, cwd), Subject: "command"}, asks),
		"beforeMCPExecution":   permits(Exchange{Input: plus(session, sent("tool_name", "string", `"tool"`), sent("tool_input", "", `"{}"`))}, asks),
		"afterShellExecution":  {Input: plus(session, command, usual("output", "string", `"hello\n"`)), Subject: "command"},
		"postToolUse": {
			Input: plus(tool, optional("tool_output", "string")), Subject: "tool_name", Calls: calls, Result: "tool_output",
			Rulings: []Ruling{
				{If: "updated_mcp_tool_output", Verdict: Modify},
				adds,
			},
		},
		"postToolUseFailure": {
			Input: plus(tool, usual("error_message", "string", `"Exit code 1"`)), Subject: "tool_name", Calls: calls, Rulings: []Ruling{adds},
		},
		"afterFileEdit":    {Input: edit, FixedSubject: "Write"},
		"afterTabFileEdit": {Input: edit, FixedSubject: "TabWrite"},
		"stop": {
			Input:   plus(session, sent("status", "string", `"completed"`, "completed", "aborted", "error"), usual("loop_count", "count", "0")),
			Reply:   []Field{optional("followup_message", "string|null")},
			Rulings: []Ruling{{If: "followup_message", Verdict: Continue, Reason: "followup_message"}}, FixedSubject: "Stop",
		},
	}
}

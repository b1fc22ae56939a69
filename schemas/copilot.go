package schemas

import (
	"slices"
	"time"
)

// copilot describes GitHub Copilot CLI. VS Code reads the same files, and sends a payload of its own.
func copilot() *Editor {
	keys := usualHookKeys()
	keys.Timeout = "timeoutSec"
	return &Editor{
		Name: "copilot", Title: "GitHub Copilot", Program: "copilot",
		Files: Files{
			Dir: ".github", Hooks: "hooks/x7.json", DropIns: "hooks", Settings: "copilot/settings.json", UserSettings: "settings.json",
			UserDir: ".copilot", UserDirVar: "COPILOT_HOME", Loads: FromGitRoot,
			System: SystemFiles{
				Dir:   SystemPath{Linux: "/etc/github-copilot", Darwin: "/etc/github-copilot", Windows: "%ProgramData%/GitHub/Copilot"},
				Hooks: "policy.d/x7.json",
			},
		},
		Signs: []string{"hooks", "copilot", "copilot-instructions.md"},
		Shape: Shape{
			Keys:     keys,
			HooksKey: "hooks", Typed: true, Version: 1, TimeoutUnit: time.Second,
			CommandKeys: map[string]string{"windows": "powershell"}, WindowsShell: PowerShell,
			HandlerKeys: []string{"type", "command", "bash", "powershell", "exec", "args", "cwd", "env", "timeoutSec", "timeout", "matcher", "comment"},
		},
		Events: Events{
			Portable: map[Event][]string{
				SessionStart: {"sessionStart"}, SessionEnd: {"sessionEnd"},
				Prompt: {"userPromptSubmitted"}, Stop: {"agentStop"},
				PreTool: {"preToolUse"}, PostTool: {"postToolUse", "postToolUseFailure"},
				PreCompact:    {"preCompact"},
				SubagentStart: {"subagentStart"}, SubagentStop: {"subagentStop"},
			},
			others: []string{
				"userPromptTransformed", "permissionRequest", "notification", "errorOccurred", "preMcpToolCall",
				// Under Claude Code's name for an event, a hook gets a payload in Claude Code's style.
				"SessionStart", "SessionEnd", "UserPromptSubmit", "Stop", "PreToolUse", "PostToolUse", "PostToolUseFailure",
				"PreCompact", "SubagentStart", "SubagentStop", "PermissionRequest", "Notification", "ErrorOccurred",
			},
			IgnoreMatcher: []string{"userPromptSubmitted", "agentStop", "UserPromptSubmit", "Stop"},
		},
		Tools: Tools{
			Edit: []string{"create", "edit", "apply_patch"}, Shell: []string{"bash", "powershell"},
			mcpInfix: "-", // An MCP tool is called SERVER-TOOL.
			Input: ToolInput{
				Path: []string{"path"}, Content: []string{"file_text"}, Old: []string{"old_str"}, New: []string{"new_str"},
				Command: []string{"command"},
			},
			Outcome: ToolOutcome{Failed: []Condition{{Field: "error"}}},
		},
		Payload: Payload{
			Conversation: "sessionId", Subagent: "agentId", Parent: "parentAgentId", Cwd: "cwd", Tool: "toolName", Input: "toolArgs",
			ShellVar: "COPILOT_CLI", OtherShellVar: "COPILOT_AGENT", ConversationVar: "COPILOT_AGENT_SESSION_ID",
		},
		Transcripts: Transcripts{
			Layout: ByConversation, Dir: "session-state",
			ID: []string{"data.sessionId"}, Cwd: "data.context.cwd", Started: "timestamp", Subagent: "agentId",
			// It writes the file about a second late, so the model may so far be only the one that was selected.
			Model: "[data.model,data.newModel,data.selectedModel].0",
		},
		Rules:        Rules{AlsoRuns: "claude"},
		OtherFormats: copilotOtherFormats,
		Translation:  copilotTranslation,
		Conduct:      copilotConduct,
		NextStep:     "Copilot CLI runs a project's hooks only if you trust the folder: restart it, and say yes if it asks.",
	}
}

// copilotOtherFormats lists the payloads in Claude Code's style. Claude Code itself sends no timestamp.
func copilotOtherFormats(usual PayloadFormat) []PayloadFormat {
	styled := usual
	styled.Payload.Event, styled.Payload.Conversation = "hook_event_name", "session_id"
	styled.Payload.Tool, styled.Payload.Input, styled.Payload.CallID = "tool_name", "tool_input", "tool_use_id"
	styled.Payload.Subagent, styled.Payload.Parent = "agent_id", "parent_agent_id"
	styled.Translation = copilotStyledTranslation
	vsCode := inVSCode(styled)

	marked := func(format PayloadFormat, marks ...Condition) PayloadFormat {
		format.Marks = append(marks, Condition{Field: "timestamp"}, Condition{Field: "hook_event_name"})
		return format
	}
	// The CLI sends these to Claude Code's hooks, with that editor's tool names and its own arguments.
	return []PayloadFormat{
		marked(vsCode, Condition{Field: "tool_use_id", Contains: "__vscode-"}),
		marked(vsCode, Condition{Field: "transcript_path", Contains: ".copilot-chat"}),
		marked(styled, Condition{Field: "session_id"}, Condition{Variable: "COPILOT_PROJECT_DIR"}),
		marked(styled, Condition{Field: "session_id"}, Condition{Field: "transcript_path", Absent: true}, Condition{Field: "tool_use_id", Absent: true}),
		marked(styled, Condition{Field: "transcript_path", Contains: "session-state"}),
	}
}

// inVSCode gives a format the tools of VS Code's own agent.
func inVSCode(format PayloadFormat) PayloadFormat {
	format.Tools = Tools{
		Edit: []string{
			"create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "apply_patch", "edit_notebook_file",
		},
		Shell: []string{"run_in_terminal"}, mcpPrefix: "mcp_",
		Input: ToolInput{
			Path: []string{"filePath"}, Content: []string{"content"}, Edits: []string{"replacements"}, Patch: []string{"input"},
			Old: []string{"oldString"}, New: []string{"newString", "code"},
			Textless: []string{"edit_notebook_file"}, Command: []string{"command"},
		},
		Outcome: ToolOutcome{SavesLate: true},
	}
	format.Translation = vsCodeTranslation
	return format
}

// The CLI reads a reply at the top level, and VS Code reads it in hookSpecificOutput. One file serves
// both, so each reply has both forms.
func copilotTranslation() Translation {
	const (
		permission = `"permissionDecisionReason":$TEXT,"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecisionReason":$TEXT,`
		deny       = `{"permissionDecision":"deny",` + permission + `"permissionDecision":"deny"}}`
		ask        = `{"permissionDecision":"ask",` + permission + `"permissionDecision":"ask"}}`
		rewrite    = `{"modifiedArgs":$INPUT,"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":$INPUT}}`
		context    = `{"additionalContext":$TEXT,"hookSpecificOutput":{"hookEventName":$EVENT,"additionalContext":$TEXT}}`
		goOn       = `{"decision":"block","reason":$TEXT,"hookSpecificOutput":{"hookEventName":$EVENT,"decision":"block","reason":$TEXT}}`
	)
	bySubagent := []Condition{{Field: "parentAgentId"}, {Field: "parent_agent_id"}}
	return Translation{
		Answers: map[Event]Answers{
			SessionStart:  {Context: context},
			Prompt:        {Context: context},
			PreTool:       {Block: deny, Ask: ask, Rewrite: rewrite, Context: context},
			PostTool:      {Context: context},
			Stop:          {Block: goOn},
			SubagentStart: {Context: context},
			SubagentStop:  {Block: goOn},
		},
		// A subagent sends a prompt and a stop of its own.
		Skip:       map[Event][]Condition{Prompt: bySubagent, Stop: bySubagent},
		Renamed:    map[string]string{"agent_type": "agentType"},
		ProjectVar: "COPILOT_PROJECT_DIR",
		Read:       []string{"view"}, MCPSeparator: "-",
		Result: []string{"toolResult.textResultForLlm"},
		Failed: nonZeroExit("toolResult.textResultForLlm"),
	}
}

func copilotStyledTranslation() Translation {
	translation := copilotTranslation()
	translation.Renamed, translation.Read, translation.Result = nil, []string{"Read"}, []string{"tool_result.text_result_for_llm"}
	translation.Failed = nonZeroExit("tool_result.text_result_for_llm")
	return translation
}

// nonZeroExit returns the conditions for a failed command, which only the text of its result shows.
func nonZeroExit(field string) (conditions []Condition) {
	for _, digit := range "123456789" {
		conditions = append(conditions, Condition{Field: field, Contains: "completed with exit code " + string(digit)})
	}
	return conditions
}

func vsCodeTranslation() Translation {
	translation := copilotStyledTranslation()
	translation.Read, translation.MCPSeparator, translation.Result = []string{"read_file"}, "_", []string{"tool_response"}
	return translation
}

func copilotConduct() Conduct {
	handler := []Field{
		optional("timeoutSec", "number"), optional("timeout", "number"), optional("matcher", "string"),
	}
	return Conduct{
		Version: "1.0.102",
		Sources: Sources{
			Project: []string{"copilot/settings.json", "copilot/settings.local.json"}, User: []string{"settings.json"},
			BorrowsProjectOnly: true,
		},
		Managed: Managed{Overrides: []string{"policy.d/*.json"}, IgnoresUserSwitch: true},
		Loading: Loading{
			NeedsNoVersion: true, AcceptsGroups: true, Group: []Field{optional("matcher", "string"), mandatory("hooks", "array")},
			Handlers: map[string][]Field{
				"command": plus(handler, optional("command", "string"), optional("bash", "string"), optional("powershell", "string"),
					optional("exec", "string"), optional("args", "array"), optional("cwd", "string"), optional("env", "object")),
				"prompt": plus(handler, mandatory("prompt", "string")),
				"http":   plus(handler, mandatory("url", "string"), optional("headers", "object"), optional("allowedEnvVars", "array")),
			},
		},
		Switch: Switch{Path: "disableAllHooks", Off: true, AlsoIn: ".claude/settings.json"},
		Folders: &FolderTrust{
			File: "config.json", Table: "trustedFolders", Inherited: true, Overrides: map[string]bool{"COPILOT_ALLOW_ALL=true": true},
			Remedy: "Start copilot here and trust the folder when it asks, or pass --trust-folder. VS Code has its own trust.",
		},
		Matchers: Matchers{JavaScript: true, Anchored: true, NoWildcard: true},
		Process: Process{
			POSIXKey: "bash", ProgramKey: "exec", ArgsKey: "args", TimeoutAlias: "timeout",
			Shell: "bash", Timeout: 30 * time.Second, EnvKey: "env", Variables: []string{"COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"},
		},
		Exchanges: copilotExchanges(),
	}
}

func copilotExchanges() map[string]Exchange {
	session := []Field{sent("sessionId", "string", sampleSession), sent("timestamp", "number", "1800000000000"), sent("cwd", "string", `"$CWD"`)}
	tool := plus(session, mandatory("toolName", "string"), mandatory("toolArgs", ""))
	const result = `{"resultType":"success","textResultForLlm":"hello"}`
	calls := []Call{
		{"bash", sampleCommand, result},
		{"create", `{"path":"$CWD/x7-doctor.txt","file_text":"hello\n"}`, result},
		{"edit", `{"path":"$CWD/x7-doctor.txt","old_str":"hello","new_str":"goodbye"}`, result},
		{"view", `{"path":"$CWD/x7-doctor.txt"}`, result},
		{"server-tool", `{}`, result},
	}
	adds := []Ruling{{If: "additionalContext", Verdict: Context, Reason: "additionalContext"}}
	permits := []Ruling{
		{If: "permissionDecision", Is: "deny", Verdict: Deny, Reason: "permissionDecisionReason"},
		{If: "permissionDecision", Is: "ask", Verdict: Ask, Reason: "permissionDecisionReason"},
		{If: "modifiedArgs", Verdict: Modify},
		{If: "permissionDecision", Is: "allow", Verdict: Allow},
	}
	stop := Exchange{
		Input:   plus(session, sent("stopReason", "string", `"end_turn"`), sent("stop_hook_active", "boolean", "false")),
		Rulings: []Ruling{{If: "decision", Is: "block", Verdict: Continue, Reason: "reason"}},
	}
	styled := claudeStyleExchanges(nil, nil)
	return map[string]Exchange{
		"PreToolUse": {
			Input:   plus(styled[""].Input, sent("tool_name", "string", `"Bash"`), sent("tool_input", "", sampleCommand)),
			Rulings: slices.Concat(permits, styled["PreToolUse"].Rulings), Blocked: Deny, AnyStatusBlocks: true,
		},
		"":                    {Input: session},
		"sessionStart":        {Input: plus(session, sent("source", "string", `"new"`), usual("initialPrompt", "string", samplePrompt)), Rulings: adds},
		"sessionEnd":          {Input: plus(session, sent("reason", "string", `"complete"`))},
		"userPromptSubmitted": {Input: plus(session, sent("prompt", "string", samplePrompt)), Rulings: adds},
		"preToolUse": {
			Input: tool, Subject: "toolName", Calls: calls, Rulings: slices.Concat(permits, adds), Blocked: Deny, AnyStatusBlocks: true,
		},
		"postToolUse": {
			Input: plus(tool, mandatory("toolResult", "object")), Subject: "toolName", Calls: calls, Result: "toolResult", Rulings: adds,
		},
		"postToolUseFailure": {Input: plus(tool, sent("error", "string", `"No match found"`)), Subject: "toolName", Calls: calls, Rulings: adds},
		"agentStop":          stop,
		"subagentStop":       stop,
	}
}

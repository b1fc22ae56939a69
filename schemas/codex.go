package schemas

import "time"

func codex() *Editor {
	return &Editor{
		Name: "codex", Title: "Codex", Program: "codex", Default: true,
		Files: Files{Dir: ".codex", Hooks: "hooks.json", UserDirVar: "CODEX_HOME", Loads: FromGitRootDown},
		Shape: Shape{
			HooksKey: "hooks", Grouped: true, Typed: true, TimeoutUnit: time.Second, WholeTimeout: true,
			CommandKeys: map[string]string{"windows": "commandWindows"},
			HandlerKeys: []string{"type", "command", "commandWindows", "timeout", "async", "statusMessage", "additionalContextLimit"},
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
			Others:        []string{"PermissionRequest", "Interrupt", "PreModelRequest", "PostModelRequest"},
			IgnoreMatcher: []string{"UserPromptSubmit", "Stop", "Interrupt", "PreModelRequest", "PostModelRequest"},
		},
		Tools: Tools{
			Edit: []string{"apply_patch"}, Shell: []string{"Bash"}, MCPPrefix: "mcp__", WholeNames: true,
			Aliases: map[string][]string{"apply_patch": {"Edit", "Write"}},
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Subagent: "agent_id", Model: "model", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", CallID: "tool_use_id",
			ShellVar: "CODEX_THREAD_ID", ConversationVar: "CODEX_THREAD_ID",
		},
		Rules:    Rules{TopLevelKeys: []string{"hooks", "description"}},
		NextStep: "Codex skips a new or changed hook until you trust it: open /hooks in Codex.",
	}
}

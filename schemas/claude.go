package schemas

import "time"

func claude() *Editor {
	return &Editor{
		Name: "claude", Title: "Claude Code", Program: "claude", Default: true,
		Files: Files{
			Dir: ".claude", Hooks: "settings.json", Local: "settings.local.json", Settings: "settings.json",
			UserDirVar: "CLAUDE_CONFIG_DIR", Loads: FromStartFolder,
		},
		Shape: Shape{
			HooksKey: "hooks", Grouped: true, Typed: true, TimeoutUnit: time.Second,
			HandlerKeys: []string{"type", "command", "timeout", "async", "statusMessage", "shell", "if", "once"},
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
			Others: []string{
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
			MCPPrefix: "mcp__", WholeNames: true,
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Subagent: "agent_id", Model: "model", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", CallID: "tool_use_id",
			ShellVar: "CLAUDECODE", ConversationVar: "CLAUDE_CODE_SESSION_ID",
		},
		Rules: Rules{AcceptsBOM: true},
	}
}

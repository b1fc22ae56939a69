package schemas

import "time"

func cursor() *Editor {
	return &Editor{
		Name: "cursor", Title: "Cursor", Program: "cursor", Default: true,
		Files: Files{Dir: ".cursor", Hooks: "hooks.json", Loads: FromWorkspaceRoot},
		Shape: Shape{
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
			Others: []string{
				"beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution",
				"beforeReadFile", "afterFileEdit", "afterAgentResponse", "afterAgentThought",
				"beforeTabFileRead", "afterTabFileEdit", "workspaceOpen",
			},
			Completion: "afterTabFileEdit",
		},
		Tools: Tools{
			Edit: []string{"Write", "StrReplace", "Delete", "ApplyPatch"}, Shell: []string{"Shell"}, MCPPrefix: "MCP:",
		},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "conversation_id", Model: "model",
			Cwd: "cwd", Roots: "workspace_roots",
			Tool: "tool_name", Input: "tool_input", CallID: "tool_use_id", Signature: "cursor_version",
			ShellVar: "CURSOR_AGENT", ConversationVar: "CURSOR_CONVERSATION_ID",
		},
		Rules: Rules{DropsUnknownEvent: true, ForbiddenInCommand: "//", AlsoRuns: "claude"},
	}
}

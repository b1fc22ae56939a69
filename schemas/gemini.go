package schemas

import "time"

func gemini() *Editor {
	return &Editor{
		Name: "gemini", Title: "Gemini CLI", Program: "gemini",
		Files: Files{
			Dir: ".gemini", Hooks: "settings.json", Settings: "settings.json",
			UserHomeVar: "GEMINI_CLI_HOME", Loads: FromStartFolder,
		},
		Shape: Shape{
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
			Others: []string{"BeforeModel", "AfterModel", "BeforeToolSelection", "Notification"},
		},
		Tools: Tools{Edit: []string{"write_file", "replace"}, Shell: []string{"run_shell_command"}, MCPPrefix: "mcp_"},
		Payload: Payload{
			Event: "hook_event_name", Conversation: "session_id", Cwd: "cwd",
			Tool: "tool_name", Input: "tool_input", ShellVar: "GEMINI_CLI",
		},
		Rules:    Rules{AcceptsComments: true, ExpandsVariables: true, GitHooksOff: true},
		NextStep: "Gemini CLI reads its settings only when it starts: restart it.",
	}
}

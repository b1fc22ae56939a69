package schemas

import "time"

func xCode() *Editor {
	return &Editor{
		Name: "x-code", Title: "X-Code CLI", Program: "xc",
		Files: Files{
			Dir: ".x-code", Hooks: "plugins/x7/hooks/hooks.json", Settings: "settings.local.json",
			Manifest: "plugins/x7/.x-code-plugin/plugin.json", ManifestJSON: `{"name":"x7"}`,
			// User plugins go through `xc plugin install`, which keeps a registry of its own.
			NoUserScope: true, Loads: FromStartFolder,
		},
		Shape: Shape{
			TimeoutUnit: time.Millisecond, MaxTimeout: 30 * time.Second,
			CommandKeys:  map[string]string{"windows": "commandWindows", "darwin": "commandDarwin", "linux": "commandLinux"},
			HandlerKeys:  []string{"command", "commandWindows", "commandDarwin", "commandLinux", "matcher", "timeout", "failurePolicy"},
			WindowsShell: Cmd,
		},
		Events: Events{
			Portable: map[Event][]string{
				SessionStart: {"SessionStart"}, SessionEnd: {"SessionEnd"},
				Prompt: {"UserPromptSubmit"}, Stop: {"TurnComplete"},
				PreTool: {"PreToolUse"}, PostTool: {"PostToolUse"},
				PreCompact: {"PreCompact"}, PostCompact: {"PostCompact"},
				SubagentStart: {"SubagentStart"}, SubagentStop: {"SubagentStop"},
			},
		},
		Tools: Tools{Edit: []string{"writeFile", "edit"}, Shell: []string{"shell"}, MCPInfix: "__"},
		Payload: Payload{
			Event: "event", Model: "session.modelId", Cwd: "session.cwd",
			Tool: "tool.name", Input: "tool.args", CallID: "tool.callId",
		},
		Rules: Rules{Placeholders: []string{"${pluginDir}", "${pluginDataDir}", "${cwd}", "${homedir}"}},
	}
}

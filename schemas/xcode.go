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
			Keys:        usualHookKeys(),
			TimeoutUnit: time.Millisecond, WholeTimeout: true, MaxTimeout: 30 * time.Second,
			CommandKeys:  map[string]string{"windows": "commandWindows", "darwin": "commandDarwin", "linux": "commandLinux"},
			HandlerKeys:  []string{"command", "commandWindows", "commandDarwin", "commandLinux", "matcher", "timeout", "failurePolicy", "description"},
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
			IgnoreMatcher: []string{
				"SessionStart", "SessionEnd", "UserPromptSubmit", "TurnComplete", "PreCompact", "PostCompact", "SubagentStart", "SubagentStop",
			},
		},
		Tools: Tools{
			Edit: []string{"writeFile", "edit"}, Shell: []string{"shell"}, mcpInfix: "__",
			Input: ToolInput{
				Path: []string{"filePath"}, Content: []string{"content"},
				Old: []string{"oldString"}, New: []string{"newString"}, ReplaceAll: []string{"replaceAll"},
				Command: []string{"command"}, Dir: []string{"cwd"},
			},
			Outcome: ToolOutcome{Failed: []Condition{{Field: "tool.isError", Is: "true"}}},
		},
		Payload: Payload{
			Event: "event", Model: "session.modelId", Cwd: "session.cwd",
			Tool: "tool.name", Input: "tool.args", CallID: "tool.callId",
		},
		Rules:       Rules{Placeholders: []string{"${pluginDir}", "${pluginDataDir}", "${cwd}", "${homedir}", "${sep}", "${env:"}},
		Translation: xCodeTranslation,
		Conduct:     xCodeConduct,
	}
}

func xCodeTranslation() Translation {
	const deny = `{"decision":"deny","reason":$TEXT}`
	return Translation{
		Answers: map[Event]Answers{
			Prompt:   {Block: deny, Context: `{"decision":"modify","context":$TEXT}`},
			PreTool:  {Block: deny, Rewrite: `{"decision":"modify","args":$INPUT}`},
			PostTool: {Context: `{"decision":"modify","output":$APPENDED}`},
		},
		Caveats: map[Event]string{Stop: "sends it after every model request"},
		Renamed: map[string]string{"session_id": "session.sessionId", "agent_type": "agent.name", "compact_summary": "summary"},
		Read:    []string{"readFile"}, MCPSeparator: "__", Result: []string{"tool.output"},
	}
}

func xCodeConduct() Conduct {
	return Conduct{
		Sources: Sources{UserSettings: "settings.json", Manifests: []string{".x-code-plugin/plugin.json", ".claude-plugin/plugin.json"}},
		Loading: Loading{
			Strict: true,
			Handlers: map[string][]Field{"command": {
				mandatory("command", "string"), optional("commandWindows", "string"), optional("commandDarwin", "string"),
				optional("commandLinux", "string"), optional("matcher", "string"), optional("timeout", "count"),
				optional("description", "string"), optional("failurePolicy", "string", "allow", "block"),
			}},
		},
		Switch:   Switch{Plugins: "enabledPlugins", PluginSuffix: "@local"},
		Matchers: Matchers{JavaScript: true, BadMatchAll: true},
		Process: Process{
			Shell: "/bin/sh", Timeout: 5 * time.Second, FailKey: "failurePolicy", FailValue: "block", ReplacesEnv: "${env:",
			Replaces: map[string]string{
				"${pluginDir}": "$PLUGIN", "${pluginDataDir}": "$DATA", "${cwd}": "$CWD", "${homedir}": "$HOME", "${sep}": "$SEP",
			},
		},
		Exchanges: xCodeExchanges(),
	}
}

func xCodeExchanges() map[string]Exchange {
	session := []Field{
		sent("event", "string", `"$EVENT"`),
		mandatory("session", "object"), sent("session.cwd", "string", `"$CWD"`), usual("session.modelId", "string", `"provider:model-1"`),
		usual("plugin.id", "string", `"$PLUGIN_ID"`), usual("plugin.dir", "string", `"$PLUGIN"`),
	}
	tool := plus(session, mandatory("tool", "object"), mandatory("tool.name", "string"), mandatory("tool.args", ""),
		sent("tool.callId", "string", `"call_1"`))
	calls := []Call{
		{"shell", sampleCommand, `"hello\n"`},
		{"writeFile", `{"filePath":"$CWD/x7-doctor.txt","content":"hello\n"}`, `""`},
		{"edit", `{"filePath":"$CWD/x7-doctor.txt","oldString":"hello","newString":"goodbye"}`, `""`},
		{"server__tool", `{}`, `"hello"`},
	}
	return map[string]Exchange{
		"":             {Input: session},
		"SessionStart": {Input: session}, "SessionEnd": {Input: session},
		"UserPromptSubmit": {
			Input: plus(session, sent("prompt", "string", samplePrompt)),
			Rulings: []Ruling{
				{If: "decision", Is: "deny", Verdict: Block, Reason: "reason"}, {If: "context", Verdict: Context, Reason: "context"},
			},
		},
		"PreToolUse": {
			Input: tool, Subject: "tool.name", Calls: calls,
			Rulings: []Ruling{{If: "decision", Is: "deny", Verdict: Deny, Reason: "reason"}, {If: "decision", Is: "modify", Verdict: Modify}},
		},
		"PostToolUse": {
			Input:   plus(tool, optional("tool.output", "string"), usual("tool.isError", "boolean", "false")),
			Subject: "tool.name", Calls: calls, Result: "tool.output",
			Rulings: []Ruling{{If: "decision", Is: "modify", Verdict: Feedback, Reason: "output"}},
		},
		"TurnComplete": {
			Input: plus(session, usual("turn", "count", "1"),
				usual("tokenUsage", "object", `{"inputTokens":100,"outputTokens":20,"totalTokens":120}`)),
		},
	}
}

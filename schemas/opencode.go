package schemas

func openCode() *Editor {
	editor := &Editor{
		Name: "opencode", Title: "OpenCode", Program: "opencode",
		Files: Files{
			Dir: ".opencode", Hooks: "plugins/x7.js", Settings: "opencode.json",
			UserDir: ".config/opencode", Loads: FromGitRootDown,
		},
		Shape:  pluginShape("opencode.js"),
		Events: pluginEvents(PortableEvents()...),
		Tools: Tools{
			Edit: []string{"write", "edit", "apply_patch"}, Shell: []string{"bash"},
			// An MCP tool is called SERVER_TOOL.
			mcpInfix: "_", mcpUnless: []string{"plan_enter", "plan_exit"},
			Input: ToolInput{
				Path: []string{"filePath"}, Content: []string{"content"}, Patch: []string{"patchText"},
				Old: []string{"oldString"}, New: []string{"newString"}, ReplaceAll: []string{"replaceAll"},
				Command: []string{"command"}, Dir: []string{"workdir"},
			},
			Outcome: agentEventOutcome(),
		},
		// Kilo CLI sets OPENCODE too, but not OPENCODE_PID. The plugin sets X7_CONVERSATION.
		Payload:     agentEventPayload("OPENCODE_PID", "X7_CONVERSATION"),
		Translation: openCodeTranslation,
		NextStep:    "OpenCode loads plugins only when it starts: restart it.",
	}
	editor.Conduct = func() Conduct { return pluginConduct(editor, "1.19.5", openCodeCalls()) }
	return editor
}

func openCodeTranslation() Translation {
	translation := pluginTranslation("_", "read")
	translation.Caveats = map[Event]string{
		SessionStart: "sends it with a session's first prompt",
		Stop:         "ends its `run` command whatever a hook says",
	}
	return translation
}

func openCodeCalls() []Call {
	return []Call{
		{"bash", sampleCommand, `"hello\n"`},
		{"write", `{"filePath":"$CWD/x7-doctor.txt","content":"hello\n"}`, `"Wrote file successfully."`},
		{"edit", `{"filePath":"$CWD/x7-doctor.txt","oldString":"hello","newString":"goodbye"}`, `"Edit applied successfully."`},
		{"apply_patch", `{"patchText":"*** Begin Patch\n*** Add File: x7-doctor.txt\n+hello\n*** End Patch"}`, `"Success."`},
		{"read", `{"filePath":"$CWD/x7-doctor.txt"}`, `"hello"`},
		{"server_tool", `{}`, `"hello"`},
	}
}

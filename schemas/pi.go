package schemas

func pi() *Editor {
	editor := &Editor{
		Name: "pi", Title: "Pi", Program: "pi",
		Files: Files{
			Dir: ".pi", Hooks: "extensions/x7.js", Settings: "settings.json",
			UserDir: ".pi/agent", UserDirVar: "PI_CODING_AGENT_DIR", Loads: FromStartFolder,
		},
		Shape:  pluginShape("pi.js"),
		Events: pluginEvents(SessionStart, SessionEnd, Prompt, Stop, PreTool, PostTool, PreCompact, PostCompact),
		Tools: Tools{
			Edit: []string{"write", "edit"}, Shell: []string{"bash", "powershell"}, mcpPrefix: "mcp__",
			Input: ToolInput{
				Path: []string{"path"}, Content: []string{"content"},
				Edits: []string{"edits"}, Old: []string{"oldText"}, New: []string{"newText"},
				Command: []string{"command"},
			},
			Outcome: agentEventOutcome(),
		},
		// The user's own ! commands get PI_CODING_AGENT too, but not the session's id.
		Payload:     agentEventPayload("PI_SESSION_ID", "PI_SESSION_ID"),
		Translation: func() Translation { return pluginTranslation("__", "read") },
		NextStep:    "Pi loads extensions when it starts, and a project's only if you trust the folder: restart it, and say yes if it asks.",
	}
	editor.Conduct = func() Conduct { return piConduct(editor) }
	return editor
}

func piConduct(editor *Editor) Conduct {
	conduct := pluginConduct(editor, "1.10.0", []Call{
		{"bash", sampleCommand, `"hello\n"`},
		{"write", `{"path":"$CWD/x7-doctor.txt","content":"hello\n"}`, `"Successfully wrote to x7-doctor.txt"`},
		{"edit", `{"path":"$CWD/x7-doctor.txt","edits":[{"oldText":"hello","newText":"goodbye"}]}`, `"Successfully replaced 1 block(s)."`},
		{"read", `{"path":"$CWD/x7-doctor.txt"}`, `"hello"`},
		{"mcp__server__tool", `{}`, `"hello"`},
	})
	conduct.Folders = &FolderTrust{
		File: "trust.json", Trusted: "true", Distrusted: "false", Inherited: true,
		Remedy: "Start pi here and trust the folder when it asks, or pass --approve.",
	}
	return conduct
}

package schemas

import "time"

func cline() *Editor {
	editor := &Editor{
		Name: "cline", Title: "Cline CLI", Program: "cline",
		Files:  Files{Dir: ".cline", Hooks: "plugins/x7.js", UserDirVar: "CLINE_DIR", Loads: FromGitRoot},
		Shape:  pluginShape("cline.js"),
		Events: pluginEvents(SessionStart, Prompt, Stop, PreTool, PostTool, SubagentStart, SubagentStop),
		Tools: Tools{
			Edit: []string{"editor", "apply_patch"}, Shell: []string{"run_commands"}, mcpInfix: "__",
			Input: ToolInput{
				Path: []string{"path"}, Content: []string{"new_text"}, InsertAt: []string{"insert_line"}, Patch: []string{"input"},
				Old: []string{"old_text"}, New: []string{"new_text"},
				Commands: []string{"commands"},
			},
			Outcome: agentEventOutcome(),
		},
		// This variable is meant for something else, but it is the only mark on Cline's shell.
		Payload:     agentEventPayload("CLINE_CONNECTOR_CLI_LAUNCH", ""),
		Translation: clineTranslation,
		NextStep:    "Cline CLI loads plugins only when it starts: restart it.",
	}
	// Cline gives a plugin three seconds for an event, and drops one that overruns them five times in a row.
	editor.Shape.CutOff = 2800 * time.Millisecond
	editor.Conduct = func() Conduct { return clineConduct(editor) }
	return editor
}

func clineTranslation() Translation {
	translation := pluginTranslation("__")
	delete(translation.Answers, Stop)
	translation.ReadSeveral = []string{"read_files"}
	return translation
}

func clineConduct(editor *Editor) Conduct {
	const result = `"{\"success\":true}"`
	conduct := pluginConduct(editor, "3.0.76", []Call{
		{"run_commands", `{"commands":["echo hello"]}`, result},
		{"editor", `{"path":"$CWD/x7-doctor.txt","new_text":"hello\n"}`, result},
		{"apply_patch", `{"input":"*** Begin Patch\n*** Add File: x7-doctor.txt\n+hello\n*** End Patch"}`, result},
		{"read_files", `{"files":[{"path":"$CWD/x7-doctor.txt"}]}`, result},
		{"server__tool", `{}`, result},
	})
	// Nothing makes Cline go on once it has stopped.
	conduct.Exchanges[string(Stop)] = Exchange{Input: conduct.Exchanges[string(Stop)].Input}
	return conduct
}

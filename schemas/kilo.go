package schemas

// kilo is derived from OpenCode. It has the same plugin interface, other folders and more tools.
func kilo() *Editor {
	editor := openCode()
	editor.Name, editor.Title, editor.Program = "kilo", "Kilo CLI", "kilo"
	editor.Files.Dir, editor.Files.UserDir, editor.Files.Settings = ".kilo", ".config/kilo", "kilo.json"
	editor.Tools.Shell = append(editor.Tools.Shell, "background_process")
	editor.Tools.mcpUnless = append(editor.Tools.mcpUnless, "semantic_search")
	editor.Payload.ShellVar = "KILO_PID"
	editor.NextStep = "Kilo CLI loads plugins only when it starts: restart it."
	editor.Conduct = func() Conduct { return pluginConduct(editor, "7.7.7", openCodeCalls()) }
	return editor
}

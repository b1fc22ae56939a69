package editorfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

const (
	windows = "windows"
	// anyOS asks for the command that is meant for no system in particular.
	anyOS = ""
)

func systems() []string { return []string{windows, "darwin", "linux"} }

// wantedHook returns a hook with its commands and fields, and with no event yet. Its Command is "" if
// the hook has none for this OS.
func (r *renderer) wantedHook(h declaredHook) (format.Hook, error) {
	shape := r.editor.Shape
	hook := format.Hook{Name: h.Name, Counting: h.counting, Timeout: h.Timeout, Replaces: slices.Clone(h.Replaces)}
	var err error
	hook.Command, err = r.commandOn(h, r.machine.OS)
	if err != nil {
		return format.Hook{}, err
	}
	// Where this OS can have an override, the main command is left to say the same on every machine.
	general, _ := r.commandOn(h, anyOS)
	if shape.CommandKeys[r.machine.OS] != "" && general != "" {
		hook.Command = general
	}
	if hook.Command == "" {
		r.warn("hook %q has no command for %s, so %s does not get it", h.Name, r.machine.OS, r.editor.Title)
		return format.Hook{}, nil
	}
	if hook.Command != general {
		r.hooksFile.OSSpecific = append(r.hooksFile.OSSpecific, hook.Command)
	}
	written := []string{hook.Command}
	for _, system := range append(systems(), anyOS) {
		switch text, err := r.commandOn(h, system); {
		case err != nil:
			// A path that another OS cannot take is refused when x7 runs there.
		case text == "" || text == hook.Command:
		case shape.CommandKeys[system] != "":
			hook.Overrides = append(hook.Overrides, format.Override{OS: system, Command: text})
			written = append(written, text)
		case h.counting == "":
			// A teammate on that OS may have committed this spelling.
			hook.Replaces = append(hook.Replaces, text)
		}
	}
	hook.Replaces = append(hook.Replaces, r.releasedScriptCommands(h)...)
	for _, field := range jsonedit.Value(string(h.Fields[r.editor.Name])).Children() {
		if key := field.Key(); key == shape.Keys.Command || key == shape.Keys.Matcher || key == "" {
			return format.Hook{}, fmt.Errorf("`fields:` cannot set %q: remove it", key)
		}
		hook.Fields = append(hook.Fields, format.Field{Key: field.Key(), Value: field.JSON()})
		r.hooksFile.LocalPath = append(r.hooksFile.LocalPath, r.paths.localStrings(field)...)
	}
	return hook, r.checkCommands(h, written)
}

// checkCommands refuses commands for which the editor would drop the file, and notes those with a local path.
func (r *renderer) checkCommands(h declaredHook, commands []string) error {
	for _, text := range commands {
		if banned := r.editor.Rules.ForbiddenInCommand; banned != "" && strings.Contains(text, banned) {
			return fmt.Errorf("%s ignores a hooks file that has %s in a command: move %q into a script", r.editor.Title, banned, text)
		}
		_, callsX7 := command.Recognise(text, r.state.Binary)
		callsX7 = callsX7 && (h.counting != "" || h.Script != "" || h.portable != nil)
		scriptIsLocal := h.Script != "" && command.IsLocalPath(r.paths.script(h.Script))
		scriptIsLocal = scriptIsLocal || (h.portable != nil && command.IsLocalPath(h.portable.ConfigDir))
		if r.paths.mentionsMachine(text) || (callsX7 && (r.paths.binaryIsLocal() || scriptIsLocal)) {
			r.hooksFile.LocalPath = append(r.hooksFile.LocalPath, text)
		}
	}
	return nil
}

// commandOn returns a hook's command on an OS, or "" if it has none.
func (r *renderer) commandOn(h declaredHook, system string) (string, error) {
	return r.commandInForm(h, system, command.FormFor(r.editor, system))
}

// releasedScriptCommands returns how the first release spelt a script's hook, which had no shared forms.
// A file that a teammate committed may still hold one of these.
func (r *renderer) releasedScriptCommands(h declaredHook) []string {
	var commands []string
	for _, system := range []string{anyOS, windows} {
		form := command.FormFor(r.editor, system)
		if h.Script == "" || h.RunOn[system] != "" || !form.Shared {
			continue
		}
		form.Shared = false
		if text, err := r.commandInForm(h, system, form); err == nil {
			commands = append(commands, text)
		}
	}
	return commands
}

func (r *renderer) commandInForm(h declaredHook, system string, form command.Form) (string, error) {
	binary := r.paths.fromHome(r.state.Binary)
	switch {
	case h.RunOn[system] != "":
		return h.RunOn[system], nil
	case h.portable != nil:
		return h.portable.command(r.editor, form, binary)
	case h.counting != "":
		return form.Call(binary, h.counting, "--editor", r.editor.Name), form.Check(r.editor, binary)
	case h.Script != "":
		script := r.paths.script(h.Script)
		return form.Run(binary, script), cmp.Or(form.Check(r.editor, binary), form.Check(r.editor, script))
	}
	return h.Run, nil
}

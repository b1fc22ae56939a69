package editorfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

const windows = "windows"

func systems() []string { return []string{windows, "darwin", "linux"} }

// handler returns a hook's handler, with no event yet. It is the zero handler if the hook has no command for this OS.
func (r *renderer) handler(h hook) (handler, error) {
	w := handler{Hook: h.Name, Counting: h.counting, Replaces: slices.Clone(h.Replaces)}
	shape, fields := r.editor.Shape, object{json: "{}"}
	here, err := r.commandOn(h, r.m.OS)
	if err != nil {
		return handler{}, err
	}
	// Where this OS has a key of its own, "command" is left to say the same on every machine.
	general, _ := r.commandOn(h, "")
	main := here
	if shape.CommandKeys[r.m.OS] != "" && general != "" {
		main = general
	}
	if main == "" {
		r.warn("hook %q has no command for %s, so %s does not get it", h.Name, r.m.OS, r.editor.Title)
		return handler{}, nil
	}
	if main != general {
		r.hooks.OSSpecific = append(r.hooks.OSSpecific, main)
	}
	if shape.Typed {
		fields.set(typeKey, `"command"`)
	}
	fields.set(commandKey, jsonedit.Quote(main))
	written := []string{main}
	for _, system := range append(systems(), "") {
		// A path that another OS cannot take is refused when x7 runs there.
		text, err := r.commandOn(h, system)
		switch key := shape.CommandKeys[system]; {
		case err != nil || text == "" || text == main:
		case key != "":
			fields.set(key, jsonedit.Quote(text))
			written = append(written, text)
		case h.counting == "":
			w.Replaces = append(w.Replaces, text) // a teammate on that OS may have committed it
		}
	}
	if h.Timeout > 0 {
		fields.set(timeoutKey, strconv.FormatFloat(float64(h.Timeout)/float64(shape.TimeoutUnit), 'f', -1, 64))
	}
	for _, field := range jsonedit.Value(string(h.Fields[r.editor.Name])).Children() {
		if key := field.Key(); key == commandKey || key == matcherKey || key == "" {
			return handler{}, fmt.Errorf("`fields:` cannot set %q: remove it", key)
		}
		fields.set(field.Key(), field.JSON())
		r.noteLocalPaths(&r.hooks, field)
	}
	w.call, w.Fields = callOf(jsonedit.Value(fields.json)), fields.json
	return w, cmp.Or(fields.err, r.vet(h, written))
}

// vet refuses commands for which the editor would drop the file, and notes those with a local path.
func (r *renderer) vet(h hook, commands []string) error {
	for _, text := range commands {
		if banned := r.editor.Rules.ForbiddenInCommand; banned != "" && strings.Contains(text, banned) {
			return fmt.Errorf("%s ignores a hooks file that has %s in a command: move %q into a script", r.editor.Title, banned, text)
		}
		_, callsX7 := command.Recognise(text, r.state.Binary)
		callsX7 = callsX7 && (h.counting != "" || h.Script != "")
		if r.mentionsMachine(text) || callsX7 && (r.binaryIsLocal() || h.Script != "" && command.IsLocalPath(r.script(h))) {
			r.hooks.LocalPath = append(r.hooks.LocalPath, text)
		}
	}
	return nil
}

// commandOn returns a hook's command on an OS, or "" if it has none. For no OS in particular, pass "".
func (r *renderer) commandOn(h hook, system string) (string, error) {
	shell := schemas.POSIX
	if system == windows {
		shell = r.editor.Shape.WindowsShell
	}
	binary := r.fromHome(r.state.Binary)
	switch {
	case h.RunOn[system] != "":
		return h.RunOn[system], nil
	case h.counting != "":
		return command.Call(shell, binary, h.counting, "--editor", r.editor.Name), command.Check(r.m, r.editor, shell, binary)
	case h.Script != "":
		script := r.script(h)
		return command.Run(shell, binary, script), cmp.Or(command.Check(r.m, r.editor, shell, binary), command.Check(r.m, r.editor, shell, script))
	}
	return h.Run, nil
}

// script returns the path by which `x7 run` finds a hook's script. In a project's file it is
// relative to the base, which x7 run tries after the hook's folder and those above it. A user's
// file gets no relative path, since any folder that the editor opens could then supply the script.
func (r *renderer) script(h hook) string {
	path := h.Script
	if strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return path
	}
	relative := !command.IsLocalPath(path)
	if relative {
		dir := r.state.Base
		if r.state.File != "" {
			dir = filepath.Dir(r.state.File)
		}
		path = filepath.Join(dir, strings.ReplaceAll(path, `\`, "/"))
	}
	if rel, err := filepath.Rel(r.state.Base, path); err == nil && r.scope != desired.ScopeUser && (relative || filepath.IsLocal(rel)) {
		if strings.HasPrefix(rel, "-") || strings.HasPrefix(rel, "~") {
			return "./" + filepath.ToSlash(rel)
		}
		return filepath.ToSlash(rel)
	}
	return r.fromHome(path)
}

// fromHome spells a path under the home folder with ~, so that it serves other machines too.
func (r *renderer) fromHome(path string) string {
	if rel, ok := under(r.m.Home, path); ok {
		return "~/" + rel
	}
	return filepath.ToSlash(path)
}

func under(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsAbs(dir) && filepath.IsLocal(rel)
}

// binaryIsLocal reports whether hooks name x7 by a path that depends on this machine, or on where
// the project lies in it.
func (r *renderer) binaryIsLocal() bool {
	_, inBase := under(r.state.Base, r.state.Binary)
	_, baseHoldsHome := under(r.state.Base, r.m.Home)
	return command.IsLocalPath(r.fromHome(r.state.Binary)) || inBase && !baseHoldsHome
}

// noteLocalPaths adds to a file's LocalPath each string in a value that mentions this machine.
func (r *renderer) noteLocalPaths(file *File, value *jsonedit.Node) {
	if text := value.Text(); r.mentionsMachine(text) {
		file.LocalPath = append(file.LocalPath, text)
	}
	for _, child := range value.Children() {
		r.noteLocalPaths(file, child)
	}
}

// mentionsMachine reports whether text spells out the home folder or the base, as a whole path.
func (r *renderer) mentionsMachine(text string) bool {
	const inName = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	text = strings.ReplaceAll(text, `\`, "/")
	for _, dir := range []string{r.m.Home, r.state.Base} {
		if dir = strings.ReplaceAll(dir, `\`, "/"); len(dir) < 2 {
			continue
		}
		parts := strings.Split(" "+text+" ", dir)
		for i := 1; i < len(parts); i++ {
			before := strings.TrimRight(parts[i-1], `"'`)
			continuesPath := before != "" && strings.ContainsAny(before[len(before)-1:], inName+"~})")
			if !continuesPath && strings.IndexAny(parts[i], inName) != 0 {
				return true
			}
		}
	}
	return false
}

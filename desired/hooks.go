package desired

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

func (l *loader) hooks(editors []Editor) []Hook {
	var hooks []Hook
	for _, name := range declaredOrder(l.origins, "hooks", l.config.Hooks) {
		d := declaration{loader: l, name: name, path: keyPath("hooks").to(name), config: l.config.Hooks[name]}
		// The local file switches a shared hook off by leaving it no events.
		if len(d.config.Events) == 0 && d.where("events").source == l.source.localFile() && d.has("events") {
			continue
		}
		hooks = append(hooks, d.hook(editors))
	}
	return hooks
}

// declaration is one entry of `hooks`, merged.
type declaration struct {
	*loader
	name   string
	path   keyPath
	config schemas.HookConfig
}

func (d declaration) has(key string) bool { return d.isSet(d.path.to(key)) }

// where falls back on the hook's name for a key that is not set.
func (d declaration) where(keys ...string) position {
	return cmp.Or(d.at[d.path.to(keys...)], d.at[d.path])
}

func (d declaration) refuse(at position, format string, args ...any) {
	d.fail(at, "hook %q: %s", d.name, fmt.Sprintf(format, args...))
}

func (d declaration) caution(at position, format string, args ...any) {
	d.warn(at, "hook %q: %s", d.name, fmt.Sprintf(format, args...))
}

func (d declaration) hook(editors []Editor) Hook {
	hook := Hook{Name: d.name, Events: d.events(), Timeout: d.timeout(), Replaces: d.config.Replaces}
	if strings.TrimSpace(d.name) == "" || strings.ContainsAny(d.name, "\r\n\x00") {
		d.refuse(d.where(), "a hook's name is one line of text")
	}
	for i, name := range d.config.Editors {
		if editor := d.editorNamed(name, d.where("editors", strconv.Itoa(i))); editor != nil {
			hook.Editors = append(hook.Editors, editor.Name)
		}
	}
	if d.has("editors") && len(d.config.Editors) == 0 {
		d.refuse(d.where("editors"), "editors is empty: name some, or leave it out for all")
	}
	d.command(&hook)
	d.selection(&hook)
	for name, fields := range d.config.Fields {
		if object := d.objectJSON(d.path.to("fields", name), fields); object != nil {
			d.checkFields(schemas.EditorNamed(name), fields, object)
			if hook.Fields == nil {
				hook.Fields = map[string]json.RawMessage{}
			}
			hook.Fields[name] = object
		}
	}
	for _, editor := range schemas.Editors() {
		events := nativeEvents(hook, editor)
		if slices.ContainsFunc(editors, func(e Editor) bool { return e.Name == editor.Name }) {
			if len(events) > 0 {
				d.checkAgainst(editor, hook, events)
			}
		} else if slices.Contains(hook.Editors, editor.Name) || slices.ContainsFunc(hook.Events, func(e Event) bool { return e.Owner == editor.Name }) {
			d.caution(d.where(), "%s is not among the editors, so the hook is not installed there", editor.Name)
		}
	}
	if len(hook.Tools) > 0 && len(hook.Events) > 0 && !slices.ContainsFunc(hook.Events, mayConcernTool) {
		d.caution(d.where("tools"), "tools has no effect, since none of its events is about a tool")
	}
	return hook
}

// choose settles two keys that exclude each other: a later layer's choice replaces an earlier one's.
func (d declaration) choose(a, b string) (useA, useB bool) {
	if !d.has(a) || !d.has(b) {
		return d.has(a), d.has(b)
	}
	atA, atB := d.where(a), d.where(b)
	if atA.layer == atB.layer {
		d.refuse(atB, "has both %s and %s: keep one", a, b)
	}
	return atA.layer >= atB.layer, atB.layer > atA.layer
}

func (d declaration) command(hook *Hook) {
	commands := map[string]string{"run": d.config.Run, "windows": d.config.Windows, "darwin": d.config.Darwin, "linux": d.config.Linux}
	maps.DeleteFunc(commands, func(key, _ string) bool {
		use, _ := d.choose(key, "script")
		return !use
	})
	for key, command := range commands {
		// Further on, such a character may well be part of a message.
		if program, _, _ := strings.Cut(command, " "); lookalike(program) != "" {
			d.caution(d.where(key), "%s starts with %q, which has %s", key, program, lookalike(program))
		}
	}
	if len(commands) == 0 {
		hook.Script = d.config.Script
		if !d.has("script") {
			d.refuse(d.where(), "has no command: add run or script")
		}
	}
	hook.Run = commands["run"]
	if delete(commands, "run"); len(commands) > 0 {
		hook.RunOn = commands
	}
}

func (d declaration) selection(hook *Hook) {
	useTools, useMatcher := d.choose("tools", "matcher")
	if useMatcher {
		hook.Matcher = d.config.Matcher
	}
	if !useTools {
		return
	}
	kinds := []string{string(schemas.ShellTool), string(schemas.EditTool), string(schemas.MCPTool)}
	for i, name := range d.config.Tools {
		if kind := strings.ToLower(name); slices.Contains(kinds, kind) {
			hook.Tools = append(hook.Tools, schemas.ToolKind(kind))
		} else {
			d.refuse(d.where("tools", strconv.Itoa(i)), "unknown kind of tool %q; %s", name, toolAdvice(name, kinds))
		}
	}
}

func toolAdvice(name string, kinds []string) string {
	same := func(tool string) bool { return strings.EqualFold(tool, name) }
	for _, editor := range schemas.Editors() {
		if slices.ContainsFunc(editor.Tools.Shell, same) {
			return advice(string(schemas.ShellTool), kinds)
		}
		if slices.ContainsFunc(editor.Tools.Edit, same) {
			return advice(string(schemas.EditTool), kinds)
		}
	}
	return advice(name, kinds) + " (an editor's own tool names go in matcher)"
}

func (d declaration) timeout() time.Duration {
	text, at := strings.ReplaceAll(d.config.Timeout, " ", ""), d.where("timeout")
	if text == "" {
		return 0
	}
	timeout, err := time.ParseDuration(text)
	switch _, bare := jsonNumber(text); {
	case err == nil && timeout <= 0:
		d.refuse(at, "timeout must be above zero; leave it out for the editor's default")
	case bare:
		d.refuse(at, "timeout needs a unit, since editors differ in theirs: write %ss or %sms", text, text)
	case err != nil:
		d.refuse(at, "timeout %q is not a duration such as 5s, 500ms or 2m", d.config.Timeout)
	case timeout%time.Millisecond != 0:
		d.refuse(at, "timeout %s is not a whole number of milliseconds", text)
	default:
		return timeout
	}
	return 0
}

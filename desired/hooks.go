package desired

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/desired/internal/editorrules"
	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// resolveHooks returns the declared hooks, checked against the editors that will get them.
func (l *loader) resolveHooks(editors []Editor) []Hook {
	var hooks []Hook
	for _, name := range l.merged.HookNames() {
		entry := hookEntry{name: name, config: l.merged.Config.Hooks[name], merged: l.merged, problems: l.problems}
		// A file switches off a hook from beneath by leaving it no events. The local file may outlive that hook.
		eventsAt := entry.position("events")
		isOverride := l.merged.IsSetBeneath(entry.key(), eventsAt) || filepath.Base(eventsAt.Origin) == schemas.LocalConfigFile
		if entry.has("events") && len(entry.config.Events) == 0 && isOverride {
			continue
		}
		hook := entry.resolve()
		hook.Portable = l.resolvePortable(entry, hook)
		checkHookInEditors(entry, hook, editors, l.conducts)
		hooks = append(hooks, hook)
	}
	return hooks
}

// hookEntry is one entry of `hooks`, with its layers merged.
type hookEntry struct {
	name     string
	config   schemas.HookConfig
	merged   *layers.Merged
	problems *problem.List
}

func (h hookEntry) key(names ...string) layers.Key {
	return layers.Key("hooks").Child(h.name).Child(names...)
}

func (h hookEntry) has(name string) bool { return h.merged.IsSet(h.key(name)) }

// position returns where a key below the hook is set, or where the hook is if that key is not.
func (h hookEntry) position(names ...string) problem.Position {
	return cmp.Or(h.merged.Position(h.key(names...)), h.merged.Position(h.key()))
}

func (h hookEntry) fail(at problem.Position, format string, args ...any) {
	h.problems.Fail(at, "hook %q: %s", h.name, fmt.Sprintf(format, args...))
}

func (h hookEntry) warn(at problem.Position, format string, args ...any) {
	h.problems.Warn(at, "hook %q: %s", h.name, fmt.Sprintf(format, args...))
}

// resolve builds the Hook, and reports the mistakes that hold whichever editors are configured.
func (h hookEntry) resolve() Hook {
	if strings.TrimSpace(h.name) == "" || strings.ContainsAny(h.name, "\r\n\x00") {
		h.fail(h.position(), "a hook's name is one line of text")
	}
	hook := Hook{
		Name:     h.name,
		Events:   h.resolveEvents(),
		Editors:  h.resolveEditors(),
		Timeout:  h.resolveTimeout(),
		Replaces: h.config.Replaces,
		Fields:   h.resolveFields(),
	}
	hook.Run, hook.RunOn, hook.Script = h.resolveCommand()
	useTools, useMatcher := h.chooseBetween("tools", "matcher")
	if useTools {
		hook.Tools = h.resolveTools()
	}
	if useMatcher {
		hook.Matcher = h.config.Matcher
	}
	if len(hook.Tools) > 0 && len(hook.Events) > 0 && !slices.ContainsFunc(hook.Events, mayConcernTool) {
		h.warn(h.position("tools"), "tools has no effect, since none of its events is about a tool")
	}
	return hook
}

func (h hookEntry) resolveEvents() []Event {
	if len(h.config.Events) == 0 {
		h.fail(h.position("events"), "has no events: add some, such as `events: [stop]`")
	}
	var events []Event
	for i, written := range h.config.Events {
		event, ok := h.resolveEvent(written, h.position("events", strconv.Itoa(i)))
		if ok && !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	return events
}

// resolveEvent reads a portable event such as "stop", or a native one such as "git:pre-push".
func (h hookEntry) resolveEvent(written string, at problem.Position) (Event, bool) {
	owner, name, isNative := strings.Cut(written, ":")
	if !isNative {
		if !slices.Contains(schemas.PortableEvents(), schemas.Event(written)) {
			h.fail(at, "unknown event %q; %s", written, editorrules.SuggestEvent(written))
			return Event{}, false
		}
		return Event{Name: written}, true
	}
	owner, name = strings.ToLower(strings.TrimSpace(owner)), strings.TrimSpace(name)
	if owner == Git {
		if !slices.Contains(schemas.GitHookNames(), name) {
			h.fail(at, "git has no hook %q; %s", name, problem.Suggest(name, schemas.GitHookNames()))
			return Event{}, false
		}
		return Event{Owner: Git, Name: name}, true
	}
	editor := schemas.EditorNamed(owner)
	if editor == nil {
		h.fail(at, "unknown editor %q in the event %q; %s", owner, written, problem.Suggest(owner, append(editorrules.Names(), Git)))
		return Event{}, false
	}
	complaint, usable := editorrules.CheckNativeEvent(editor, name)
	if !usable {
		h.fail(at, "%s", complaint)
	} else if complaint != "" {
		h.warn(at, "%s", complaint)
	}
	return Event{Owner: editor.Name, Name: name}, usable
}

// mayConcernTool reports whether an event is about a tool call. A native event that has no portable name might be.
func mayConcernTool(event Event) bool {
	portable := schemas.Event(event.Name)
	if editor := schemas.EditorNamed(event.Owner); editor != nil {
		portable = editor.Events.PortableName(event.Name)
	}
	return portable == schemas.PreTool || portable == schemas.PostTool || portable == ""
}

func (h hookEntry) resolveEditors() []string {
	if h.has("editors") && len(h.config.Editors) == 0 {
		h.fail(h.position("editors"), "editors is empty: name some, or leave it out for all")
	}
	var names []string
	for i, written := range h.config.Editors {
		editor, err := editorrules.Lookup(written)
		if err != nil {
			h.problems.Fail(h.position("editors", strconv.Itoa(i)), "%v", err)
			continue
		}
		names = append(names, editor.Name)
	}
	return names
}

// chooseBetween settles two keys that exclude each other. The one from the later layer wins, and it
// is a mistake if one layer sets both.
func (h hookEntry) chooseBetween(a, b string) (useA, useB bool) {
	if !h.has(a) || !h.has(b) {
		return h.has(a), h.has(b)
	}
	atA, atB := h.position(a), h.position(b)
	if atA.Layer == atB.Layer {
		h.fail(atB, "has both %s and %s: keep one", a, b)
	}
	return atA.Layer >= atB.Layer, atB.Layer > atA.Layer
}

// resolveCommand returns either commands or a script, as the fields of Hook with these names hold them.
func (h hookEntry) resolveCommand() (run string, runOn map[string]string, script string) {
	written := map[string]string{"run": h.config.Run, "windows": h.config.Windows, "darwin": h.config.Darwin, "linux": h.config.Linux}
	commands := map[string]string{}
	for name, command := range written {
		useCommand, _ := h.chooseBetween(name, "script")
		if !useCommand {
			continue
		}
		commands[name] = command
		// Only the first word is checked. Further on, an odd character may well be part of a message.
		program, _, _ := strings.Cut(command, " ")
		if character := problem.Lookalike(program); character != "" {
			h.warn(h.position(name), "%s starts with %q, which has %s", name, program, character)
		}
	}
	if len(commands) == 0 {
		if !h.has("script") {
			h.fail(h.position(), "has no command: add run or script")
		}
		return "", nil, h.config.Script
	}
	run = commands["run"]
	delete(commands, "run")
	if len(commands) == 0 {
		return run, nil, ""
	}
	return run, commands, ""
}

func (h hookEntry) resolveTools() []schemas.ToolKind {
	var kinds []schemas.ToolKind
	for i, written := range h.config.Tools {
		kind, err := editorrules.ToolKind(written)
		if err != nil {
			h.fail(h.position("tools", strconv.Itoa(i)), "%v", err)
			continue
		}
		kinds = append(kinds, kind)
	}
	return kinds
}

func (h hookEntry) resolveTimeout() time.Duration {
	text, at := strings.ReplaceAll(h.config.Timeout, " ", ""), h.position("timeout")
	if text == "" {
		return 0
	}
	timeout, err := time.ParseDuration(text)
	_, isBareNumber := layers.JSONNumber(text)
	switch {
	case err == nil && timeout <= 0:
		h.fail(at, "timeout must be above zero; leave it out for the editor's default")
	case isBareNumber:
		h.fail(at, "timeout needs a unit, since editors differ in theirs: write %ss or %sms", text, text)
	case err != nil:
		h.fail(at, "timeout %q is not a duration such as 5s, 500ms or 2m", h.config.Timeout)
	case timeout%time.Millisecond != 0:
		h.fail(at, "timeout %s is not a whole number of milliseconds", text)
	default:
		return timeout
	}
	return 0
}

// resolveFields returns the native handler fields by editor, or nil if there are none.
func (h hookEntry) resolveFields() map[string]json.RawMessage {
	byEditor := map[string]json.RawMessage{}
	for editor, fields := range h.config.Fields {
		if object := h.merged.ObjectJSON(h.key("fields", editor), fields); object != nil {
			byEditor[editor] = object
		}
	}
	if len(byEditor) == 0 {
		return nil
	}
	return byEditor
}

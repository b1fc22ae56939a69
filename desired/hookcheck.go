package desired

import (
	"encoding/json"
	"slices"

	"github.com/x7-code-line/x7/desired/internal/editorrules"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// checkHookInEditors reports what in a hook an editor would reject or ignore.
func checkHookInEditors(entry hookEntry, hook Hook, configured []Editor, conducts editorrules.Conducts) {
	for _, editor := range schemas.Editors() {
		if fields := hook.Fields[editor.Name]; fields != nil {
			checkHandlerFields(entry, editor, conducts.Of(editor), fields)
		}
		isConfigured := slices.ContainsFunc(configured, func(other Editor) bool { return other.Name == editor.Name })
		if !isConfigured {
			if namesEditor(hook, editor.Name) {
				entry.warn(entry.position(), "%s is not among the editors, so the hook is not installed there", editor.Name)
			}
			continue
		}
		events := nativeEvents(hook, editor)
		if len(events) == 0 {
			continue
		}
		if hook.Timeout > 0 {
			checkTimeout(entry, editor, conducts.Of(editor), hook, events)
		}
		readsMatcher := slices.ContainsFunc(events, func(event string) bool { return !slices.Contains(editor.Events.IgnoreMatcher, event) })
		if hook.Matcher != "" && readsMatcher && hook.Portable == nil {
			if cause := editorrules.MatcherFault(hook.Matcher, editor.Title, conducts.Of(editor).Matchers); cause != "" {
				entry.fail(entry.position("matcher"), "matcher %q is not a valid regular expression: %s", hook.Matcher, cause)
			}
		}
	}
}

// namesEditor reports whether a hook lists an editor, or has one of its native events.
func namesEditor(hook Hook, name string) bool {
	return slices.Contains(hook.Editors, name) || slices.ContainsFunc(hook.Events, func(event Event) bool { return event.Owner == name })
}

// nativeEvents lists the events on which an editor gets a hook.
func nativeEvents(hook Hook, editor *schemas.Editor) []string {
	getsPortableEvents := len(hook.Editors) == 0 || slices.Contains(hook.Editors, editor.Name)
	var names []string
	for _, event := range hook.Events {
		if event.Owner == editor.Name {
			names = append(names, event.Name)
		} else if event.Owner == "" && getsPortableEvents {
			names = append(names, editor.Events.Portable[schemas.Event(event.Name)]...)
		}
	}
	return names
}

// checkHandlerFields checks the types of native fields, and keeps them from overriding the fields that
// x7 writes and recognises a handler by.
func checkHandlerFields(entry hookEntry, editor *schemas.Editor, conduct schemas.Conduct, fields json.RawMessage) {
	// hookKeyFor maps each field that x7 writes to the key of x7.yaml that sets it.
	hookKeyFor := map[string]string{"command": "run", "type": "run", "timeout": "timeout", "matcher": "matcher"}
	hookKeyFor[editor.Shape.Keys.Timeout] = "timeout"
	for system, field := range editor.Shape.CommandKeys {
		hookKeyFor[field] = system
	}
	known := slices.Clone(editor.Shape.HandlerKeys)
	for _, field := range conduct.Loading.Handlers["command"] {
		if !slices.Contains(known, field.Path) {
			known = append(known, field.Path)
		}
		requirement := editorrules.UnmetRequirement(field, fields)
		if requirement != "" && hookKeyFor[field.Path] == "" {
			entry.fail(entry.position("fields", editor.Name, field.Path), "%s rejects the hook unless %s", editor.Title, requirement)
		}
	}
	known = slices.DeleteFunc(known, func(field string) bool { return hookKeyFor[field] != "" })
	for field := range entry.config.Fields[editor.Name] {
		at := entry.position("fields", editor.Name, field)
		if hookKey := hookKeyFor[field]; hookKey != "" {
			entry.fail(at, "x7 writes the field %q itself: use the hook's %s key", field, hookKey)
		} else if !slices.Contains(known, field) {
			entry.warn(at, "%s is not known to have the field %q; %s", editor.Title, field, problem.Suggest(field, known))
		}
	}
}

// checkTimeout refuses a timeout that the editor would reject, and warns of one that it cuts short.
func checkTimeout(entry hookEntry, editor *schemas.Editor, conduct schemas.Conduct, hook Hook, events []string) {
	shape, timeout, at := editor.Shape, hook.Timeout, entry.position("timeout")
	// x7 itself times a portable hook. It keeps within the editor's limit, and gives the editor whole seconds.
	isPastLimit := shape.MaxTimeout > 0 && timeout > shape.MaxTimeout
	if isPastLimit && hook.Portable != nil {
		entry.warn(at, "%s stops a hook after %s, whatever its timeout", editor.Title, shape.MaxTimeout)
	} else if isPastLimit {
		entry.fail(at, "timeout %s is past %s's limit of %s: lower it, or leave %s out of the hook's editors",
			entry.config.Timeout, editor.Title, shape.MaxTimeout, editor.Name)
	}
	if shape.WholeTimeout && timeout%shape.TimeoutUnit != 0 && hook.Portable == nil {
		roundedUp := timeout.Truncate(shape.TimeoutUnit) + shape.TimeoutUnit
		entry.fail(at, "%s drops its whole file unless a timeout is whole seconds: write %s", editor.Title, roundedUp)
	}
	for _, event := range events {
		if limit := conduct.Process.Limits[event].Max; limit > 0 && timeout > limit {
			entry.warn(at, "%s stops a hook on %s after %s, whatever its timeout", editor.Title, event, limit)
		}
	}
}

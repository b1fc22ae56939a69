package desired

import (
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

func (d declaration) events() []Event {
	if len(d.config.Events) == 0 {
		d.refuse(d.where("events"), "has no events: add some, such as `events: [stop]`")
	}
	var events []Event
	for i, text := range d.config.Events {
		if event, ok := d.event(text, d.where("events", strconv.Itoa(i))); ok && !slices.Contains(events, event) {
			events = append(events, event)
		}
	}
	return events
}

func (d declaration) event(text string, at position) (Event, bool) {
	owner, name, native := strings.Cut(text, ":")
	if !native {
		if slices.Contains(schemas.PortableEvents(), schemas.Event(text)) {
			return Event{Name: text}, true
		}
		d.refuse(at, "unknown event %q; %s", text, portableAdvice(text))
		return Event{}, false
	}
	owner, name = strings.ToLower(strings.TrimSpace(owner)), strings.TrimSpace(name)
	if owner == Git {
		if slices.Contains(schemas.GitHookNames(), name) {
			return Event{Git, name}, true
		}
		d.refuse(at, "git has no hook %q; %s", name, advice(name, schemas.GitHookNames()))
		return Event{}, false
	}
	editor := schemas.EditorNamed(owner)
	if editor == nil {
		d.refuse(at, "unknown editor %q in the event %q; %s", owner, text, advice(owner, append(editorNames(), Git)))
		return Event{}, false
	}
	return Event{editor.Name, name}, d.checkNative(editor, name, at)
}

// checkNative lets an unknown event pass with a warning where it can do no harm: editors gain events.
func (d declaration) checkNative(editor *schemas.Editor, name string, at position) bool {
	known := editor.Events.Native()
	if slices.Contains(known, name) {
		return true
	}
	portable, other := schemas.Event(name), editorWithEvent(name)
	if other != nil {
		portable = other.Events.PortableName(name)
	}
	hint := advice(name, known)
	if names := editor.Events.Portable[portable]; len(names) > 0 {
		hint = advice(names[0], known)
	}
	switch {
	case other != nil:
		d.refuse(at, "%q is an event of %s, not of %s; %s", name, other.Title, editor.Title, hint)
	case editor.Rules.DropsUnknownEvent:
		d.refuse(at, "%s has no event %q, and would drop its whole file; %s", editor.Title, name, hint)
	case name == "" || strings.ContainsAny(name, " ,:") || slices.Contains(schemas.PortableEvents(), portable):
		d.refuse(at, "%s has no event %q; %s", editor.Title, name, hint)
	default:
		d.caution(at, "%s is not known to have the event %q; %s", editor.Title, name, hint)
		return true
	}
	return false
}

func editorWithEvent(name string) *schemas.Editor {
	for _, editor := range schemas.Editors() {
		if slices.Contains(editor.Events.Native(), name) {
			return editor
		}
	}
	return nil
}

func portableAdvice(text string) string {
	var names []string
	for _, event := range schemas.PortableEvents() {
		names = append(names, string(event))
	}
	if editor := editorWithEvent(text); editor != nil {
		if portable := editor.Events.PortableName(text); portable != "" {
			return advice(string(portable), names)
		}
		return "did you mean " + strconv.Quote(editor.Name+":"+text) + "?"
	}
	if slices.Contains(schemas.GitHookNames(), text) {
		return "did you mean " + strconv.Quote(Git+":"+text) + "?"
	}
	if strings.Contains(text, ",") {
		return "write several as a list: [" + text + "]"
	}
	return advice(text, names)
}

// nativeEvents lists the events on which an editor gets a hook.
func nativeEvents(hook Hook, editor *schemas.Editor) []string {
	var names []string
	for _, event := range hook.Events {
		if event.Owner == editor.Name {
			names = append(names, event.Name)
		} else if event.Owner == "" && (len(hook.Editors) == 0 || slices.Contains(hook.Editors, editor.Name)) {
			names = append(names, editor.Events.Portable[schemas.Event(event.Name)]...)
		}
	}
	return names
}

// mayConcernTool gives a native event that has no portable name the benefit of the doubt.
func mayConcernTool(event Event) bool {
	portable := schemas.Event(event.Name)
	if editor := schemas.EditorNamed(event.Owner); editor != nil {
		portable = editor.Events.PortableName(event.Name)
	}
	return portable == schemas.PreTool || portable == schemas.PostTool || portable == ""
}

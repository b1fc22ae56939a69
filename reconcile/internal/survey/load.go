package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

const correctIt = "Correct it, or remove it."

// load reads a file's hooks. It goes on past a fault, so that one run shows them all.
func (s *Survey) load(source *Source) {
	if source.Plugin != "" {
		s.checkManifest(source)
	}
	s.parse(source)
	if source.Root == nil || source.settingsOnly {
		return
	}
	if source.Root.Kind() != jsonedit.Object {
		s.drop(source, source.Line(source.Root), finding.Malformed,
			fmt.Sprintf("it holds %s, where an object is needed", source.Root.Kind()), "Put its content between { and }.")
		return
	}
	s.checkTop(source)
	if events := s.events(source); events.Kind() == jsonedit.Object {
		for _, event := range s.distinct(source, events, s.Editor.Events.Native()) {
			s.loadEvent(source, event)
		}
	}
	for _, h := range source.Hooks {
		h.StoppedBy = cmp.Or(source.Dropped, h.StoppedBy)
	}
}

func (s *Survey) events(source *Source) *jsonedit.Node {
	return conform.At(source.Root, s.Editor.Shape.HooksKey)
}

func (s *Survey) checkTop(source *Source) {
	root, shape, title := source.Root, s.Editor.Shape, s.Editor.Title
	misfits := conform.Check(root, s.Conduct.Loading.Settings)
	if source.isTOML() { // its other settings are not the hooks file's
		misfits = slices.DeleteFunc(misfits, func(m conform.Misfit) bool { return m.Path != shape.HooksKey })
	}
	for _, misfit := range misfits {
		s.drop(source, source.Line(misfit.At), finding.Malformed, misfit.Cause, correctIt)
	}
	if shape.HooksKey == "" {
		return
	}
	if shape.Version != 0 && root.Member("version").Kind() != jsonedit.Number {
		s.drop(source, source.Line(cmp.Or(root.Member("version"), root)), finding.Malformed, `it has no numeric "version"`,
			fmt.Sprintf(`Write "version": %d at the top level.`, shape.Version))
	}
	closed := s.Editor.Rules.TopLevelKeys
	for _, member := range s.distinct(source, root, append([]string{shape.HooksKey}, closed...)) {
		misplaced, fix := slices.Contains(s.Editor.Events.Native(), member.Key()), "Remove it."
		if misplaced {
			fix = fmt.Sprintf("Move it under %q.", shape.HooksKey)
		} else if misplaced = member.Key() != shape.HooksKey && finding.Nearest(member.Key(), []string{shape.HooksKey}) != ""; misplaced {
			fix = fmt.Sprintf("Rename it to %q.", shape.HooksKey)
		}
		if closed != nil && !source.isTOML() && !slices.Contains(closed, member.Key()) {
			s.drop(source, source.Line(member), finding.Malformed,
				fmt.Sprintf("it has the top-level key %.60q, and only %s are allowed", member.Key(), strings.Join(closed, " and ")), fix)
		} else if slices.Contains(s.Conduct.Loading.StrictEvents, member.Key()) && len(member.Children()) > 0 {
			s.drop(source, source.Line(member), finding.Malformed, fmt.Sprintf("the event %q is at the top level", member.Key()), fix)
		} else if misplaced {
			s.report(source, member, finding.UnknownKey, finding.Warning, fmt.Sprintf("%s ignores the top-level key %q.", title, member.Key()), fix)
		}
	}
	events := s.events(source)
	reported := slices.ContainsFunc(misfits, func(m conform.Misfit) bool { return m.Path == shape.HooksKey })
	if !reported && !slices.Contains([]jsonedit.Kind{jsonedit.Absent, jsonedit.Null, jsonedit.Object}, events.Kind()) {
		s.report(source, events, finding.Malformed, finding.Error,
			fmt.Sprintf("%s finds no hooks here: %q is %s, where an object is needed.", title, shape.HooksKey, events.Kind()), "Key the hooks by event name.")
	}
}

// distinct returns an object's members, of repeated keys the last, and reports the known keys that repeat.
func (s *Survey) distinct(source *Source, object *jsonedit.Node, known []string) []*jsonedit.Node {
	members, last := object.Children(), map[string]*jsonedit.Node{}
	for _, member := range members {
		if earlier, repeated := last[member.Key()]; repeated && slices.Contains(known, member.Key()) {
			cause, fix := fmt.Sprintf("the duplicate key %q is also on line %d", member.Key(), source.Line(earlier)), "Merge the two."
			if s.Conduct.Loading.UniqueKeys {
				s.drop(source, source.Line(member), finding.RepeatedKey, cause, fix)
			} else {
				s.report(source, member, finding.RepeatedKey, finding.Warning, s.Editor.Title+" reads only the last of two values: "+cause+".", fix)
			}
		}
		last[member.Key()] = member
	}
	return slices.DeleteFunc(members, func(member *jsonedit.Node) bool { return last[member.Key()] != member })
}

func (s *Survey) loadEvent(source *Source, event *jsonedit.Node) {
	loading := s.Conduct.Loading
	if slices.Contains(loading.NotEvents, event.Key()) {
		return
	}
	r := eventReader{s, source, event.Key(), slices.Contains(s.Editor.Events.Native(), event.Key())}
	switch {
	case !r.known:
		s.reportUnknownEvent(source, event)
	case event.Kind() == jsonedit.Null && !loading.Strict:
		s.report(source, event, finding.Malformed, finding.Warning,
			fmt.Sprintf("%q is null, where a list is needed.%s", event.Key(), s.eventCaveat()), "Write [], or remove it.")
	case event.Kind() != jsonedit.List:
		r.refuse(event, finding.Malformed, fmt.Sprintf("the event is %s, where a list is needed", event.Kind()), "Put its entries between [ and ].")
	}
	if event.Kind() == jsonedit.List {
		for i, group := range event.Children() {
			r.loadGroup(i, group)
		}
	}
}

func (s *Survey) eventCaveat() string {
	if s.Conduct.Loading.EventCaveat == "" {
		return ""
	}
	return " For this, " + s.Conduct.Loading.EventCaveat + " ignore the whole file."
}

func (s *Survey) reportUnknownEvent(source *Source, event *jsonedit.Node) {
	cause := fmt.Sprintf("it has no event %.60q", event.Key())
	fix := "If the event is newer than this x7, all is well. Otherwise use one of " + strings.Join(s.Editor.Events.Native(), ", ") + "."
	if meant := EventMeant(s.Editor, event.Key()); meant != "" {
		cause, fix = fmt.Sprintf("%s; the nearest is %q", cause, meant), fmt.Sprintf("Rename it to %q.", meant)
	} else if s.Editor.Shape.HooksKey == "" && event.Kind() == jsonedit.Object {
		fix = "Put the events at the top level of the file."
	}
	if s.Editor.Rules.DropsUnknownEvent {
		s.drop(source, source.Line(event), finding.UnknownEvent, cause, fix)
		return
	}
	s.report(source, event, finding.UnknownEvent, finding.Warning,
		fmt.Sprintf("%s skips these hooks: as far as x7 knows, %s.%s", s.Editor.Title, cause, s.eventCaveat()), fix)
}

// EventMeant returns the editor's event that a name is a slip for, or is another editor's word for; or "".
func EventMeant(editor *schemas.Editor, name string) string {
	if near := finding.Nearest(name, editor.Events.Native()); near != "" {
		return near
	}
	portable := schemas.Event(name)
	for _, other := range schemas.Editors() {
		if found := other.Events.PortableName(finding.Nearest(name, other.Events.Native())); found != "" {
			portable = found
		}
	}
	return cmp.Or(editor.Events.Portable[portable]...)
}

// eventReader reads the entries of one event. Under an unknown event they are listed and not judged.
type eventReader struct {
	*Survey
	source *Source
	event  string
	known  bool
}

// refuse reports a malformed entry, which costs the file or only itself.
func (r eventReader) refuse(at *jsonedit.Node, code, cause, fix string) {
	switch loading := r.Conduct.Loading; {
	case !r.known:
	case loading.Strict || slices.Contains(loading.StrictEvents, r.event):
		r.drop(r.source, r.source.Line(at), code, "under "+r.event+", "+cause, fix)
	default:
		r.report(r.source, at, code, finding.Error, fmt.Sprintf("%s skips an entry under %s: %s.", r.Editor.Title, r.event, cause), fix)
	}
}

// fits checks an entry's fields, and returns the code of its first fault, or "".
func (r eventReader) fits(entry *jsonedit.Node, fields []schemas.Field) (fault string) {
	for _, misfit := range conform.Check(entry, fields) {
		code, fix := finding.Malformed, correctIt
		if misfit.Path == "timeout" {
			code, fix = finding.BadTimeout, "Write a whole number of "+r.Unit()+", without quotes."
		} else if misfit.At == entry {
			fix = fmt.Sprintf("Add %q.", misfit.Path)
		}
		r.refuse(misfit.At, code, misfit.Cause, fix)
		fault = cmp.Or(fault, code)
	}
	if r.known {
		r.distinct(r.source, entry, append(paths(fields), "type"))
	}
	return fault
}

func paths(fields []schemas.Field) []string {
	var names []string
	for _, field := range fields {
		names = append(names, field.Path)
	}
	return names
}

func (r eventReader) loadGroup(index int, group *jsonedit.Node) {
	switch handlers := group.Member("hooks"); {
	case !r.Editor.Shape.Grouped && handlers.Kind() == jsonedit.List && group.Member("command") == nil:
		r.refuse(group, finding.Malformed, `an entry is a group with "hooks", where a handler is needed`, "List the handlers directly under the event.")
	case !r.Editor.Shape.Grouped || group.Kind() != jsonedit.Object:
		r.loadHandler(fmt.Sprintf("%d:0", index), group, group, "")
	case handlers == nil && group.Member("command") != nil:
		cause, fix := `a handler stands outside a group's "hooks" list`, `Write {"hooks": [{"type": "command", "command": "..."}]}.`
		if len(conform.Check(group, r.Conduct.Loading.Group)) > 0 {
			r.refuse(group, finding.Malformed, cause, fix)
		} else if r.known {
			r.report(r.source, group, finding.Malformed, finding.Error, fmt.Sprintf("%s skips an entry under %s: %s.", r.Editor.Title, r.event, cause), fix)
		}
	default:
		fault := r.fits(group, r.Conduct.Loading.Group)
		r.checkKeys(group, paths(r.Conduct.Loading.Group))
		if handlers.Kind() == jsonedit.List {
			for i, handler := range handlers.Children() {
				r.loadHandler(fmt.Sprintf("%d:%d", index, i), group, handler, fault)
			}
		}
	}
}

func (r eventReader) loadHandler(position string, group, handler *jsonedit.Node, fault string) {
	if handler.Kind() != jsonedit.Object {
		r.refuse(handler, finding.Malformed, fmt.Sprintf("an entry is %s, where an object is needed", handler.Kind()), correctIt)
		return
	}
	shape, loading := r.Editor.Shape, r.Conduct.Loading
	h := &Hook{
		ID: r.source.Scope + ":" + r.event + ":" + position, Source: r.source, Event: r.event, position: position,
		Group: group, Handler: handler, Type: CommandType, StoppedBy: fault,
	}
	h.Command = cmp.Or(h.Field(shape.CommandKeys[r.Machine.OS]).Text(), h.Field("command").Text())
	r.source.Hooks = append(r.source.Hooks, h)
	if slices.Contains(shape.HandlerKeys, "type") {
		h.Type = cmp.Or(h.Field("type").Text(), CommandType)
		h.Stop(r.fits(handler, []schemas.Field{{Path: "type", Type: "string", Required: shape.Typed, Values: slices.Sorted(maps.Keys(loading.Handlers))}}))
	}
	if !r.known {
		h.StoppedBy = finding.UnknownEvent
		return
	}
	if slices.Contains(loading.Skipped, h.Type) || slices.Contains(loading.Skipped, h.Type+":"+h.Event) {
		h.Stop(finding.NeverRuns)
		r.Report(h, h.Field("type"), finding.NeverRuns, finding.Warning,
			fmt.Sprintf("%s reads a handler of type %q under %s, and never runs it.", r.Editor.Title, h.Type, h.Event), `Use "type": "command".`)
	} else if fields := loading.Handlers[h.Type]; fields != nil {
		h.Stop(r.fits(handler, fields))
		r.checkKeys(handler, append(paths(fields), shape.HandlerKeys...))
	}
	if forbidden := r.Editor.Rules.ForbiddenInCommand; forbidden != "" && strings.Contains(h.Command, forbidden) {
		r.drop(r.source, r.source.Line(h.Field("command")), finding.Malformed, "a command holds "+forbidden, "Move the command into a script.")
	}
}

// checkKeys reports the keys that are slips, or belong on another level or to another editor.
// Any other may be new, or be some tool's own mark.
func (r eventReader) checkKeys(entry *jsonedit.Node, known []string) {
	for _, member := range entry.Children() {
		if !r.known || slices.Contains(known, member.Key()) {
			continue
		}
		var fix string
		switch near := finding.Nearest(member.Key(), known); {
		case near != "":
			fix = fmt.Sprintf("Rename it to %q.", near)
		case member.Key() == "matcher":
			fix = `Move it up into the group, beside "hooks".`
		case slices.Contains(r.Editor.Shape.HandlerKeys, member.Key()) && !slices.Contains([]string{"name", "description"}, member.Key()):
			fix = "Move it into each handler."
		case slices.Contains([]string{"async", "args", "if", "failClosed", "loop_limit", "failurePolicy"}, member.Key()):
			fix = "Remove it: it is another editor's."
		default:
			continue
		}
		r.report(r.source, member, finding.UnknownKey, finding.Warning, fmt.Sprintf("%s ignores the key %q here.", r.Editor.Title, member.Key()), fix)
	}
}

// Unit names what the editor counts timeouts in.
func (s *Survey) Unit() string {
	if s.Editor.Shape.TimeoutUnit.Seconds() < 1 {
		return "milliseconds"
	}
	return "seconds"
}

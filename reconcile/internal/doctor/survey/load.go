package survey

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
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
	if meant := eventMeant(s.Editor, event.Key()); meant != "" {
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

// eventMeant returns the editor's event that a name is a slip for, or is another editor's word for; or "".
func eventMeant(editor *schemas.Editor, name string) string {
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

// Unit names what the editor counts timeouts in.
func (s *Survey) Unit() string {
	if s.Editor.Shape.TimeoutUnit.Seconds() < 1 {
		return "milliseconds"
	}
	return "seconds"
}

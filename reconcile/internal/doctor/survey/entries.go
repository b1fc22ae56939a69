package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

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
	if units, err := strconv.ParseFloat(h.Field("timeout").JSON(), 64); err == nil && shape.MaxTimeout > 0 {
		if most := float64(shape.MaxTimeout / shape.TimeoutUnit); units > most || units == 0 {
			r.refuse(h.Field("timeout"), finding.BadTimeout, fmt.Sprintf("a timeout is not between 1 and %g %s", most, r.Unit()),
				"Keep within that, and do long work in the background.")
		}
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

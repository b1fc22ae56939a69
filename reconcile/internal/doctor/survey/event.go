package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// eventLoader reads the entries of one event in a file.
type eventLoader struct {
	file fileLoader
	name string
	// known is false for an event that x7 has not heard of. Its hooks are listed, and not judged.
	known bool
}

func (e eventLoader) load(entries *jsonedit.Node) {
	loading := e.file.workspace.Conduct.Loading
	if slices.Contains(loading.NotEvents, e.name) {
		return
	}
	switch {
	case !e.known:
		e.reportUnknown(entries)
	case entries.Kind() == jsonedit.Null && !loading.Strict:
		e.file.warnAt(entries, finding.Malformed, fmt.Sprintf("%q is null, where a list is needed.%s", e.name, eventCaveat(loading)),
			"Write [], or remove it.")
	case entries.Kind() != jsonedit.List:
		e.reportMalformed(entries, finding.Malformed, fmt.Sprintf("the event is %s, where a list is needed", entries.Kind()),
			"Put its entries between [ and ].")
	}
	if entries.Kind() == jsonedit.List {
		for i, entry := range entries.Children() {
			e.loadEntry(i, entry)
		}
	}
}

// eventCaveat returns a sentence about the clients that drop a file for an unknown or null event, or "".
func eventCaveat(loading schemas.Loading) string {
	if loading.EventCaveat == "" {
		return ""
	}
	return " For this, " + loading.EventCaveat + " ignore the whole file."
}

func (e eventLoader) reportUnknown(entries *jsonedit.Node) {
	editor := e.file.workspace.Editor
	cause := fmt.Sprintf("it has no event %.60q", e.name)
	fix := "If the event is newer than this x7, all is well. Otherwise use one of " + strings.Join(editor.Events.Native(), ", ") + "."
	if intended := intendedEvent(editor, e.name); intended != "" {
		cause = fmt.Sprintf("%s; the nearest is %q", cause, intended)
		fix = fmt.Sprintf("Rename it to %q.", intended)
	} else if editor.Shape.HooksKey == "" && entries.Kind() == jsonedit.Object {
		fix = "Put the events at the top level of the file."
	}
	if editor.Rules.DropsUnknownEvent {
		e.file.dropAt(entries, finding.UnknownEvent, cause, fix)
		return
	}
	caveat := eventCaveat(e.file.workspace.Conduct.Loading)
	e.file.warnAt(entries, finding.UnknownEvent, fmt.Sprintf("%s skips these hooks: as far as x7 knows, %s.%s", editor.Title, cause, caveat), fix)
}

// intendedEvent returns the editor's event that a name misspells, or that another editor calls by
// that name. It returns "" if there is none.
func intendedEvent(editor *schemas.Editor, name string) string {
	if nearest := finding.Nearest(name, editor.Events.Native()); nearest != "" {
		return nearest
	}
	portable := schemas.Event(name)
	for _, other := range schemas.Editors() {
		nearest := finding.Nearest(name, other.Events.Native())
		portable = cmp.Or(other.Events.PortableName(nearest), portable)
	}
	return cmp.Or(editor.Events.Portable[portable]...)
}

// reportMalformed reports a malformed entry. Depending on the editor, that costs the file or only the entry.
func (e eventLoader) reportMalformed(at *jsonedit.Node, code, cause, fix string) {
	loading := e.file.workspace.Conduct.Loading
	dropsFile := loading.Strict || slices.Contains(loading.StrictEvents, e.name)
	if e.known && dropsFile {
		e.file.dropAt(at, code, "under "+e.name+", "+cause, fix)
	} else {
		e.reportSkipped(at, code, cause, fix)
	}
}

func (e eventLoader) reportSkipped(at *jsonedit.Node, code, cause, fix string) {
	if e.known {
		message := fmt.Sprintf("%s skips an entry under %s: %s.", e.file.workspace.Editor.Title, e.name, cause)
		e.file.report.addAtValue(e.file.source, at, code, finding.Error, message, fix)
	}
}

// checkFields reports the fields of an entry that do not fit. It returns the first finding's code, or "".
func (e eventLoader) checkFields(entry *jsonedit.Node, fields []schemas.Field) (firstCode string) {
	for _, misfit := range conform.Check(entry, fields) {
		code, fix := finding.Malformed, correctIt
		if misfit.Path == e.file.workspace.Editor.Shape.Keys.Timeout {
			code = finding.BadTimeout
			fix = "Write a whole number of " + TimeoutUnitName(e.file.workspace.Editor) + ", without quotes."
		} else if misfit.At == entry {
			fix = fmt.Sprintf("Add %q.", misfit.Path)
		}
		e.reportMalformed(misfit.At, code, misfit.Cause, fix)
		firstCode = cmp.Or(firstCode, code)
	}
	if e.known {
		e.file.reportRepeatedKeys(entry, append(fieldPaths(fields), "type"))
	}
	return firstCode
}

func fieldPaths(fields []schemas.Field) []string {
	var paths []string
	for _, field := range fields {
		paths = append(paths, field.Path)
	}
	return paths
}

// loadEntry reads one item of the event's list, which is a group or a handler.
func (e eventLoader) loadEntry(index int, entry *jsonedit.Node) {
	wantsGroup := e.file.workspace.Editor.Shape.Grouped
	groupFields := e.file.workspace.Conduct.Loading.Group
	handlers, hasCommand := entry.Member("hooks"), entry.Member("command") != nil
	if e.file.workspace.Conduct.Loading.AcceptsGroups && e.file.source.Scope != SystemScope {
		wantsGroup = handlers.Kind() == jsonedit.List
	}
	switch {
	case !wantsGroup && handlers.Kind() == jsonedit.List && !hasCommand:
		e.reportMalformed(entry, finding.Malformed, `an entry is a group with "hooks", where a handler is needed`,
			"List the handlers directly under the event.")
	case !wantsGroup || entry.Kind() != jsonedit.Object:
		e.loadHandler(fmt.Sprintf("%d:0", index), entry, entry, "")
	case handlers == nil && hasCommand:
		const cause = `a handler stands outside a group's "hooks" list`
		const fix = `Write {"hooks": [{"type": "command", "command": "..."}]}.`
		if len(conform.Check(entry, groupFields)) > 0 {
			e.reportMalformed(entry, finding.Malformed, cause, fix)
		} else {
			// To this editor it is a valid group with no hooks, so the rest of the file loads.
			e.reportSkipped(entry, finding.Malformed, cause, fix)
		}
	default:
		stoppedBy := e.checkFields(entry, groupFields)
		e.checkKeys(entry, fieldPaths(groupFields))
		if handlers.Kind() == jsonedit.List {
			for i, handler := range handlers.Children() {
				e.loadHandler(fmt.Sprintf("%d:%d", index, i), entry, handler, stoppedBy)
			}
		}
	}
}

// loadHandler adds a handler to the file's hooks. stoppedBy is the code of a fault in its group, or "".
func (e eventLoader) loadHandler(position string, group, handler *jsonedit.Node, stoppedBy string) {
	if handler.Kind() != jsonedit.Object {
		e.reportMalformed(handler, finding.Malformed, fmt.Sprintf("an entry is %s, where an object is needed", handler.Kind()), correctIt)
		return
	}
	w, source := e.file.workspace, e.file.source
	shape := w.Editor.Shape
	h := &Hook{
		ID: source.Scope + ":" + e.name + ":" + position, Workspace: w, Source: source, Event: e.name, position: position,
		Group: group, Handler: handler, Type: CommandType, StoppedBy: stoppedBy,
	}
	h.Command = h.WrittenCommand().Text()
	source.Hooks = append(source.Hooks, h)
	if slices.Contains(shape.HandlerKeys, "type") {
		h.Type = cmp.Or(h.Field("type").Text(), CommandType)
		types := slices.Sorted(maps.Keys(w.Conduct.Loading.Handlers))
		code := e.checkFields(handler, []schemas.Field{{Path: "type", Type: "string", Required: shape.Typed, Values: types}})
		h.Stop(code)
	}
	if e.known {
		e.checkHandler(h)
	} else {
		h.StoppedBy = finding.UnknownEvent
	}
}

func (e eventLoader) checkHandler(h *Hook) {
	editor, loading := h.Workspace.Editor, h.Workspace.Conduct.Loading
	if slices.Contains(loading.Skipped, h.Type) || slices.Contains(loading.Skipped, h.Type+":"+h.Event) {
		h.Stop(finding.NeverRuns)
		e.file.report.AddForHook(h, h.Field("type"), finding.NeverRuns, finding.Warning,
			fmt.Sprintf("%s reads a handler of type %q under %s, and never runs it.", editor.Title, h.Type, h.Event), `Use "type": "command".`)
	} else if fields := loading.Handlers[h.Type]; fields != nil {
		code := e.checkFields(h.Handler, fields)
		h.Stop(code)
		e.checkKeys(h.Handler, append(fieldPaths(fields), editor.Shape.HandlerKeys...))
	}
	hasCommand := h.WrittenCommand() != nil || h.Field(editor.Shape.CommandKeys["windows"]) != nil
	if h.Type == CommandType && h.StoppedBy == "" && !hasCommand {
		h.Stop(finding.Malformed)
		e.reportMalformed(h.Handler, finding.Malformed, "it has no command", `Add "command".`)
	}
	units, err := strconv.ParseFloat(h.WrittenTimeout().JSON(), 64)
	maxUnits := float64(editor.Shape.MaxTimeout / editor.Shape.TimeoutUnit)
	if err == nil && maxUnits > 0 && (units > maxUnits || units == 0) {
		e.reportMalformed(h.WrittenTimeout(), finding.BadTimeout, fmt.Sprintf("a timeout is not between 1 and %g %s", maxUnits, TimeoutUnitName(editor)),
			"Keep within that, and do long work in the background.")
	}
	if forbidden := editor.Rules.ForbiddenInCommand; forbidden != "" && strings.Contains(h.Command, forbidden) {
		e.file.dropAt(h.Field("command"), finding.Malformed, "a command holds "+forbidden, "Move the command into a script.")
	}
}

// checkKeys reports the keys that are misspelt, or belong on another level or to another editor.
// It passes over any other unknown key, which may be new, or be some tool's own mark.
func (e eventLoader) checkKeys(entry *jsonedit.Node, knownKeys []string) {
	editor := e.file.workspace.Editor
	for _, member := range entry.Children() {
		key := member.Key()
		if !e.known || slices.Contains(knownKeys, key) {
			continue
		}
		var fix string
		switch nearest := finding.Nearest(key, knownKeys); {
		case nearest != "":
			fix = fmt.Sprintf("Rename it to %q.", nearest)
		case key == "matcher":
			fix = `Move it up into the group, beside "hooks".`
		case slices.Contains(editor.Shape.HandlerKeys, key) && key != "name" && key != "description":
			fix = "Move it into each handler."
		case slices.Contains([]string{"async", "args", "if", "failClosed", "loop_limit", "failurePolicy"}, key):
			fix = "Remove it: it is another editor's."
		default:
			continue
		}
		e.file.warnAt(member, finding.UnknownKey, fmt.Sprintf("%s ignores the key %q here.", editor.Title, key), fix)
	}
}

// TimeoutUnitName names what an editor counts timeouts in.
func TimeoutUnitName(editor *schemas.Editor) string {
	if editor.Shape.TimeoutUnit < time.Second {
		return "milliseconds"
	}
	return "seconds"
}

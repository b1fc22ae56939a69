package mergedjson

import (
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// sweep says which handlers are removed although no base has a claim on them.
type sweep struct {
	counting bool // Every counting hook goes.
	legacy   bool // The counting hooks that x7-code-line wrote go.
}

// sweepFor leaves counting hooks alone for a base that counts nothing, unless it is being destroyed with its Record lost.
func sweepFor(request format.Request) sweep {
	recordLost := request.Want.Empty() && request.Record.Empty()
	return sweep{counting: request.Record.Counts() || request.Want.Counts() || recordLost}
}

// merge edits the file once: old settings go, wanted ones come, the handlers follow, and after each
// removal the containers that it emptied are tidied. The Record that it returns has no Snapshot.
func merge(request format.Request, sweep sweep) (format.Result, error) {
	if request.Current == nil {
		if request.Want.Empty() {
			return format.Result{}, nil
		}
		request.Record = format.Record{} // Whatever the base owned went with the file.
	}
	wantedHandlers, err := spellHandlers(request.Editor.Shape, request.Want.Hooks)
	if err != nil {
		return format.Result{}, err
	}
	wantedSettings := settingsOf(request)
	file, err := openTree(request)
	if err != nil {
		return format.Result{}, err
	}
	var (
		notes    warnings
		record   format.Record
		needed   = neededContainers(request, wantedSettings)
		settings = newSettingEdits(request, wantedSettings, file, &notes)
		handlers = newHandlerEdits(request, wantedHandlers, sweep, file, &notes)
	)
	settings.releaseAbandoned()
	file.prune(needed)
	record.Settings = settings.claimWanted()
	record.Handlers, record.Displaced = handlers.patchEvents()
	file.prune(needed)
	settings.releaseRequired()
	file.prune(needed)

	data, err := file.bytes()
	if err != nil {
		return format.Result{}, err
	}
	record.CreatedFile = request.Current == nil || slices.ContainsFunc(request.Records(), func(r format.Record) bool { return r.CreatedFile })
	if request.Want.Empty() {
		if record.CreatedFile && len(request.Others) == 0 && file.holdsNothing() {
			data = nil
		}
		return format.Result{Data: data, Warnings: notes}, nil
	}
	warnOfRejection(request, file.doc, handlers.reader, &notes)
	record.Containers = file.knownContainers()
	return format.Result{Data: data, Record: record, Warnings: notes}, nil
}

// neededContainers returns, by pathID, the kind of each container that must stay even if it is empty.
func neededContainers(request format.Request, wanted []format.Setting) map[string]jsonedit.Kind {
	kinds := map[string]jsonedit.Kind{}
	need := func(s format.Setting) {
		for depth := range s.Path {
			kinds[pathID(s.Path[:depth])] = jsonedit.Object
		}
		switch s.Role {
		case format.Item:
			kinds[pathID(s.Path)] = jsonedit.List
		case format.EmptyContainer:
			kinds[pathID(s.Path)] = jsonedit.Value(s.Value).Kind()
		}
	}
	for _, other := range request.Others {
		for _, claim := range other.Settings {
			if claim.Role == format.EmptyContainer {
				need(claim.Setting)
			}
		}
	}
	for _, setting := range wanted {
		need(setting)
	}
	for _, hook := range request.Want.Hooks {
		need(format.Setting{Path: hooksPath(request.Editor.Shape).Key(hook.Event), Role: format.Item})
	}
	return kinds
}

// maxWarnings is more than anyone will read about one file.
const maxWarnings = 100

// warnings holds each warning once.
type warnings []string

func (w *warnings) addf(message string, args ...any) {
	warning := fmt.Sprintf(message, args...)
	if len(*w) < maxWarnings && !slices.Contains(*w, warning) {
		*w = append(*w, warning)
	}
}

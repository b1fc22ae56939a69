// Package pluginfile is the Format of the plugin that x7 generates for an agent with no hooks file.
//
// It touches nothing. A plugin is a table of hooks in JSON, followed by the code in source/ that runs
// them. The table is patched like any hooks file, so that several bases can share a plugin. A checksum
// in the plugin shows on any machine whether someone has edited it. If so it stays as it is, with a warning.
package pluginfile

import (
	"bytes"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/mergedjson"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// Format writes, updates and deletes a plugin.
type Format struct{}

// Patch brings the plugin's hooks and its code up to date, unless someone else has edited it.
func (Format) Patch(request format.Request) (format.Result, error) {
	current, isIntact := parse(request.Current)
	isMissing := len(bytes.TrimSpace(request.Current)) == 0
	if !isMissing && !isIntact {
		return leaveAlone(request), nil
	}
	tableRequest := request
	tableRequest.Current = nil
	if !isMissing {
		tableRequest.Current = []byte(current.table + "\n")
	}
	tableRequest.Want.Hooks = withCountingMarked(request.Want.Hooks)
	result, err := mergedjson.Format{}.Patch(tableRequest)
	if err != nil || result.Data == nil {
		return result, err
	}

	next := current
	next.table = string(bytes.TrimSpace(result.Data))
	if !request.Want.Empty() {
		next.head, next.code, err = generate(request.Editor)
	}
	switch {
	case next == current:
		result.Data = request.Current
	case jsonedit.Value(next.table).Last() == nil:
		result.Data = nil // A plugin without hooks has no purpose.
	default:
		result.Data = next.bytes()
	}
	return result, err
}

// leaveAlone keeps an edited plugin. The Record stays too, in case the edit is undone.
func leaveAlone(request format.Request) format.Result {
	result := format.Result{Data: request.Current}
	switch {
	case !request.Want.Empty():
		result.Record = request.Record
		result.Warnings = []string{"this plugin is not as x7 wrote it, so x7 leaves it alone and its hooks may be out of date: " +
			"move your changes to a plugin of your own, delete this one, and apply again"}
	case !request.Record.Empty():
		result.Warnings = []string{"this plugin has been edited since x7 wrote it, so it stays: delete it by hand if it should go"}
	}
	return result
}

// withCountingMarked tells the plugin which hooks are x7's own. It waits less patiently for those.
func withCountingMarked(hooks []format.Hook) []format.Hook {
	marked := slices.Clone(hooks)
	for i, hook := range marked {
		if hook.Counting != "" {
			marked[i].Fields = []format.Field{{Key: "counting", Value: "true"}}
		}
	}
	return marked
}

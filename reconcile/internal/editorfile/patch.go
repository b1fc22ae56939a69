// Package editorfile works out what an editor's files should hold, and patches them to match.
//
// It touches nothing: no file, git or clock. Render turns the desired state into a Want for each file.
// Patch hands a Want, the file's bytes and the Record of what x7 owns there to the file's Format:
// mergedjson for a file that x7 shares with the user, ownedfile for one that x7 writes whole, or
// pluginfile for a generated plugin.
package editorfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/mergedjson"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/ownedfile"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/pluginfile"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// MaxSize is the size in bytes of the largest file that Patch reads.
const MaxSize = jsonedit.MaxSize

type (
	// Want is what x7 puts into one file.
	Want = format.Want
	// Record says what one base owns in one file.
	Record = format.Record
	// Result is a patched file.
	Result = format.Result
)

// Patch makes a file hold what is wanted, and nothing else of x7's. current is nil if there is no
// file. path is for messages. others are the Records of the other bases that share the file: what
// they want stays, and the last base to leave restores the file.
func Patch(editor *schemas.Editor, path string, current []byte, want Want, record Record, others ...Record) (Result, error) {
	isOverriding := want.Overriding || record.Overriding
	if isOverriding {
		editor = editor.InOverridingFile()
	}
	request := format.Request{
		Editor: editor, Current: current, Want: want, Record: record,
		Others: slices.DeleteFunc(slices.Clone(others), Record.Empty),
	}
	result, err := formatOf(request).Patch(request)
	var refusal *jsonedit.Error
	if errors.As(err, &refusal) && refusal.Line > 0 {
		return Result{}, fmt.Errorf("%s:%d: %s; correct the file and try again", path, refusal.Line, refusal.Cause)
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w; correct the file and try again", path, err)
	}
	result.Record.Overriding = want.Overriding
	for i, warning := range result.Warnings {
		result.Warnings[i] = path + ": " + warning
	}
	return result, nil
}

// formatOf chooses how a file is patched. A JSON file of x7's own is written whole until someone edits
// it. From then on x7 merges into it, as it does into any file whose Record lists entries.
func formatOf(request format.Request) format.Format {
	wholeJSON := ownedfile.Format{Generate: mergedjson.NewFile}
	switch {
	case request.Editor.Shape.Plugin != "" && isPlugin(request):
		return pluginfile.Format{}
	case request.Want.Empty() && request.Record.Whole != nil:
		return wholeJSON
	case request.Want.Owned && !slices.ContainsFunc(request.Records(), Record.HasEntries) && !wholeJSON.IsEdited(request):
		return wholeJSON
	}
	return mergedjson.Format{}
}

// isPlugin tells the plugin of an editor that has one from that editor's only other file, its settings.
func isPlugin(request format.Request) bool {
	return request.Want.Settings == "" && len(request.Record.Settings) == 0
}

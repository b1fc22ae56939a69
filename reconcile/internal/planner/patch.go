package planner

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

func fileTasks(d *draft, files []editorFile) []task {
	var tasks []task
	for _, file := range files {
		tasks = append(tasks, func() (taskResult, error) { return planEditorFile(d.request.Machine, d.base, file) })
	}
	return tasks
}

// planEditorFile reads one file, has editorfile.Patch work out its new text, and returns the step
// that writes that text together with the file's new record.
func planEditorFile(m schemas.Machine, base *state.Base, file editorFile) (taskResult, error) {
	editor := file.rendered.Editor
	found, err := disk.ReadAtMost(file.path, editorfile.MaxSize)
	if err != nil {
		return taskResult{}, err
	}
	record, err := store.Decode[editorfile.Record](base.StorePath, file.record)
	if err != nil {
		return taskResult{}, err
	}
	othersRecords, err := recordsOfOtherBases(base.Others, file)
	if err != nil {
		return taskResult{}, err
	}
	if file.recordLost {
		record = guessFileRecord(m, file, found, othersRecords)
	}
	patched, err := editorfile.Patch(editor, file.path, found.Data, file.rendered.Want, record, othersRecords...)
	if err != nil {
		return taskResult{}, err
	}

	result := taskResult{warnings: patched.Warnings}
	changing := !found.Holds(patched.Data)
	if changing {
		result.steps = []journal.Step{journal.Rewrite(file.path, found, patched.Data, whyEditorFile(file))}
	} else {
		result.unchanged = map[string]string{file.path: disk.Sum(found.Data)}
	}
	if !file.declared {
		return result, nil
	}
	warnings, err := checkFitForTeammates(m, file, changing)
	if err != nil {
		return taskResult{}, err
	}
	result.warnings = append(result.warnings, warnings...)
	nextRecord, err := json.Marshal(patched.Record)
	result.files = map[string]state.FileRecord{file.path: {Editor: editor.Name, Record: nextRecord}}
	return result, err
}

// recordsOfOtherBases returns what each of the other bases owns in the file.
func recordsOfOtherBases(others state.OtherBases, file editorFile) ([]editorfile.Record, error) {
	var records []editorfile.Record
	for _, other := range others {
		stored, shared := other.Records.Files[file.path]
		if !shared || stored.Editor != file.rendered.Editor.Name {
			continue
		}
		record, err := store.Decode[editorfile.Record](other.Dir, stored.Record)
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

func whyEditorFile(file editorFile) string {
	why := "declared for " + file.rendered.Editor.Title
	if !file.declared {
		why = "no longer " + why
	}
	if file.name != file.path {
		why += ", which reads it as " + file.name
	}
	return why
}

// checkFitForTeammates looks for commands that work only on this machine, in a file that git tracks.
// Writing a path of this machine there is an error. The rest gives warnings.
func checkFitForTeammates(m schemas.Machine, file editorFile, changing bool) (warnings []string, err error) {
	hasLocalPath := len(file.rendered.LocalPath) > 0
	getsOSSpecific := changing && len(file.rendered.OSSpecific) > 0
	// Where git tracks machine-wide files, as etckeeper does, it tracks them for this machine.
	if (!hasLocalPath && !getsOSSpecific) || systemwide.Is(m) {
		return nil, nil
	}
	tracked, err := trackedPaths(m, []string{file.path})
	if err != nil || !tracked[file.path] {
		return nil, err
	}
	if hasLocalPath {
		problem := fmt.Errorf("git tracks %s, and this command names a path of this machine: %s\n"+
			"Use the launcher or a name on PATH, or put the hook where git does not track it (local: true, or scope: user)",
			file.path, file.rendered.LocalPath[0])
		if changing {
			return nil, problem
		}
		warnings = append(warnings, problem.Error())
	}
	if getsOSSpecific {
		warnings = append(warnings, fmt.Sprintf("git tracks %s, and it gets commands written for %s, which may fail for "+
			"teammates on other systems: %s", file.path, m.OS, strings.Join(withoutRepeats(file.rendered.OSSpecific), "; ")))
	}
	return warnings, nil
}

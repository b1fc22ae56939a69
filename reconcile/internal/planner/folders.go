package planner

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/parallel"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// checkSteps makes sure that every step can be taken. It returns the folders that must be made
// first, the outermost first.
func checkSteps(m schemas.Machine, steps []journal.Step, editorFiles map[string]state.FileRecord) (missingFolders []string, err error) {
	whyWritten := map[string]string{}
	for _, step := range steps {
		if firstWhy, twice := whyWritten[step.Path]; twice {
			return nil, fmt.Errorf("%s would be written twice (%s; %s): give each its own file", step.Path, firstWhy, step.Why)
		}
		whyWritten[step.Path] = step.Why
	}
	missingByStep, err := parallel.Map(steps, nil, func(step journal.Step) ([]string, error) {
		_, isEditorFile := editorFiles[step.Path]
		return checkStep(m, step, isEditorFile)
	})
	if err != nil {
		return nil, err
	}
	missingFolders = slices.Concat(missingByStep...)
	slices.Sort(missingFolders)
	return slices.Compact(missingFolders), nil
}

func checkStep(m schemas.Machine, step journal.Step, isEditorFile bool) (missingFolders []string, err error) {
	if !utf8.ValidString(step.Path) {
		return nil, fmt.Errorf("x7 cannot keep a record of %q, whose name is not UTF-8: rename it", step.Path)
	}
	missingFolders, existingFolder, err := disk.MissingFolders(filepath.Dir(step.Path))
	if err != nil {
		return nil, fmt.Errorf("cannot make %s: %w", step.Path, err)
	}
	editsFile := step.Before.Kind == entry.File && step.After.Kind == entry.File && step.Before.Sum == ""
	var readOnlyPath string
	switch {
	case editsFile && isReadOnly(m, step.Path):
		readOnlyPath = step.Path
	case isReadOnly(m, existingFolder):
		readOnlyPath = existingFolder
	default:
		return missingFolders, nil
	}
	remedy := "Make it writable, or run x7 as its owner"
	if isEditorFile {
		remedy += "; or, if Nix or another tool generates the file, change its source: `x7 filter` prints the file with x7's hooks in it"
	}
	return nil, fmt.Errorf("cannot write %s (%s): %s is read-only. %s", step.Path, step.Why, readOnlyPath, remedy)
}

// isReadOnly heeds the mode even for root, whom nothing else would stop from writing into the Nix store.
func isReadOnly(m schemas.Machine, path string) bool {
	info, err := os.Stat(path)
	if err == nil && info.Mode()&0o222 == 0 {
		// On Windows a folder's mode means nothing, and some systems give root a home with no write bit.
		modeMisleads := info.IsDir() && (m.OS == "windows" || path == schemas.RealPath(m.Home))
		if !modeMisleads {
			return true
		}
	}
	return !disk.Writable(path)
}

// splitEmptiedFolders divides folders into those that the steps leave empty, the innermost first,
// and those that stay in use, the outermost first. A folder that is gone already is in neither list.
func splitEmptiedFolders(folders []string, steps []journal.Step) (emptied, inUse []string) {
	removed := map[string]bool{}
	getsFile := map[string]bool{}
	for _, step := range steps {
		if step.After.Kind == entry.Absent && step.KeepAs == "" {
			removed[step.Path] = true
			continue
		}
		for dir := filepath.Dir(step.Path); !getsFile[dir]; dir = filepath.Dir(dir) {
			getsFile[dir] = true
		}
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(folders)))
	for _, dir := range slices.Backward(sorted) {
		if getsFile[dir] {
			inUse = append(inUse, dir)
			continue
		}
		files, err := os.ReadDir(dir)
		if err != nil {
			continue
		}
		keepsFile := slices.ContainsFunc(files, func(f fs.DirEntry) bool { return !removed[filepath.Join(dir, f.Name())] })
		if keepsFile {
			inUse = append(inUse, dir)
		} else {
			removed[dir] = true
			emptied = append(emptied, dir)
		}
	}
	slices.Reverse(inUse)
	return emptied, inUse
}

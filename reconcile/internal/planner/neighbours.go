package planner

import (
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/mergedjson"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// filesForFolder returns what is wanted in one of an editor's folders. That differs from what was
// rendered only if the editor reads hooks from further files there.
func filesForFolder(base *state.Base, dir string, rendered []editorfile.File) ([]editorfile.File, error) {
	if len(rendered) == 0 {
		return nil, nil
	}
	editor := rendered[0].Editor
	name := overridingFileIn(dir, editor)
	if name == "" {
		var handlers []mergedjson.UserHandler
		for _, neighbour := range readNeighbours(dir, editor) {
			handlers = append(handlers, neighbour.UserHandlers...)
		}
		return editorfile.WithoutHooksAmong(rendered, handlers), nil
	}
	content, err := withoutOwnEntries(base, editorFile{path: schemas.RealPath(filepath.Join(dir, name)), rendered: rendered[0]})
	return editorfile.ShareWithOverriding(rendered, name, content), err
}

// overridingFileIn returns the name of the file whose events hide those of the usual hooks file, or "".
func overridingFileIn(dir string, editor *schemas.Editor) string {
	for _, name := range editor.OverridingFiles {
		if disk.Exists(filepath.Join(dir, name)) {
			return name
		}
	}
	return ""
}

// readNeighbours returns the user's own hooks files, for an editor that reads a whole folder of them.
func readNeighbours(dir string, editor *schemas.Editor) []Preview {
	var neighbours []Preview
	for _, path := range disk.JSONFilesBelow(dir, editor.Files.DropIns) {
		found, err := disk.ReadAtMost(schemas.RealPath(path), editorfile.MaxSize)
		isOwn := schemas.RealPath(path) == schemas.RealPath(filepath.Join(dir, editor.Files.Hooks))
		if err == nil && !isOwn {
			neighbours = append(neighbours, Preview{Path: path, IsNeighbour: true, UserHandlers: editorfile.HandlersOfNeighbour(editor, found.Data)})
		}
	}
	return neighbours
}

// withoutOwnEntries returns a file as it would be if the base were destroyed.
func withoutOwnEntries(base *state.Base, file editorFile) ([]byte, error) {
	found, err := disk.ReadAtMost(file.path, editorfile.MaxSize)
	if err != nil {
		return nil, err
	}
	record, err := store.Decode[editorfile.Record](base.StorePath, base.Records.Files[file.path].Record)
	if err != nil || record.Empty() {
		return found.Data, err
	}
	others, err := recordsOfOtherBases(base.Others, file)
	if err != nil {
		return nil, err
	}
	patched, err := editorfile.Patch(file.rendered.Editor, file.path, found.Data, editorfile.Want{}, record, others...)
	return patched.Data, err
}

package planner

import (
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// filesForFolder returns what is wanted in one of an editor's folders. That differs from what was
// rendered only if the folder has a file whose events hide those of the usual hooks file.
func filesForFolder(base *state.Base, dir string, rendered []editorfile.File) ([]editorfile.File, error) {
	if len(rendered) == 0 {
		return nil, nil
	}
	for _, name := range rendered[0].Editor.Files.Overriding {
		path := schemas.RealPath(filepath.Join(dir, filepath.FromSlash(name)))
		if !disk.Exists(path) {
			continue
		}
		content, err := withoutOwnEntries(base, editorFile{path: path, rendered: rendered[0]})
		return editorfile.ShareWithOverriding(rendered, name, content), err
	}
	return rendered, nil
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

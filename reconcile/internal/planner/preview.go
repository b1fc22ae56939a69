package planner

import (
	"path/filepath"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/mergedjson"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// Preview is an editor's hooks file as an apply would leave it.
type Preview struct {
	Path string
	Data []byte // Data is nil if there would be no file.
	// UserHandlers are those in Data that are not x7's to manage.
	UserHandlers []mergedjson.UserHandler
}

// PreviewHooksFiles returns an editor's hooks file in each of its folders. The editor need not be among config's.
func PreviewHooksFiles(m schemas.Machine, config *desired.State, base *state.Base, editor desired.Editor) ([]Preview, error) {
	rendered, _, err := editorfile.Render(m, config, editor)
	if err != nil {
		return nil, err
	}
	hooksFile := editorfile.File{Editor: schemas.EditorNamed(editor.Name), Name: editorfile.HooksFile(editor)}
	if len(rendered) > 0 && rendered[0].Name == hooksFile.Name {
		hooksFile = rendered[0]
	}
	var previews []Preview
	for _, dir := range editorFolders(m, config, editor) {
		path, err := disk.Resolve(filepath.Join(dir, filepath.FromSlash(hooksFile.Name)))
		if err != nil {
			return nil, err
		}
		preview, err := previewFile(base, editorFile{path: path, rendered: hooksFile, record: base.Records.Files[path].Record}, config.Binary)
		if err != nil {
			return nil, err
		}
		previews = append(previews, preview)
	}
	return previews, nil
}

func previewFile(base *state.Base, file editorFile, binary string) (Preview, error) {
	found, err := disk.ReadAtMost(file.path, editorfile.MaxSize)
	if err != nil {
		return Preview{}, err
	}
	record, err := store.Decode[editorfile.Record](base.StorePath, file.record)
	if err != nil {
		return Preview{}, err
	}
	others, err := recordsOfOtherBases(base.Others, file)
	if err != nil {
		return Preview{}, err
	}
	patched, err := editorfile.Patch(file.rendered.Editor, file.path, found.Data, file.rendered.Want, record, others...)
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Path: file.path, Data: patched.Data}
	if patched.Record.Whole == nil {
		preview.UserHandlers, err = mergedjson.UserHandlers(format.Request{
			Editor: file.rendered.Editor, Current: patched.Data, Want: format.Want{Binary: binary}, Others: append(others, patched.Record),
		})
	}
	return preview, err
}

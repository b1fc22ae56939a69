package planner

import (
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/mergedjson"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// Preview is a hooks file as an apply would leave it.
type Preview struct {
	Path string
	Data []byte // Data is nil if there would be no file.
	// IsNeighbour is set for a file of the user's beside x7's own. x7 never writes it, so it has no Data.
	IsNeighbour bool
	// UserHandlers are those in the file that are not x7's to manage.
	UserHandlers []mergedjson.UserHandler
}

// PreviewHooksFiles returns the hooks files in each of an editor's folders. The editor need not be among config's.
func PreviewHooksFiles(m schemas.Machine, config *desired.State, base *state.Base, editor desired.Editor) ([][]Preview, error) {
	rendered, _, err := editorfile.Render(m, config, editor)
	if err != nil {
		return nil, err
	}
	contract := schemas.EditorNamed(editor.Name)
	var folders [][]Preview
	for _, dir := range editorFolders(m, config, editor) {
		wanted, err := filesForFolder(base, dir, rendered)
		if err != nil {
			return nil, err
		}
		files := []editorfile.File{{Editor: contract, Name: editorfile.HooksFile(editor)}}
		if name := overridingFileIn(dir, contract); name != "" {
			files = append(files, editorfile.File{Editor: contract, Name: name, Want: editorfile.Want{Overriding: true}})
		}
		var previews []Preview
		for _, file := range files {
			if i := slices.IndexFunc(wanted, func(w editorfile.File) bool { return w.Name == file.Name }); i >= 0 {
				file = wanted[i]
			}
			path, err := disk.Resolve(filepath.Join(dir, filepath.FromSlash(file.Name)))
			if err != nil {
				return nil, err
			}
			preview, err := previewFile(base, editorFile{path: path, rendered: file, record: base.Records.Files[path].Record}, config.Binary)
			if err != nil {
				return nil, err
			}
			previews = append(previews, preview)
		}
		for _, neighbour := range readNeighbours(dir, contract) {
			neighbour.UserHandlers = slices.DeleteFunc(neighbour.UserHandlers, func(h mergedjson.UserHandler) bool { return editorfile.Declares(rendered, h) })
			previews = append(previews, neighbour)
		}
		folders = append(folders, previews)
	}
	return folders, nil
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
	editor := file.rendered.Editor
	if file.rendered.Want.Overriding {
		editor = editor.InOverridingFile()
	}
	if patched.Record.Whole == nil {
		preview.UserHandlers, err = mergedjson.UserHandlers(format.Request{
			Editor: editor, Current: patched.Data, Want: format.Want{Binary: binary}, Others: append(others, patched.Record),
		})
	}
	return preview, err
}

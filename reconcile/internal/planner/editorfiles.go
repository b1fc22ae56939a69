package planner

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/parallel"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// editorFile is one file of an editor that the plan must look at.
type editorFile struct {
	name string // The editor opens this path.
	path string // This is the final target of any symlinks in name.

	// declared is false for a file that only the records know. x7's entries are taken out of it.
	declared bool
	// rendered names the editor, and holds what is wanted in a declared file.
	rendered editorfile.File

	record     json.RawMessage // This says what the base owns in the file now. It may be nil.
	recordLost bool            // The base may own something in the file, though it has no record.
}

// declaredAndRecordedFiles lists the files that the configuration wants, and those that it no longer wants.
func declaredAndRecordedFiles(d *draft, permit permitFunc) ([]editorFile, error) {
	declared, err := declaredFiles(d, permit)
	if err != nil {
		return nil, err
	}
	return withRecordedFiles(d, declared, permit)
}

// declaredFiles lists the files of every configured editor, each once.
func declaredFiles(d *draft, permit permitFunc) ([]editorFile, error) {
	m, config := d.request.Machine, d.request.Config
	var files []editorFile
	for _, editor := range config.Editors {
		renderedFiles, warnings, err := editorfile.Render(m, config, editor)
		if err != nil {
			return nil, err
		}
		d.warn(warnings...)
		for _, dir := range editorFolders(m, config, editor) {
			inFolder, err := filesForFolder(d.base, dir, renderedFiles)
			if err != nil {
				return nil, err
			}
			for _, rendered := range inFolder {
				name := filepath.Join(dir, filepath.FromSlash(rendered.Name))
				files = append(files, editorFile{name: name, declared: true, rendered: rendered})
			}
		}
	}
	files, err := parallel.Map(files, nil, func(file editorFile) (editorFile, error) {
		path, err := disk.Resolve(file.name)
		if err != nil {
			return file, err
		}
		file.path = path
		return file, permitTarget(permit, file.name, path)
	})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if file.name != file.path {
			d.links[file.name] = file.path
		}
	}
	return onePerPath(files)
}

// editorFolders returns the folders that hold an editor's files, by its scope.
func editorFolders(m schemas.Machine, config *desired.State, editor desired.Editor) []string {
	contract := schemas.EditorNamed(editor.Name)
	switch editor.Scope {
	case desired.ScopeSystem:
		return []string{contract.Files.System.Dir.On(m)}
	case desired.ScopeUser:
		dir := contract.UserDir(m)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(m.Dir, dir)
		}
		return []string{dir}
	case desired.ScopeRepos:
		var dirs []string
		for _, repo := range config.Repos {
			dirs = append(dirs, filepath.Join(repo.Root, contract.Files.Dir))
		}
		return dirs
	}
	return []string{filepath.Join(config.Base, contract.Files.Dir)}
}

// onePerPath keeps the first of the names that lead to one file. They must all want the same in it.
func onePerPath(files []editorFile) ([]editorFile, error) {
	var distinct []editorFile
	firstAt := map[string]editorFile{}
	for _, file := range files {
		first, seen := firstAt[file.path]
		if !seen {
			firstAt[file.path] = file
			distinct = append(distinct, file)
			continue
		}
		if first.rendered.Editor.Name != file.rendered.Editor.Name || !reflect.DeepEqual(first.rendered.Want, file.rendered.Want) {
			return nil, fmt.Errorf("%s and %s are one file, %s, and need different contents: give each a file of its own", first.name, file.name, file.path)
		}
	}
	return distinct, nil
}

// withRecordedFiles gives each of the files its record, and appends the files that only the records know.
func withRecordedFiles(d *draft, files []editorFile, permit permitFunc) ([]editorFile, error) {
	base := d.base
	indexOf := map[string]int{}
	for i, file := range files {
		indexOf[file.path] = i
	}
	for _, recordedPath := range slices.Sorted(maps.Keys(base.Records.Files)) {
		record := base.Records.Files[recordedPath]
		path := recordedPath
		if _, listed := indexOf[path]; !listed {
			// The record follows a file that has moved behind a symlink, into a dotfiles folder for example.
			target, err := disk.Resolve(recordedPath)
			if err != nil {
				return nil, err
			}
			_, targetHasRecord := base.Records.Files[target]
			if target != recordedPath && (targetHasRecord || permit(target) != nil) {
				continue
			}
			path = target
		}
		if i, listed := indexOf[path]; listed {
			if files[i].rendered.Editor.Name == record.Editor {
				files[i].record = record.Record
			}
			continue
		}
		editor := systemwide.EditorNamed(d.request.Machine, record.Editor)
		if editor == nil {
			return nil, fmt.Errorf("%s records hooks for %q, an editor that this x7 does not know: upgrade x7", base.StorePath, record.Editor)
		}
		indexOf[path] = len(files)
		files = append(files, editorFile{name: recordedPath, path: path, rendered: editorfile.File{Editor: editor}, record: record.Record})
	}
	return files, nil
}

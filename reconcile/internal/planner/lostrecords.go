package planner

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// recordsLost reports whether x7 was applied to the base, though the base's records do not say so.
func recordsLost(base *state.Base, found state.RuntimeFiles) bool {
	return !base.Records.Installed && (base.Listed || found.Install.Valid)
}

// markLostRecords has guessFileRecord called for each declared file that has no record.
func markLostRecords(files []editorFile) {
	for i, file := range files {
		files[i].recordLost = file.declared && file.record == nil
	}
}

// guessFileRecord makes up for a file's lost record, so that x7's own commands in the file are not
// taken for someone else's. In a committed or generated file they may really be someone else's, so
// such a file gets an empty record.
func guessFileRecord(m schemas.Machine, file editorFile, found entry.Entry, othersRecords []editorfile.Record) editorfile.Record {
	editor := file.rendered.Editor
	withoutX7, err := editorfile.Patch(editor, file.path, found.Data, editorfile.Want{Overriding: file.rendered.Want.Overriding}, editorfile.Record{}, othersRecords...)
	readOnly := found.Mode&0o222 == 0
	if err != nil || bytes.Equal(withoutX7.Data, found.Data) || readOnly {
		return editorfile.Record{}
	}
	tracked, err := trackedPaths(m, []string{file.path})
	if err != nil || tracked[file.path] {
		return editorfile.Record{}
	}
	// Whatever fails here fails again, and is reported, when the file itself is patched.
	withX7, _ := editorfile.Patch(editor, file.path, withoutX7.Data, file.rendered.Want, editorfile.Record{}, othersRecords...)
	return withX7.Record
}

// guessRecords makes up for a base's lost records, so that a destroy still takes out x7's own
// commands. It warns the user that this is a guess.
func guessRecords(d *draft, projects schemas.Projects, permit permitFunc) state.Records {
	config := likelyConfig(d.request, d.base, projects)
	guess := d.base.Records.Clone()
	guess.Installed, guess.NeedsLauncher = true, true
	for _, repo := range config.Repos {
		if _, known := guess.Repos[repo.CommonDir]; !known {
			guess.Repos[repo.CommonDir] = state.RepoRecord{Root: repo.Root}
		}
	}
	for _, editor := range config.Editors {
		for _, dir := range editorFolders(d.request.Machine, config, editor) {
			for name, record := range possibleHooksFiles(editor) {
				path := schemas.RealPath(filepath.Join(dir, filepath.FromSlash(name)))
				found, _ := disk.ReadAtMost(path, editorfile.MaxSize) // x7 cannot have written a file that it cannot read.
				_, known := guess.Files[path]
				if !known && bytes.Contains(found.Data, []byte("x7")) && permit(path) == nil {
					guess.Files[path] = record
				}
			}
		}
	}
	d.warnf("x7 has no record of what it installed for %s. It takes its own commands out of the files that it can find, "+
		"and leaves declared hooks and settings, which it cannot tell from yours.", d.base.Dir)
	return guess
}

// possibleHooksFiles returns the files that may hold an editor's hooks, each with a record that tells only its shape.
func possibleHooksFiles(editor desired.Editor) map[string]state.FileRecord {
	files := map[string]state.FileRecord{editorfile.HooksFile(editor): {Editor: editor.Name}}
	for _, name := range schemas.EditorNamed(editor.Name).OverridingFiles {
		record, _ := json.Marshal(editorfile.Record{Overriding: true}) // A Record holds nothing that JSON cannot.
		files[name] = state.FileRecord{Editor: editor.Name, Record: record}
	}
	return files
}

// likelyConfig returns the editors and repositories where the base may have installed hooks. Without
// a configuration, that is every editor at every scope.
func likelyConfig(request Request, base *state.Base, projects schemas.Projects) *desired.State {
	known, config := request.Config, desired.State{Base: base.Dir}
	if known != nil {
		config = *known
		config.Repos = slices.Clone(known.Repos)
	} else if systemwide.Is(request.Machine) {
		for _, editor := range schemas.Editors() {
			if editor.HasSystemScope() {
				config.Editors = append(config.Editors, desired.Editor{Name: editor.Name, Scope: desired.ScopeSystem})
			}
		}
	} else {
		for _, editor := range schemas.Editors() {
			for _, scope := range []desired.Scope{desired.ScopeBase, desired.ScopeRepos, desired.ScopeUser} {
				config.Editors = append(config.Editors,
					desired.Editor{Name: editor.Name, Scope: scope}, desired.Editor{Name: editor.Name, Scope: scope, Local: true})
			}
		}
	}
	if base.StateDirTrusted() {
		for _, project := range projects.Projects {
			config.Repos = append(config.Repos, schemas.Repository{Root: project.Path, CommonDir: project.GitDir})
		}
	}
	return &config
}

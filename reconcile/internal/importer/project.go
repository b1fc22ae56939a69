package importer

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// projectFile is a hooks file in the project that the user is in, whether or not x7.yaml covers it.
type projectFile struct {
	editor  desired.Editor
	project string
	path    string
}

// projectFilesWithHooks returns the project's files that hold hooks of the user's own.
func projectFilesWithHooks(m schemas.Machine, config *desired.State, base *state.Base) []projectFile {
	project := &desired.State{Base: config.Base, Binary: config.Binary}
	if repo, inRepo := schemas.FindRepository(m.Dir); inRepo {
		project.Base = repo.Root
	}
	var files []projectFile
	for _, contract := range schemas.Editors() {
		for _, local := range []bool{false, true} {
			if contract.Shape.Plugin != "" || (local && contract.Files.Local == "") {
				continue
			}
			editor := desired.Editor{Name: contract.Name, Scope: desired.ScopeBase, Local: local}
			// A file that cannot be read may hold hooks too. If x7.yaml covers it, the import names its fault.
			folders, err := planner.PreviewHooksFiles(m, project, base, editor)
			if err != nil {
				files = append(files, projectFile{editor: editor, project: project.Base, path: hooksPath(project.Base, editor)})
			}
			for _, file := range slices.Concat(folders...) {
				if len(file.UserHandlers) > 0 {
					files = append(files, projectFile{editor: editor, project: project.Base, path: file.Path})
				}
			}
		}
	}
	return files
}

// editorsOfNewFile returns the editors that have hooks in the project, and for portable hooks the default ones too.
func editorsOfNewFile(files []projectFile, portable bool) []string {
	var names []string
	for _, editor := range schemas.Editors() {
		hasHooks := slices.ContainsFunc(files, func(file projectFile) bool { return file.editor.Name == editor.Name && !file.editor.Local })
		if hasHooks || (portable && editor.Default) {
			names = append(names, editor.Name)
		}
	}
	return names
}

// warnOfOtherFiles names the project's files that have not been imported because x7.yaml does not cover them.
func warnOfOtherFiles(config *desired.State, files []projectFile) []string {
	var warnings []string
	for _, file := range files {
		i := slices.IndexFunc(config.Editors, func(editor desired.Editor) bool { return editor.Name == file.editor.Name })
		switch {
		case i < 0:
			warnings = append(warnings, fmt.Sprintf("%s is not imported: add %s to the editors of %s first", file.path, file.editor.Name, config.File))
		case !file.isCoveredBy(config, config.Editors[i]):
			warnings = append(warnings, fmt.Sprintf("%s is not imported: %s keeps %s's hooks in another file", file.path, config.File, file.editor.Name))
		}
	}
	return warnings
}

func (f projectFile) isCoveredBy(config *desired.State, editor desired.Editor) bool {
	isCounted := slices.ContainsFunc(config.Repos, func(repo schemas.Repository) bool { return repo.Root == f.project })
	inFolder := (editor.Scope == desired.ScopeBase && config.Base == f.project) || (editor.Scope == desired.ScopeRepos && isCounted)
	return inFolder && editor.Local == f.editor.Local
}

func hooksPath(project string, editor desired.Editor) string {
	return filepath.Join(project, schemas.EditorNamed(editor.Name).Files.Dir, filepath.FromSlash(editorfile.HooksFile(editor)))
}

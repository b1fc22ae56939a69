package desired

import (
	"path/filepath"

	"github.com/x7-code-line/x7/desired/internal/confine"
	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/repos"
	"github.com/x7-code-line/x7/schemas"
)

// Permit returns an error if this configuration may not write at path, which is resolved here.
// Ask it about each path to be written, other than x7's launcher and base list. It starts git, once,
// only for a path outside the repository that the file may have come with. It is safe for concurrent use.
func (s *State) Permit(path string) error {
	if s.confinement == nil {
		return nil
	}
	return s.confinement.Permit(path)
}

// confine returns an error if a tracked file makes a state write outside the file's repository, other than in
// chosenFolders. It returns the confinement that later writes must keep to, or nil if they may go anywhere.
func (l *loader) confine(state *State, chosenFolders []string) (*confine.Confinement, error) {
	return confine.Check(l.machine, l.source, l.merged, writeTargets(l.machine, state), chosenFolders)
}

func writeTargets(m schemas.Machine, state *State) []confine.Target {
	repoFolders := repos.Folders(state.Repos...)
	for _, rule := range state.Coverage {
		if !rule.Exclude {
			repoFolders = append(repoFolders, rule.Folder(m))
		}
	}
	targets := []confine.Target{
		{Key: "base", Folders: []string{state.Base}, Files: []string{schemas.StateDir(state.Base)}},
		{Key: "repos", Folders: repoFolders},
	}
	for _, editor := range state.Editors {
		target := confine.Target{Key: layers.Key("editors").Child(editor.Name, "scope"), Files: editorFiles(m, editor, state)}
		if editor.Scope == ScopeUser {
			// A link in the user's own folder was made by the user, so choosing that folder covers its target too.
			target.Folders = []string{schemas.RealPath(schemas.EditorNamed(editor.Name).UserDir(m))}
			for _, file := range target.Files {
				target.Folders = append(target.Folders, schemas.RealPath(file))
			}
		}
		targets = append(targets, target)
	}
	return targets
}

// editorFiles lists the files that an editor's entry can write.
func editorFiles(m schemas.Machine, editor Editor, state *State) []string {
	description := schemas.EditorNamed(editor.Name)
	files, dirs := description.Files, []string{}
	switch editor.Scope {
	case ScopeSystem:
		files = description.AtSystemScope().Files
		dirs = append(dirs, files.System.Dir.On(m))
	case ScopeUser:
		dirs = append(dirs, description.UserDir(m))
	case ScopeBase:
		dirs = append(dirs, filepath.Join(state.Base, files.Dir))
	case ScopeRepos:
		for _, repo := range state.Repos {
			dirs = append(dirs, filepath.Join(repo.Root, files.Dir))
		}
	}
	names := []string{files.Hooks, files.Manifest}
	if editor.Local {
		names = []string{files.Local}
	} else if editor.Settings != nil {
		names = append(names, files.Settings)
	}
	var written []string
	for _, dir := range dirs {
		for _, name := range names {
			if name != "" {
				written = append(written, filepath.Join(dir, name))
			}
		}
	}
	return written
}

package desired

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/x7-code-line/x7/schemas"
)

// confinement keeps a configuration that may have come with a clone inside that clone.
type confinement struct {
	file  string          // what the user would name with -f
	roots map[string]bool // the repository, and folders that the user has chosen
	// tracked returns the layers that git tracks. Asking costs as much as a whole plan, so it
	// waits until something lies outside.
	tracked func() ([]string, error)
}

// Permit returns an error if this configuration may not write at path, which is resolved here.
// Ask it about each path to be written, other than x7's launcher and base list. It starts git, once,
// only for a path outside the repository that the file may have come with. It is safe for concurrent use.
func (s *State) Permit(path string) error {
	if s.confinement == nil {
		return nil
	}
	return s.confinement.permit(path)
}

func (c *confinement) holds(path string) bool {
	for ; !c.roots[path]; path = filepath.Dir(path) {
		if path == filepath.Dir(path) {
			return false
		}
	}
	return true
}

func (c *confinement) permit(path string) error {
	if path = schemas.RealPath(path); c.holds(path) {
		return nil
	}
	tracked, err := c.tracked()
	if err != nil {
		return fmt.Errorf("%s reaches outside its repository to %s, and git cannot say whether it came with a clone (%w): "+
			"read it, then name it with -f %s", c.file, path, err, c.file)
	}
	if len(tracked) > 0 {
		return fmt.Errorf("%s is tracked by git, so it may have come with a clone, and it reaches outside its repository to %s: "+
			"read it, then allow that with -f %s", tracked[0], path, c.file)
	}
	return nil
}

// reach is a folder that one key of the configuration selects, and the files written there.
type reach struct {
	key   keyPath
	roots []string
	files []string
}

// confine refuses a state that reaches outside a tracked file's repository, other than to the
// folders that the user has chosen.
func (l *loader) confine(state *State, chosen []string) error {
	if l.source.named || len(l.files) == 0 {
		return nil
	}
	repo, ok := schemas.FindRepository(l.source.dir)
	if !ok {
		return nil
	}
	c := &confinement{
		file: cmp.Or(l.source.file, l.source.localFile()), roots: map[string]bool{},
		tracked: sync.OnceValues(func() ([]string, error) { return trackedAmong(l.machine, l.source.dir, l.files...) }),
	}
	for _, root := range append(rootsOf(repo), chosen...) {
		c.roots[root] = true
	}
	for _, r := range reaches(l.machine, state) {
		for _, root := range r.roots {
			if !c.holds(root) && l.usersOwnChoice(c, r.key) {
				c.roots[root] = true
			}
		}
		for _, path := range append(r.roots, r.files...) {
			if !c.holds(schemas.RealPath(path)) {
				return c.permit(path) // if git tracks no layer, all else is allowed too
			}
		}
	}
	state.confinement = c
	return nil
}

// usersOwnChoice reports whether an untracked layer set a key, while the tracked one declares no
// command that the choice would carry out of the repository.
func (l *loader) usersOwnChoice(c *confinement, key keyPath) bool {
	tracked, err := c.tracked()
	return err == nil && len(tracked) > 0 && l.isSet(key) && !slices.ContainsFunc(tracked, func(file string) bool {
		return file == l.at[key].source || file == l.at["gitDirs"].source || slices.Contains(l.commanding, file)
	})
}

func carriesCommands(values map[string]any) bool {
	editors, _ := values["editors"].(map[string]any)
	for _, editor := range editors {
		if options, _ := editor.(map[string]any); options["settings"] != nil {
			return true
		}
	}
	return values["hooks"] != nil || values["binary"] != nil
}

func rootsOf(repos ...schemas.Repository) []string {
	var roots []string
	for _, repo := range repos {
		roots = append(roots, repo.Root, repo.CommonDir)
	}
	return roots
}

func reaches(m schemas.Machine, state *State) []reach {
	all := []reach{
		{key: "base", roots: []string{state.Base}, files: []string{schemas.StateDir(state.Base)}},
		{key: "repos", roots: rootsOf(state.Repos...)},
	}
	for _, editor := range state.Editors {
		r := reach{key: keyPath("editors").to(editor.Name, "scope"), files: editorPaths(m, editor, state)}
		if editor.Scope == ScopeUser { // the links in the user's own folder are the user's
			r.roots = []string{schemas.RealPath(schemas.EditorNamed(editor.Name).UserDir(m))}
			for _, file := range r.files {
				r.roots = append(r.roots, schemas.RealPath(file))
			}
		}
		all = append(all, r)
	}
	return all
}

// editorPaths lists the files that an editor's entry can write.
func editorPaths(m schemas.Machine, editor Editor, state *State) []string {
	contract := schemas.EditorNamed(editor.Name)
	files, dirs := contract.Files, []string{}
	switch editor.Scope {
	case ScopeUser:
		dirs = append(dirs, contract.UserDir(m))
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
	var paths []string
	for _, dir := range dirs {
		for _, name := range names {
			if name != "" {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

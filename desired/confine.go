package desired

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/x7-code-line/x7/schemas"
)

// confinement keeps a configuration that may have come with a clone inside that clone.
type confinement struct {
	repo schemas.Repository
	file string // what the user would name with -f
	// tracked returns the layer that git tracks, or "". Asking costs as much as a whole plan, so
	// it waits until something lies outside.
	tracked func() (string, error)
}

// Permit returns an error if this configuration may not write at path, which is resolved here.
// It starts git, once, only for a path outside Confined. It is safe for concurrent use.
func (s *State) Permit(path string) error {
	if s.Confined == "" {
		return nil
	}
	if s.confinement == nil {
		if path = schemas.RealPath(path); !within(s.Confined, path) {
			return fmt.Errorf("%s lies outside %s: name the configuration with -f to allow that", path, s.Confined)
		}
		return nil
	}
	return s.confinement.permit(path)
}

func (c *confinement) holds(path string) bool {
	return within(c.repo.Root, path) || within(c.repo.CommonDir, path)
}

func (c *confinement) permit(path string) error {
	if path = schemas.RealPath(path); c.holds(path) {
		return nil
	}
	tracked, err := c.tracked()
	if err != nil {
		return fmt.Errorf("%s configures %s, outside its repository, and git cannot say whether it came with a clone (%w): "+
			"read it, then name it with -f %s", c.file, path, err, c.file)
	}
	if tracked != "" {
		return fmt.Errorf("%s is tracked by git, so it may have come with a clone, and it reaches outside its repository to %s: "+
			"read it, then allow that with -f %s", tracked, path, c.file)
	}
	return nil
}

// confinement returns nil for a source that may configure anything.
func (l *loader) confinement() *confinement {
	if l.source.named || len(l.files) == 0 {
		return nil
	}
	repo, ok := schemas.FindRepository(l.source.dir)
	if !ok {
		return nil
	}
	return &confinement{
		repo: repo, file: cmp.Or(l.source.file, l.source.localFile()),
		tracked: sync.OnceValues(func() (string, error) { return firstTracked(l.machine, l.source.dir, l.files) }),
	}
}

// confine refuses a state that reaches outside a tracked file's repository, other than to the
// repositories that the user has chosen, given by their common git folders.
func (l *loader) confine(state *State, chosen map[string]bool) error {
	c := l.confinement()
	if c == nil {
		return nil
	}
	paths, projects, leaves := []string{state.Base, schemas.StateDir(state.Base)}, []string{}, false
	for _, repo := range state.Repos {
		if chosen[repo.CommonDir] {
			leaves = leaves || !c.holds(repo.Root)
		} else {
			paths, projects = append(paths, repo.Root, repo.CommonDir), append(projects, repo.Root)
		}
	}
	for _, editor := range state.Editors {
		paths = append(paths, editorPaths(l.machine, editor, state.Base, projects)...)
	}
	for _, path := range paths {
		if path = schemas.RealPath(path); !c.holds(path) {
			return c.permit(path) // if git tracks no layer, all else is allowed too
		}
	}
	if !leaves {
		state.Confined, state.confinement = c.repo.Root, c
	}
	return nil
}

// editorPaths lists the files that an editor's entry can write.
func editorPaths(m schemas.Machine, editor Editor, base string, projects []string) []string {
	contract := schemas.EditorNamed(editor.Name)
	files, dirs := contract.Files, []string{}
	switch editor.Scope {
	case ScopeUser:
		dirs = append(dirs, contract.UserDir(m))
	case ScopeBase:
		dirs = append(dirs, filepath.Join(base, files.Dir))
	case ScopeRepos:
		for _, project := range projects {
			dirs = append(dirs, filepath.Join(project, files.Dir))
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

// firstTracked asks about files in dir. Letter case is ignored, as some file systems ignore it.
func firstTracked(m schemas.Machine, dir string, files []string) (string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, file := range files {
		args = append(args, ":(icase,literal)"+filepath.Base(file))
	}
	out, err := git(m, dir, args...)
	if name, _, _ := strings.Cut(out, "\x00"); name != "" {
		return filepath.Join(dir, name), err
	}
	return "", err
}

// git answers for the repository around dir, even when x7 runs under another's hook.
func git(m schemas.Machine, dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"--no-optional-locks"}, args...)...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(append([]string{}, m.Env...), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}, name) ||
			strings.HasPrefix(name, "GIT_") && strings.HasSuffix(name, "_PATHSPECS")
	})
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if cause, _, _ := strings.Cut(stderr.String(), "\n"); err != nil && cause != "" {
		err = fmt.Errorf("%w: %s", err, cause)
	}
	return string(out), err
}

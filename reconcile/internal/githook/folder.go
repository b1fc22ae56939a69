package githook

import (
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// reach says who gets what is written to a folder.
type reach int

const (
	private reach = iota // The folder is inside the git folder, so only this clone has it.
	inTree               // The folder is in the working tree, so everyone gets what is committed.
	shared               // Other repositories use the folder, so x7 never writes to it.
)

// A folder holds hook scripts.
type folder struct {
	dir   string
	reach reach
	husky bool // Husky gives the scripts to sh, whatever their mode and shebang
}

// A setup is where git looks for one repository's hooks.
type setup struct {
	dir       string
	hooksPath *git.Setting // It is nil if core.hooksPath is not set.
	scope     string       // core.hooksPath is in this part of git's configuration, such as "global".
	active    folder       // It is dir itself, or the folder that husky's shims in dir hand over to
}

func observeSetup(m schemas.Machine, repo schemas.Repository) (setup, error) {
	hooks, err := git.FindHooks(m, repo)
	if err != nil {
		return setup{}, err
	}
	dir := hooks.Dir
	s := setup{dir: dir, active: folderAt(repo, dir)}
	if hooks.Setting == nil || dir == defaultDir(repo) {
		return s, nil
	}
	s.hooksPath, s.scope = hooks.Setting, hooks.Scope
	switch {
	case s.active.reach == inTree && !s.isLocal():
		s.active.reach = shared
	case s.active.reach == inTree && filepath.Base(dir) == "_":
		s.active = folderAt(repo, filepath.Dir(dir))
		s.active.husky = true
	}
	return s, nil
}

func (s setup) isLocal() bool { return s.scope == "local" || s.scope == "worktree" }

func defaultDir(repo schemas.Repository) string { return filepath.Join(repo.CommonDir, "hooks") }

func folderAt(repo schemas.Repository, dir string) folder {
	dir = schemas.RealPath(dir)
	if within(repo.CommonDir, dir) {
		return folder{dir: dir, reach: private}
	}
	if around, ok := schemas.FindRepository(dir); ok && around.CommonDir == repo.CommonDir {
		return folder{dir: dir, reach: inTree}
	}
	return folder{dir: dir, reach: shared}
}

func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// ownDir holds the files that are x7's alone.
func ownDir(repo schemas.Repository) string { return filepath.Join(repo.CommonDir, "x7-hooks") }

// fromRoot returns a path as the Record has it: from the repository's root, with forward slashes.
func fromRoot(repo schemas.Repository, path string) string {
	if rel, err := filepath.Rel(repo.Root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

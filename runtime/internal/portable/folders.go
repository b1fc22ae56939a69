package portable

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

// folders says where a script runs, and where the file that declares it is.
type folders struct{ project, config string }

// findFolders starts from where the editor was started, never from where its agent has gone since.
func findFolders(c Call, event payload.Translated) folders {
	start := event.Root
	if name := event.Translation.ProjectVar; name != "" && filepath.IsAbs(c.Machine.Getenv(name)) {
		start = c.Machine.Getenv(name)
	}
	start = schemas.RealPath(cmp.Or(start, c.Machine.Dir))
	repo, _ := schemas.FindRepository(start)
	top := cmp.Or(repo.Root, start)

	declared := filepath.FromSlash(c.Hook.ConfigDir)
	if rest, inHome := strings.CutPrefix(declared, "~"); inHome {
		return folders{project: top, config: filepath.Join(c.Machine.Home, rest)}
	}
	if rest, fromBase := strings.CutPrefix(declared, schemas.ConfigDirOfBase); fromBase {
		return folders{project: top, config: configDirOfBase(c, repo, rest)}
	}
	if filepath.IsAbs(declared) {
		return folders{project: top, config: declared}
	}
	for dir := start; ; dir = filepath.Dir(dir) {
		if holdsHook(c, dir) {
			return folders{project: dir, config: filepath.Join(dir, declared)}
		}
		// Some editors give a linked worktree the hooks of the main checkout.
		if main := filepath.Dir(repo.CommonDir); dir == repo.Root && repo.GitDir != repo.CommonDir && holdsHook(c, main) {
			return folders{project: dir, config: filepath.Join(main, declared)}
		}
		if parent := filepath.Dir(dir); parent == dir || parent == c.Machine.Home {
			return folders{project: top, config: filepath.Join(top, declared)}
		}
	}
}

// holdsHook reports whether the editor's project files in a folder have a portable hook of this name.
func holdsHook(c Call, dir string) bool {
	files := c.Owner.Files
	for _, name := range append([]string{files.Hooks, files.Local}, c.Owner.OverridingFiles...) {
		path := filepath.Join(dir, files.Dir, filepath.FromSlash(name))
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		text, _ := os.ReadFile(path)
		for _, named := range strings.Split(string(text), " --name ")[1:] {
			rest, found := strings.CutPrefix(strings.TrimLeft(named, `\"'`), c.Hook.Name)
			if found && strings.IndexAny(rest, ` \"'`) == 0 {
				return true
			}
		}
	}
	return false
}

// configDirOfBase returns a path from the folder of the x7.yaml that put the hook into a repository.
// Where several cover the repository, it takes the first that has the hook's program.
func configDirOfBase(c Call, repo schemas.Repository, path string) string {
	m, first := c.Machine, ""
	m.Dir = cmp.Or(repo.Root, m.Dir)
	for base := range schemas.Bases(m) {
		if !base.Counts(repo) {
			continue
		}
		dir := base.Dir
		if install, err := base.Install(m); err == nil && install.Config != "" {
			dir = filepath.Dir(install.Config)
		}
		dir = filepath.Join(dir, path)
		first = cmp.Or(first, dir)
		if program, relative := relativeProgram(c.Hook.Run); !relative || exists(filepath.Join(dir, program)) {
			return dir
		}
	}
	return cmp.Or(first, m.Dir)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// stateDir returns a state folder for the hook's records, or "" if there is none. It prefers that of a
// base which serves the project, where the doctor will look, to that of the base nearest to the hook.
func (f folders) stateDir(m schemas.Machine) string {
	base, found := f.servingBase(m)
	// A user has no folder for the system's installation until a hook needs one.
	if !found || os.MkdirAll(base.StateDir, 0o700) != nil {
		return ""
	}
	return base.StateDir
}

func (f folders) servingBase(m schemas.Machine) (schemas.Base, bool) {
	repo, inRepo := schemas.FindRepository(f.project)
	m.Dir = f.project
	for base := range schemas.Bases(m) {
		if base.Dir == f.project || (inRepo && base.Counts(repo)) {
			return base, true
		}
	}
	m.Dir = f.config
	for base := range schemas.Bases(m) {
		return base, true
	}
	return schemas.Base{}, false
}

package planner

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// Join returns the mode that adds one new repository to a base whose globs cover it. It works from
// the configuration as it was last applied, and reads no x7.yaml. Nobody watches it, so it writes only
// inside the repository and in x7's own state.
func Join(repo schemas.Repository) Mode {
	return func(request Request, base *state.Base) (*Plan, error) {
		found, err := base.ReadRuntimeFiles()
		if err != nil {
			return nil, err
		}
		request.Config, err = configForJoin(request.Machine, base, repo)
		if err != nil {
			return nil, err
		}
		base.FollowMovedRepos(request.Config.Repos)
		d := newDraft(request, base)
		d.next.Installed, d.next.GitWants = true, state.GitWantsOf(request.Config)
		if err := planBaseList(d); err != nil {
			return nil, err
		}
		planIgnoreFile(d)
		if err := planAddedProjects(d, found, forgetDeletedClones(d, found.Projects.Doc.Projects)); err != nil {
			return nil, err
		}
		planFilesOfJoiningRepo(d)
		if err := addHooks(d, declaredRepos(d)); err != nil {
			return nil, err
		}
		plan, err := d.finish()
		if err != nil {
			return nil, err
		}
		plan.IsJoin = true
		return plan, nil
	}
}

func configForJoin(m schemas.Machine, base *state.Base, repo schemas.Repository) (*desired.State, error) {
	coverage, err := readCoverage(m, base)
	if err != nil {
		return nil, err
	}
	trusted := base.StateDirTrusted() || isUserSideOfSystem(m, base)
	if !trusted || !coverage.Doc.Rules.Covers(m, repo) || !schemas.IsOwnRepository(repo) {
		return nil, fmt.Errorf("no glob of the installation in %s covers %s for this user: list it under repos, and run `x7 apply`", base.Dir, repo.Root)
	}
	file := coverage.Doc.File
	if install, err := (schemas.Base{Dir: base.Dir, StateDir: base.StateDir}).Install(m); err == nil && file == "" {
		file = install.Config
	}
	config, err := appliedConfig(coverage.Doc, base.Dir, file)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): run `x7 apply`", coverage.Path, err)
	}
	config.Repos = []schemas.Repository{repo}
	// A linked worktree shares the git hooks of the main one, which will outlive it.
	if main, exists := findRecordedRepo(repo.CommonDir, repo.CommonDir); exists {
		config.Repos = []schemas.Repository{main}
	}
	config.Editors = slices.DeleteFunc(config.Editors, func(editor desired.Editor) bool { return editor.Scope != desired.ScopeRepos })
	return config, nil
}

// forgetDeletedClones returns the projects without the clones that a glob took in and that are gone, and drops
// their records. A machine may see years of clones and never another apply.
func forgetDeletedClones(d *draft, projects []schemas.Project) []schemas.Project {
	var kept []schemas.Project
	for _, project := range projects {
		former := schemas.Repository{Root: project.Path, GitDir: project.GitDir, CommonDir: project.GitDir}
		// A clone whose parent is missing too stays, because it may be on a drive that is not mounted.
		isDeleted := !disk.Exists(project.GitDir) && disk.Exists(filepath.Dir(project.Path))
		if isDeleted && d.request.Config.Coverage.Covers(d.request.Machine, former) {
			delete(d.next.Repos, project.GitDir)
		} else {
			kept = append(kept, project)
		}
	}
	return kept
}

// planFilesOfJoiningRepo plans the editors' files that go into every repository. What a clone has brought
// along may keep them from being written, but must not keep it from being counted. The next plan tells of that.
func planFilesOfJoiningRepo(d *draft) {
	files, err := declaredAndRecordedFiles(d, insideOneOf(d.request.Config.Repos))
	if err == nil {
		err = d.runTasks(fileTasks(d, slices.DeleteFunc(files, func(file editorFile) bool { return !file.declared })))
	}
	if err != nil {
		d.warn(err.Error())
	}
}

// FollowSystem brings the repositories that have joined the system installation up to date with it. It
// takes the hooks out of those that are no longer covered, and is a Destroy once root has destroyed.
func FollowSystem(request Request, base *state.Base) (*Plan, error) {
	m := request.Machine
	coverage, err := readCoverage(m, base)
	if err != nil {
		return nil, err
	}
	if !coverage.Exists() {
		return Destroy(request, base)
	}
	request.Config, err = appliedConfig(coverage.Doc, base.Dir, coverage.Doc.File)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): run `x7 apply --all` as root", coverage.Path, err)
	}
	config := request.Config
	config.Editors = slices.DeleteFunc(config.Editors, func(editor desired.Editor) bool { return editor.Scope != desired.ScopeRepos })
	for _, gitDir := range slices.Sorted(maps.Keys(base.Records.Repos)) {
		if repo, exists := findRecordedRepo(base.Records.Repos[gitDir].Root, gitDir); exists && config.Coverage.Covers(m, repo) {
			config.Repos = append(config.Repos, repo)
		}
	}
	found, err := base.ReadRuntimeFiles()
	if err != nil {
		return nil, err
	}
	d := newDraft(request, base)
	d.next.GitWants = state.GitWantsOf(config)
	if err := planProjects(d, found); err != nil {
		return nil, err
	}
	files, err := declaredAndRecordedFiles(d, insideOneOf(config.Repos))
	if err != nil {
		return nil, err
	}
	if err := replaceHooks(d, files, withRecordedRepos(d, declaredRepos(d))); err != nil {
		return nil, err
	}
	return d.finish()
}

// insideOneOf permits the paths in the repositories' working trees.
func insideOneOf(repos []schemas.Repository) permitFunc {
	return func(path string) error {
		if !slices.ContainsFunc(repos, func(repo schemas.Repository) bool { return disk.Within(repo.Root, path) }) {
			return fmt.Errorf("%s lies outside the repository", path)
		}
		return nil
	}
}

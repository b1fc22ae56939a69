package planner

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// hookedRepo is one repository whose git hooks the plan must look at.
type hookedRepo struct {
	repo schemas.Repository
	// config is nil for a repository that only the records know. This base's hooks are taken out of it.
	config *desired.State
}

// declaredAndRecordedRepos lists the repositories that are to have git hooks, and those that no longer are.
func declaredAndRecordedRepos(d *draft) ([]hookedRepo, error) {
	declared := declaredRepos(d)
	if len(declared) > 0 {
		if err := rejectSecondWorktree(d.base); err != nil {
			return nil, err
		}
	}
	return withRecordedRepos(d, declared), nil
}

func declaredRepos(d *draft) []hookedRepo {
	declared, warning := githook.Repositories(d.request.Config)
	if warning != "" {
		d.warn(warning)
	}
	var repos []hookedRepo
	for _, repo := range declared {
		repos = append(repos, hookedRepo{repo: repo, config: d.request.Config})
	}
	return repos
}

// withRecordedRepos appends the repositories that only the records know. It leaves out those that are gone.
func withRecordedRepos(d *draft, repos []hookedRepo) []hookedRepo {
	declared := map[string]bool{}
	for _, hooked := range repos {
		declared[hooked.repo.CommonDir] = true
	}
	for _, gitDir := range slices.Sorted(maps.Keys(d.base.Records.Repos)) {
		if declared[gitDir] {
			continue
		}
		root := d.base.Records.Repos[gitDir].Root
		repo, exists := findRecordedRepo(root, gitDir)
		if !exists {
			d.warnf("%s is no longer a repository, so x7 forgets it. If it has moved, x7's hooks moved with it, "+
				"and count nothing until repos lists it again.", root)
			continue
		}
		repos = append(repos, hookedRepo{repo: repo})
	}
	return repos
}

// findRecordedRepo also looks beside the git folder, because root may be a linked worktree that has been removed.
func findRecordedRepo(root, gitDir string) (repo schemas.Repository, exists bool) {
	for _, dir := range []string{root, filepath.Dir(gitDir)} {
		if repo, isRepo := schemas.RepositoryAt(dir); isRepo && repo.CommonDir == gitDir {
			return repo, true
		}
	}
	return schemas.Repository{}, false
}

func repoTasks(d *draft, repos []hookedRepo) []task {
	var tasks []task
	for _, hooked := range repos {
		tasks = append(tasks, func() (taskResult, error) { return planGitHooks(d.request.Machine, d.base, hooked) })
	}
	return tasks
}

// planGitHooks has githook.Plan work out one repository's changes, and returns them as steps together
// with the repository's new record.
func planGitHooks(m schemas.Machine, base *state.Base, hooked hookedRepo) (taskResult, error) {
	repo, config := hooked.repo, hooked.config
	combined, unknownBase := combinedConfig(m, base, hooked)
	if unknownBase != "" {
		return leaveGitHooks(base, hooked, unknownBase), nil
	}
	record, err := combinedRecord(base, repo)
	if err != nil {
		return taskResult{}, err
	}
	planned, err := githook.Plan(githook.Request{Machine: m, Repo: repo, State: keepOtherSidesBase(m, base, repo, combined), Record: record})
	if err != nil {
		return taskResult{}, err
	}
	result := taskResult{warnings: planned.Warnings}
	for _, change := range planned.Changes {
		dir, err := disk.Resolve(filepath.Dir(change.Path))
		if err != nil {
			return taskResult{}, err
		}
		// A path in the git folder needs no check, because no clone can put a symlink there.
		if config != nil && !disk.Within(repo.CommonDir, change.Path) {
			if err := config.Permit(dir); err != nil {
				return taskResult{}, err
			}
		}
		result.steps = append(result.steps, journal.Step{
			Path:   filepath.Join(dir, filepath.Base(change.Path)),
			Before: journal.Version{Entry: change.Before},
			After:  journal.Version{Entry: change.After},
			Why:    change.Why,
		})
	}
	if config == nil {
		return result, nil
	}
	nextRecord, err := json.Marshal(planned.Record)
	result.repos = map[string]state.RepoRecord{
		repo.CommonDir: {Root: repo.Root, Identity: state.RepoIdentity(repo), Record: nextRecord},
	}
	return result, err
}

// leaveGitHooks plans no change for a repository whose hooks hold another base's commands that x7 has no record of.
func leaveGitHooks(base *state.Base, hooked hookedRepo, otherBase string) taskResult {
	repo := hooked.repo
	result := taskResult{warnings: []string{fmt.Sprintf("The git hooks of %s are left as they are, because x7 has no record of "+
		"what the installation in %s wants in them. Run `x7 apply` there to bring them up to date.", repo.Root, otherBase)}}
	if hooked.config != nil {
		result.repos = map[string]state.RepoRecord{
			repo.CommonDir: {Root: repo.Root, Identity: state.RepoIdentity(repo), Record: base.Records.Repos[repo.CommonDir].Record},
		}
	}
	return result
}

package reconcile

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
	"github.com/x7-code-line/x7/schemas"
)

// outcome is the plan for one editor file or one repository.
type outcome struct {
	steps    []journal.Step
	record   json.RawMessage
	warnings []string
	sum      string // of an editor file that needs no step
	identity string // of a repository
}

// hooked is one repository whose git hooks are planned.
type hooked struct {
	repo  schemas.Repository
	state *desired.State // nil to take x7's hooks out
}

func secondBase(repo, other string) error {
	if found, ok := schemas.RepositoryAt(repo); ok && found.GitDir != found.CommonDir {
		return fmt.Errorf("%s is a worktree of a repository that the base %s counts, so its commits are counted already. "+
			"Worktrees share their git hooks, and only that base's x7.yaml is applied: bring your changes into it and run "+
			"`x7 apply` there, or run `x7 destroy` first to apply this one instead", repo, other)
	}
	return fmt.Errorf("%s is already counted by the base %s, and a repository has one base: take it out of repos in one "+
		"of the two x7.yaml files and apply that, or run `x7 destroy` in %s", repo, other, other)
}

// hookedRepos joins the declared repositories with those in the records that still exist.
func (p *planner) hookedRepos() ([]hooked, error) {
	elsewhere, err := p.countedElsewhere()
	if err != nil {
		return nil, err
	}
	var repos []hooked
	seen := map[string]bool{}
	if !p.Destroy {
		declared, warning := githook.Repositories(p.State)
		if warning != "" {
			p.warn("%s", warning)
		}
		for _, repo := range declared {
			if other, taken := elsewhere[repo.CommonDir]; taken && !p.TrackedOnly {
				return nil, secondBase(repo.Root, other)
			}
			repos, seen[repo.CommonDir] = append(repos, hooked{repo, p.State}), true
		}
	}
	if p.Only == OnlyRepos {
		return repos, nil
	}
	clear(p.next.Repos)
	for _, gitDir := range slices.Sorted(maps.Keys(p.records.Repos)) {
		if seen[gitDir] || elsewhere[gitDir] != "" {
			continue
		}
		root := p.records.Repos[gitDir].Root
		repo, ok := schemas.RepositoryAt(root)
		if !ok || repo.CommonDir != gitDir {
			repo, ok = schemas.RepositoryAt(filepath.Dir(gitDir)) // a linked worktree may have gone alone
		}
		if ok && repo.CommonDir == gitDir {
			repos = append(repos, hooked{repo: repo})
		} else {
			p.warn("%s is no longer a repository, so x7 forgets it. If it has moved, x7's hooks moved with it, "+
				"and count nothing until repos lists it again.", root)
		}
	}
	return repos, nil
}

// hook plans one repository. It is called from many goroutines.
func (p *planner) hook(h hooked) (out outcome, err error) {
	request := githook.Request{Machine: p.Machine, Repo: h.repo, State: h.state}
	if err := decodeStored(p.store, p.records.Repos[h.repo.CommonDir].Record, &request.Record); err != nil {
		return out, err
	}
	result, err := githook.Plan(request)
	if err != nil {
		return out, err
	}
	for _, change := range result.Changes {
		dir, err := disk.Resolve(filepath.Dir(change.Path))
		if err != nil {
			return out, err
		}
		// No clone can put a link in the git folder.
		if h.state != nil && !disk.Within(h.repo.CommonDir, change.Path) {
			if err := h.state.Permit(dir); err != nil {
				return out, err
			}
		}
		out.steps = append(out.steps, journal.Step{
			Path: filepath.Join(dir, filepath.Base(change.Path)), Why: change.Why,
			Before: journal.Version{Entry: change.Before}, After: journal.Version{Entry: change.After},
		})
	}
	out.warnings, out.identity = result.Warnings, identityOf(h.repo)
	out.record, err = json.Marshal(result.Record)
	return out, err
}

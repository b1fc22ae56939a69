package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/page"
	"github.com/x7-code-line/x7/runtime/internal/report"
	"github.com/x7-code-line/x7/schemas"
)

// StatsOptions selects commits of the repository around Machine.Dir.
type StatsOptions struct {
	Machine  schemas.Machine
	Range    string                // Range is a revision or a range, or "" for all of HEAD.
	Since    string                // Since is the first author date to include, or "" for all time.
	AllRepos bool                  // AllRepos selects every repository that this user's bases count.
	Ignore   []string              // Ignore is as in StatusOptions.
	Progress func(done, total int) // Progress may be nil.
}

// Figures sum up some commits. Those without a count add to neither side of Lines.
type Figures struct {
	Commits      int `json:"commits"`
	WithoutCount int `json:"commits_without_count"`
	Lines
	// UpperBound is set if AI includes a squash that is known only by the sum of its parts.
	UpperBound bool `json:"upper_bound"`
}

// Group is the figures of one author, editor, model, week or repository.
type Group struct {
	Name string `json:"name"`
	Figures
}

// StatsResult is the figures of the selected commits. Weeks are in order, and other groups have the
// most agent lines first. The Added of an editor or a model is the total, of which it wrote a share.
type StatsResult struct {
	Total                                  Figures
	Authors, Editors, Models, Weeks, Repos []Group
	Warnings                               []string

	scope string // scope says in words what was selected.
}

// Stats sums up commits by their trailers, their notes and this machine's records. It changes nothing.
func Stats(options StatsOptions) (StatsResult, error) {
	sources, warnings, err := options.openSources()
	if err != nil {
		return StatsResult{}, err
	}
	progress := newProgress(options, sources)
	all := newSum(len(sources) > 1)
	var failures []error
	for _, source := range sources {
		// A repository gets a sum of its own, so that nothing of it is kept if it fails midway.
		own := newSum(len(sources) > 1)
		passedBefore := progress.done
		err := source.reader.Walk(report.Selection{Range: options.Range, Since: options.Since}, func(commits []*report.Commit, passed int) error {
			for _, c := range commits {
				if !all.commitIDs[c.ID] {
					own.include(c, source.name)
				}
			}
			progress.advanceTo(passedBefore + passed)
			return nil
		})
		source.reader.Close()
		for _, warning := range source.reader.Warnings() {
			if len(sources) > 1 {
				warning = source.name + ": " + warning
			}
			warnings = append(warnings, warning)
		}
		if err != nil {
			failures = append(failures, err)
			warnings = append(warnings, fmt.Sprintf("%s is left out: %v", source.name, err))
			continue
		}
		all.merge(own)
	}
	if len(failures) == len(sources) {
		return StatsResult{}, failures[0]
	}
	result := all.result()
	result.Warnings, result.scope = warnings, options.scope()
	return result, nil
}

// A progress tells the caller of Stats how many commits have been passed, if the caller has asked.
type progress struct {
	done, total int
	notify      func(done, total int)
}

func newProgress(options StatsOptions, sources []source) *progress {
	p := &progress{notify: options.Progress}
	if p.notify != nil {
		for _, source := range sources {
			p.total += source.reader.Size(options.Range)
		}
	}
	return p
}

func (p *progress) advanceTo(done int) {
	p.done = done
	if p.notify != nil {
		p.notify(p.done, p.total)
	}
}

// HTML returns the result as one page, which needs no other file and runs no script.
func (s StatsResult) HTML() []byte {
	rows := func(groups ...Group) (rows []page.Row) {
		for _, g := range groups {
			rows = append(rows, page.Row{Name: g.Name, Commits: g.Commits, WithoutCount: g.WithoutCount, AI: g.AI, Added: g.Added, UpperBound: g.UpperBound})
		}
		return rows
	}
	return page.Render(page.Report{
		Scope: s.scope, Total: rows(Group{Figures: s.Total})[0], Warnings: s.Warnings,
		Weeks: rows(s.Weeks...), Editors: rows(s.Editors...), Models: rows(s.Models...), Authors: rows(s.Authors...), Repos: rows(s.Repos...),
	})
}

func (o StatsOptions) scope() string {
	scope := cmp.Or(o.Range, "All commits")
	if o.Since != "" {
		scope += " since " + o.Since
	}
	return scope
}

// A source is a repository that has been opened, with the name of its group.
type source struct {
	reader *report.Reader
	name   string
}

// openSources fails only if none of the repositories can be opened.
func (o StatsOptions) openSources() ([]source, []string, error) {
	repos, warnings, err := o.repositories()
	if err != nil {
		return nil, nil, err
	}
	reposByName := map[string]int{}
	for _, repo := range repos {
		reposByName[filepath.Base(repo.Root)]++
	}
	var sources []source
	var lastFailure error
	for _, repo := range repos {
		name := filepath.Base(repo.Root)
		if reposByName[name] > 1 {
			name = repo.Root
		}
		reader, err := report.Open(o.Machine, repo, o.Ignore)
		if err != nil {
			lastFailure = err
			warnings = append(warnings, fmt.Sprintf("%s is left out: %v", name, err))
			continue
		}
		sources = append(sources, source{reader, name})
	}
	if len(sources) == 0 {
		return nil, nil, lastFailure
	}
	return sources, warnings, nil
}

func (o StatsOptions) repositories() (repos []schemas.Repository, warnings []string, err error) {
	if !o.AllRepos {
		repo, err := historyAround(o.Machine.Dir)
		return []schemas.Repository{repo}, nil, err
	}
	repos, warnings = countedRepositories(o.Machine)
	if len(repos) == 0 {
		return nil, nil, errors.New("x7 counts no repository for this user: list them under `repos` in x7.yaml, and run `x7 apply`")
	}
	return repos, warnings, nil
}

func countedRepositories(m schemas.Machine) (repos []schemas.Repository, warnings []string) {
	for base := range schemas.Bases(m) {
		for _, project := range base.Projects {
			if repo, found := schemas.RepositoryAt(project.Path); !found {
				warnings = append(warnings, project.Path+" is left out: it is no longer a git repository")
			} else if !slices.ContainsFunc(repos, func(r schemas.Repository) bool { return r.CommonDir == repo.CommonDir }) {
				repos = append(repos, repo)
			}
		}
	}
	return repos, warnings
}

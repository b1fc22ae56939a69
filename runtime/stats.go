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
	Range    string                // a revision or a range; "" for all of HEAD
	Since    string                // the first author date to include; "" for all time
	AllRepos bool                  // every repository that this user's bases count
	Ignore   []string              // as in StatusOptions
	Progress func(done, total int) // may be nil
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

	scope string // what was selected, in words
}

// Stats sums up commits by their trailers, their notes and this machine's records. It changes nothing.
func Stats(options StatsOptions) (StatsResult, error) {
	sources, warnings, err := options.sources()
	if err != nil {
		return StatsResult{}, err
	}
	sum := newSum(len(sources) > 1)
	done, total := 0, 0
	if options.Progress != nil {
		for _, source := range sources {
			total += source.Size(options.Range)
		}
	}
	var failures []error
	for _, source := range sources {
		before := done
		err := source.Walk(report.Selection{Range: options.Range, Since: options.Since}, func(commits []*report.Commit, passed int) error {
			for _, c := range commits {
				sum.include(c, source.name)
			}
			if done = before + passed; options.Progress != nil {
				options.Progress(done, total)
			}
			return nil
		})
		source.Close()
		for _, warning := range source.Warnings() {
			if len(sources) > 1 {
				warning = source.name + ": " + warning
			}
			warnings = append(warnings, warning)
		}
		if err != nil {
			failures, warnings = append(failures, err), append(warnings, fmt.Sprintf("%s is left out: %v", source.name, err))
		}
	}
	if len(failures) == len(sources) {
		return StatsResult{}, failures[0]
	}
	result := sum.result()
	result.Warnings, result.scope = warnings, options.scope()
	return result, nil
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
	*report.Reader
	name string
}

func (o StatsOptions) sources() (sources []source, warnings []string, err error) {
	var repos []schemas.Repository
	if !o.AllRepos {
		repo, err := historyAround(o.Machine.Dir)
		if err != nil {
			return nil, nil, err
		}
		repos = append(repos, repo)
	} else if repos, warnings = countedRepositories(o.Machine); len(repos) == 0 {
		return nil, nil, errors.New("x7 counts no repository for this user: list them under `repos` in x7.yaml, and run `x7 apply`")
	}
	named := map[string]int{}
	for _, repo := range repos {
		named[filepath.Base(repo.Root)]++
	}
	for _, repo := range repos {
		reader, failure := report.Open(o.Machine, repo, o.Ignore)
		name := filepath.Base(repo.Root)
		if named[name] > 1 {
			name = repo.Root
		}
		if err = failure; err != nil {
			warnings = append(warnings, fmt.Sprintf("%s is left out: %v", name, err))
		} else {
			sources = append(sources, source{reader, name})
		}
	}
	if len(sources) == 0 {
		return nil, nil, err
	}
	return sources, warnings, nil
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

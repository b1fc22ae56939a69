package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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

func (f *Figures) include(c *report.Commit, ai int) {
	if f.Commits++; !c.Counted {
		f.WithoutCount++
	}
	f.add(ai, c.Added)
	f.UpperBound = f.UpperBound || c.UpperBound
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
func Stats(options StatsOptions) (result StatsResult, err error) {
	result.scope = options.scope()
	sources, warnings, err := options.sources()
	if err != nil {
		return result, err
	}
	authors, editors, models, weeks, repos := grouping{}, grouping{}, grouping{}, grouping{}, grouping{}
	seen, done, total := map[string]bool{}, 0, 0
	for _, source := range sources {
		if options.Progress != nil {
			total += source.Size(options.Range)
		}
	}
	var failures []error
	for _, source := range sources {
		before := done
		err := source.Walk(report.Selection{Range: options.Range, Since: options.Since}, func(commits []*report.Commit, passed int) error {
			for _, c := range commits {
				if seen[c.ID] {
					continue
				} else if len(sources) > 1 {
					seen[c.ID] = true // they may be clones of one another
				}
				year, week := c.Date.ISOWeek()
				for _, figures := range []*Figures{&result.Total, authors.of(c.Author), weeks.of(fmt.Sprintf("%04d-W%02d", year, week)), repos.of(source.name)} {
					figures.include(c, c.AI)
				}
				byEditor, byModel := c.Agents()
				editors.split(c, byEditor)
				models.split(c, byModel)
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
		return result, failures[0]
	}
	for _, figures := range slices.AppendSeq(slices.Collect(maps.Values(editors)), maps.Values(models)) {
		figures.Added = result.Total.Added
	}
	result.Authors, result.Editors, result.Models, result.Repos = authors.ranked(), editors.ranked(), models.ranked(), repos.ranked()
	result.Weeks, result.Warnings = weeks.byName(), warnings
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
		repo, err := repositoryAround(o.Machine.Dir)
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

type grouping map[string]*Figures

func (g grouping) of(name string) *Figures {
	if g[name] == nil {
		g[name] = &Figures{}
	}
	return g[name]
}

func (g grouping) split(c *report.Commit, parts map[string]int) {
	for name, lines := range parts {
		g.of(name).include(c, lines)
	}
}

func (g grouping) byName() []Group {
	groups := make([]Group, 0, len(g))
	for _, name := range slices.Sorted(maps.Keys(g)) {
		groups = append(groups, Group{name, *g[name]})
	}
	return groups
}

func (g grouping) ranked() []Group {
	groups := g.byName()
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Or(b.AI-a.AI, b.Added-a.Added) })
	return groups
}

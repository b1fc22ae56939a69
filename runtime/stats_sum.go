package runtime

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/report"
)

// A sum gathers the figures of commits as they come.
type sum struct {
	total                                  subtotal
	authors, editors, models, weeks, repos grouping
	// commitIDs is nil unless a commit can come twice, from two clones of one repository.
	commitIDs map[string]bool
}

func newSum(severalRepos bool) *sum {
	s := &sum{authors: grouping{}, editors: grouping{}, models: grouping{}, weeks: grouping{}, repos: grouping{}}
	if severalRepos {
		s.commitIDs = map[string]bool{}
	}
	return s
}

// merge adds a sum of other commits.
func (s *sum) merge(other *sum) {
	maps.Copy(s.commitIDs, other.commitIDs)
	s.total.merge(other.total.Figures)
	s.authors.merge(other.authors)
	s.editors.merge(other.editors)
	s.models.merge(other.models)
	s.weeks.merge(other.weeks)
	s.repos.merge(other.repos)
}

func (s *sum) include(c *report.Commit, repo string) {
	if s.commitIDs != nil {
		s.commitIDs[c.ID] = true
	}
	year, week := c.Date.ISOWeek()
	for _, group := range [...]*subtotal{&s.total, s.authors.of(c.Author), s.weeks.of(fmt.Sprintf("%04d-W%02d", year, week)), s.repos.of(repo)} {
		group.include(c, c.AI)
	}
	c.Agents(func(editor, model string, lines int) {
		s.editors.of(editor).include(c, lines)
		s.models.of(model).include(c, lines)
	})
}

func (s *sum) result() StatsResult {
	for _, agents := range []grouping{s.editors, s.models} {
		for _, agent := range agents {
			agent.Added = s.total.Added
		}
	}
	return StatsResult{
		Total: s.total.Figures, Weeks: s.weeks.byName(),
		Authors: s.authors.ranked(), Editors: s.editors.ranked(), Models: s.models.ranked(), Repos: s.repos.ranked(),
	}
}

// A subtotal takes each commit's agent lines whole or in consecutive parts.
type subtotal struct {
	Figures
	lastCommit string
}

func (t *subtotal) include(c *report.Commit, ai int) {
	t.AI += ai
	if t.lastCommit == c.ID {
		return
	}
	t.lastCommit = c.ID
	commit := Figures{Commits: 1, Lines: Lines{Added: c.Added}, UpperBound: c.UpperBound}
	if !c.Counted {
		commit.WithoutCount = 1
	}
	t.merge(commit)
}

func (t *subtotal) merge(other Figures) {
	t.Commits += other.Commits
	t.WithoutCount += other.WithoutCount
	t.AI += other.AI
	t.Added += other.Added
	t.UpperBound = t.UpperBound || other.UpperBound
}

// A grouping holds a subtotal for each name.
type grouping map[string]*subtotal

func (g grouping) merge(other grouping) {
	for name, group := range other {
		g.of(name).merge(group.Figures)
	}
}

func (g grouping) of(name string) *subtotal {
	group := g[name]
	if group == nil {
		group = &subtotal{}
		g[name] = group
	}
	return group
}

func (g grouping) byName() []Group {
	groups := make([]Group, 0, len(g))
	for _, name := range slices.Sorted(maps.Keys(g)) {
		groups = append(groups, Group{name, g[name].Figures})
	}
	return groups
}

func (g grouping) ranked() []Group {
	groups := g.byName()
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Or(b.AI-a.AI, b.Added-a.Added) })
	return groups
}

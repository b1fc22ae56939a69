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
	seen                                   map[string]bool // nil unless a commit can come twice, from two clones
}

func newSum(severalRepos bool) *sum {
	s := &sum{authors: grouping{}, editors: grouping{}, models: grouping{}, weeks: grouping{}, repos: grouping{}}
	if severalRepos {
		s.seen = map[string]bool{}
	}
	return s
}

func (s *sum) include(c *report.Commit, repo string) {
	if s.seen[c.ID] {
		return
	}
	if s.seen != nil {
		s.seen[c.ID] = true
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
	last string
}

func (t *subtotal) include(c *report.Commit, ai int) {
	if t.AI += ai; t.last == c.ID {
		return
	}
	t.last, t.Commits, t.Added, t.UpperBound = c.ID, t.Commits+1, t.Added+c.Added, t.UpperBound || c.UpperBound
	if !c.Counted {
		t.WithoutCount++
	}
}

type grouping map[string]*subtotal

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

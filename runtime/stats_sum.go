package runtime

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/report"
)

// A dimension is one of the things by which stats groups lines.
type dimension int

const (
	byNothing dimension = iota
	byAuthor
	byEditor
	byModel
	byWeek
	byMonth
	byRepo
	byFolder
	byCommit
	dimensions
)

var dimensionNames = [dimensions]string{"", "author", "editor", "model", "week", "month", "repo", "folder", "commit"}

func (d dimension) isAgent() bool { return d == byEditor || d == byModel }

// A groupBy is two dimensions, one, or none. With none, its only group is the total.
type groupBy [2]dimension

func (by groupBy) has(d dimension) bool { return by[0] == d || by[1] == d }

func parseGroups(names []string) (groupBy, error) {
	var by groupBy
	if len(names) > len(by) {
		return by, fmt.Errorf("--by takes one group or two, not %d", len(names))
	}
	for i, name := range names {
		d := dimension(slices.Index(dimensionNames[:], name))
		if d <= byNothing {
			return by, fmt.Errorf("--by takes month, folder, commit, author, editor, model, week or repo, not %q", name)
		}
		if by.has(d) {
			return by, fmt.Errorf("--by names %s twice", name)
		}
		by[i] = d
	}
	return by, nil
}

// A groupName is the name of a group in each dimension of a groupBy.
type groupName [2]string

// A sum gathers the figures of commits as they come, in several groupings.
type sum map[groupBy]*grouping

func newSum(groupings []groupBy) sum {
	s := sum{}
	for _, by := range groupings {
		s[by] = &grouping{by: by, groups: map[groupName]*subtotal{}, added: map[groupName]int{}}
	}
	return s
}

// merge adds a sum of other commits, which come after those that s has.
func (s sum) merge(other sum) {
	for by, g := range other {
		s[by].merge(g)
	}
}

// An origin says how the commits of one repository are named.
type origin struct {
	repo string
	// parentFolder is the folder whose subfolders are the groups. Files outside it are grouped from the root.
	parentFolder string
}

func (o origin) folderOf(file string) string {
	parent := "."
	inside, isInside := strings.CutPrefix(file, o.parentFolder+"/")
	if isInside {
		parent = o.parentFolder
	}
	subfolder, _, isDeeper := strings.Cut(inside, "/")
	if !isDeeper {
		return parent
	}
	return path.Join(parent, subfolder)
}

func (s sum) include(c *report.Commit, from origin) {
	year, week := c.Date.ISOWeek()
	names := [dimensions]string{
		byAuthor: c.Author, byWeek: fmt.Sprintf("%04d-W%02d", year, week), byMonth: c.Date.Format("2006-01"),
		byRepo: from.repo, byCommit: c.ID,
	}
	for by, g := range s {
		if !by.has(byFolder) {
			g.include(c, names)
			continue
		}
		for folder, part := range c.SplitBy(from.folderOf) {
			names[byFolder] = folder
			g.include(part, names)
		}
	}
}

func (s sum) total() Figures {
	var total Figures
	for _, row := range s.rows(groupBy{}) {
		total = row.Figures
	}
	return total
}

func (s sum) groups(d dimension) []Group {
	groups := []Group{}
	for _, row := range s.rows(groupBy{d}) {
		groups = append(groups, Group{Name: row.Names[0], Figures: row.Figures})
	}
	return groups
}

// rows returns nothing for a grouping that was not gathered.
func (s sum) rows(by groupBy) []Row {
	if s[by] == nil {
		return nil
	}
	return s[by].rows()
}

// A grouping holds a subtotal for each name.
type grouping struct {
	by     groupBy
	groups map[groupName]*subtotal
	// added holds the additions by names without their editor and model. An agent's share is of all of those.
	added map[groupName]int
}

func (g *grouping) include(c *report.Commit, names [dimensions]string) {
	current := func() groupName { return groupName{names[g.by[0]], names[g.by[1]]} }
	g.added[g.withoutAgent(current())] += c.Added
	if !g.by[0].isAgent() && !g.by[1].isAgent() {
		g.of(current(), c.Subject).include(c, c.AI)
		return
	}
	c.Agents(func(editor, model string, lines int) {
		names[byEditor], names[byModel] = editor, model
		g.of(current(), c.Subject).include(c, lines)
	})
}

func (g *grouping) withoutAgent(name groupName) groupName {
	for i, d := range g.by {
		if d.isAgent() {
			name[i] = ""
		}
	}
	return name
}

func (g *grouping) of(name groupName, subject string) *subtotal {
	group := g.groups[name]
	if group == nil {
		group = &subtotal{position: len(g.groups)}
		if g.by.has(byCommit) {
			group.subject = subject
		}
		g.groups[name] = group
	}
	return group
}

func (g *grouping) merge(other *grouping) {
	for _, name := range other.namesAsTheyCame() {
		group := other.groups[name]
		g.of(name, group.subject).merge(group.Figures)
	}
	for name, added := range other.added {
		g.added[name] += added
	}
}

func (g *grouping) namesAsTheyCame() []groupName {
	return slices.SortedFunc(maps.Keys(g.groups), func(a, b groupName) int { return g.groups[a].position - g.groups[b].position })
}

// rows keeps the groups with the same first name together, and orders those by what they hold in all.
func (g *grouping) rows() []Row {
	names := g.namesAsTheyCame()
	outer := map[string]*subtotal{}
	for _, name := range names {
		group := g.groups[name]
		group.Added = g.added[g.withoutAgent(name)]
		outer[name[0]] = cmp.Or(outer[name[0]], &subtotal{position: group.position})
		outer[name[0]].merge(group.Figures)
	}
	slices.SortFunc(names, func(a, b groupName) int {
		return cmp.Or(
			g.by[0].compare(outer[a[0]], outer[b[0]]), cmp.Compare(a[0], b[0]),
			g.by[1].compare(g.groups[a], g.groups[b]), cmp.Compare(a[1], b[1]),
		)
	})
	width := 2
	if g.by[1] == byNothing {
		width = 1
	}
	rows := make([]Row, len(names))
	for i, name := range names {
		rows[i] = Row{Names: name[:width], Subject: g.groups[name].subject, Figures: g.groups[name].Figures}
	}
	return rows
}

// compare orders two groups of the dimension. It returns 0 where their names are to decide.
func (d dimension) compare(a, b *subtotal) int {
	switch d {
	case byWeek, byMonth:
		return 0
	case byCommit:
		return a.position - b.position
	default:
		return cmp.Or(b.AI-a.AI, b.Added-a.Added)
	}
}

// A subtotal takes each commit's agent lines whole or in consecutive parts.
type subtotal struct {
	Figures
	position   int // position is how many groups came before this one.
	subject    string
	lastCommit string
}

func (t *subtotal) include(c *report.Commit, ai int) {
	t.AI += ai
	if t.lastCommit == c.ID {
		return
	}
	t.lastCommit = c.ID
	commit := Figures{Commits: 1, UpperBound: c.UpperBound}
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

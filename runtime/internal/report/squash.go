package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/lineage"
)

// A Branch is some commits that end in one tip, such as those of a pull request.
type Branch struct {
	reader  *Reader
	commits []*Commit
	tip     string
	starts  []string // starts lists the parents that are not among the commits.
}

// ReadBranch reads the commits of a range with their counts.
func (r *Reader) ReadBranch(span string) (*Branch, error) {
	span = strings.Replace(span, "...", "..", 1) // Forges write a pull request's range with three dots.
	b := &Branch{reader: r}
	err := r.Walk(Selection{Range: span}, func(batch []*Commit, _ int) error {
		b.commits = append(b.commits, batch...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	parents := map[string]bool{}
	for _, c := range b.commits {
		if r.cut[c.ID] {
			return nil, fmt.Errorf("%s reaches past the edge of this shallow clone: `git fetch --unshallow` brings the rest", span)
		}
		for _, parent := range c.parents {
			parents[parent] = true
		}
	}
	tips := those(b.commits, func(c *Commit) bool { return !parents[c.ID] })
	if len(tips) != 1 {
		return nil, fmt.Errorf("%s holds no branch's commits: name a range such as main..HEAD", span)
	}
	for _, c := range b.commits {
		delete(parents, c.ID)
		if c.record == nil && (!c.Counted || c.AI > c.lines(c.note, nil)) {
			r.consult(c.recount)
		}
	}
	b.tip, b.starts = tips[0].ID, slices.Sorted(maps.Keys(parents))
	// This tells a clean merge, which needs no count, from one that has lines of its own.
	return b, r.plumbing.resolve(those(b.commits, func(c *Commit) bool { return c.isMerge() && !c.Counted }))
}

// HasCount reports whether anything is known of any of the commits.
func (b *Branch) HasCount() bool {
	return slices.ContainsFunc(b.commits, func(c *Commit) bool { return c.Counted || c.record != nil })
}

// Net returns the count that the branch would get as one commit.
func (b *Branch) Net() (Net, error) {
	bases := []string{""}
	if len(b.starts) > 0 {
		// A branch that has merged its target starts from the latest commit that it merged.
		out, err := b.reader.git.Output(nil, append([]string{"merge-base", "--independent"}, b.starts...)...)
		if err != nil {
			return Net{}, err
		}
		bases = strings.Fields(string(out))
	}
	diffs, err := b.reader.plumbing.between(bases, b.tip)
	if err != nil {
		return Net{}, err
	}
	return b.count(diffs.Own(), lineage.Comparison{})
}

// NetIn returns the count of a commit that makes the branch's change on top of another parent.
func (b *Branch) NetIn(commit, parent string) (Net, error) {
	changes, err := b.reader.git.Between(parent, commit)
	if err != nil {
		return Net{}, err
	}
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Path] = true
	}
	question := lineage.Question{IsFollowed: func(path string) bool { return changed[path] }}
	toTip, err := lineage.CompareCommits(b.reader.git, b.tip, commit, question)
	if err != nil {
		return Net{}, err
	}
	return b.count(changes, toTip)
}

// count traces every line of the changed files through the branch. toTip says where each is in the tip.
func (b *Branch) count(changes []git.Change, toTip lineage.Comparison) (Net, error) {
	err := b.reader.dropExcluded(&changes)
	if err != nil {
		return Net{}, err
	}
	files := make([]tracedFile, len(changes))
	var places []lineage.Place
	var answers []*lineage.Origin
	for i, change := range changes {
		files[i], err = readTracedFile(b.reader.git, change)
		if err != nil {
			return Net{}, err
		}
		for n := range files[i].origins {
			place, found := toTip.Before(lineage.Place{Path: change.Path, Line: n + 1})
			if found {
				places = append(places, place)
				answers = append(answers, &files[i].origins[n])
			}
		}
	}

	steps := make([]lineage.Commit, len(b.commits))
	for i, c := range b.commits {
		known := c.detail()
		wrote := func(place lineage.Place) bool { return authorAt(known, place.Path, place.Line) != nil }
		steps[i] = lineage.Commit{ID: c.ID, Parents: c.parents, Wrote: wrote}
	}
	origins, err := lineage.Trace(b.reader.git, steps, b.tip, places)
	if err != nil {
		return Net{}, err
	}
	for i, origin := range origins {
		*answers[i] = origin
	}
	return sumNet(b.commits, files), nil
}

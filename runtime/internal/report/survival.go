package report

import (
	"fmt"

	"github.com/x7-code-line/x7/runtime/internal/lineage"
)

// Survival holds, for each writer, the lines that some commits added and how many of those are at HEAD.
type Survival map[Writer]lineage.Survival

// Add adds to one writer's figures.
func (s Survival) Add(writer Writer, more lineage.Survival) {
	s[writer] = lineage.Survival{Added: s[writer].Added + more.Added, Surviving: s[writer].Surviving + more.Surviving}
}

// MeasureSurvival follows the lines of the selected commits to HEAD. It passes over the commits in except.
func MeasureSurvival(r *Reader, selection Selection, except map[string]bool, progress Progress) (Survival, error) {
	d := newDescent(r, progress)
	err := d.followCommits(selection, func(commits []*Commit) ([]*Commit, error) {
		commits = those(commits, func(c *Commit) bool { return !except[c.ID] })
		// This tells a clean merge from one that has lines of its own.
		return commits, r.plumbing.resolve(those(commits, func(c *Commit) bool { return c.isMerge() && !c.Counted }))
	})
	if err != nil {
		return nil, err
	}
	unmerged, err := d.addCommits(selection.Range)
	if err != nil {
		return nil, err
	}
	if unmerged > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("survival leaves out %d of the commits, which are not in HEAD's history: "+
			"if they were squashed or rebased, name the commits that took their place", unmerged))
	}
	survival := Survival{}
	if unmerged == len(d.taggers) {
		return survival, nil
	}
	tip, err := filesIn(r, "HEAD")
	if err != nil {
		return nil, err
	}
	outcome, err := d.follow(tip)
	if err != nil {
		return nil, err
	}
	for tag, figures := range outcome.Survival() {
		survival.Add(d.writers[tag], figures)
	}
	return survival, nil
}

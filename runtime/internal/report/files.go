package report

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// Paths names some files, as the arguments after `--` do in git. The zero value names all.
type Paths struct {
	Specs []string
	Dir   string // Dir is the folder that Specs start from, or "" for the repository's root.
}

// readBatch measures a batch, and returns the commits that change the selected paths, cut down to those.
func readBatch(r *Reader, selection Selection, commits []*Commit) ([]*Commit, error) {
	if len(selection.Paths.Specs) == 0 {
		err := r.measure(commits)
		if err == nil && selection.NeedsFiles {
			err = r.plumbing.diff(those(commits, func(c *Commit) bool { return c.changes == nil && !c.isMerge() }), false)
		}
		return commits, err
	}

	// Git does the matching, so that every form of pathspec means what it does there.
	args := slices.Concat([]string{"--no-literal-pathspecs", "-C", selection.Paths.Dir}, diffArgs(false), []string{"--"}, selection.Paths.Specs)
	matches := map[*Commit][]git.Change{}
	err := r.plumbing.askForChanges(&r.plumbing.servers[pathServer], commits, args, func(c *Commit, changes []git.Change) { matches[c] = changes })
	if err != nil {
		return nil, err
	}
	commits = those(commits, func(c *Commit) bool { return len(matches[c]) > 0 })
	err = r.measure(commits)
	for i, c := range commits {
		c.changes = matches[c]
		commits[i] = c.within(c.changes)
	}
	return those(commits, func(c *Commit) bool { return !c.isMerge() || len(c.own) > 0 }), err
}

// SplitBy returns the commit in parts, by the name that each of its files has. A commit with no count has
// parts only if its Selection says NeedsFiles.
func (c *Commit) SplitBy(name func(path string) string) map[string]*Commit {
	files := c.changes
	if c.isMerge() {
		files = c.own
	}
	filesByName := map[string][]git.Change{}
	for _, file := range files {
		key := name(file.Path)
		filesByName[key] = append(filesByName[key], file)
	}
	parts := map[string]*Commit{}
	for key, named := range filesByName {
		parts[key] = c.within(named)
	}
	return parts
}

// within returns the commit's figures for some of its files. A trailer does not say where its lines are,
// so as many of them as fit are taken to be there, which is an upper bound unless they fit nowhere else.
func (c *Commit) within(files []git.Change) *Commit {
	wanted := make(map[string]bool, len(files))
	for _, file := range files {
		wanted[file.Path] = true
	}
	part := *c
	part.whole, part.changes, part.own = c.uncut(), files, nil
	for _, file := range c.own {
		if wanted[file.Path] {
			part.own = append(part.own, file)
		}
	}
	part.Added = additions(part.own)

	whole := part.whole
	listed := whole.lines(whole.detail(), nil)
	listedInside := part.lines(whole.detail(), nil)
	unlisted := max(whole.AI-listed, 0)
	roomInside := part.Added - listedInside
	roomOutside := whole.Added - listed - roomInside
	most := min(unlisted, roomInside)
	fewest := max(unlisted-roomOutside, 0)
	part.AI = min(listedInside+most, whole.AI)
	part.UpperBound = fewest < most || (whole.UpperBound && most > 0)
	return &part
}

// uncut returns the commit with all its files.
func (c *Commit) uncut() *Commit {
	if c.whole != nil {
		return c.whole
	}
	return c
}

package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/schemas"
)

// Lines is the additions to a file, and how many of them agents wrote.
type Lines struct{ AI, Added int }

// Pending is one file's uncommitted lines: from HEAD to the working tree, and in the two steps between.
type Pending struct {
	Path                  string
	All, Staged, Unstaged Lines
	Unknown               int // Unknown is how many of All's added lines are in doubt.
}

// Uncommitted returns the files with uncommitted additions, by path.
func Uncommitted(m schemas.Machine, repo schemas.Repository, ignore []string) (files []Pending, warnings []string, err error) {
	err = withScratchIndex(m, repo, ignore, func(r *Reader, scratch scratchIndex) error {
		if !r.counted {
			r.warn("x7 does not count this repository, so no agent's lines are being recorded: list it under `repos`, and run `x7 apply`")
		}
		files, err = pendingFiles(r, scratch)
		warnings = r.Warnings()
		return err
	})
	return files, warnings, err
}

func pendingFiles(r *Reader, scratch scratchIndex) ([]Pending, error) {
	index, working, err := scratch.snapshot()
	if err != nil {
		return nil, err
	}
	head, err := r.git.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	parents := append([]string{head.ID}, r.git.Merging()...)
	files := map[string]*Pending{}
	// measure fills in one of each file's Lines, with the step from some parents to a tree.
	measure := func(from []string, to string, into func(*Pending) *Lines) (linedb.Record, error) {
		diffs, err := r.plumbing.between(from, to)
		if err != nil {
			return linedb.Record{}, err
		}
		own := diffs.Own()
		if err := r.dropExcluded(&own); err != nil {
			return linedb.Record{}, err
		}
		for _, change := range own {
			files[change.Path] = cmp.Or(files[change.Path], &Pending{Path: change.Path})
			into(files[change.Path]).Added = change.Added
		}
		record, err := count.Preview(r.tree, head, diffs)
		for _, written := range record.Files {
			if file := files[string(written.Path)]; file != nil {
				into(file).AI = linesIn(written.Spans)
			}
		}
		return record, err
	}
	all, err := measure(parents, working, func(file *Pending) *Lines { return &file.All })
	if err != nil {
		return nil, err
	}
	_, err = measure(parents, index, func(file *Pending) *Lines { return &file.Staged })
	if err != nil {
		return nil, err
	}
	_, err = measure(append([]string{index}, parents[1:]...), working, func(file *Pending) *Lines { return &file.Unstaged })
	if err != nil {
		return nil, err
	}
	for _, doubted := range all.InDoubt {
		if file := files[string(doubted.Path)]; file != nil {
			file.Unknown = linesIn(doubted.Spans)
		}
	}
	if all.Doubt != "" {
		r.warn("a commit of all these lines would get no count: " + all.Doubt)
	}
	var sorted []Pending
	for _, path := range slices.Sorted(maps.Keys(files)) {
		sorted = append(sorted, *files[path])
	}
	return sorted, nil
}

func linesIn(spans []linedb.Span) int {
	sum := 0
	for _, span := range spans {
		sum += span.Length
	}
	return sum
}

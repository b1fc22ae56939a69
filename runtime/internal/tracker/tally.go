package tracker

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/git"
)

// Diffs is what a commit changes in each of its parents. A root commit has one diff, against nothing.
type Diffs [][]git.Change

// DiffsOf returns a commit and its Diffs.
func (t *Tree) DiffsOf(name string) (commit git.Commit, diffs Diffs, err error) {
	if commit, err = t.Git.Commit(name); err != nil || commit.ID == "" {
		return commit, Diffs{nil}, err
	}
	diffs, err = diffsFrom(commit.Parents, func(parent string) ([]git.Change, error) { return t.Git.Between(parent, commit.ID) })
	return commit, diffs, err
}

func diffsFrom(parents []string, diff func(parent string) ([]git.Change, error)) (Diffs, error) {
	if len(parents) == 0 {
		parents = []string{""}
	}
	diffs := make(Diffs, len(parents))
	for i, parent := range parents {
		var err error
		if diffs[i], err = diff(parent); err != nil {
			return nil, err
		}
	}
	return diffs, nil
}

// Key returns the ChangeKey of the commit.
func (d Diffs) Key() string { return ChangeKey(d[0], len(d) > 1) }

// ChangeKey identifies a commit by what it changes in its first parent. That is known before the commit
// exists, and stays the same when it is reworded.
func ChangeKey(changes []git.Change, isMerge bool) string {
	var parts []string
	for _, change := range changes {
		if change.Old != "" {
			parts = append(parts, "-"+change.Old+change.OldPath)
		}
		if change.New != "" {
			parts = append(parts, "+"+change.New+change.Path)
		}
	}
	if slices.Sort(parts); isMerge {
		parts = append(parts, "merge")
	}
	return digest(parts...)
}

// own returns the files that differ from every parent, each with the fewest additions.
func (d Diffs) own() []git.Change {
	own := slices.Clone(d[0])
	for _, diff := range d[1:] {
		added := map[string]int{}
		for _, change := range diff {
			added[change.Path] = change.Added
		}
		for i := range own {
			own[i].Added = min(own[i].Added, added[own[i].Path])
		}
	}
	return slices.DeleteFunc(own, func(change git.Change) bool { return change.Added == 0 })
}

// A Record is the lines of one commit that agents on this machine wrote.
type Record struct {
	Lines   int          `json:"lines"`
	Files   []FileRecord `json:"files,omitempty"`
	Authors []Author     `json:"authors,omitempty"`
}

// A FileRecord lists such lines in one file.
type FileRecord struct {
	Path  []byte `json:"path"` // a name need not be UTF-8
	Spans []Span `json:"spans"`
}

// A Span is consecutive lines of one author. Line counts from 1, and Author indexes Record.Authors.
type Span struct {
	Line   int `json:"line"`
	Length int `json:"length"`
	Author int `json:"author"`
}

func (r *Record) add(path string, line int, author Author) {
	index := slices.Index(r.Authors, author)
	if index < 0 {
		index, r.Authors = len(r.Authors), append(r.Authors, author)
	}
	if len(r.Files) == 0 || string(r.Files[len(r.Files)-1].Path) != path {
		r.Files = append(r.Files, FileRecord{Path: []byte(path)})
	}
	r.Lines++
	file := &r.Files[len(r.Files)-1]
	if last := len(file.Spans) - 1; last >= 0 && file.Spans[last].Author == index && file.Spans[last].Line+file.Spans[last].Length == line {
		file.Spans[last].Length++
	} else {
		file.Spans = append(file.Spans, Span{line, 1, index})
	}
}

// Tally counts a change that has been made, by what is known of its lines today.
func (t *Tree) Tally(diffs Diffs) (record Record, err error) {
	err = t.transact(func(r records) error { record = t.tally(r, diffs); return nil })
	return record, err
}

// A candidate is a changed file with lines that may be an agent's.
type candidate struct {
	git.Change
	lines   []authorship.Line
	parents [][]authorship.Line
}

// tally returns the agents' lines that a commit brings in: no parent has them in the same file, or in one that they have left.
func (t *Tree) tally(r records, diffs Diffs) (record Record) {
	candidates := t.candidates(r, diffs)
	if len(candidates) == 0 {
		return record
	}
	spent, authors := t.moved(r, diffs, candidates), r.authors()
	for _, file := range candidates {
		inherited := sizes(file.parents...)
		counts := func(n int) bool {
			id := file.lines[n].ID
			return inherited[id] == 0 && !spent[id] && authors.of(id) != nil
		}
		var present [][]bool
		for _, parent := range file.parents {
			present = append(present, authorship.AlreadyIn(parent, file.lines, counts))
		}
		var counted []int
		for n := range file.lines {
			if counts(n) && !slices.ContainsFunc(present, func(has []bool) bool { return has[n] }) {
				counted = append(counted, n)
			}
		}
		for _, n := range heaviest(counted, file.lines, file.Added) {
			record.add(file.Path, n+1, *authors.of(file.lines[n].ID))
			spent[file.lines[n].ID] = true // git may have put it in a later file too
		}
	}
	return record
}

// heaviest keeps a count within the additions. What git does not show as added is braces and blanks.
func heaviest(counted []int, lines []authorship.Line, most int) []int {
	if len(counted) > most {
		slices.SortStableFunc(counted, func(a, b int) int { return int(lines[b].Weight) - int(lines[a].Weight) })
		counted = counted[:most]
		slices.Sort(counted)
	}
	return counted
}

func (t *Tree) candidates(r records, diffs Diffs) (candidates []*candidate) {
	own := slices.DeleteFunc(diffs.own(), func(change git.Change) bool {
		_, history := t.history(r, change.Path)
		return !history
	})
	for _, change := range t.countable(own) {
		if lines := t.identify(r, change.Path, t.object(change.New).content); authorship.MayHaveAgentLines(lines) {
			candidates = append(candidates, &candidate{Change: change, lines: lines})
		}
	}
	return candidates
}

// moved returns the parents' lines that have left their file, and gives each candidate its parents.
func (t *Tree) moved(r records, diffs Diffs, candidates []*candidate) map[authorship.ID]bool {
	left, byPath := map[authorship.ID]bool{}, map[string]*candidate{}
	for _, file := range candidates {
		byPath[file.Path] = file
	}
	for _, diff := range diffs {
		var arrived *authorship.Pool
		for _, change := range diff {
			var like []authorship.Line
			file := byPath[change.Path]
			if file != nil {
				like = file.lines
			} else if _, history := t.history(r, change.OldPath); !history {
				continue
			}
			draft := t.draftOf(r, change.OldPath, t.object(change.Old).content, like)
			if len(draft.Unmatched()) > 0 {
				// This version was never seen, and may hold lines that have moved to another file since.
				if arrived == nil {
					arrived = poolOf(candidates)
				}
				arrived.MatchMovedLines(draft)
			}
			was, now := draft.Finish(), like
			if file != nil {
				file.parents = append(file.parents, was)
			} else {
				now = t.identify(r, change.Path, t.object(change.New).content)
			}
			stayed := sizes(now)
			for id, size := range sizes(was) {
				left[id] = left[id] || stayed[id] < size
			}
		}
	}
	return left
}

// sizes returns how much text each identity has, and at least 1. The pieces of a wrapped line may part.
func sizes(versions ...[]authorship.Line) map[authorship.ID]uint32 {
	all := map[authorship.ID]uint32{}
	for _, lines := range versions {
		for _, line := range lines {
			if line.ID != authorship.Human {
				all[line.ID] += max(line.Size, 1)
			}
		}
	}
	return all
}

func poolOf(candidates []*candidate) *authorship.Pool {
	var runs []*authorship.Run
	for _, file := range candidates {
		runs = append(runs, authorship.Batches(file.Path, file.lines)...)
	}
	return authorship.NewPool(runs)
}

// record keeps a commit's count for the reports, and notes which blobs hold its files' lines.
func (t *Tree) record(r records, diffs Diffs, record Record) {
	if len(diffs[0]) > 0 {
		save(r, commitBucket, t.repoKey+diffs.Key(), record)
	}
	for _, change := range diffs[0] {
		if _, history := t.history(r, change.Path); history && change.New != "" {
			t.setHistory(r, change.Path, change.New)
		}
	}
}

// Records returns the records of the commits with these keys, leaving out those that have none.
func (t *Tree) Records(keys []string) (map[string]Record, error) {
	found := map[string]Record{}
	return found, t.transact(func(r records) error {
		for _, key := range keys {
			if record, has := load[Record](r.Get(commitBucket, t.repoKey+key)); has {
				found[key] = record
			}
		}
		return nil
	})
}

package lineage

import (
	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A Commit is one of the commits that lines are traced through.
type Commit struct {
	ID      string
	Parents []string
	// Wrote holds for the lines that the commit is known to have brought in, such as those in its note.
	Wrote func(Place) bool
}

// An Origin is the commit that brought a line in, and the line's place there.
type Origin struct {
	Commit string
	Place
}

// A followedLine is one of the lines that Trace was asked about, at its number in some commit.
type followedLine struct {
	number int
	asked  int // asked indexes the places that Trace was given.
}

// followedFiles holds followed lines by the path that their file has in some commit.
type followedFiles map[string][]followedLine

type tracer struct {
	client  *git.Client
	waiting map[string]followedFiles // waiting holds the lines that have been followed as far as each commit.
	origins []Origin
}

// Trace returns the origin of each of some lines of the tip, which is one of the commits and descends from
// all the others. A line that is older than all the commits has the zero Origin.
func Trace(client *git.Client, commits []Commit, tip string, places []Place) ([]Origin, error) {
	t := tracer{client: client, waiting: map[string]followedFiles{}, origins: make([]Origin, len(places))}
	for i, place := range places {
		t.wait(tip, place, i)
	}
	for _, commit := range childrenFirst(commits, tip) {
		err := t.passThrough(commit)
		if err != nil {
			return nil, err
		}
	}
	return t.origins, nil
}

func (t *tracer) wait(commit string, place Place, asked int) {
	files := t.filesAt(commit)
	files[place.Path] = append(files[place.Path], followedLine{number: place.Line, asked: asked})
}

func (t *tracer) filesAt(commit string) followedFiles {
	if t.waiting[commit] == nil {
		t.waiting[commit] = followedFiles{}
	}
	return t.waiting[commit]
}

// passThrough hands each line that waits at a commit to the first parent that has it. The rest start here.
func (t *tracer) passThrough(commit Commit) error {
	files := t.filesAt(commit.ID)
	delete(t.waiting, commit.ID)
	question := Question{
		IsFollowed: func(path string) bool { return len(files[path]) > 0 },
		IsNew:      commit.Wrote,
		Moves:      len(commit.Parents) == 1, // A merge differs from each parent in all that the other side did.
	}
	for _, parent := range commit.Parents {
		if len(files) == 0 {
			break
		}
		comparison, err := CompareCommits(t.client, parent, commit.ID, question)
		if err != nil {
			return err
		}
		t.handOver(files, parent, comparison)
	}
	for path, lines := range files {
		for _, line := range lines {
			t.origins[line.asked] = Origin{Commit: commit.ID, Place: Place{Path: path, Line: line.number}}
		}
	}
	return nil
}

// handOver takes the lines that a parent has out of files, and makes them wait at that parent.
func (t *tracer) handOver(files followedFiles, parent string, comparison Comparison) {
	for path, lines := range files {
		var rest []followedLine
		for _, line := range lines {
			before, found := comparison.Before(Place{Path: path, Line: line.number})
			if found {
				t.wait(parent, before, line.asked)
			} else {
				rest = append(rest, line)
			}
		}
		files[path] = rest
		if len(rest) == 0 {
			delete(files, path)
		}
	}
}

// childrenFirst orders commits so that each comes after all its children. Git's order by date does not.
func childrenFirst(commits []Commit, tip string) []Commit {
	byID := map[string]Commit{}
	childrenLeft := map[string]int{}
	for _, commit := range commits {
		byID[commit.ID] = commit
		for _, parent := range commit.Parents {
			childrenLeft[parent]++
		}
	}
	ordered := []Commit{byID[tip]}
	for i := 0; i < len(ordered); i++ {
		for _, id := range ordered[i].Parents {
			childrenLeft[id]--
			parent, isListed := byID[id]
			if isListed && childrenLeft[id] == 0 {
				ordered = append(ordered, parent)
			}
		}
	}
	return ordered
}

// Package gitop finds out what git is doing in a working tree, and what it has done since a scan.
//
// It reads git's folder and asks git, and writes nothing.
package gitop

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// Diffs is what a commit changes in each of its parents. A root commit has one diff, against nothing.
type Diffs [][]git.Change

// DiffsOf returns a commit and its Diffs.
func DiffsOf(client *git.Client, name string) (git.Commit, Diffs, error) {
	commit, err := client.Commit(name)
	if err != nil || commit.ID == "" {
		return commit, Diffs{nil}, err
	}
	diffs, err := diffEach(commit.Parents, func(parent string) ([]git.Change, error) { return client.Between(parent, commit.ID) })
	return commit, diffs, err
}

func diffEach(parents []string, diff func(parent string) ([]git.Change, error)) (Diffs, error) {
	if len(parents) == 0 {
		parents = []string{""}
	}
	var diffs Diffs
	for _, parent := range parents {
		changes, err := diff(parent)
		if err != nil {
			return nil, err
		}
		diffs = append(diffs, changes)
	}
	return diffs, nil
}

// Key returns the ChangeKey of the commit.
func (d Diffs) Key() string { return ChangeKey(d[0], len(d) > 1) }

// ChangeKey identifies a commit by what it changes in its first parent. That is known before the commit
// exists, and stays the same when it is reworded. The key is stored, so its making may not change.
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
	slices.Sort(parts)
	if isMerge {
		parts = append(parts, "merge")
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(sum[:16])
}

// Own returns the files in which the commit has lines that no parent has, each with its fewest additions.
func (d Diffs) Own() []git.Change {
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

// Additions returns the number of lines that the changes add.
func Additions(changes []git.Change) int {
	sum := 0
	for _, change := range changes {
		sum += min(change.Added, git.Unmeasured-sum)
	}
	return sum
}

package tracker

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// countable returns the changes that no exclusion covers.
func (t *Tree) countable(changes []git.Change) (countable []git.Change) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(change git.Change) bool { return !t.Follows(change.Path) })
	var unruled []string
	for _, change := range changes {
		if _, asked := t.rulings[change.Path]; !asked && t.mentionsLinguist(path.Dir(change.Path)) {
			unruled = append(unruled, change.Path)
		}
	}
	if len(unruled) > 0 {
		t.want(func() error {
			rulings, err := t.Git.Linguist(unruled)
			for _, path := range unruled {
				foreign, ruled := rulings[path]
				t.rulings[path] = ruling{ruled, foreign}
			}
			return err
		})
	}
	for _, change := range changes {
		if ruling := t.rulings[change.Path]; !ruling.foreign && (!t.object(change.New).generated || ruling.made) {
			countable = append(countable, change)
		}
	}
	return countable
}

// A ruling is what a file's attributes say of it. One that was made outweighs the file's header.
type ruling struct{ made, foreign bool }

// mentionsLinguist spares most commits a git process. A user's own attributes file is left out on
// purpose: a count must not differ between machines.
func (t *Tree) mentionsLinguist(dir string) bool {
	mentions := func(file string) bool {
		data, _ := os.ReadFile(file)
		return strings.Contains(string(data), "linguist-")
	}
	found, known := t.attributes[dir]
	if !known {
		found = mentions(t.absolute(path.Join(dir, ".gitattributes")))
		if dir == "." {
			found = found || mentions(filepath.Join(t.Git.CommonDir, "info", "attributes"))
		} else {
			found = found || t.mentionsLinguist(path.Dir(dir))
		}
		t.attributes[dir] = found
	}
	return found
}

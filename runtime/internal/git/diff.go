package git

import (
	"slices"
	"strconv"
	"strings"
)

// A Change is one file that differs between two trees. An id is "" where there is no regular file.
type Change struct {
	Path, OldPath string // they differ for a rename
	Old, New      string // blob ids
	Added         int    // lines, as git counts them, or Unmeasured
	Binary        bool
}

// Unmeasured stands for the additions to a file whose lines git has not compared. It is more than any file has.
const Unmeasured = 1<<31 - 1

// DiffFlags returns the flags that make a git diff command print what ParseDiff reads.
func DiffFlags() []string {
	return []string{
		"-z", "--raw", "--numstat", "--no-abbrev", "-M", "-l1000", "--diff-algorithm=myers",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules", "--no-color",
	}
}

// Staged returns what the index changes in a commit, or in nothing if parent is "".
func (c *Client) Staged(parent string) ([]Change, error) {
	return c.diff(append(stagedCommand(), DiffFlags()...), parent)
}

// StagedFiles is Staged without the comparing of lines, which takes most of the time in a large change.
func (c *Client) StagedFiles(parent string) ([]Change, error) {
	flags := slices.DeleteFunc(DiffFlags(), func(flag string) bool { return flag == "--numstat" })
	changes, err := c.diff(append(stagedCommand(), flags...), parent)
	for i, change := range changes {
		if change.New != "" && change.New != change.Old {
			changes[i].Added = Unmeasured
		}
	}
	return changes, err
}

func stagedCommand() []string { return []string{"diff-index", "--cached", "--ita-invisible-in-index"} }

// Between returns what one commit changes in another, or in nothing if from is "".
func (c *Client) Between(from, to string) ([]Change, error) {
	return c.diff(append([]string{"diff-tree", "-r"}, DiffFlags()...), from, to)
}

func (c *Client) diff(command []string, from string, to ...string) (changes []Change, err error) {
	if from == "" {
		from, err = c.emptyTree()
	}
	if err != nil {
		return nil, err
	}
	out, err := c.Output(nil, slices.Concat(command, []string{from}, to, []string{"--"})...)
	changes, _ = ParseDiff(fields(out))
	return changes, err
}

// emptyTree returns the id of the tree with no files, which git knows without storing it.
func (c *Client) emptyTree() (string, error) {
	out, err := c.Output([]byte{}, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(string(out)), err
}

// ParseDiff reads one diff from the start of NUL-separated fields, and returns the fields after it.
func ParseDiff(fields []string) (changes []Change, rest []string) {
	counted := 0 // git prints no figures for some entries, such as an unmerged one
	for len(fields) > 1 && strings.HasPrefix(fields[0], ":") {
		words := strings.Fields(fields[0][1:])
		if len(words) != 5 {
			break
		}
		change := Change{Old: blobID(words[0], words[2]), New: blobID(words[1], words[3]), OldPath: fields[1], Path: fields[1]}
		fields = fields[2:]
		if (words[4][0] == 'R' || words[4][0] == 'C') && len(fields) > 0 {
			change.Path, fields = fields[0], fields[1:]
		}
		changes = append(changes, change)
	}
	for len(fields) > 0 && counted < len(changes) {
		words := strings.SplitN(fields[0], "\t", 3)
		if len(words) != 3 {
			break
		}
		path := words[2]
		if fields = fields[1:]; path == "" && len(fields) > 1 {
			path, fields = fields[1], fields[2:]
		}
		for counted < len(changes) && changes[counted].Path != path {
			counted++
		}
		if counted < len(changes) {
			change := &changes[counted]
			change.Binary = words[0] == "-"
			if change.New != "" {
				change.Added, _ = strconv.Atoi(words[0]) // 0 for a binary
			}
			counted++
		}
	}
	return changes, fields
}

// blobID returns id if mode is a regular file's.
func blobID(mode, id string) string {
	if !strings.HasPrefix(mode, "100") || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

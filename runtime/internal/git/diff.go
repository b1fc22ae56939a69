package git

import (
	"strconv"
	"strings"
)

// A Change is one file that differs between two trees. An id is "" where there is no regular file.
type Change struct {
	Path, OldPath string // they differ for a rename
	Old, New      string // blob ids
	Added         int    // lines, as git counts them
	Binary        bool
}

// DiffFlags returns the flags that make a git diff command print what ParseDiff reads.
func DiffFlags() []string {
	return []string{
		"-z", "--raw", "--numstat", "--no-abbrev", "-M", "-l1000", "--diff-algorithm=myers",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules", "--no-color",
	}
}

// Staged returns what the index changes in a commit, or in nothing if parent is "".
func (c *Client) Staged(parent string) ([]Change, error) {
	return c.diff([]string{"diff-index", "--cached", "--ita-invisible-in-index"}, parent)
}

// Between returns what one commit changes in another, or in nothing if from is "".
func (c *Client) Between(from, to string) ([]Change, error) {
	return c.diff([]string{"diff-tree", "-r"}, from, to)
}

func (c *Client) diff(args []string, from string, to ...string) (changes []Change, err error) {
	if from == "" {
		if from, err = c.emptyTree(); err != nil {
			return nil, err
		}
	}
	args = append(append(append(args, DiffFlags()...), from), to...)
	out, err := c.Output(nil, append(args, "--")...)
	changes, _ = ParseDiff(fields(out))
	return changes, err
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

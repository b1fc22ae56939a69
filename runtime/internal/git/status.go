package git

import "strings"

// Status is what differs from HEAD in a working tree and its index.
type Status struct {
	Head  string // "" before the first commit
	Dirty []Dirty
}

// Dirty is a path that is changed, staged or untracked. An id is "" where there is no regular file.
type Dirty struct {
	Path            string
	InHead, InIndex string // blob ids
}

// Status lists every untracked file that is not ignored, and looks into no submodule.
func (c *Client) Status() (Status, error) {
	out, err := c.Output(nil, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files=all", "--no-renames", "--ignore-submodules=all")
	var status Status
	for _, entry := range fields(out) {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "#":
			if id, found := strings.CutPrefix(rest, "branch.oid "); found && id != "(initial)" {
				status.Head = id
			}
		case "1":
			if words := strings.SplitN(rest, " ", 8); len(words) == 8 {
				status.Dirty = append(status.Dirty, Dirty{words[7], blobID(words[2], words[5]), blobID(words[3], words[6])})
			}
		case "u":
			if words := strings.SplitN(rest, " ", 10); len(words) == 10 {
				status.Dirty = append(status.Dirty, Dirty{Path: words[9], InHead: blobID(words[3], words[7])})
			}
		case "?":
			if !strings.HasSuffix(rest, "/") { // which is a repository of its own
				status.Dirty = append(status.Dirty, Dirty{Path: rest})
			}
		}
	}
	return status, err
}

package git

import (
	"cmp"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"
)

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
	// Below about 3,000 files a second process costs more than it saves. ls-files would expand a sparse index.
	const largeIndex = 256 << 10
	before, err := os.Stat(c.index)
	if err == nil && before.Size() > largeIndex && runtime.NumCPU() > 1 && !c.Has("info/sparse-checkout") {
		status, err := c.statusInHalves()
		// A file that was staged between the two readings of the index would be in neither list.
		if after, gone := os.Stat(c.index); gone == nil && os.SameFile(before, after) && before.ModTime().Equal(after.ModTime()) {
			return status, err
		}
	}
	return c.status("all")
}

// statusInHalves looks at tracked and untracked files at once, which git does one after the other.
func (c *Client) statusInHalves() (status Status, err error) {
	var untracked []byte
	var listing errgroup.Group
	listing.Go(func() (err error) {
		untracked, err = c.Output(nil, "ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	status, err = c.status("no")
	err = cmp.Or(err, listing.Wait())
	for _, path := range fields(untracked) {
		status.addUntracked(path)
	}
	return status, err
}

func (s *Status) addUntracked(path string) {
	if !strings.HasSuffix(path, "/") { // which is a repository of its own
		s.Dirty = append(s.Dirty, Dirty{Path: path})
	}
}

func (c *Client) status(untracked string) (Status, error) {
	out, err := c.Output(nil, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files="+untracked, "--no-renames", "--ignore-submodules=all")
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
			status.addUntracked(rest)
		}
	}
	return status, err
}

package git

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Status is what differs from HEAD in a working tree and its index.
type Status struct {
	Head   string // It is "" before the first commit.
	Branch string // It is "" if HEAD is detached.
	Dirty  []Dirty

	untrackedFolders, deleted []string
}

// Dirty is a path that is changed, staged or untracked. An id is "" where there is no regular file.
type Dirty struct {
	Path            string
	InHead, InIndex string // blob ids
}

// Status lists every untracked file that is not ignored, and looks into no submodule.
func (c *Client) Status() (Status, error) {
	const largeIndex = 256 << 10 // That is about 3,000 files. Below it, a second process costs more than it saves.
	before, err := os.Stat(c.index)
	if err != nil || before.Size() <= largeIndex {
		return readStatus(c, "all")
	}
	if hasUntrackedCache(c.index, before.Size()) {
		return statusFromUntrackedCache(c)
	}
	// A linked worktree seldom lasts long enough to repay the making of a cache.
	if c.MayCopyIndex && c.GitDir == c.CommonDir && !c.Has("info/sparse-checkout") {
		if status, err := statusFromIndexCopy(c, before); err == nil {
			return status, nil
		}
	}
	// ls-files would expand a sparse index.
	if runtime.NumCPU() == 1 || c.Has("info/sparse-checkout") {
		return readStatus(c, "all")
	}
	status, err := statusInHalves(c)
	if hasChanged(c.index, before) {
		// A file that was staged between the two readings of the index would be in neither list.
		return readStatus(c, "all")
	}
	return status, err
}

func hasChanged(path string, before os.FileInfo) bool {
	after, err := os.Stat(path)
	return err != nil || !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime())
}

// hasUntrackedCache looks for the cache's header near the end of the index, where the extensions are.
// A wrong answer only costs time.
func hasUntrackedCache(index string, size int64) bool {
	file, err := os.Open(index)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	const overlap = 16
	chunk := make([]byte, 64<<10)
	for end := size; end > size*2/3; end -= int64(len(chunk) - overlap) {
		read, _ := file.ReadAt(chunk, max(0, end-int64(len(chunk))))
		if bytes.Contains(chunk[:read], []byte("Location ")) {
			return true
		}
	}
	return false
}

// statusFromUntrackedCache asks the question that git's cache can answer, which names an untracked
// folder and not its files. Such a folder holds nothing tracked, so it is listed without the index.
func statusFromUntrackedCache(c *Client) (Status, error) {
	status, err := readStatus(c, "normal")
	for _, path := range status.deleted {
		// Git does not name a folder that has taken a tracked file's place.
		if info, _ := os.Lstat(filepath.Join(c.Root, path)); info != nil && info.IsDir() {
			status.untrackedFolders = append(status.untrackedFolders, path+"/")
		}
	}
	if err != nil || len(status.untrackedFolders) == 0 {
		return status, err
	}
	withoutIndex := c.with("GIT_INDEX_FILE=" + filepath.Join(c.GitDir, "x7", "no-index"))
	for folders := range slices.Chunk(status.untrackedFolders, pathsPerCommand) {
		untracked, err := listUntracked(withoutIndex, folders...)
		if err != nil {
			return status, err
		}
		status.Dirty = append(status.Dirty, untracked...)
	}
	return status, nil
}

// statusInHalves looks at tracked and untracked files at once, which git does one after the other.
func statusInHalves(c *Client) (Status, error) {
	waitForTracked := startStatus(c, "no") // This half takes longer, so it starts first.
	untracked, listingErr := listUntracked(c)
	c.Objects.startIfExpected()
	status, err := waitForTracked()
	status.Dirty = append(status.Dirty, untracked...)
	return status, cmp.Or(err, listingErr)
}

func listUntracked(c *Client, folders ...string) (untracked []Dirty, err error) {
	out, err := c.Output(nil, append([]string{"ls-files", "-z", "--others", "--exclude-standard", "--"}, folders...)...)
	for _, path := range fields(out) {
		if !strings.HasSuffix(path, "/") { // A folder in this list is a repository of its own.
			untracked = append(untracked, Dirty{Path: path})
		}
	}
	return untracked, err
}

func readStatus(c *Client, untracked string) (Status, error) {
	wait := startStatus(c, untracked)
	c.Objects.startIfExpected()
	return wait()
}

func startStatus(c *Client, untracked string) (wait func() (Status, error)) {
	waitForGit := start(c, nil, "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind",
		"--untracked-files="+untracked, "--no-renames", "--ignore-submodules=all")
	return func() (status Status, err error) {
		out, err := waitForGit()
		for _, entry := range fields(out) {
			status.add(entry)
		}
		return status, err
	}
}

// add reads one entry of the porcelain v2 format.
func (s *Status) add(entry string) {
	kind, rest, _ := strings.Cut(entry, " ")
	switch kind {
	case "#":
		header, value, _ := strings.Cut(rest, " ")
		if header == "branch.oid" && value != "(initial)" {
			s.Head = value
		}
		if header == "branch.head" && value != "(detached)" {
			s.Branch = value
		}
	case "1":
		if words := strings.SplitN(rest, " ", 8); len(words) == 8 {
			s.Dirty = append(s.Dirty, Dirty{words[7], blobID(words[2], words[5]), blobID(words[3], words[6])})
			if modeInWorkingTree := words[4]; modeInWorkingTree == "000000" {
				s.deleted = append(s.deleted, words[7])
			}
		}
	case "u":
		if words := strings.SplitN(rest, " ", 10); len(words) == 10 {
			s.Dirty = append(s.Dirty, Dirty{Path: words[9], InHead: blobID(words[3], words[7])})
		}
	case "?":
		if strings.HasSuffix(rest, "/") {
			s.untrackedFolders = append(s.untrackedFolders, rest)
		} else {
			s.Dirty = append(s.Dirty, Dirty{Path: rest})
		}
	}
}

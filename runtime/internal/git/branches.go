package git

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Existing returns those of the blobs that the repository has.
func Existing(c *Client, ids []string) (existing []string, err error) {
	// For each missing blob cat-file reads the list of packs again. In a partial clone it tries to fetch it, and ends.
	const idsPerCommand, fewIDs = 400, 100
	if len(ids) <= fewIDs && !isPartialClone(c) {
		err = c.Objects.Each(ids, 0, func(i int, object Object) {
			if object.ID != "" {
				existing = append(existing, ids[i])
			}
		})
		return existing, err
	}
	// In this order, each command lists only a part of the folders of loose objects.
	for some := range slices.Chunk(slices.Sorted(slices.Values(ids)), idsPerCommand) {
		args := []string{"rev-parse"}
		for _, id := range some {
			args = append(args, "--disambiguate="+id)
		}
		out, err := c.Output(nil, args...)
		if err != nil {
			return nil, err
		}
		existing = append(existing, strings.Fields(string(out))...)
	}
	return existing, nil
}

func isPartialClone(c *Client) bool {
	packs, _ := os.ReadDir(filepath.Join(c.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

// A Version is one content of one path.
type Version struct{ Path, Blob string }

// maxCommitsSearched is how many of the latest commits HeldByBranches looks through.
const maxCommitsSearched = 5000

// HeldByBranches returns the versions of the paths that branches held, in commits made up to a time.
func HeldByBranches(c *Client, paths []string, until time.Time) (map[Version]bool, error) {
	commits, err := c.Output(nil, "rev-list", "--max-count="+strconv.Itoa(maxCommitsSearched),
		"--min-age="+strconv.FormatInt(until.Unix(), 10), "--branches", "--remotes", "--tags", "--")
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	args := []string{"diff-tree", "--stdin", "-r", "-m", "--root", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-commit-id", "--"}
	if len(paths) <= pathsPerCommand {
		args = append(args, paths...)
	}
	out, err := c.Output(commits, args...)
	changes, _ := ParseDiff(fields(out))
	held := map[Version]bool{}
	for _, change := range changes {
		held[Version{change.Path, change.New}] = true
		held[Version{change.Path, change.Old}] = true
	}
	return held, err
}

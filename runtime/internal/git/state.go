package git

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// The operation in progress and the reflogs are read from git's own files, as
// gitrepository-layout(5) has them: starting git would cost a hook more than all its other work.
// Only a repository that keeps its refs in a reftable has to be asked.

// File returns a file of this working tree's git folder, or "".
func (c *Client) File(name string) string {
	data, _ := os.ReadFile(filepath.Join(c.GitDir, name))
	return string(data)
}

// Has reports whether this working tree's git folder holds name.
func (c *Client) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(c.GitDir, name))
	return err == nil
}

// Reftable reports whether questions about refs and reflogs start git.
func (c *Client) Reftable() bool { return c.Has("reftable") }

// Marker returns the name of a ref such as CHERRY_PICK_HEAD if it may exist, or "".
func (c *Client) Marker(name string) string {
	if c.Has(name) || c.Reftable() {
		return name
	}
	return ""
}

// Rebasing reports whether a rebase is under way.
func (c *Client) Rebasing() bool { return c.Has("rebase-merge") || c.Has("rebase-apply") }

// Merging returns the commits that are being merged into HEAD.
func (c *Client) Merging() []string { return strings.Fields(c.File("MERGE_HEAD")) }

// RecreatedMerge returns the merge that `rebase --rebase-merges` is making anew, or "".
func (c *Client) RecreatedMerge() string {
	done := strings.TrimSpace(c.File("rebase-merge/done"))
	if words := strings.Fields(done[strings.LastIndexByte(done, '\n')+1:]); len(words) > 2 && strings.EqualFold(words[1], "-c") {
		return words[2]
	}
	return ""
}

// Squashed returns the commits that `merge --squash` has brought in, the newest first.
func (c *Client) Squashed() []string {
	var commits []string
	for line := range strings.Lines(c.File("SQUASH_MSG")) {
		if rest, found := strings.CutPrefix(line, "commit "); found && len(rest) > 40 {
			commits = append(commits, strings.Fields(rest)[0])
		}
	}
	return commits
}

// Incoming names the commits whose lines the operation in progress brings in.
func (c *Client) Incoming() []string {
	names := c.Merging()
	if squashed := c.Squashed(); len(squashed) > 0 {
		names = append(names, squashed[0])
	}
	names = append(names, c.Marker("CHERRY_PICK_HEAD"))
	if c.Marker("REVERT_HEAD") != "" {
		names = append(names, "REVERT_HEAD^")
	}
	if c.Rebasing() {
		names = append(names, c.Marker("REBASE_HEAD"), strings.TrimSpace(c.File("rebase-merge/autostash")))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// A Move is an entry of a reflog.
type Move struct {
	From, To string // From is "" for the first
	Why      string // such as "commit (amend): subject"
}

// maxLog is how much of a reflog's end is read.
const maxLog = 64 << 10

// Stashes returns the latest stashes, the newest first.
func (c *Client) Stashes() []string {
	const most = 20
	var moves []Move
	if c.Reftable() {
		moves = c.askMoves("refs/stash", most)
	} else {
		moves = readMoves(filepath.Join(c.CommonDir, "logs", "refs", "stash"), 0)
	}
	var stashes []string
	for _, move := range slices.Backward(moves[max(0, len(moves)-most):]) {
		stashes = append(stashes, move.To)
	}
	return stashes
}

// Mark returns how far HEAD's reflog has got.
func (c *Client) Mark() int64 {
	if c.Reftable() {
		out, _ := c.Output(nil, "rev-list", "--count", "--walk-reflogs", "HEAD", "--") // it fails before the first commit
		count, _ := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
		return count
	}
	info, err := os.Stat(filepath.Join(c.GitDir, "logs", "HEAD"))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Moves returns the latest moves of HEAD since a Mark, the oldest first.
func (c *Client) Moves(since int64) []Move {
	if c.Reftable() {
		return c.askMoves("HEAD", int(min(c.Mark()-since, 200)))
	}
	return readMoves(filepath.Join(c.GitDir, "logs", "HEAD"), since)
}

// LastMoves returns the last few moves of HEAD, the oldest first.
func (c *Client) LastMoves() []Move {
	if c.Reftable() {
		return c.askMoves("HEAD", 8)
	}
	return c.Moves(max(0, c.Mark()-2<<10))
}

func readMoves(path string, offset int64) (moves []Move) {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size <= offset {
		return nil
	}
	offset = max(offset, size-maxLog)
	data := make([]byte, size-offset)
	read, _ := file.ReadAt(data, offset)
	for line := range strings.Lines(string(data[:read])) {
		entry, why, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		// The first line may have lost its start.
		if words := strings.SplitN(entry, " ", 3); len(words) == 3 && len(words[0]) >= 40 && len(words[0]) == len(words[1]) {
			moves = append(moves, Move{From: blobID("100", words[0]), To: words[1], Why: why})
		}
	}
	return moves
}

func (c *Client) askMoves(ref string, count int) (moves []Move) {
	if count <= 0 {
		return nil
	}
	out, _ := c.Output(nil, "log", "--walk-reflogs", "--no-show-signature", "-z", "--format=%H %gs",
		"-n", strconv.Itoa(count+1), ref, "--") // it fails if there is no such ref
	from := ""
	for _, entry := range slices.Backward(fields(out)) {
		to, why, _ := strings.Cut(entry, " ")
		moves, from = append(moves, Move{From: from, To: to, Why: why}), to
	}
	return moves[max(0, len(moves)-count):]
}

// Worktrees returns the linked worktrees of the repository whose shared git folder is commonDir.
func Worktrees(commonDir string) (trees []schemas.Repository) {
	entries, _ := os.ReadDir(filepath.Join(commonDir, "worktrees"))
	for _, entry := range entries {
		gitDir := filepath.Join(commonDir, "worktrees", entry.Name())
		pointer, _ := os.ReadFile(filepath.Join(gitDir, "gitdir"))
		root := filepath.Dir(strings.TrimRight(string(pointer), "\r\n"))
		if !filepath.IsAbs(root) {
			root = filepath.Join(gitDir, root)
		}
		if tree, ok := schemas.RepositoryAt(root); ok && tree.CommonDir == commonDir {
			trees = append(trees, tree)
		}
	}
	return trees
}

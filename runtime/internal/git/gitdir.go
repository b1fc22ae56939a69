package git

import (
	"os"
	"path/filepath"
	"strings"
	"time"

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

// Modified returns when a file of this working tree's git folder was last written, or the zero time.
func (c *Client) Modified(name string) time.Time {
	info, err := os.Lstat(filepath.Join(c.GitDir, name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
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

//go:build linux || darwin

package reconcile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestRootLeavesAHomeToItsUser(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can write for another user")
	}
	const user, team, settings = 4321, 4322, "repo/.claude/settings.json"
	r := newRig(t)
	r.project()
	walk := func(visit func(path string)) {
		r.must(filepath.WalkDir(r.root, func(path string, _ fs.DirEntry, err error) error { visit(path); return err }))
	}
	walk(func(path string) { r.must(os.Lchown(path, user, user)) })
	r.must(os.Chown(r.path(settings), user, team))
	for _, options := range []PlanOptions{r.options("repo"), r.destroying("repo")} {
		r.apply(options)
		walk(func(path string) {
			info, err := os.Lstat(path)
			r.must(err)
			owner, group := info.Sys().(*syscall.Stat_t), uint32(user)
			if path == r.path(settings) {
				group = team
			}
			if owner.Uid != user || owner.Gid != group {
				t.Errorf("%s belongs to %d:%d", path, owner.Uid, owner.Gid)
			}
		})
	}
}

func TestModesLinksAndAttributesAreKept(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.project()
	target := r.path("home/dotfiles.json")
	r.must(os.Rename(r.path("repo/.claude/settings.json"), target))
	r.must(os.Symlink("../../home/dotfiles.json", r.path("repo/.claude/settings.json")))
	r.must(os.Chmod(target, 0o640))
	labelled := unix.Setxattr(target, "user.label", []byte("mine"), 0) == nil // not every file system has them
	before := r.tree()

	r.apply(r.options("repo"))
	for name, want := range map[string]fs.FileMode{
		"home/dotfiles.json": 0o640, "repo/.git/x7-code-line": 0o700, "repo/.git/x7-code-line/state.db": 0o600,
	} {
		if info, err := os.Stat(r.path(name)); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v; want mode %v", name, info.Mode(), err, want)
		}
	}
	destroying := r.destroying("repo")
	destroying.Purge = true
	r.apply(destroying)
	r.wantTree("after destroy", before)
	label := make([]byte, 4)
	if _, err := unix.Getxattr(target, "user.label", label); labelled && string(label) != "mine" {
		t.Errorf("the attribute is %q (%v)", label, err)
	}
}

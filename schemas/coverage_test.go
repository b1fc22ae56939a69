package schemas

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWhatRulesCover(t *testing.T) {
	home := RealPath(t.TempDir())
	rules := Coverage{
		{Start: "~/work", Pattern: "*"},
		{Start: "~/src", Pattern: "**"},
		{Start: "~/odd[1]", Pattern: "svc-{a,b}"},
		{Start: "~/src/private/kept"},
		{Start: "~/src/private", Exclude: true},
		{Start: "~/work", Pattern: "tmp-*", Exclude: true},
	}
	for path, want := range map[string]bool{
		"work/api": true, "work": false, "work/api/nested": false, "workshop/api": false, "work/tmp-1": false,
		"src": true, "src/a/b/c": true, "src/private": false, "src/private/deep/er": false, "src/private-eye": true,
		"src/private/kept": true, "odd[1]/svc-a": true, "odd1/svc-a": false, "odd[1]/svc-c": false,
	} {
		root := filepath.Join(home, path)
		gitDir := filepath.Join(root, ".git")
		if got := rules.Covers(Machine{Home: home}, Repository{Root: root, GitDir: gitDir, CommonDir: gitDir}); got != want {
			t.Errorf("%s: covered is %v", path, got)
		}
		linked := Repository{Root: filepath.Join(home, "tree"), GitDir: filepath.Join(gitDir, "worktrees", "tree"), CommonDir: gitDir}
		if got := rules.Covers(Machine{Home: home}, linked); got != want {
			t.Errorf("a worktree of %s: covered is %v", path, got)
		}
	}
}

func TestARuleInsideARepositoryFollowsNoLink(t *testing.T) {
	home := RealPath(t.TempDir())
	root := filepath.Join(home, "work", "api")
	if err := os.MkdirAll(root, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("work", filepath.Join(home, "link")); err != nil {
		t.Skipf("no symlinks here: %v", err)
	}
	for _, noLinks := range []bool{false, true} {
		rules := Coverage{{Start: "~/link", Pattern: "*", NoLinks: noLinks}}
		if rules.Covers(Machine{Home: home}, Repository{Root: root}) == noLinks {
			t.Errorf("NoLinks is %v, and so is covered", noLinks)
		}
	}
}

package git

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/x7-code-line/x7/schemas"
)

func TestEveryWayOfAskingForTheStatusAgrees(t *testing.T) {
	root, home := t.TempDir(), t.TempDir()
	machine := schemas.Machine{Env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	gitDir := filepath.Join(root, ".git")
	client := New(machine, schemas.Repository{Root: root, GitDir: gitDir, CommonDir: gitDir})
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	git := func(args ...string) {
		t.Helper()
		_, err := client.Output(nil, append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.invalid"}, args...)...)
		check(err)
	}
	write := func(text string, names ...string) {
		t.Helper()
		for _, name := range names {
			path := filepath.Join(root, name)
			check(os.MkdirAll(filepath.Dir(path), 0o700))
			check(os.WriteFile(path, []byte(text), 0o600))
		}
	}
	git("init", "-q")
	write("*.log\n", ".gitignore", "changed", "same", "unstaged", "was-a-file")
	git("add", "-A")
	git("commit", "-qm", "start")
	git("config", "status.showUntrackedFiles", "no")
	git("rm", "-q", "--cached", "unstaged")
	check(os.Remove(filepath.Join(root, "was-a-file")))
	write("new\n", "changed", "intended", "a folder/deep/é.go", "a folder/skipped.log", "was-a-file/inside",
		"nested/file", "nested/.git/objects/keep", "nested/.git/refs/keep")
	write("ref: refs/heads/main\n", "nested/.git/HEAD")
	git("add", "--intent-to-add", "intended")

	whole, err := readStatus(client, "all")
	check(err)
	var paths []string
	for _, dirty := range whole.Dirty {
		paths = append(paths, dirty.Path)
	}
	want := []string{"changed", "intended", "unstaged", "was-a-file", "a folder/deep/é.go", "unstaged", "was-a-file/inside"}
	if diff := cmp.Diff(want, paths); diff != "" {
		t.Errorf("the paths (-want +got):\n%s", diff)
	}
	for way, ask := range map[string]func(*Client) (Status, error){"in halves": statusInHalves, "by folders": statusFromUntrackedCache} {
		status, err := ask(client)
		check(err)
		byPath := cmpopts.SortSlices(func(a, b Dirty) bool { return a.Path+a.InHead < b.Path+b.InHead })
		if diff := cmp.Diff(whole, status, byPath, cmpopts.IgnoreUnexported(Status{})); diff != "" {
			t.Errorf("the status %s (-want +got):\n%s", way, diff)
		}
	}
}

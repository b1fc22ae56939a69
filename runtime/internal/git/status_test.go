package git

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryWayOfAskingForTheStatusAgrees(t *testing.T) {
	repo := newTestRepo(t)
	root, client, check, git, write := repo.Root, repo.Client, repo.check, repo.git, repo.write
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
	ways := map[string]func(*Client) (Status, error){"in halves": statusInHalves, "by folders": statusFromUntrackedCache, "from a copy": statusFromCopyOfIndex}
	for way, ask := range ways {
		status, err := ask(client)
		check(err)
		repo.compareWithPlainStatus(status, way)
	}
}

package report

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

// The history is longer than a batch. One file is generated throughout, one never, and one from midway.
func TestLongWalkFollowsHeaders(t *testing.T) {
	const commits, turn = batchSize + 300, 700
	var history strings.Builder
	for n := range commits {
		fmt.Fprint(&history, "commit refs/heads/main\ncommitter Dev <dev@example.invalid> 1700000000 +0000\ndata <<END\nchange\n\nx7-ai-lines: 1\nEND\n")
		for path, generated := range map[string]bool{"always": true, "never": false, "later": n >= turn} {
			header := map[bool]string{true: "// @generated\n"}[generated]
			fmt.Fprintf(&history, "M 100644 inline %s\ndata <<END\n%s%s %d\nEND\n", path, header, path, n)
		}
	}
	m := schemas.Machine{Home: t.TempDir(), Dir: t.TempDir()}
	m.Env = []string{"HOME=" + m.Home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	for _, args := range [][]string{{"init"}, {"symbolic-ref", "HEAD", "refs/heads/main"}, {"fast-import"}} {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env, cmd.Stdin = m.Dir, m.Env, strings.NewReader(history.String())
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	repo, _ := schemas.RepositoryAt(m.Dir)
	reader, err := Open(m, repo, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	ai, added, last := 0, 0, 0
	err = reader.Walk(Selection{}, func(batch []*Commit, passed int) error {
		for _, c := range batch {
			ai, added = ai+c.AI, added+c.Added
		}
		last = passed
		return nil
	})
	if err != nil || ai != commits || added != commits+turn || last != reader.Size("") {
		t.Errorf("got %d of %d lines in %d commits (%v)", ai, added, last, err)
	}
}

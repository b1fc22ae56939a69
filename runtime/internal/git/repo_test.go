package git

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/x7-code-line/x7/schemas"
)

// A testRepo is an empty repository with a folder for records, under a throwaway home.
type testRepo struct {
	*Client
	t *testing.T
}

func newTestRepo(t *testing.T) testRepo {
	root := t.TempDir()
	machine := schemas.Machine{Env: []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	gitDir := filepath.Join(root, ".git")
	repo := testRepo{New(machine, schemas.Repository{Root: root, GitDir: gitDir, CommonDir: gitDir}), t}
	t.Cleanup(repo.Close)
	repo.git("init", "-q")
	repo.check(os.Mkdir(schemas.RecordsDir(gitDir), 0o700))
	return repo
}

func (r testRepo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r testRepo) git(args ...string) {
	r.t.Helper()
	_, err := r.Output(nil, append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.invalid"}, args...)...)
	r.check(err)
}

func (r testRepo) write(text string, names ...string) {
	r.t.Helper()
	for _, name := range names {
		path := filepath.Join(r.Root, name)
		r.check(os.MkdirAll(filepath.Dir(path), 0o700))
		r.check(os.WriteFile(path, []byte(text), 0o600))
	}
}

func (r testRepo) compareWithPlainStatus(status Status, how string) {
	r.t.Helper()
	plain, err := readStatus(r.Client, "all")
	r.check(err)
	byPath := cmpopts.SortSlices(func(a, b Dirty) bool { return a.Path+a.InHead < b.Path+b.InHead })
	if diff := cmp.Diff(plain, status, byPath, cmpopts.IgnoreUnexported(Status{})); diff != "" {
		r.t.Fatalf("the status %s (-want +got):\n%s", how, diff)
	}
}

func statusFromCopyOfIndex(c *Client) (Status, error) {
	original, err := os.Stat(c.index)
	if err != nil {
		return Status{}, err
	}
	return statusFromIndexCopy(c, original)
}

package git

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/x7-code-line/x7/schemas"
)

func repository(t *testing.T, script string) (schemas.Machine, schemas.Repository) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	m := schemas.Machine{Env: []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	cmd := exec.Command("sh", "-ec", "git init -q; "+script)
	cmd.Dir, cmd.Env = t.TempDir(), m.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, _ := schemas.RepositoryAt(cmd.Dir)
	return m, repo
}

func TestTrackedTakesNamesAsText(t *testing.T) {
	m, repo := repository(t, "mkdir d; touch 'd/é f' ab loose; git add d ab")
	inside := filepath.Join(repo.Root, "d", "é f")
	got, err := Tracked(m, repo, inside, "ab", "a*", "d", "loose", "../outside", ".git/config")
	if diff := cmp.Diff(map[string]bool{inside: true, "ab": true}, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestStaged(t *testing.T) {
	m, repo := repository(t, "echo staged >a; git add a; echo later >a; touch b")
	for path, want := range map[string]string{"a": "staged\n", "b": "", "../c": ""} {
		if got, err := Staged(m, repo, path); err != nil || got != want {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}

func TestTheCallersGitVariablesAreIgnored(t *testing.T) {
	m, repo := repository(t, "git config core.hooksPath h")
	m.Env = append(m.Env, "GIT_DIR=/nowhere", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0=/dev/null")
	if got, err := FindHooks(m, repo); err != nil || got.Dir != filepath.Join(repo.Root, "h") {
		t.Errorf("got %q, %v", got.Dir, err)
	}
}

func TestAnotherUsersRepositoryIsReadAndStartsNothing(t *testing.T) {
	m, repo := repository(t, "touch a; git add a; git config core.fsmonitor 'touch started'; git config core.hooksPath h")
	m.Env = append(m.Env, "GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	tracked, err := Tracked(m, repo, "a")
	if err != nil || !tracked["a"] {
		t.Errorf("got %v, %v", tracked, err)
	}
	settings, err := Settings(m, repo, `^core\.hookspath$`)
	if diff := cmp.Diff([]Setting{{Origin: "file:" + filepath.Join(repo.CommonDir, "config"), Key: "core.hookspath", Value: "h"}}, settings); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if _, err := os.Stat(filepath.Join(repo.Root, "started")); err == nil {
		t.Error("git started the repository's file system monitor")
	}
}

func TestWithoutGit(t *testing.T) {
	if _, err := InstalledVersion(schemas.Machine{}); !errors.Is(err, ErrMissing) {
		t.Errorf("got %v", err)
	}
}

package disk

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestResolveFollowsLinksToWhatIsNotThereYet(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(root, "deep", "er"), 0o755))
	for link, target := range map[string]string{"dir": "deep/er", "dangling": "new/file", "hop": "dangling", "deep/er/up": "../up", "loop": "loop"} {
		if err := os.Symlink(filepath.FromSlash(target), filepath.Join(root, link)); err != nil {
			t.Skip("no symlinks here:", err)
		}
	}
	for name, want := range map[string]string{"plain/a": "plain/a", "dir/a/b": "deep/er/a/b", "hop": "new/file", "dir/up": "deep/up"} {
		if got, err := Resolve(filepath.Join(root, name)); got != filepath.Join(root, want) {
			t.Errorf("%s leads to %s (%v), want %s", name, got, err, want)
		}
	}
	if _, err := Resolve(filepath.Join(root, "loop", "a")); err == nil {
		t.Error("a loop was accepted")
	}
}

func TestReadRefusesAFilePastTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large")
	must(t, os.WriteFile(path, nil, 0o644))
	if found, err := Read(path); err != nil || found.Data == nil {
		t.Errorf("an empty file gave %v, %v", found, err)
	}
	must(t, os.Truncate(path, MaxFileSize+1))
	if _, err := Read(path); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func TestLockAdmitsOneHolder(t *testing.T) {
	dir := t.TempDir()
	rival := func() error {
		result := make(chan error)
		go func() {
			unlock, err := Lock(dir, 20*time.Millisecond)
			if err == nil {
				unlock()
			}
			result <- err
		}()
		return <-result
	}
	unlock, err := Lock(dir, 0)
	must(t, err)
	if err := rival(); !errors.Is(err, errHeld) {
		t.Errorf("a second holder got %v", err)
	}
	unlock()
	must(t, rival())
}

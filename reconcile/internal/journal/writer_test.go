package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
)

// Package reconcile fails and kills whole applies at every Point. These are the cases that it cannot stage.

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(text string) Version {
	return Version{Entry: entry.Entry{Kind: entry.File, Data: []byte(text)}}
}

// replacing returns a writer, and a step that turns a file of "old" into one of "new".
func replacing(t *testing.T, system string) (Writer, Step) {
	step := Step{Path: filepath.Join(t.TempDir(), "file"), Before: file("old"), After: file("new")}
	must(t, os.WriteFile(step.Path, step.Before.Data, 0o644))
	return Writer{OS: system, Store: filepath.Join(t.TempDir(), "state.db")}, step
}

func wantAlone(t *testing.T, path, want string) {
	t.Helper()
	got, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(got) != want || len(files) != 1 {
		t.Errorf("the file holds %q among %v, want %q alone", got, files, want)
	}
}

func TestRenameOverAnOpenFile(t *testing.T) {
	const sharingViolation = syscall.Errno(32)
	for name, c := range map[string]struct {
		system        string
		refusal       error
		times         int
		edits         bool
		want, message string
	}{
		"windows waits for a reader":   {"windows", sharingViolation, 3, false, "new", ""},
		"windows waits for a scanner":  {"windows", fs.ErrPermission, 3, false, "new", ""},
		"windows gives up":             {"windows", sharingViolation, 100, false, "old", "another program has it open"},
		"windows looks at it again":    {"windows", sharingViolation, 1, true, "edited", "has changed"},
		"linux takes no for an answer": {"linux", fs.ErrPermission, 1, false, "old", "no file was changed"},
		"a mounted file":               {"linux", syscall.EBUSY, 1, false, "old", "mount its folder"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, step := replacing(t, c.system)
			w.Fault = func(point Point, _ string) error {
				if point != Rename || c.times == 0 {
					return nil
				}
				if c.times--; c.edits {
					must(t, os.WriteFile(step.Path, []byte("edited"), 0o644))
				}
				return c.refusal
			}
			err := w.Apply(Transaction{Steps: []Step{step}}, nil)
			if (err == nil) != (c.message == "") || err != nil && !strings.Contains(err.Error(), c.message) {
				t.Errorf("got %v, want %q", err, c.message)
			}
			wantAlone(t, step.Path, c.want)
		})
	}
}

func TestAProgramThatCannotBeDeletedYetDoesNotUndoTheApply(t *testing.T) {
	w, step := replacing(t, "windows")
	step.Before = Version{Entry: entry.Entry{Kind: entry.File}, Sum: disk.Sum([]byte("old"))}
	running := w
	running.Fault = func(point Point, _ string) error {
		if point == Tidy {
			return fs.ErrPermission
		}
		return nil
	}
	must(t, running.Apply(Transaction{Steps: []Step{step}}, nil))
	for _, next := range []Writer{running, w} {
		_, err := next.Recover()
		must(t, err)
	}
	wantAlone(t, step.Path, "new")
}

func TestRollbackLeavesAFileThatWasEditedMeanwhile(t *testing.T) {
	w, step := replacing(t, "linux")
	full := errors.New("the disk is full")
	w.Fault = func(point Point, _ string) error {
		if point != Commit {
			return nil
		}
		return errors.Join(full, os.WriteFile(step.Path, []byte("edited"), 0o644))
	}
	if err := w.Apply(Transaction{Steps: []Step{step}}, nil); !errors.Is(err, full) || !strings.Contains(err.Error(), "except "+step.Path) {
		t.Errorf("got %v", err)
	}
	wantAlone(t, step.Path, "edited")
}

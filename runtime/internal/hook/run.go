// Package hook turns one call from an editor or from git into work for the trackers of the bases that it
// concerns. Beyond their state folders, it writes only to the commit message that git hands it.
package hook

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/schemas"
)

// A Run is one call of a hook.
type Run struct {
	machine       schemas.Machine
	stderr, debug io.Writer
	// messageBeforeHooks is the commit message before the user's own hooks ran, if x7 kept a copy.
	messageBeforeHooks string

	lock sync.Mutex // Fail may come while the work goes on
	// current is the group being worked in. If the work fails, losing says whether an agent's
	// lines may have been lost, and committing whether a commit goes without its count.
	current            group
	losing, committing bool
}

// New returns a Run that explains itself on stderr.
func New(m schemas.Machine, stderr io.Writer) *Run {
	run := &Run{machine: m, stderr: stderr}
	if debug := m.Getenv("X7_CODE_LINE_DEBUG"); debug != "" && debug != "0" {
		run.debug = stderr
	}
	return run
}

func (r *Run) note(change func()) {
	r.lock.Lock()
	defer r.lock.Unlock()
	change()
}

// within does work in one base. It reports a failure itself, so that other bases still get their turn.
func (r *Run) within(in *group, command string, work func(*tracker.Tracker) error) {
	r.note(func() { r.current = *in })
	t, err := tracker.Open(r.machine, in.base, r.debug)
	if err == nil {
		defer t.Close()
		t.Log.Debug("%s for the base %s", command, in.base.Dir)
		err = work(t)
	}
	if err != nil {
		r.Fail(command, err)
	}
}

// Fail logs a fault, and tells the user who is watching a commit.
func (r *Run) Fail(command string, err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.current.base.Dir == "" {
		for base := range schemas.Bases(r.machine) {
			r.current.base = base
			break
		}
	}
	summary, _, _ := strings.Cut(err.Error(), "\n")
	if r.committing {
		r.explain(summary)
	} else {
		fmt.Fprintf(r.stderr, "x7 %s: %s\n", logbook.Plain(command), logbook.Plain(summary))
	}
	if r.current.base.Dir == "" || errors.Is(err, errNoBase) {
		return
	}
	book := logbook.Book{Dir: r.current.base.StateDir}
	book.Fault(fmt.Errorf("%s: %w", command, err))
	if r.losing {
		var gitDirs []string
		for _, repo := range r.current.repos {
			gitDirs = append(gitDirs, repo.GitDir)
		}
		if gitDirs != nil || errors.Is(err, payload.ErrTooLarge) {
			book.MarkGap(gitDirs...)
		}
	}
}

func (r *Run) explain(why string) {
	fmt.Fprintf(r.stderr, "x7: this commit is not counted: %s\n", logbook.Plain(why))
}

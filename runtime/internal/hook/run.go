// Package hook turns one call from an editor or from git into work on the repositories that it concerns.
// Beyond their records and their bases' state folders, it writes only to the commit message that git hands it.
package hook

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// A Run is one call of a hook.
type Run struct {
	machine schemas.Machine
	// command names the hook in the log, and now is when it began.
	command string
	now     time.Time
	// readUntil is zero if the work has no time limit.
	readUntil time.Time
	report    *reporter
	// started is by the real clock, for what a hook waits for.
	started time.Time
	// messageBeforeHooks is the commit message before the user's own hooks ran, if x7 kept a copy.
	messageBeforeHooks string
}

// New returns a Run that explains itself on stderr. The counting rules read no other clock than now.
func New(m schemas.Machine, command string, now time.Time, stderr io.Writer) *Run {
	return &Run{machine: m, command: command, now: now, started: time.Now(), report: &reporter{stderr: stderr}}
}

// PlanFor has the Run read files for only a part of its time limit, which leaves it time to record them.
func (r *Run) PlanFor(limit time.Duration) { r.readUntil = time.Now().Add(limit * 2 / 5) }

// Within returns what work returns, or an error if it panics or takes longer than limit. It is then left running.
func Within[Result any](limit time.Duration, work func() (Result, error)) (Result, error) {
	type outcome struct {
		result Result
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		var finished outcome
		finished.err = withoutPanic(func() (err error) {
			finished.result, err = work()
			return err
		})
		done <- finished
	}()
	select {
	case finished := <-done:
		return finished.result, finished.err
	case <-time.After(limit):
		var none Result
		return none, fmt.Errorf("gave up after %v", limit.Round(time.Second/10))
	}
}

// growStack gives a new goroutine at once the stack that a hook's work needs, which saves a thirtieth of a prompt's hook.
// To grow a deep stack, Go reads the tables of every function on it, from pages of the program that are not loaded yet.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}

func withoutPanic(work func() error) (err error) {
	growStack()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// A place is the working trees of one repository that an event concerns, with the base that counts it.
type place struct {
	base  schemas.Base
	trees []schemas.Repository // It has at least one.
}

func placesOf(groups []*group) (places []place) {
	indexes := map[string]int{}
	for _, group := range groups {
		for _, tree := range group.repos {
			if i, known := indexes[tree.CommonDir]; known {
				places[i].trees = append(places[i].trees, tree)
				continue
			}
			indexes[tree.CommonDir] = len(places)
			places = append(places, place{group.base, []schemas.Repository{tree}})
		}
	}
	return places
}

// A job is work on one repository. It is given the working trees of a place, in their order.
type job func(repo *workspace.Repository, trees []*workspace.Worktree) error

// withSettings returns a job that first reads the repository's settings. They only spare it the files
// that are ignored, so it does its work even if they cannot be read.
func withSettings(work job) job {
	return func(repo *workspace.Repository, trees []*workspace.Worktree) error {
		unread := loadSettings(trees[0])
		return errors.Join(work(repo, trees), unread)
	}
}

func loadSettings(tree *workspace.Worktree) (err error) {
	tree.Repo.Settings, err = schemas.SettingsFor(tree.Repo.Machine, tree.Git.Repository)
	return err
}

// inEach does a job in several repositories at once. It reports a failure itself, so that the others still get their turn.
func (r *Run) inEach(places []place, work job) {
	// Every job starts at once, so that its markers are there if the hook is killed. Only a few go on at a time.
	turns := make(chan struct{}, runtime.NumCPU())
	var jobs sync.WaitGroup
	for _, at := range places {
		jobs.Go(func() {
			r.report.workingIn(at.base)
			if err := withoutPanic(func() error { return r.doJob(at, turns, work) }); err != nil {
				r.report.fault(at.base, r.command, err)
			}
		})
	}
	jobs.Wait()
}

func (r *Run) doJob(at place, turns chan struct{}, work job) error {
	log := r.logOf(at.base)
	log.Debug("%s in %s, for the installation in %s", r.command, at.trees[0].Root, at.base.Dir)
	repo := workspace.Open(workspace.Options{Machine: r.machine, Base: at.base, CommonDir: at.trees[0].CommonDir, Log: log, Now: r.now, ReadUntil: r.readUntil, Turns: turns})
	defer repo.Close()
	trees := make([]*workspace.Worktree, len(at.trees))
	for i, location := range at.trees {
		trees[i] = repo.Worktree(location)
	}
	return work(repo, trees)
}

func (r *Run) logOf(base schemas.Base) logbook.Book {
	log := logbook.Book{Dir: base.StateDir}
	if r.machine.Debugging() {
		log.Echo = r.report
	}
	return log
}

// Fail reports a fault that has ended the whole hook. The work may still be going on.
func (r *Run) Fail(err error) {
	base := r.report.latestBase()
	if base.Dir == "" && !errors.Is(err, errNoBase) {
		for first := range schemas.Bases(r.machine) {
			base = first
			break
		}
	}
	r.report.fault(base, r.command, err)
}

// A reporter tells the user and the log what has gone wrong. Several goroutines may share it.
type reporter struct {
	lock   sync.Mutex
	stderr io.Writer
	base   schemas.Base
	// isCommitting is set if a failure leaves a commit without its count.
	isCommitting bool
}

func (r *reporter) Write(text []byte) (int, error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.stderr.Write(text)
}

func (r *reporter) workingIn(base schemas.Base) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.base = base
}

func (r *reporter) latestBase() schemas.Base {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.base
}

func (r *reporter) committing() {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.isCommitting = true
}

// uncounted tells the user who is watching a commit why it has no count.
func (r *reporter) uncounted(why string) {
	fmt.Fprintf(r, "x7: this commit is not counted: %s\n", logbook.Plain(why))
}

func (r *reporter) fault(base schemas.Base, command string, err error) {
	r.lock.Lock()
	isCommitting := r.isCommitting
	r.lock.Unlock()
	summary, _, _ := strings.Cut(err.Error(), "\n")
	if isCommitting {
		r.uncounted(summary)
	} else {
		fmt.Fprintf(r, "x7 %s: %s\n", logbook.Plain(command), logbook.Plain(summary))
	}
	logbook.Book{Dir: base.StateDir}.Fault(fmt.Errorf("%s: %w", command, err))
}

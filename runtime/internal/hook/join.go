package hook

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/logbook"
	"github.com/x7-code-line/x7/schemas"
)

const (
	// joinPatience is how long one hook waits for all its joins. A slower one goes on by itself.
	joinPatience = 700 * time.Millisecond
	// joinRetry is how long a join that failed, or has not ended, keeps other hooks from starting one.
	joinRetry = time.Minute
)

// A joiner has the reconciler add the repositories that a base's globs cover, and that do not have its
// git hooks yet. The runtime writes no such file itself, so it starts `x7 join`.
type joiner struct {
	machine    schemas.Machine
	deadline   time.Time
	hasStarted bool
}

// join has a repository join each base that it still has to, and waits briefly for that. Once the hook's
// patience is used up it starts only one, and leaves the others to a later hook.
func (j *joiner) join(repo schemas.Repository) {
	for _, pending := range schemas.PendingJoins(j.machine, repo) {
		claim := pending.Marker.ClaimPath()
		switch {
		case j.hasStarted && time.Now().After(j.deadline):
			return
		case takeClaim(claim):
			j.hasStarted = true
			if err := j.run(pending, repo); err != nil {
				logbook.Book{Dir: pending.Base.StateDir}.Fault(fmt.Errorf("%s has no git hooks: %w", repo.Root, err))
			}
		default:
			j.awaitOtherHook(claim)
		}
	}
}

// joinIfUnmarked is join for one of many repositories that a base lists, nearly all of which have joined.
func (j *joiner) joinIfUnmarked(base schemas.Base, repo schemas.Repository) {
	if _, err := os.Lstat(schemas.JoinMarkerOf(j.machine, base.Dir, "", repo).Path); err != nil && base.Covers(repo) {
		j.join(repo)
	}
}

// takeClaim makes the file that lets only one of several hooks start a join. `x7 join` deletes it
// when it succeeds. In a git folder that cannot be written, no claim is made and none would succeed.
func takeClaim(path string) bool {
	if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()).Abs() > joinRetry {
		_ = os.Remove(path) // If it stays, the next step fails.
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && file.Close() == nil
}

func (j *joiner) run(pending schemas.Join, repo schemas.Repository) error {
	// The child gets none of the hook's streams, since an editor waits for those to close. It leaves
	// its error in the claim.
	child := exec.Command(pending.Program, schemas.JoinCommand, pending.Base.Dir, repo.Root)
	child.Env, child.Dir, child.SysProcAttr = j.machine.Env, repo.Root, detached()
	if err := child.Start(); err != nil {
		return errors.Join(err, os.WriteFile(pending.Marker.ClaimPath(), []byte(err.Error()), 0o600))
	}
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()
	select {
	case err := <-ended:
		if said, _ := os.ReadFile(pending.Marker.ClaimPath()); err != nil && len(said) > 0 {
			return errors.New(strings.TrimSpace(string(said)))
		}
		return err
	case <-time.After(time.Until(j.deadline)):
		return nil
	}
}

// awaitOtherHook waits for as long as the hook that made a claim does, so that a commit which follows
// at once finds the git hooks.
func (j *joiner) awaitOtherHook(claim string) {
	for time.Now().Before(j.deadline) {
		info, err := os.Lstat(claim)
		if err != nil || info.Size() > 0 || time.Since(info.ModTime()) > joinPatience {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

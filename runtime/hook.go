package runtime

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/hook"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/schemas"
)

// HookOptions is one call from an editor's hook or a git hook.
type HookOptions struct {
	Machine schemas.Machine
	Command string    // one that IsHook holds for
	Args    []string  // unknown ones are ignored: a later release may have installed the hook
	Stdin   io.Reader // the editor's payload; it need not end. nil for none
	Stderr  io.Writer // takes what the user should know
}

// IsHook reports whether a command is one that Hook serves.
func IsHook(command string) bool {
	_, isEvent := hook.Lookup(command)
	return isEvent || strings.HasPrefix(command, "git-")
}

// hookLimit is how long a hook may take before it gives up, which is less than any editor waits.
const hookLimit = 20 * time.Second

// Hook serves one hook, and returns what belongs on standard output. It cannot fail: faults go to the
// log. Work that has run past the time limit is left running, so the process should then exit.
func Hook(options HookOptions) (reply string) {
	run := hook.New(options.Machine, options.Stderr)
	name, forGit := strings.CutPrefix(options.Command, "git-")
	done := make(chan error, 1)
	gitReply := make(chan string, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
			}
		}()
		if forGit {
			text, err := run.GitHook(name, options.Args)
			gitReply <- text
			done <- err
		} else {
			done <- run.Editor(options.Command, options.Args, options.Stdin)
		}
	}()
	var err error
	select {
	case err = <-done:
	case <-time.After(hookLimit):
		err = errors.New("gave up after " + hookLimit.String())
	}
	if err != nil {
		run.Fail(options.Command, err)
	}
	if !forGit {
		return "{}\n"
	}
	select {
	case reply = <-gitReply:
	default: // The work panicked or is still running.
	}
	return reply
}

// Health tells when each editor last called a base, and what has gone wrong there. It writes nothing.
func Health(base schemas.Base) (schemas.Health, error) {
	t, err := tracker.Open(schemas.Machine{}, base, nil)
	if err != nil {
		return schemas.Health{}, err
	}
	t.Store.ReadOnly = true
	return t.Health()
}

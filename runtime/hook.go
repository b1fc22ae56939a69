package runtime

import (
	"io"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/hook"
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

// Hook serves one hook, and returns what belongs on standard output. It cannot fail: faults go to the
// log. Work that has run past the time limit is left running, so the process should then exit.
func Hook(options HookOptions) (reply string) {
	run := hook.New(options.Machine, options.Command, time.Now(), options.Stderr)
	name, forGit := strings.CutPrefix(options.Command, "git-")
	limit := hook.TimeLimit(options.Command, options.Args)
	run.PlanFor(limit)
	reply, err := hook.Within(limit, func() (string, error) {
		if forGit && hook.IsPushHook(name) {
			return "", run.Push(name, options.Args, options.Stdin)
		}
		if forGit {
			return run.GitHook(name, options.Args)
		}
		return "", run.Editor(options.Args, options.Stdin)
	})
	if err != nil {
		run.Fail(err)
	}
	if !forGit {
		return "{}\n"
	}
	return reply
}

// Health tells when each editor last called a base, and what has gone wrong there. It writes nothing.
func Health(base schemas.Base) (schemas.Health, error) { return hook.Health(base) }

package portable

import (
	"context"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/hook"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/shell"
	"github.com/x7-code-line/x7/schemas"
)

// askAndCount is askScript, and keeps the count of lines right. What the script changes after a call is
// the agent's, and a call that it denies claims nothing.
func (c Call) askAndCount(ctx context.Context, event payload.Translated, folders folders, views []payload.View) verdict {
	followUp, follows := c.followUp(event, folders)
	if follows {
		c.record(time.Until(deadlineOf(ctx))/2, followUp.Begin)
	}
	answer := c.askScript(ctx, event, folders, views)
	// The editor waits longer than the script may take: by three seconds, or by a third where it has a limit.
	timeLeft := time.Until(deadlineOf(ctx)) + min(c.Hook.Timeout/4, 2*time.Second)
	if follows {
		c.record(timeLeft, followUp.End)
	}
	denies := c.Hook.Event == schemas.PreTool && answer.within(schemas.PreTool, event.Translation.Answers[schemas.PreTool]).blocks
	if denies && !c.isTrial() {
		if denied := payload.Parse(event.Native, c.Owner, c.Machine); denied.Call != nil {
			c.record(min(timeLeft, time.Second), func(r *hook.Run) { hook.Deny(r, denied) })
		}
	}
	return answer
}

func deadlineOf(ctx context.Context) time.Time {
	deadline, _ := ctx.Deadline() // Serve has set one.
	return deadline
}

// followUp returns false unless the script may change or commit a file after a call that may have changed one.
func (c Call) followUp(event payload.Translated, folders folders) (hook.FollowUp, bool) {
	if c.Hook.Event != schemas.PostTool || c.isTrial() {
		return hook.FollowUp{}, false
	}
	command := c.Hook.Run
	if overrideOn(c.Machine.OS, c.Hook) != "" {
		command = "" // An empty command stands for one that may do anything.
	}
	ended := payload.Parse(event.Native, c.Owner, c.Machine)
	effect := shell.Read(command, folders.project, c.Machine.Home)
	if ended.Call == nil || (!effect.Writes && !effect.Commits) {
		return hook.FollowUp{}, false
	}
	return hook.NewFollowUp(c.Machine, ended, c.Hook.Name, staysInFile(command))
}

// staysInFile reports whether a command is one program that is given the edited file, as a formatter is.
// Such a command is taken to change no other file, which spares two scans of the working tree.
func staysInFile(command string) bool {
	words := strings.Fields(strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(command))
	return len(words) > 1 && words[len(words)-1] == "$X7_FILE" && !strings.ContainsAny(strings.TrimSpace(command), ";|&>`(\n")
}

// record does work on the count. It gives up after limit, and a fault goes to the log: the script's answer must still be given.
func (c Call) record(limit time.Duration, work func(*hook.Run)) {
	run := hook.New(c.Machine, schemas.PortableCommand, time.Now(), c.Stderr)
	_, err := hook.Within(limit, func() (struct{}, error) {
		work(run)
		return struct{}{}, nil
	})
	if err != nil {
		run.Fail(err)
	}
}

package reconcile

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/schemas"
)

// A fault, or a commit without a trailer, is reported for so long, and only the last few are.
const (
	recent    = 7 * 24 * time.Hour
	lastShown = 5
)

// checkHealth reports what the runtime has seen in a base: calls, faults and commits without hooks.
func (c *checkup) checkHealth(base schemas.Base, state *desired.State) {
	log := filepath.Join(base.StateDir, schemas.LogFile)
	health, err := c.Health(base)
	if err != nil {
		c.report(finding.Fault, finding.Warning, finding.X7, base.StateDir, "x7's records cannot be read: "+err.Error()+".",
			"Try again. If they are damaged, `x7 destroy --purge` and `x7 apply` start afresh.")
	}
	stamp := func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05") }
	for _, editor := range schemas.Editors() {
		configured := state != nil && slices.ContainsFunc(state.Editors, func(e desired.Editor) bool { return e.Name == editor.Name })
		if last, called := health.LastCall[editor.Name]; called {
			c.report(finding.LastCall, finding.Info, editor.Name, base.StateDir, fmt.Sprintf("%s last called x7 at %s.", editor.Title, stamp(last)),
				"If you have used it since, see its other findings.")
		} else if configured && err == nil {
			c.report(finding.LastCall, finding.Info, editor.Name, base.StateDir, editor.Title+" has never called x7.",
				"If you have used it since `x7 apply`, restart it and see its other findings.")
		}
	}
	for _, fault := range lastRecent(health.Faults, func(f schemas.Fault) time.Time { return f.Time }) {
		c.report(finding.Fault, finding.Warning, finding.X7, log, fmt.Sprintf("A hook met a fault at %s, and carried on: %s", stamp(fault.Time), fault.Message),
			"If it recurs, read the log. Deleting the log clears this.")
	}
	for _, commit := range lastRecent(health.Unhooked, func(u schemas.UnhookedCommit) time.Time { return u.Time }) {
		title := commit.Editor
		if editor := schemas.EditorNamed(commit.Editor); editor != nil {
			title = editor.Title
		}
		c.report(finding.Unhooked, finding.Warning, commit.Editor, commit.Repo,
			fmt.Sprintf("%s made the commit %.12s at %s with git hooks off, so it has no trailer.", title, commit.Commit, stamp(commit.Time)),
			"To add one before you push, run `git commit --amend --no-edit` yourself.")
	}
}

func lastRecent[T any](events []T, when func(T) time.Time) []T {
	events = slices.DeleteFunc(slices.Clone(events), func(event T) bool { return time.Since(when(event)) > recent })
	return events[max(0, len(events)-lastShown):]
}

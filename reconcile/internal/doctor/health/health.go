// Package health turns what the runtime has recorded in a base into the doctor's findings: when each
// editor last called x7, the faults in the log, and the commits that were made with git hooks off.
//
// It touches nothing itself. The caller supplies the function that reads the runtime's records.
package health

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/schemas"
)

// A fault, or a commit without a trailer, is reported for reportedFor. Only the last maxReported are.
const (
	reportedFor = 7 * 24 * time.Hour
	maxReported = 5
)

// Examine reports what the runtime has seen in a base. The state is nil if the base's configuration does not load.
func Examine(base schemas.Base, state *desired.State, readHealth func(schemas.Base) (schemas.Health, error)) []finding.Finding {
	var findings []finding.Finding
	var expected []desired.Editor
	health, err := readHealth(base)
	if err != nil {
		findings = append(findings, finding.Finding{
			Code: finding.Fault, Severity: finding.Warning, Editor: finding.X7, File: base.StateDir,
			Message: "x7's records cannot be read: " + err.Error() + ".",
			Fix:     "Try again. If they are damaged, `x7 destroy --purge` and `x7 apply` start afresh.",
		})
	} else if state != nil && len(base.Projects) > 0 { // Only counting hooks record their calls.
		expected = state.Editors
	}
	return slices.Concat(findings, lastCalls(base, health, expected), failedScripts(base, health), faults(base, health), unhookedCommits(health))
}

const neverCalled = " has never called x7."

// SaysNeverCalled reports whether a finding is the one about an editor from which x7 has not heard.
func SaysNeverCalled(f finding.Finding) bool {
	return f.Code == finding.LastCall && strings.HasSuffix(f.Message, neverCalled)
}

// lastCalls says when each editor last called x7, and which of the expected ones never has.
func lastCalls(base schemas.Base, health schemas.Health, expected []desired.Editor) []finding.Finding {
	var findings []finding.Finding
	for _, editor := range schemas.Editors() {
		found := finding.Finding{Code: finding.LastCall, Severity: finding.Info, Editor: editor.Name, File: base.StateDir}
		last, hasCalled := health.LastCall[editor.Name]
		switch {
		case hasCalled:
			found.Message = fmt.Sprintf("%s last called x7 at %s.", editor.Title, localTime(last))
			found.Fix = "If you have used it since, its hooks have stopped."
		case slices.ContainsFunc(expected, func(e desired.Editor) bool { return e.Name == editor.Name }):
			found.Message = editor.Title + neverCalled
			found.Fix = "If you have used it since `x7 apply`, restart it."
		default:
			continue
		}
		findings = append(findings, found)
	}
	return findings
}

func faults(base schemas.Base, health schemas.Health) []finding.Finding {
	var findings []finding.Finding
	ofX7 := slices.DeleteFunc(slices.Clone(health.Faults), func(f schemas.Fault) bool { return failedHook(f) != "" })
	for _, fault := range mostRecent(ofX7, func(f schemas.Fault) time.Time { return f.Time }) {
		findings = append(findings, finding.Finding{
			Code: finding.Fault, Severity: finding.Warning, Editor: finding.X7, File: filepath.Join(base.StateDir, schemas.LogFile),
			Message: fmt.Sprintf("A hook met a fault at %s, and carried on: %s", localTime(fault.Time), fault.Message),
			Fix:     "If it recurs, read the log. Deleting the log clears this.",
		})
	}
	return findings
}

func unhookedCommits(health schemas.Health) []finding.Finding {
	var findings []finding.Finding
	for _, commit := range mostRecent(health.Unhooked, func(u schemas.UnhookedCommit) time.Time { return u.Time }) {
		title := commit.Editor
		if editor := schemas.EditorNamed(commit.Editor); editor != nil {
			title = editor.Title
		}
		findings = append(findings, finding.Finding{
			Code: finding.Unhooked, Severity: finding.Warning, Editor: commit.Editor, File: commit.Repo,
			Message: fmt.Sprintf("%s made the commit %.12s at %s with git hooks off, so it has no trailer.", title, commit.Commit, localTime(commit.Time)),
			Fix:     "To add one before you push, run `git commit --amend --no-edit` yourself.",
		})
	}
	return findings
}

func mostRecent[T any](events []T, timeOf func(T) time.Time) []T {
	events = slices.DeleteFunc(slices.Clone(events), func(event T) bool { return time.Since(timeOf(event)) > reportedFor })
	return events[max(0, len(events)-maxReported):]
}

func localTime(t time.Time) string { return t.Local().Format(time.DateTime) }

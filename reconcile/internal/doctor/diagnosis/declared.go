package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/schemas"
)

// ExamineDeclared judges the commands of x7.yaml that no survey sees: a portable hook's, which x7 starts,
// and a git hook's. It reports one only if it can start in none of the folders where it may be looked for.
func ExamineDeclared(m schemas.Machine, config *desired.State) []finding.Finding {
	var findings []finding.Finding
	for _, hook := range config.Hooks {
		var folders []string
		isForGit := slices.ContainsFunc(hook.Events, func(event desired.Event) bool { return event.Owner == desired.Git })
		if hook.Portable != nil {
			folders = append(folders, hook.Portable.ConfigDir)
		} else if !isForGit {
			continue
		}
		for _, repo := range config.Repos {
			folders = append(folders, repo.Root)
		}
		if found := obstacleInAll(m, folders, cmp.Or(hook.RunOn[m.OS], hook.Run)); found.code != "" {
			findings = append(findings, finding.Finding{
				Code: found.code, Severity: finding.Warning, Editor: finding.X7, File: config.File,
				Message: fmt.Sprintf("The hook %q cannot run. %s.", hook.Name, found.cause), Fix: found.fix,
			})
		}
	}
	return findings
}

// obstacleInAll returns what stops a POSIX command in the first folder, if something stops it in every one.
func obstacleInAll(m schemas.Machine, folders []string, text string) obstacle {
	var first obstacle
	for _, dir := range folders {
		m.Dir = dir
		found := obstacleOf(m, text)
		if found.code == "" {
			return obstacle{}
		}
		first = cmp.Or(first, found)
	}
	return first
}

func obstacleOf(m schemas.Machine, text string) obstacle {
	if m.OS == "windows" {
		return obstacle{} // The command may be meant for PowerShell.
	}
	calls, _, _ := readCalls(m, text) // A command that does not parse has no calls.
	for _, call := range calls {
		found := checkCall(m, call)
		if found.code != "" && found.code != finding.InteractivePath && !call.hasFallback {
			return found
		}
	}
	return obstacle{}
}

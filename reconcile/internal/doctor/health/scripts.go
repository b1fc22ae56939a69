package health

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/schemas"
)

// failedHook returns the name of the portable hook whose script a fault is about, or "" if it is about something else.
func failedHook(fault schemas.Fault) string {
	upToName, _, _ := strings.Cut(schemas.PortableFault, " %s")
	var name string
	if _, err := fmt.Sscanf(fault.Message, upToName, &name); err != nil {
		return ""
	}
	return name
}

// failedScripts makes one finding of each portable hook's failures.
func failedScripts(base schemas.Base, health schemas.Health) []finding.Finding {
	var names []string
	byHook := map[string][]schemas.Fault{}
	for _, fault := range health.Faults {
		name := failedHook(fault)
		if name == "" || time.Since(fault.Time) > reportedFor {
			continue
		}
		if byHook[name] == nil {
			names = append(names, name)
		}
		byHook[name] = append(byHook[name], fault)
	}
	var findings []finding.Finding
	for _, name := range names {
		faults := byHook[name]
		last := faults[len(faults)-1]
		message := fmt.Sprintf("At %s, %s.", localTime(last.Time), last.Message)
		if len(faults) > 1 {
			message += fmt.Sprintf(" It has failed %d times in the last week.", len(faults))
		}
		findings = append(findings, finding.Finding{
			Code: finding.ScriptFailed, Severity: finding.Warning, Editor: finding.X7, File: filepath.Join(base.StateDir, schemas.LogFile),
			Message: message,
			Fix:     fmt.Sprintf("Try it with `x7 doctor test --hook %s`. Deleting the log clears this.", command.Quote(schemas.POSIX, name)),
		})
	}
	return findings
}

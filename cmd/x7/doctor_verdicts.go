package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

// printVerdicts shows a portable hook's trials, and reports whether any of them has failed.
func printVerdicts(out io.Writer, all *reconcile.Verdicts, asJSON bool) (failed bool, err error) {
	failed = slices.ContainsFunc(all.Verdicts, func(v reconcile.Verdict) bool { return hasFailed(v.Trial) })
	if asJSON {
		return failed, printJSON(out, struct {
			FormatVersion int `json:"format_version"`
			*reconcile.Verdicts
		}{schemas.FormatVersion, all})
	}
	heading := "Hook " + all.Hook
	if i := slices.IndexFunc(all.Verdicts, func(v reconcile.Verdict) bool { return v.Subject != "" }); i >= 0 {
		heading += ", on " + all.Verdicts[i].Subject
	}
	fmt.Fprintf(out, "%s\n\n", oneLine(heading))
	rows := [][]string{{"AGENT", "EVENT", "VERDICT", "REASON"}}
	for _, v := range all.Verdicts {
		reason := strings.Join(strings.Fields(v.Reason), " ")
		rows = append(rows, []string{v.Editor, v.Event, strings.ReplaceAll(v.Outcome, "-", " "), oneLine(fmt.Sprintf("%.160s", reason))})
	}
	if err := printTable(out, "lll", rows); err != nil {
		return failed, err
	}
	for _, remark := range remarksOn(all.Verdicts) {
		_, err = fmt.Fprintf(out, "\n%s\n", printable(remark))
	}
	return failed, err
}

// remarksOn returns what a failed script has said, once, and which editors would not run the hook at all.
func remarksOn(verdicts []reconcile.Verdict) []string {
	var remarks, stopped []string
	for _, v := range verdicts {
		stderr := strings.TrimSpace(v.Stderr)
		remark := "Its standard error:\n  " + strings.ReplaceAll(stderr, "\n", "\n  ")
		if hasFailed(v.Trial) && stderr != "" && !slices.Contains(remarks, remark) {
			remarks = append(remarks, remark)
		}
		if v.Hook.StoppedBy != "" && !slices.Contains(stopped, v.Editor) {
			stopped = append(stopped, v.Editor)
		}
	}
	if len(stopped) > 0 {
		remarks = append(remarks, fmt.Sprintf("As things stand, %s would not start this hook: `x7 doctor` says why.", strings.Join(stopped, ", ")))
	}
	return remarks
}

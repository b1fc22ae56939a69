package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

// planDocument is what --json prints for plan, apply, destroy and undo.
type planDocument struct {
	FormatVersion int              `json:"format_version"`
	Changes       []changeDocument `json:"changes"`
	Warnings      []string         `json:"warnings"`
	// Error is set if --all has failed for some base. Changes then holds what was done to the others.
	Error string `json:"error,omitempty"`
}

type changeDocument struct {
	Path   string           `json:"path"`
	Action reconcile.Action `json:"action"`
	Why    string           `json:"why"`
	Diff   string           `json:"diff"`
}

func newPlanDocument(plan *reconcile.Plan) planDocument {
	document := planDocument{FormatVersion: schemas.FormatVersion, Changes: []changeDocument{}, Warnings: append([]string{}, plan.Warnings...)}
	for _, change := range plan.Changes {
		document.Changes = append(document.Changes, changeDocument{change.Path, change.Action, change.Why, change.Diff()})
	}
	return document
}

// printPlan shows the user's files as diffs, and then x7's own: as diffs too if full is set, or else by name.
func printPlan(to io.Writer, plan *reconcile.Plan, full bool, savedAs string) error {
	w := bufio.NewWriter(to)
	users, own := splitByOwner(plan.Changes)
	for _, change := range users {
		printDiff(w, change)
	}
	if full {
		for _, change := range own {
			printDiff(w, change)
		}
	} else if len(own) > 0 {
		fmt.Fprintln(w, color.New(color.Bold).Sprint("x7's own files (--full shows their diffs):"))
		for _, change := range own {
			fmt.Fprintln(w, describeChange(change))
		}
		fmt.Fprintln(w)
	}
	printWarnings(w, plan.Warnings)
	if count := countActions(plan); len(plan.Changes) == 0 {
		fmt.Fprintln(w, "No changes.")
	} else {
		fmt.Fprintf(w, "Plan: %d to create, %d to update, %d to delete.\n", count[reconcile.Create], count[reconcile.Update], count[reconcile.Delete])
	}
	if savedAs != "" {
		fmt.Fprintf(w, "Saved to %s.\n", oneLine(savedAs))
	}
	return w.Flush()
}

func splitByOwner(changes []reconcile.Change) (users, own []reconcile.Change) {
	for _, change := range changes {
		if change.OwnFile {
			own = append(own, change)
		} else {
			users = append(users, change)
		}
	}
	return users, own
}

func describeChange(change reconcile.Change) string {
	return oneLine(fmt.Sprintf("%s %s: %s", change.Action, change.Path, change.Why))
}

// printDiff shows one change. The color package paints only on a terminal.
func printDiff(w io.Writer, change reconcile.Change) {
	paints := map[byte]*color.Color{'+': color.New(color.FgGreen), '-': color.New(color.FgRed), '@': color.New(color.FgCyan)}
	fmt.Fprintln(w, color.New(color.Bold).Sprint(describeChange(change)))
	for line := range strings.Lines(change.Diff()) {
		line = printable(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		if line != "" && paints[line[0]] != nil {
			line = paints[line[0]].Sprint(line)
		}
		fmt.Fprintln(w, line)
	}
	fmt.Fprintln(w)
}

// printOutcome lists the files that have been changed, the user's first.
func printOutcome(cmd *cobra.Command, plan *reconcile.Plan, verb string, asJSON bool) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), newPlanDocument(plan))
	}
	w := bufio.NewWriter(cmd.OutOrStdout())
	users, own := splitByOwner(plan.Changes)
	for _, change := range slices.Concat(users, own) {
		fmt.Fprintf(w, "%sd %s\n", change.Action, oneLine(change.Path))
	}
	if count := countActions(plan); len(plan.Changes) == 0 {
		fmt.Fprintln(w, "No changes.")
	} else {
		fmt.Fprintf(w, "%s: %d created, %d updated, %d deleted.\n", verb, count[reconcile.Create], count[reconcile.Update], count[reconcile.Delete])
	}
	err := w.Flush()
	printWarnings(cmd.ErrOrStderr(), plan.Warnings)
	return err
}

func printWarnings(w io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "warning:", printable(warning))
	}
}

func countActions(plan *reconcile.Plan) map[reconcile.Action]int {
	count := map[reconcile.Action]int{}
	for _, change := range plan.Changes {
		count[change.Action]++
	}
	return count
}

// oneLine is printable for a name, where even a newline must not pass for x7's own output.
func oneLine(text string) string {
	return strings.ReplaceAll(printable(text), "\n", `\n`)
}

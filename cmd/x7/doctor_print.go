package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

// printScan says what is wrong and what to do, and then lists the hooks that apply in a folder.
func printScan(to io.Writer, found *reconcile.Diagnosis, dir string) error {
	w := bufio.NewWriter(to)
	printProblems(w, found.Findings)
	fmt.Fprintf(w, "\nFound %s from %s\n", plural(len(found.Hooks), "hook"), oneLine(dir))
	printHooks(w, found.Hooks)
	printNotes(w, found.Findings)
	return w.Flush()
}

// printFleetCheck says what is wrong and what to do, and then gives each installation a line.
func printFleetCheck(to io.Writer, found *reconcile.Diagnosis) error {
	w := bufio.NewWriter(to)
	printProblems(w, found.Findings)
	fmt.Fprintf(w, "\nChecked %s\n", plural(len(found.Installations), "installation"))
	for _, installation := range found.Installations {
		state, name := "ok    ", installation.Config
		if !installation.Healthy {
			state = "faulty"
		}
		if name == "" {
			name = installation.Folder + " (no x7.yaml)"
		}
		fmt.Fprintf(w, "  %s  %s\n", state, oneLine(name))
	}
	return w.Flush()
}

func withSeverity(findings []reconcile.Finding, severity string) []reconcile.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f reconcile.Finding) bool { return f.Severity != severity })
}

// printProblems gives the verdict, and then the errors and the warnings.
func printProblems(w io.Writer, findings []reconcile.Finding) {
	errs, warnings := withSeverity(findings, "error"), withSeverity(findings, "warning")
	if len(errs)+len(warnings) == 0 {
		fmt.Fprintln(w, "No problems found.")
		return
	}
	fmt.Fprintf(w, "%s, %s\n", plural(len(errs), "error"), plural(len(warnings), "warning"))
	printFindings(w, slices.Concat(errs, warnings))
}

// printFindings says each thing once, and lists the places where it holds.
func printFindings(w io.Writer, findings []reconcile.Finding) {
	colours := map[string]color.Attribute{"error": color.FgRed, "warning": color.FgYellow, "info": color.FgCyan}
	var causes []reconcile.Finding
	places := map[reconcile.Finding][]string{}
	for _, f := range findings {
		cause := reconcile.Finding{Code: f.Code, Severity: f.Severity, Message: f.Message, Fix: f.Fix}
		if places[cause] == nil {
			causes = append(causes, cause)
		}
		places[cause] = append(places[cause], oneLine(placeOf(f)))
	}
	for _, cause := range causes {
		label := color.New(colours[cause.Severity]).Sprint(cause.Severity + ":")
		fmt.Fprintf(w, "\n%s %s\n", label, strings.ReplaceAll(printable(cause.Message), "\n", "\n    "))
		fmt.Fprintf(w, "  Fix: %s\n  At:  %s (%s)\n", oneLine(cause.Fix), places[cause][0], cause.Code)
		for _, place := range places[cause][1:] {
			fmt.Fprintf(w, "       %s\n", place)
		}
	}
}

func placeOf(f reconcile.Finding) string {
	place := f.File
	if f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	if f.Hook != "" {
		place += ", hook " + f.Hook
	}
	return place
}

// printNotes gives a line to each finding that is no problem.
func printNotes(w io.Writer, findings []reconcile.Finding) {
	notes := withSeverity(findings, "info")
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		fmt.Fprintln(w, oneLine(note.Message+" "+note.Fix))
	}
}

// printHooks lists hooks under their editor and file. Its caller learns of a failed write from w.
func printHooks(w io.Writer, hooks []reconcile.FoundHook) {
	table, heading := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), ""
	for _, hook := range hooks {
		title, command := hook.Editor, hook.Command
		if editor := schemas.EditorNamed(hook.Editor); editor != nil {
			title = editor.Title
		}
		if hook.Command != hook.File {
			title += "  " + hook.File
		}
		if hook.Type != "command" {
			command = "(" + hook.Type + ")"
		}
		if title != heading {
			heading = title
			fmt.Fprintf(table, "\n%s\n", color.New(color.Bold).Sprint(oneLine(title)))
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", oneLine(hook.ID), hook.State, shortened(oneLine(command)))
	}
	_ = table.Flush()
}

func shortened(text string) string {
	if short := fmt.Sprintf("%.100s", text); short != text {
		return short + "..."
	}
	return text
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

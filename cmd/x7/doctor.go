package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newDoctorCommand) }

// doctorFlags are those that the doctor's commands share.
type doctorFlags struct {
	editor, cwd string
	asJSON      bool
}

func newDoctorCommand() *cobra.Command {
	var flags doctorFlags
	scan := func(use, short string) *cobra.Command {
		return doctorCommand(&cobra.Command{
			Use: use, Short: short,
			Long: `List the hooks that each editor and git would find from here, whoever wrote them, and say why
any would not run. It runs no hook and writes nothing.
Exits 1 if it finds an error, and 2 for misuse or a failure of its own.`,
			Example: "  x7 doctor\n  x7 doctor scan --editor codex --cwd ~/work/api --json",
		}, flags.scan)
	}
	cmd := scan("doctor", "Say why a hook does not fire")
	cmd.PersistentFlags().StringVar(&flags.editor, "editor", "", "look only at the hooks of this editor, or of git")
	offerEditors(cmd, "git")
	cmd.PersistentFlags().StringVar(&flags.cwd, "cwd", "", "the `DIR` in which the editor starts (default: this one)")
	cmd.PersistentFlags().BoolVar(&flags.asJSON, "json", false, "print the result as JSON")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return exitError{2, err} })
	cmd.AddCommand(scan("scan", "List hooks and their faults (the default)"), newDoctorTestCommand(&flags))
	return cmd
}

// doctorCommand gives a command the doctor's exit statuses: 1 is kept for a fault that it has found.
func doctorCommand(cmd *cobra.Command, run func(*cobra.Command) (faulty bool, err error)) *cobra.Command {
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		faulty, err := false, cobra.NoArgs(cmd, args)
		if err == nil {
			faulty, err = run(cmd)
		}
		if err != nil {
			return exitError{2, err}
		} else if faulty {
			return exitError{status: 1}
		}
		return nil
	}
	return cmd
}

func (f *doctorFlags) machine() (schemas.Machine, error) {
	m, err := schemas.ThisMachine()
	if err == nil && f.cwd != "" {
		m.Dir, err = filepath.Abs(f.cwd)
	}
	return m, err
}

func (f *doctorFlags) scan(cmd *cobra.Command) (faulty bool, err error) {
	m, err := f.machine()
	if err != nil {
		return false, err
	}
	executable, _ := os.Executable() // without it, the x7 on PATH serves
	found, err := reconcile.Diagnose(reconcile.DiagnoseOptions{Machine: m, Editor: f.editor, Executable: executable, Health: runtime.Health})
	if err != nil {
		return false, err
	}
	totals := map[string]int{}
	for _, finding := range found.Findings {
		totals[finding.Severity]++
	}
	if f.asJSON {
		return totals["error"] > 0, printJSON(cmd.OutOrStdout(), struct {
			FormatVersion int `json:"format_version"`
			*reconcile.Diagnosis
		}{schemas.FormatVersion, found})
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Found %s from %s\n", plural(len(found.Hooks), "hook"), oneLine(m.Dir))
	err = printHooks(out, found.Hooks)
	printFindings(out, found.Findings)
	_, last := fmt.Fprintf(out, "\n%s, %s, %d info\nNot examined: managed, system and profile settings, installed plugins, and hooks given at start-up.\n",
		plural(totals["error"], "error"), plural(totals["warning"], "warning"), totals["info"])
	return totals["error"] > 0, errors.Join(err, last)
}

func printHooks(out io.Writer, hooks []reconcile.FoundHook) error {
	table, heading := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0), ""
	for _, hook := range hooks {
		title, command := hook.Editor+"  "+hook.File, hook.Command
		if hook.Command == hook.File {
			title, command = hook.Editor, hook.File
		} else if hook.Type != "command" {
			command = "(" + hook.Type + ")"
		}
		if title != heading {
			heading = title
			fmt.Fprintf(table, "\n%s\n", color.New(color.Bold).Sprint(oneLine(title)))
		}
		state := "ok"
		if hook.StoppedBy != "" {
			state = hook.StoppedBy
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", oneLine(hook.ID), strings.TrimSpace(state+" "+hook.Trust), shortened(oneLine(command)))
	}
	return table.Flush()
}

func printFindings(out io.Writer, findings []reconcile.Finding) {
	colours := map[string]color.Attribute{"error": color.FgRed, "warning": color.FgYellow, "info": color.FgCyan}
	for _, f := range findings {
		place := f.File
		if f.Line > 0 {
			place = fmt.Sprintf("%s:%d", f.File, f.Line)
		}
		fmt.Fprintf(out, "\n%s  %s\n  %s\n  Fix: %s\n", color.New(colours[f.Severity]).Sprint(f.Code, " ", f.Severity),
			oneLine(strings.TrimSpace(f.Editor+"  "+place+"  "+f.Hook)), strings.ReplaceAll(printable(f.Message), "\n", "\n    "), oneLine(f.Fix))
	}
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

package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newDoctorCommand) }

// doctorFlags are those that the doctor's commands share.
type doctorFlags struct {
	editor, cwd string
	asJSON, all bool
}

func newDoctorCommand() *cobra.Command {
	var flags doctorFlags
	scan := func(use, short string) *cobra.Command {
		cmd := &cobra.Command{
			Use: use, Short: short,
			Long: `Say why any hook that an editor or git would find from here does not run, and what to do about
it. Then list those hooks, whoever wrote them. It runs no hook and writes nothing.

With --all it checks every installation of x7 instead, from any folder. Drift, a missing script
and a switched-off hook are then errors.

Exits 1 if it finds an error, and 2 for misuse or a failure of its own.`,
			Example: "  x7 doctor\n  x7 doctor scan --editor codex --cwd ~/work/api\n  x7 doctor --all --json",
		}
		cmd.Flags().BoolVar(&flags.all, "all", false, "check every installation of x7, not the hooks of this folder")
		return doctorCommand(cmd, flags.scan)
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
	if f.all && f.cwd != "" {
		return false, errors.New("--all looks wherever x7 is installed: leave out --cwd")
	}
	m, err := f.machine()
	if err != nil {
		return false, err
	}
	executable, _ := os.Executable() // Without it, the x7 on PATH serves.
	found, err := reconcile.Diagnose(reconcile.DiagnoseOptions{
		Machine: m, Editor: f.editor, Executable: executable, Health: runtime.Health,
		All: f.all, InstalledOnly: !f.asJSON && f.editor == "",
	})
	if err != nil {
		return false, err
	}
	faulty = len(withSeverity(found.Findings, "error")) > 0
	switch out := cmd.OutOrStdout(); {
	case f.asJSON:
		return faulty, printJSON(out, struct {
			FormatVersion int `json:"format_version"`
			*reconcile.Diagnosis
		}{schemas.FormatVersion, found})
	case f.all:
		return faulty, printFleetCheck(out, found)
	default:
		return faulty, printScan(out, found, m.Dir)
	}
}

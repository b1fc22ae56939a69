package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newValidateCommand) }

func newValidateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "validate [FILE]",
		Short: "Check x7.yaml and its overrides",
		Long: `Check x7.yaml together with x7.local.yaml and the X7_* variables, and list every mistake
with its file and line. Exits 1 if there is one; a warning does not change the status.
It reads no editor's file: x7 plan does that.`,
		Example: "  x7 validate\n  x7 validate -f ~/dotfiles/x7.yaml",
		Args:    cobra.MaximumNArgs(1),
	}
	file := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && *file != "" {
			return fmt.Errorf("two files are named, %s and %s: validate takes one", *file, args[0])
		}
		_, state, err := loadStateReadOnly(cmp.Or(append(args, *file)...))
		if err != nil {
			return err
		}
		for _, warning := range state.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", printable(warning))
		}
		fmt.Fprintln(cmd.OutOrStdout(), printable(validSummary(state)))
		return nil
	}
	return cmd
}

func validSummary(state *desired.State) string {
	counted := func(n int, one, many string) string {
		if n == 1 {
			return "1 " + one
		}
		return fmt.Sprintf("%d %s", n, many)
	}
	subject := state.File + " is valid"
	if state.File == "" {
		subject = "There is no " + schemas.ConfigFile + ", so the defaults serve " + state.Base
	}
	return fmt.Sprintf("%s: %s, %s, %s.", subject, counted(len(state.Repos), "repository", "repositories"),
		counted(len(state.Editors), "editor", "editors"), counted(len(state.Hooks), "declared hook", "declared hooks"))
}

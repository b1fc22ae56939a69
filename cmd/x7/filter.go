package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
)

func init() { commands = append(commands, newFilterCommand) }

func newFilterCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "filter --editor EDITOR",
		Short: "Patch an editor's file from standard input to standard output",
		Long: `Read an editor's hooks file on standard input, and print it with the hooks and settings of
x7.yaml in place, as x7 apply would write it. Empty input stands for a file that does not exist.
This suits a dotfile manager that writes the file itself, such as chezmoi with a modify_ script.

It writes no file and keeps no record. So a hook that leaves x7.yaml stays in the file unless
another names it under replaces:, and a setting that leaves x7.yaml stays too.
On an error it prints nothing to standard output and exits 1.`,
		Example: "  x7 filter --editor claude -f ~/dotfiles/x7.yaml <settings.json >patched.json",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	editor := cmd.Flags().String("editor", "", "the editor whose file is on standard input")
	_ = cmd.MarkFlagRequired("editor") // This fails only for a flag that does not exist.
	offerEditors(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		m, state, err := loadStateReadOnly(*file)
		if err != nil {
			return err
		}
		filtered, err := reconcile.Filter(reconcile.FilterOptions{
			Machine: m, State: state, Editor: *editor, Input: cmd.InOrStdin(), Name: "standard input",
		})
		if err != nil {
			return err
		}
		for _, warning := range filtered.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", printable(warning))
		}
		_, err = cmd.OutOrStdout().Write(filtered.Data)
		return err
	}
	return cmd
}

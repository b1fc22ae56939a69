package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newInitCommand) }

func newInitCommand() *cobra.Command {
	var options desired.InitOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented x7.yaml for the editors on this machine",
		Long: `Write a commented x7.yaml in the repository's root, or else in this folder, for the editors
found on this machine. Its JSON Schema goes beside it. Nothing is overwritten, and no hook
is installed until x7 apply.

With --user it writes your personal file instead. That one counts the current repository
through each editor's user-level hooks, so it adds nothing to the working tree and works
from any subfolder or worktree.

With --system it writes the machine's file, /etc/x7/x7.yaml, which takes root. That one counts
every user's repositories through each editor's machine-wide hooks.`,
		Example: "  x7 init && x7 apply\n  x7 init --user && x7 apply\n  sudo x7 init --system && sudo x7 apply -f /etc/x7/x7.yaml",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&options.User, "user", false, "write the personal file, in your config folder")
	cmd.Flags().BoolVar(&options.System, "system", false, "write the machine's file, for every user")
	cmd.MarkFlagsMutuallyExclusive("user", "system")
	cmd.Flags().StringVarP(&options.File, "file", "f", "", "the file to write")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		options.Machine, err = schemas.ThisMachine()
		if err != nil {
			return err
		}
		state, err := desired.Init(options)
		if err != nil {
			return err
		}
		plan := reconcile.PlanOptions{Machine: options.Machine, State: state, Only: reconcile.OnlyEdits}
		if err := applyNow(cmd, plan, true); err != nil {
			return err
		}
		var editors []string
		for _, editor := range state.Editors {
			editors = append(editors, editor.Name)
		}
		named := ""
		if options.System {
			named = fmt.Sprintf(" -f %q", state.File)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s for %s.\nNext: `x7 plan%s` shows what would change, and `x7 apply%[3]s` changes it.\n",
			oneLine(state.File), strings.Join(editors, ", "), named)
		return nil
	}
	return cmd
}

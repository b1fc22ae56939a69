package main

import (
	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newJoinCommand) }

func newJoinCommand() *cobra.Command {
	return &cobra.Command{
		Use:   schemas.JoinCommand + " FOLDER REPOSITORY",
		Short: "Give a new clone the git hooks of an installation whose globs cover it",
		Long: `Give a new clone the git hooks of the installation in FOLDER, whose globs cover it. The first
hook in the clone runs this. It follows what was last applied, and reads no x7.yaml.`,
		Example: "  x7 join ~/.config/x7 ~/work/api",
		GroupID: hookGroup,
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := schemas.ThisMachine()
			if err != nil {
				return err
			}
			plan, err := reconcile.Join(m, args[0], args[1])
			if err != nil {
				return err
			}
			return printOutcome(cmd, plan, "Joined", false)
		},
	}
}

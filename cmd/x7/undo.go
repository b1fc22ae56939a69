package main

import "github.com/spf13/cobra"

func init() { commands = append(commands, newUndoCommand) }

func newUndoCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "undo",
		Short: "Take back the last apply or destroy",
		Long: `Put every file back as it was before this installation's last apply or destroy. It
refuses, and changes nothing, if one of them has been edited since. Your own edits
to x7.yaml stay, so the next apply makes the same changes again.`,
		Example: "  x7 apply && x7 undo",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the changes as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := locateBase(*file)
		if err != nil {
			return err
		}
		options.Undo = true
		plan, err := applyOptions(options)
		if err != nil {
			return err
		}
		return printOutcome(cmd, plan, "Undone", asJSON)
	}
	return cmd
}

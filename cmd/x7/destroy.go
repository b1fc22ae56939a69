package main

import (
	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newDestroyCommand) }

func newDestroyCommand() *cobra.Command {
	var all, purge, asJSON bool
	cmd := &cobra.Command{
		Use:   "destroy",
		Short: "Take out everything that apply put in",
		Long: `Take out everything that apply put in. A file that nobody has edited gets back
every byte; an edited one keeps the edits. x7.yaml stays, and so do the line
records and the log unless you add --purge.

It does not ask first. See the changes with x7 plan --destroy, and take them back
with x7 undo.`,
		Example: `  x7 destroy
  x7 destroy --all --purge    # before uninstalling x7`,
		Args: cobra.NoArgs,
	}
	file := configFlag(cmd)
	cmd.Flags().BoolVar(&all, "all", false, "take out every one of your installations")
	cmd.Flags().BoolVar(&purge, "purge", false, "delete x7's own records too, including who wrote which line; cannot be undone")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the changes as JSON")
	cmd.MarkFlagsMutuallyExclusive("all", "file")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if all {
			plan, err := destroyAll(purge)
			return printPartialOutcome(cmd, plan, "Destroyed", asJSON, err)
		}
		options, err := destroyOptions(*file, purge)
		if err != nil {
			return err
		}
		plan, err := applyOptions(options)
		if err != nil {
			return err
		}
		return printOutcome(cmd, plan, "Destroyed", asJSON)
	}
	return cmd
}

// locateBase finds the base even if its configuration no longer loads.
func locateBase(file string) (options reconcile.PlanOptions, err error) {
	options.Machine, err = schemas.ThisMachine()
	if err == nil {
		options.Base, err = desired.Locate(desired.Options{Machine: options.Machine, File: file})
	}
	return options, err
}

func destroyOptions(file string, purge bool) (reconcile.PlanOptions, error) {
	options, err := locateBase(file)
	if err != nil {
		return options, err
	}
	return withDestroy(options, desired.Options{Machine: options.Machine, File: file}, purge), nil
}

// withDestroy makes the options those of a destroy, and adds the base's configuration if it still
// loads. That says where to look when the records are lost, or a repository has moved.
func withDestroy(options reconcile.PlanOptions, config desired.Options, purge bool) reconcile.PlanOptions {
	options.Destroy, options.Purge = true, purge
	if state, err := desired.Load(config); err == nil && state.Base == options.Base {
		options.State = state
	}
	return options
}

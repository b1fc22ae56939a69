package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
)

func init() { commands = append(commands, newPlanCommand) }

func newPlanCommand() *cobra.Command {
	var asJSON, detailed, destroy, purge, trackedOnly, full bool
	var out string
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what apply would change",
		Long: `Show what apply would change, with warnings and totals. Your files come first, as unified
diffs. x7's own files get a line each, unless you add --full.
Nothing is written, other than the file that --out names.`,
		Example: `  x7 plan
  x7 plan --out x7.plan && x7 apply x7.plan
  x7 plan --tracked-only --detailed-exitcode    # in CI: are the committed files current?`,
		Args: cobra.NoArgs,
	}
	file := configFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the plan as JSON")
	cmd.Flags().BoolVar(&full, "full", false, "show the diffs of x7's own files too")
	cmd.Flags().BoolVar(&detailed, "detailed-exitcode", false, "exit with 2 if there are changes")
	cmd.Flags().BoolVar(&destroy, "destroy", false, "show what destroy would change")
	cmd.Flags().BoolVar(&purge, "purge", false, "with --destroy: show what destroy --purge would change")
	cmd.Flags().BoolVar(&trackedOnly, "tracked-only", false, "look only at files that git tracks")
	cmd.Flags().StringVar(&out, "out", "", "save the plan to `FILE`, for x7 apply FILE")
	cmd.MarkFlagsMutuallyExclusive("tracked-only", "out")
	cmd.MarkFlagsMutuallyExclusive("tracked-only", "destroy")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		options := reconcile.PlanOptions{TrackedOnly: trackedOnly}
		switch {
		case purge && !destroy:
			err = errors.New("--purge needs --destroy")
		case destroy:
			options, err = destroyOptions(*file, purge)
		default:
			options.Machine, options.State, err = loadWith(desired.Options{File: *file, ReadOnly: trackedOnly})
		}
		if err != nil {
			return err
		}
		finish := prepareOptions(&options, "planning")
		plan, err := reconcile.NewPlan(options)
		finish()
		if err != nil {
			return err
		}
		if out != "" {
			if err := plan.Save(out); err != nil {
				return fmt.Errorf("cannot save the plan: %w", err)
			}
		}
		if asJSON {
			err = printJSON(cmd.OutOrStdout(), newPlanDocument(plan))
		} else {
			err = printPlan(cmd.OutOrStdout(), plan, full, out)
		}
		if err == nil && detailed && len(plan.Changes) > 0 {
			return exitError{status: 2}
		}
		return err
	}
	return cmd
}

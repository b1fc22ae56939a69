package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newApplyCommand) }

func newApplyCommand() *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:   "apply [PLAN]",
		Short: "Make the editors' files and git hooks match x7.yaml",
		Long: `Make the editors' files and git hooks match x7.yaml: all the changes, or none.
It does not ask first. See the changes with x7 plan, and take them back with x7 undo.

With PLAN, a file saved by x7 plan --out, it makes exactly those changes, and
refuses if any of the files has changed since.

With --all it applies each of your installations again, from any folder, and as root
the machine's too. It goes on past one that fails, and then exits 1.`,
		Example: `  x7 apply
  x7 apply -f ~/work/x7.yaml --json
  x7 apply x7.plan
  x7 apply --all    # after upgrading x7`,
		Args: cobra.MaximumNArgs(1),
	}
	file := configFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the changes as JSON")
	cmd.Flags().BoolVar(&all, "all", false, "apply every installation again")
	cmd.MarkFlagsMutuallyExclusive("all", "file")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var plan *reconcile.Plan
		switch {
		case all && len(args) > 0:
			err = errors.New("--all applies every installation, and takes no saved plan")
		case all:
			plan, err = applyAll()
			return printPartialOutcome(cmd, plan, "Applied", asJSON, err)
		case len(args) == 0:
			var options reconcile.PlanOptions
			options.Machine, options.State, err = loadState(*file)
			if err == nil {
				plan, err = applyOptions(options)
			}
		case *file != "":
			err = errors.New("a saved plan has its configuration in it: leave out -f")
		default:
			plan, err = applySaved(args[0])
		}
		if err != nil {
			return err
		}
		return printOutcome(cmd, plan, "Applied", asJSON)
	}
	return cmd
}

// applyNow applies for a command that has changed the configuration. If quiet, it prints only warnings.
func applyNow(cmd *cobra.Command, options reconcile.PlanOptions, quiet bool) error {
	plan, err := applyOptions(options)
	if err != nil {
		return err
	}
	if quiet {
		printWarnings(cmd.ErrOrStderr(), plan.Warnings)
		return nil
	}
	return printOutcome(cmd, plan, "Applied", false)
}

func applyOptions(options reconcile.PlanOptions) (*reconcile.Plan, error) {
	defer prepareOptions(&options, "applying")()
	return reconcile.Apply(options)
}

func applySaved(path string) (*reconcile.Plan, error) {
	m, err := schemas.ThisMachine()
	if err != nil {
		return nil, err
	}
	plan, err := reconcile.ReadPlan(path)
	if err != nil {
		return nil, err
	}
	report, finish := progressLine("applying")
	defer finish()
	return plan, plan.Apply(reconcile.ApplyOptions{Machine: m, Progress: report})
}

// prepareOptions points the launcher at this binary, and shows a bar for each long stretch of work. It
// returns the function that clears the last bar.
func prepareOptions(options *reconcile.PlanOptions, title string) (finish func()) {
	if options.Executable == "" {
		options.Executable, _ = os.Executable() // Without it, the x7 on PATH is used.
	}
	report, finishBar := progressLine(title)
	options.Progress = func(done, total int) {
		report(done, total)
		if done == total {
			finishBar()
			report, finishBar = progressLine(title)
		}
	}
	return func() { finishBar() }
}

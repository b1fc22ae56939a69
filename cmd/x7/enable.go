package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newEnableCommand, newDisableCommand) }

func newEnableCommand() *cobra.Command {
	return switchCommand(true, &cobra.Command{
		Use:   "enable",
		Short: "Add the x7-ai-lines trailer to commits again",
		Long: `Set "enabled: true" in x7.local.yaml, and apply that alone. It holds on this machine, for
every repository of the installation, and works from inside any of them.`,
		Example: "  x7 enable",
	})
}

func newDisableCommand() *cobra.Command {
	return switchCommand(false, &cobra.Command{
		Use:   "disable",
		Short: "Stop adding the x7-ai-lines trailer to commits",
		Long: `Set "enabled: false" in x7.local.yaml, and apply that alone. It holds on this machine, for
every repository of the installation, and works from inside any of them.

Hooks stay in place and recording goes on, so counts are right after x7 enable.
To take the hooks out, use x7 destroy.`,
		Example: "  x7 disable",
	})
}

func switchCommand(on bool, cmd *cobra.Command) *cobra.Command {
	file := configFlag(cmd)
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		m, err := schemas.ThisMachine()
		if err != nil {
			return err
		}
		state, err := desired.SetEnabled(desired.Options{Machine: m, File: *file}, on)
		if err != nil {
			return err
		}
		debugState(cmd, m, state)
		if err := applyNow(cmd, reconcile.PlanOptions{Machine: m, State: state, Only: reconcile.OnlySwitch}, true); err != nil {
			return err
		}
		outcome := "Disabled in %s: commits get no trailer, and recording goes on.\n"
		if on {
			outcome = "Enabled in %s: commits get the x7-ai-lines trailer.\n"
		}
		place := state.Base
		if place == schemas.SystemBase(m) {
			place = "the repositories of " + state.File
		}
		fmt.Fprintf(cmd.OutOrStdout(), outcome, oneLine(place))
		printWarnings(cmd.ErrOrStderr(), overruledHere(m, state))
		return nil
	}
	return cmd
}

// overruledHere returns a warning if the switch has no effect in the current repository, because a file
// that is nearer to it says the opposite.
func overruledHere(m schemas.Machine, state *desired.State) []string {
	repo, inRepo := schemas.FindRepository(m.Dir)
	if !inRepo {
		return nil
	}
	position := slices.IndexFunc(schemas.BasesCounting(m, repo), func(base schemas.Base) bool { return base.Dir == state.Base })
	settings, err := schemas.SettingsFor(m, repo)
	if err != nil || position <= 0 || settings.GitHooksEnabled == state.Enabled {
		return nil
	}
	return []string{fmt.Sprintf("In %s a nearer x7.yaml sets enabled: %t, and that wins. "+
		"To switch that one, run this command there without -f or X7_CONFIG.", repo.Root, settings.GitHooksEnabled)}
}

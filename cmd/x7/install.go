package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newInstallCommand, newAddDirCommand) }

const targetsHelp = `

Repositories come from each PATH or --dir, the "dirs" of --config (or $X7_CODE_LINE_CONFIG)
and $X7_CODE_LINE_DIRS, which is separated like $PATH. Each must exist and hold a usable
.git. If one does not, nothing is written.`

func newInstallCommand() *cobra.Command {
	return installCommand(desired.InstallOptions{}, &cobra.Command{
		Use:   "install PATH...",
		Short: "Write an x7.yaml here that counts the given repositories, and apply it",
		Long: `Replace the repositories in this folder's x7.yaml, which is started if there is none, and apply.
Editor hooks go into this folder, and git hooks into each repository. Line records and the
enable/disable switch are kept, and an install of x7-code-line is upgraded in place.` + targetsHelp,
		Example: "  x7 install api web\n  x7 install --dir ~/work/api --dir ~/work/web",
	})
}

func newAddDirCommand() *cobra.Command {
	return installCommand(desired.InstallOptions{Add: true}, &cobra.Command{
		Use:        "addDir PATH...",
		SuggestFor: []string{"add", "add-dir"},
		Short:      "Add repositories to those that x7.yaml counts",
		Long: `Append repositories to this folder's x7.yaml and install their git hooks. The editors' files
and install.json are left alone. In a folder with no x7.yaml, it adds to your personal one, or
else to that of the nearest installation above.` + targetsHelp,
		Example: "  x7 addDir .\n  x7 addDir --dir ~/work/docs\n  x7 addDir --config more.json",
	})
}

func installCommand(options desired.InstallOptions, cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Dirs, "dir", nil, "a repository to count, by its absolute path; may be repeated")
	flags.StringVar(&options.Config, "config", "", `a JSON file with "dirs" and "gitDirs"`)
	flags.BoolVar(&options.Relative, "relative", false, "accept relative paths in --dir and --config, as X7_CODE_LINE_RELATIVE_PATHS=1 does")
	flags.VarP(fileFlag{cmd, &options.File}, "file", "f", "the x7.yaml to edit (default: $X7_CONFIG, else this folder's)")
	_ = cmd.MarkFlagDirname("dir") // This fails only for a flag that does not exist.
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(args) > 0 && len(options.Dirs) > 0 {
			return fmt.Errorf("put --dir before each path, and quotes around one with spaces: %s", args[0])
		}
		if len(args) > 0 {
			// Only x7-code-line's own ways of naming a folder refuse a relative path.
			options.Dirs, options.Relative = args, true
		}
		options.Machine, err = schemas.ThisMachine()
		if err != nil {
			return err
		}
		state, dirs, err := desired.Install(options)
		if err != nil {
			return err
		}
		debugState(cmd, options.Machine, state)
		plan := reconcile.PlanOptions{Machine: options.Machine, State: state, Reinstall: !options.Add}
		if options.Add {
			plan.Only = reconcile.OnlyRepos
		}
		if err := applyNow(cmd, plan, !options.Machine.Debugging()); err != nil {
			return err
		}
		for _, dir := range dirs {
			fmt.Fprintf(cmd.OutOrStdout(), "[x7-code-line] %s configured successfully.\n", oneLine(dir))
		}
		return nil
	}
	return cmd
}

// debugState shows what a command has worked out, if X7_CODE_LINE_DEBUG asks for it.
func debugState(cmd *cobra.Command, m schemas.Machine, state *desired.State) {
	if !m.Debugging() {
		return
	}
	show := func(what, path string) {
		fmt.Fprintf(cmd.ErrOrStderr(), "[x7-code-line] %s: %s\n", what, oneLine(path))
	}
	show("base", state.Base)
	show("state folder", schemas.StateDir(state.Base))
	for _, repo := range state.Repos {
		show("repository", repo.Root+" (git folder "+repo.CommonDir+")")
	}
	for _, edit := range state.Edits {
		show("edit", edit.Path)
	}
}

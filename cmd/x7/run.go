package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newRunCommand) }

func newRunCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "run SCRIPT [ARG...]",
		Short: "Run a hook's script in bash or PowerShell, never blocking the editor",
		Long: `Run SCRIPT.sh in bash, or SCRIPT.ps1 in PowerShell on Windows. "shell" in
.cursor/local-env.json overrides the choice. This is what "script:" in x7.yaml installs.

The script gets standard input unchanged, and must print one JSON object, which is passed on.
If anything fails, x7 explains on standard error and prints {}. The exit status is always 0.

A relative SCRIPT is sought from the working folder up to the top of the repository, then in the
installation's folder. One that a user-scope hook names is taken only from a folder that x7 has
been applied to.`,
		Example: `  echo '{"status": "completed"}' | x7 run .cursor/hooks/check-changelog`,
		GroupID: hookGroup,
		// Cobra would end a bad flag with status 1 and no reply.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
				return cmd.Help()
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			// Caught, not ignored: the script would inherit an ignored signal.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			reply, err := dispatchScript(ctx, args)
			fmt.Printf("%s\n", reply)
			return exitError{status: 0, cause: err}
		},
	}
}

func dispatchScript(ctx context.Context, args []string) (json.RawMessage, error) {
	nothing := json.RawMessage("{}")
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	} else if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		return nothing, fmt.Errorf("run has no flag %s: use `x7 run SCRIPT`", args[0])
	}
	if len(args) == 0 || args[0] == "" {
		return nothing, errors.New("run needs a script: use `x7 run SCRIPT`")
	}
	// A script needs its working folder, but can do without HOME.
	if _, err := os.Getwd(); err != nil {
		return nothing, fmt.Errorf("cannot find the working folder: %w", err)
	}
	m, _ := schemas.ThisMachine()
	return runtime.RunScript(ctx, runtime.ScriptOptions{
		Machine: m, Script: args[0], Args: args[1:], Stdin: os.Stdin, Stderr: os.Stderr,
	})
}

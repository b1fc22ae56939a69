package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newPortableCommand) }

// newPortableCommand gives the command its help. main runs it.
func newPortableCommand() *cobra.Command {
	return &cobra.Command{
		Use:   schemas.PortableCommand + " EVENT --editor EDITOR --timeout DURATION --run COMMAND",
		Short: "Run a hook that is written for Claude Code, in any editor",
		Long: `Run COMMAND with the editor's payload as Claude Code would send it, and print its answer in the
editor's own words. This is what "portable: true" in x7.yaml installs, with a flag for each of the
hook's keys. To try a hook, use "x7 doctor test --hook NAME".

The exit status is 0 whatever the script does, and 1 for arguments that x7 cannot read.`,
		Example:            "  x7 portable pre-tool --editor codex --timeout 5s --run ./guard <payload.json",
		GroupID:            hookGroup,
		DisableFlagParsing: true,
		Run:                func(cmd *cobra.Command, _ []string) { _ = cmd.Help() },
	}
}

// runPortable serves a portable hook. If it prints no reply, the installed command supplies one.
func runPortable(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The editor's variables or its payload still name the project when the folder is gone.
	m, _ := schemas.ThisMachine()
	reply, err := runtime.RunPortable(ctx, runtime.PortableOptions{Machine: m, Args: args, Stdin: os.Stdin, Stderr: os.Stderr})
	if err != nil {
		fmt.Fprintf(os.Stderr, "x7 %s: %s: run `x7 apply`, or upgrade x7\n", schemas.PortableCommand, printable(err.Error()))
		return 1
	}
	fmt.Println(reply)
	return 0
}

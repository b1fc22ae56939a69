package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// commands holds a constructor for each command; each file adds its own.
var commands []func() *cobra.Command

// The headings of the help.
const userGroup, hookGroup = "user", "hook"

// exitError ends the process with a status other than 1. Its cause, if any, is printed.
type exitError struct {
	status int
	cause  error
}

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", e.status) }

// runCommand runs a command that a person typed, and returns its exit status.
// It is the only place that prints an error.
func runCommand(args []string) int {
	root := &cobra.Command{
		Use:           "x7",
		Short:         "Install hooks for coding agents, and count the lines that they write",
		Version:       describeVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("x7 {{.Version}}\n")
	root.AddGroup(&cobra.Group{ID: userGroup, Title: "Commands:"}, &cobra.Group{ID: hookGroup, Title: "Called by hooks:"})
	root.SetHelpCommandGroupID(userGroup)
	root.SetCompletionCommandGroupID(userGroup)
	for _, newCommand := range commands {
		command := newCommand()
		command.GroupID = cmp.Or(command.GroupID, userGroup)
		root.AddCommand(command)
	}
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return 0
	}
	exit := exitError{status: 1, cause: err}
	errors.As(err, &exit)
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, "x7:", printable(exit.cause.Error()))
	}
	return exit.status
}

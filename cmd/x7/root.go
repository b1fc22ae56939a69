package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// commands holds a constructor for each command; each file adds its own.
var commands []func() *cobra.Command

// exitError ends the process with a status other than 1. Its cause, if any, is printed.
type exitError struct {
	status int
	cause  error
}

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", e.status) }

// runCommand runs a command that a person typed, and returns its exit status.
// It is the only place that prints an error.
func runCommand(args []string) int {
	root := newRootCommand()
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

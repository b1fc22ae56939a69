package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/schemas"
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
	stdout := &watchedWriter{to: os.Stdout}
	root.SetOut(stdout)
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	exit := exitError{status: 1, cause: err}
	errors.As(err, &exit)
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, "x7:", printable(exit.cause.Error()))
	}
	if exit.cause != nil && !stdout.isUsed && asksForJSON(command, args) {
		_ = printJSON(os.Stdout, errorDocument{schemas.FormatVersion, exit.cause.Error()}) // The error has been printed once already.
	}
	return exit.status
}

// errorDocument is what a command prints for --json when it fails before it has printed its own document.
type errorDocument struct {
	FormatVersion int    `json:"format_version"`
	Error         string `json:"error"`
}

// asksForJSON looks at the arguments too, because a bad flag keeps those after it from being parsed.
func asksForJSON(command *cobra.Command, args []string) bool {
	flag := command.Flags().Lookup("json")
	if flag == nil {
		return false
	}
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return flag.Value.String() == "true" || (!flag.Changed && slices.Contains(args, "--json"))
}

// watchedWriter notes whether anything has been written.
type watchedWriter struct {
	to     io.Writer
	isUsed bool
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	w.isUsed = true
	return w.to.Write(data)
}

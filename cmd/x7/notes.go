package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newNotesCommand) }

func newNotesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "notes",
		Short: "Share agents' lines as Git AI notes",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "write [RANGE]",
		Short: "Write the notes of commits that were counted on this machine",
		Long: `Write a Git AI note under refs/notes/ai for each commit in RANGE (default: all of
HEAD) in which this machine knows agents' lines. Another tool's note is never
replaced. Nothing is pushed.`,
		Example: "  x7 notes write main..HEAD\n  git push origin refs/notes/ai",
		Args:    cobra.MaximumNArgs(1),
		RunE:    writeNotes,
	})
	return cmd
}

func writeNotes(cmd *cobra.Command, args []string) error {
	m, err := schemas.ThisMachine()
	if err != nil {
		return err
	}
	progress, finish := progressBar("Writing notes")
	result, err := runtime.WriteNotes(runtime.NotesOptions{Machine: m, Range: optionalArg(args), Progress: progress})
	finish()
	if err != nil {
		return err
	}
	printWarnings(cmd.ErrOrStderr(), result.Warnings)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Notes: %d written, %d up to date, %d left to another tool.\n", result.Written, result.Unchanged, result.Foreign)
	return err
}

package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newNotesCommand) }

func newNotesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "notes",
		Short:   "Share agents' lines as Git AI notes",
		Example: "  x7 notes write main..HEAD\n  x7 notes sync",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "write [RANGE]",
		Short: "Write the notes of commits that were counted on this machine",
		Long: `Write a Git AI note under refs/notes/ai for each commit in RANGE (default: all of
HEAD) in which this machine knows agents' lines. Another tool's note is never
replaced. Nothing is pushed.`,
		Example: "  x7 notes write main..HEAD\n  x7 notes sync",
		Args:    cobra.MaximumNArgs(1),
		RunE:    writeNotes,
	})
	cmd.AddCommand(newNotesSyncCommand(), newNotesRecoverCommand())
	return cmd
}

func writeNotes(cmd *cobra.Command, args []string) error {
	m, err := schemas.ThisMachine()
	if err != nil {
		return err
	}
	progress, finish := progressLine("Writing notes")
	result, err := runtime.WriteNotes(runtime.NotesOptions{Machine: m, Range: optionalArg(args), Progress: progress})
	finish()
	if err != nil {
		return err
	}
	printWarnings(cmd.ErrOrStderr(), result.Warnings)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Notes: %d written, %d up to date, %d left to another tool.\n", result.Written, result.Unchanged, result.Foreign)
	return err
}

func newNotesSyncCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sync [REMOTE]",
		Short: "Fetch, merge and push the notes",
		Long: `Write the notes that this machine's records can supply, take in the notes of REMOTE,
and push those that it lacks. Another tool's note is never dropped or changed. With
nothing to push, it needs no write access.

The default REMOTE is the current branch's, then origin, then the only one.`,
		Example: "  x7 notes sync\n  x7 notes sync upstream",
		Args:    cobra.MaximumNArgs(1),
		RunE:    syncNotes,
	}
}

func syncNotes(cmd *cobra.Command, args []string) error {
	m, err := schemas.ThisMachine()
	if err != nil {
		return err
	}
	progress, finish := progressLine("Writing notes")
	result, err := runtime.SyncNotes(cmd.Context(), runtime.RemoteOptions{Machine: m, Remote: optionalArg(args), Progress: progress})
	finish()
	printWarnings(cmd.ErrOrStderr(), result.Warnings)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Notes: %d written, %d received, %d sent to %s.\n",
		result.Written, result.Received, result.Sent, oneLine(result.Remote))
	return err
}

func newNotesRecoverCommand() *cobra.Command {
	var options runtime.RecoverOptions
	cmd := &cobra.Command{
		Use:   "recover [RANGE]",
		Short: "Write the notes of commits that a forge squashed or rebased",
		Long: `Write the note of each commit in RANGE that a forge squashed or rebased, from the
commits of its pull request. The request is found from the CI event, or from (#7)
or !7 in the message. One that is gone or is some other change gives a warning.

The default RANGE is what the CI event names, and outside CI all of HEAD. A shallow
clone is deepened. Nothing is pushed: run ` + "`x7 notes sync`" + ` afterwards.`,
		Example: "  x7 notes recover && x7 notes sync\n  x7 notes recover v1.0..main",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVar(&options.Remote, "remote", "", "the remote that has the requests (default: as for sync)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		m, ignore, err := loadReportSettings(cmd)
		if err != nil {
			return err
		}
		progress, finish := progressLine("Recovering")
		options.Machine, options.Ignore, options.Range, options.Progress = m, ignore, optionalArg(args), progress
		result, err := runtime.RecoverNotes(cmd.Context(), options)
		finish()
		if err != nil {
			return err
		}
		printWarnings(cmd.ErrOrStderr(), result.Warnings)
		return printRecovered(cmd.OutOrStdout(), result)
	}
	return cmd
}

func printRecovered(w io.Writer, result runtime.RecoverResult) error {
	for _, written := range result.Written {
		source := cmp.Or(written.Request, "rebased")
		fmt.Fprintf(w, "%.12s  %s: agents wrote %s of %d lines\n", written.Commit, source, atMost(written.AI, written.UpperBound), written.Added)
	}
	_, err := fmt.Fprintf(w, "Notes: %d recovered, %d unchanged, %d not recovered.\n", len(result.Written), result.Unchanged, result.Failed)
	return err
}

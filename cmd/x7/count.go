package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newCountCommand) }

func newCountCommand() *cobra.Command {
	var asJSON, asMarkdown bool
	cmd := &cobra.Command{
		Use:   "count RANGE",
		Short: "Print the trailer that a range would get as one commit",
		Long: `Print the trailer that a range would get as one commit. Lines that a later commit of
the range rewrote or removed do not count. End a pull request's squash message with
it, and stats takes it in place of the sum of the old trailers.

With --json or --markdown, it sums the range up by file and by agent.`,
		Example: "  x7 count main..HEAD\n  x7 count main..HEAD --markdown >>\"$GITHUB_STEP_SUMMARY\"",
		Args:    cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print Markdown, for a job summary or a comment")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if optionalArg(args) == "" {
			return errors.New("count needs a range, as in `x7 count main..HEAD`")
		}
		m, ignore, err := loadReportSettings(cmd)
		if err != nil {
			return err
		}
		result, err := runtime.Count(runtime.CountOptions{Machine: m, Range: args[0], Ignore: ignore})
		if err != nil {
			return err
		}
		printWarnings(cmd.ErrOrStderr(), result.Warnings)
		switch {
		case asJSON:
			err = printCountJSON(cmd.OutOrStdout(), result)
		case asMarkdown:
			_, err = io.WriteString(cmd.OutOrStdout(), countMarkdown(result))
		default:
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Trailer)
		}
		return err
	}
	return cmd
}

func printCountJSON(w io.Writer, result runtime.CountResult) error {
	byEditor := map[string]int{}
	for _, agent := range result.Agents {
		byEditor[agent.Editor] += agent.AI
	}
	result.Warnings = append([]string{}, result.Warnings...) // An empty list is written as [], not null.
	return printJSON(w, struct {
		FormatVersion int `json:"format_version"`
		runtime.CountResult
		ByEditor map[string]int `json:"by_editor"`
	}{schemas.FormatVersion, result, byEditor})
}

func optionalArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

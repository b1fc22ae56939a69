package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
)

func init() { commands = append(commands, newCountCommand) }

func newCountCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "count RANGE",
		Short: "Print the trailer that a range would get as one commit",
		Long: `Print the trailer that a range would get as one commit. Lines that a later commit of
the range rewrote or removed do not count. End a pull request's squash message with
it, and stats takes it in place of the sum of the old trailers.`,
		Example: "  x7 count main..HEAD",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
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
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result.Trailer)
			return err
		},
	}
}

func optionalArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

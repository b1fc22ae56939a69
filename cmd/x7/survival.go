package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newSurvivalCommand) }

func newSurvivalCommand() *cobra.Command {
	var options runtime.SurvivalOptions
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "survival [RANGE] [-- PATH...]",
		Short: "Show how many of the agents' and the humans' lines are still at HEAD",
		Long: `Of the lines that the commits in RANGE added (default: all of HEAD), show how many are
still at HEAD. A line survives being moved, reformatted or in a renamed file, and does not
survive a change to its text. Lines whose writer is not known are kept apart.`,
		Example: "  x7 survival v1.0..v1.1\n  x7 survival --since 2026-01 --until 2026-03 --json -- api",
	}
	addDateFlags(cmd, &options.Since, &options.Until)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		options.Range, options.Paths, err = rangeAndPaths(cmd, args)
		if err != nil {
			return err
		}
		options.Machine, options.Ignore, err = loadReportSettings(cmd)
		if err != nil {
			return err
		}
		var finish func()
		options.Progress, finish = progressLine("Following lines")
		result, err := runtime.Survival(options)
		finish()
		if err != nil {
			return err
		}
		defer printWarnings(cmd.ErrOrStderr(), result.Warnings)
		if !asJSON {
			return printSurvival(cmd.OutOrStdout(), result)
		}
		return printJSON(cmd.OutOrStdout(), struct {
			FormatVersion int `json:"format_version"`
			runtime.SurvivalResult
		}{schemas.FormatVersion, result})
	}
	return cmd
}

func printSurvival(w io.Writer, result runtime.SurvivalResult) error {
	known := result.Agent.Added + result.Human.Added
	if known+result.Unknown.Added == 0 {
		_, err := fmt.Fprintln(w, "No lines were added.")
		return err
	}
	rows := [][]string{{"WRITTEN BY", "ADDED", "SURVIVING", "SHARE"}}
	addRow := func(name string, lines runtime.Survivors) {
		row := []string{name, strconv.Itoa(lines.Added), strconv.Itoa(lines.Surviving)}
		rows = append(rows, append(row, shareCells(runtime.Lines{AI: lines.Surviving, Added: lines.Added}, "")...))
	}
	addRow("humans", result.Human)
	addRow("agents", result.Agent)
	for _, agent := range result.Agents {
		addRow("  "+agent.Editor+", "+agent.Model, agent.Survivors)
	}
	if result.Unknown.Added > 0 {
		addRow("unknown", result.Unknown)
	}
	err := printTable(w, "lrrr", rows)
	if known == 0 {
		fmt.Fprintf(w, "\nNothing tells who wrote these lines.\n%s\n", whatToDoWithoutCounts)
	}
	return err
}

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newStatusCommand) }

func newStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the uncommitted lines that agents wrote",
		Long: `Show each file's uncommitted agent lines and added lines, staged and not. Untracked
files are included. STAGED and UNSTAGED read "agent lines/added lines".`,
		Example: "  x7 status\n  x7 status --json",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		m, ignore, err := loadReportSettings(cmd)
		if err != nil {
			return err
		}
		result, err := runtime.Status(runtime.StatusOptions{Machine: m, Ignore: ignore})
		if err != nil {
			return err
		}
		defer printWarnings(cmd.ErrOrStderr(), result.Warnings)
		if !asJSON {
			return printStatus(cmd.OutOrStdout(), result)
		}
		return printJSON(cmd.OutOrStdout(), struct {
			FormatVersion int `json:"format_version"`
			runtime.StatusResult
		}{schemas.FormatVersion, result})
	}
	return cmd
}

// loadReportSettings returns the machine and, for a clone that no base counts, the `ignore` of its own x7.yaml.
func loadReportSettings(cmd *cobra.Command) (m schemas.Machine, ignore []string, err error) {
	m, err = schemas.ThisMachine()
	if err != nil {
		return m, nil, err
	}
	repo, found := schemas.FindRepository(m.Dir)
	file := filepath.Join(repo.Root, "x7.yaml")
	if _, counted := schemas.BaseCounting(m, repo); counted || !found {
		return m, nil, nil
	}
	if _, absent := os.Stat(file); absent == nil {
		if state, invalid := desired.Load(desired.Options{Machine: m, File: file, ReadOnly: true}); invalid != nil {
			printWarnings(cmd.ErrOrStderr(), []string{"`ignore` is not applied: " + invalid.Error()})
		} else {
			ignore = state.Ignore
		}
	}
	return m, ignore, nil
}

func printStatus(w io.Writer, result runtime.StatusResult) error {
	if len(result.Files) == 0 {
		_, err := fmt.Fprintln(w, "No uncommitted lines.")
		return err
	}
	part := func(lines runtime.Lines) string {
		if lines.Added == 0 {
			return "-"
		}
		return fmt.Sprintf("%d/%d", lines.AI, lines.Added)
	}
	rows := [][]string{{"FILE", "STAGED", "UNSTAGED", "UNKNOWN", "AGENT", "ADDED", "SHARE"}}
	for _, file := range append(result.Files, runtime.FileStatus{Path: "total", Uncommitted: result.Uncommitted}) {
		row := []string{file.Path, part(file.Staged), part(file.Unstaged), strconv.Itoa(file.Unknown), strconv.Itoa(file.AI), strconv.Itoa(file.Added)}
		known := runtime.Lines{AI: file.AI, Added: file.Added - file.Unknown}
		rows = append(rows, append(row, shareCells(known, "")...))
	}
	if result.Unknown > 0 {
		return printTable(w, "lrrrrrr", rows)
	}
	column := slices.Index(rows[0], "UNKNOWN")
	for i := range rows {
		rows[i] = slices.Delete(rows[i], column, column+1)
	}
	return printTable(w, "lrrrrr", rows)
}

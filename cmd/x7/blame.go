package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newBlameCommand) }

func newBlameCommand() *cobra.Command {
	var asJSON bool
	var options runtime.BlameOptions
	cmd := &cobra.Command{
		Use:   "blame FILE|FOLDER",
		Short: "Show which lines of a file agents wrote, or each file's share in a folder",
		Long: `Show git's blame of a file in the working tree, with the editor and model beside each
line that an agent wrote, and ? where it is not known who did. For a folder, show the
agents' share of each file. Both come from trailers, notes and this machine's records.`,
		Example: "  x7 blame main.go\n  x7 blame -L 40,60 --json main.go\n  x7 blame src",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringArrayVarP(&options.Ranges, "lines", "L", nil, "only the lines in `START,END`, as in git blame; may be repeated")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		info, err := os.Stat(args[0])
		if err == nil && info.IsDir() {
			if len(options.Ranges) > 0 {
				return fmt.Errorf("-L takes lines of a file, and %s is a folder", args[0])
			}
			return blameFolder(cmd, args[0], asJSON)
		}
		options.Machine, err = schemas.ThisMachine()
		if err != nil {
			return err
		}
		options.File = args[0]
		result, err := runtime.Blame(options)
		if err != nil {
			return err
		}
		defer printWarnings(cmd.ErrOrStderr(), result.Warnings)
		if !asJSON {
			return printBlame(cmd.OutOrStdout(), result.Lines)
		}
		return printJSON(cmd.OutOrStdout(), struct {
			FormatVersion int `json:"format_version"`
			runtime.BlameResult
		}{schemas.FormatVersion, result})
	}
	return cmd
}

func printBlame(w io.Writer, lines []runtime.BlameLine) error {
	rows, agents := make([][]string, len(lines)), color.New(color.FgBlue)
	for i, line := range lines {
		commit, author, date, text := "00000000", "Not committed yet", "", printable(line.Text)
		if line.Commit != "" {
			commit, author, date = line.Commit[:len(commit)], line.Author, line.Date.Format(time.DateOnly)
		}
		if line.AI {
			text = agents.Sprint(text)
		}
		editor := line.Editor
		if line.Unknown {
			editor = "?"
		}
		rows[i] = []string{commit, author, date, editor, line.Model, strconv.Itoa(line.Line), text}
	}
	return printTable(w, "lllllr", rows)
}

func blameFolder(cmd *cobra.Command, folder string, asJSON bool) (err error) {
	options := runtime.BlameFolderOptions{Folder: folder}
	options.Machine, options.Ignore, err = loadReportSettings(cmd)
	if err != nil {
		return err
	}
	var finish func()
	options.Progress, finish = progressLine("Following lines")
	result, err := runtime.BlameFolder(options)
	finish()
	if err != nil {
		return err
	}
	defer printWarnings(cmd.ErrOrStderr(), result.Warnings)
	if !asJSON {
		return printFolderBlame(cmd.OutOrStdout(), result)
	}
	return printJSON(cmd.OutOrStdout(), struct {
		FormatVersion int `json:"format_version"`
		runtime.BlameFolderResult
	}{schemas.FormatVersion, result})
}

func printFolderBlame(w io.Writer, result runtime.BlameFolderResult) error {
	switch {
	case len(result.Files) == 0:
		_, err := fmt.Fprintln(w, "No file in this folder has lines that count.")
		return err
	case result.Unknown == result.Total:
		_, err := fmt.Fprintf(w, "Nothing tells who wrote the lines in this folder.\n%s\n", whatToDoWithoutCounts)
		return err
	}
	rows := [][]string{{"FILE", "LINES", "UNKNOWN", "HUMAN", "AGENT", "SHARE"}}
	for _, file := range append(result.Files, runtime.FileShare{Path: "total", LineCounts: result.LineCounts}) {
		row := []string{file.Path, strconv.Itoa(file.Total), strconv.Itoa(file.Unknown), strconv.Itoa(file.Human), strconv.Itoa(file.AI)}
		rows = append(rows, append(row, shareCells(runtime.Lines{AI: file.AI, Added: file.AI + file.Human}, "")...))
	}
	return printTable(w, "lrrrrr", rows)
}

package main

import (
	"io"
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
		Use:   "blame FILE",
		Short: "Show which lines of a file agents wrote",
		Long: `Show git's blame of a file in the working tree, with the editor and model beside each
line that an agent wrote. Those come from this machine's records and from Git AI notes.`,
		Example: "  x7 blame main.go\n  x7 blame -L 40,60 --json main.go",
		Args:    cobra.ExactArgs(1),
	}
	cmd.Flags().StringArrayVarP(&options.Ranges, "lines", "L", nil, "only the lines in `START,END`, as in git blame; may be repeated")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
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
		rows[i] = []string{commit, author, date, line.Editor, line.Model, strconv.Itoa(line.Line), text}
	}
	return printTable(w, "lllllr", rows)
}

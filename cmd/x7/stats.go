package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newStatsCommand) }

// groupsBy holds the values of --by.
func groupsBy(result runtime.StatsResult) map[string][]runtime.Group {
	return map[string][]runtime.Group{
		"author": result.Authors, "editor": result.Editors, "model": result.Models, "week": result.Weeks, "repo": result.Repos,
	}
}

func newStatsCommand() *cobra.Command {
	var options runtime.StatsOptions
	var by, page string
	var asJSON, asCSV bool
	cmd := &cobra.Command{
		Use:   "stats [RANGE]",
		Short: "Sum up the lines that agents wrote in commits",
		Long: `Sum up the commits in RANGE (default: all of HEAD). Counts come from trailers, so any
clone will do. Git AI notes and this machine's records tell editors and models, and
count the commits that have no trailer. A commit with no count stays out of the share.`,
		Example: "  x7 stats v1.0..v1.1\n  x7 stats --since '4 weeks ago' --by editor\n  x7 stats --all-repos --html report.html",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Since, "since", "", "only commits authored since `DATE`, such as 2026-01-31 or '2 weeks ago'")
	flags.StringVar(&by, "by", "", "a row for each `GROUP`: author, editor, model, week or repo (default: author; repo with --all-repos)")
	flags.BoolVar(&options.AllRepos, "all-repos", false, "every repository that x7 counts for this user")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	flags.BoolVar(&asCSV, "csv", false, "print CSV")
	flags.StringVar(&page, "html", "", "write a self-contained page to `FILE`")
	cmd.MarkFlagsMutuallyExclusive("json", "csv", "html")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.AllRepos {
			by = cmp.Or(by, "repo")
		}
		by = strings.ToLower(cmp.Or(by, "author"))
		if _, valid := groupsBy(runtime.StatsResult{})[by]; !valid {
			return fmt.Errorf("--by takes author, editor, model, week or repo, not %q", by)
		}
		if flags.Changed("html") && (page == "" || page[0] == '-') {
			return errors.New("--html needs the name of a file, as in `--html report.html`")
		}
		options.Range = optionalArg(args)
		result, err := gatherStats(cmd, options)
		if err != nil {
			return err
		}
		defer printWarnings(cmd.ErrOrStderr(), result.Warnings)
		switch w := cmd.OutOrStdout(); {
		case page != "":
			err = os.WriteFile(page, result.HTML(), 0o666)
			if err == nil {
				fmt.Fprintf(w, "Wrote %s.\n", oneLine(page))
			}
			return err
		case asJSON:
			return printJSON(w, newStatsDocument(result, by))
		case asCSV:
			return printStatsCSV(w, result, by)
		default:
			return printStats(w, result, by)
		}
	}
	return cmd
}

func gatherStats(cmd *cobra.Command, options runtime.StatsOptions) (result runtime.StatsResult, err error) {
	options.Machine, options.Ignore, err = loadReportSettings(cmd)
	if err != nil {
		return result, err
	}
	progress, finish := progressBar("Reading commits")
	defer finish()
	if term.IsTerminal(int(os.Stderr.Fd())) { // The bar's total costs another walk.
		options.Progress = progress
	}
	return runtime.Stats(options)
}

type statsDocument struct {
	FormatVersion int `json:"format_version"`
	runtime.Figures
	ByEditor map[string]int  `json:"by_editor"`
	By       string          `json:"by"`
	Groups   []runtime.Group `json:"groups"`
	Warnings []string        `json:"warnings"`
}

func newStatsDocument(result runtime.StatsResult, by string) statsDocument {
	document := statsDocument{schemas.FormatVersion, result.Total, map[string]int{}, by, groupsBy(result)[by], append([]string{}, result.Warnings...)}
	for _, editor := range result.Editors {
		document.ByEditor[editor.Name] = editor.AI
	}
	return document
}

func printStats(w io.Writer, result runtime.StatsResult, by string) error {
	if result.Total.Commits == 0 {
		_, err := fmt.Fprintln(w, "No commits.")
		return err
	}
	rows := [][]string{{strings.ToUpper(by), "COMMITS", "NO COUNT", "AGENT", "ADDED", "SHARE"}}
	for _, group := range append(groupsBy(result)[by], runtime.Group{Name: "total", Figures: result.Total}) {
		bound := ""
		if group.UpperBound {
			bound = "≤"
		}
		ai, added := bound+strconv.Itoa(group.AI), strconv.Itoa(group.Added)
		if group.WithoutCount == group.Commits {
			ai, added = "-", "-"
		}
		row := []string{group.Name, strconv.Itoa(group.Commits), strconv.Itoa(group.WithoutCount), ai, added}
		rows = append(rows, append(row, shareCells(group.Lines, bound)...))
	}
	err := printTable(w, "lrrrrr", rows)
	if result.Total.UpperBound {
		fmt.Fprintln(w, "\n≤ marks an upper bound: a squash lists its commits' counts. `x7 count` gives a squash its own.")
	}
	return err
}

// printStatsCSV leaves a cell empty where the figure is unknown.
func printStatsCSV(w io.Writer, result runtime.StatsResult, by string) error {
	rows := [][]string{{by, "commits", "commits_without_count", "ai_lines", "added_lines", "share", "upper_bound"}}
	for _, group := range groupsBy(result)[by] {
		var ai, added, share string
		if group.WithoutCount < group.Commits {
			ai, added = strconv.Itoa(group.AI), strconv.Itoa(group.Added)
		}
		if group.Added > 0 {
			share = fmt.Sprintf("%.4f", float64(group.AI)/float64(group.Added))
		}
		rows = append(rows, []string{
			cellText(group.Name), strconv.Itoa(group.Commits), strconv.Itoa(group.WithoutCount), ai, added, share, strconv.FormatBool(group.UpperBound),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// cellText keeps a spreadsheet from taking a name for a formula.
func cellText(name string) string {
	name = oneLine(name)
	if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t") == 0 {
		return "'" + name
	}
	return name
}

package main

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, newStatsCommand) }

func newStatsCommand() *cobra.Command {
	var options runtime.StatsOptions
	var by, page string
	var asJSON, asCSV bool
	cmd := &cobra.Command{
		Use:   "stats [RANGE] [-- PATH...]",
		Short: "Sum up the lines that agents wrote in commits",
		Long: `Sum up the commits in RANGE (default: all of HEAD), or their changes to some paths.
Counts come from trailers, so any clone will do. Git AI notes and this machine's records
tell editors and models, and count the commits that have no trailer. A commit with no
count stays out of the share.`,
		Example: `  x7 stats v1.0..v1.1
  x7 stats --since 2026-01 --until 2026-03 --by month,editor -- api
  x7 stats --all-repos --html report.html`,
	}
	flags := cmd.Flags()
	addDateFlags(cmd, &options.Since, &options.Until)
	flags.StringVar(&by, "by", "", "a row for each `GROUP`: author, editor, model, week, month, repo, folder or commit;\n"+
		"or for two, as in month,editor (default: author; repo with --all-repos)")
	flags.BoolVar(&options.AllRepos, "all-repos", false, "every repository that x7 counts for this user")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	flags.BoolVar(&asCSV, "csv", false, "print CSV")
	flags.StringVar(&page, "html", "", "write a self-contained page to `FILE`")
	cmd.MarkFlagsMutuallyExclusive("json", "csv", "html")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if options.AllRepos {
			by = cmp.Or(by, "repo")
		}
		for group := range strings.SplitSeq(cmp.Or(by, "author"), ",") {
			options.By = append(options.By, strings.ToLower(strings.TrimSpace(group)))
		}
		if flags.Changed("html") && (page == "" || page[0] == '-') {
			return errors.New("--html needs the name of a file, as in `--html report.html`")
		}
		options.FullPage = page != ""
		options.Range, options.Paths, err = rangeAndPaths(cmd, args)
		if err != nil {
			return err
		}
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
			return printJSON(w, newStatsDocument(result, options.By))
		case asCSV:
			return printStatsCSV(w, result, options.By)
		default:
			return printStats(w, result, options.By)
		}
	}
	return cmd
}

func addDateFlags(cmd *cobra.Command, since, until *string) {
	cmd.Flags().StringVar(since, "since", "", "only commits authored since `DATE`, such as 2026-01-31, 2026-01 or '2 weeks ago'")
	cmd.Flags().StringVar(until, "until", "", "only commits authored until `DATE`; all of a day or a month is included")
}

// rangeAndPaths reads the arguments [RANGE] [-- PATH...].
func rangeAndPaths(cmd *cobra.Command, args []string) (span string, paths []string, err error) {
	if dashes := cmd.ArgsLenAtDash(); dashes >= 0 {
		args, paths = args[:dashes], args[dashes:]
	}
	if len(args) > 1 {
		return "", nil, fmt.Errorf("%s takes one range, and paths after `--`, as in `x7 %[1]s main..HEAD -- api`", cmd.Name())
	}
	return optionalArg(args), paths, nil
}

func gatherStats(cmd *cobra.Command, options runtime.StatsOptions) (result runtime.StatsResult, err error) {
	options.Machine, options.Ignore, err = loadReportSettings(cmd)
	if err != nil {
		return result, err
	}
	progress, finish := progressLine("Reading commits")
	defer finish()
	if term.IsTerminal(int(os.Stderr.Fd())) { // The bar's total costs another walk.
		options.Progress = progress
	}
	return runtime.Stats(options)
}

type statsDocument struct {
	FormatVersion int `json:"format_version"`
	runtime.Figures
	ByEditor map[string]int `json:"by_editor"`
	By       string         `json:"by"`
	Groups   []statsGroup   `json:"groups"`
	Warnings []string       `json:"warnings"`
}

type statsGroup struct {
	Name string `json:"name"`
	runtime.Row
}

func newStatsDocument(result runtime.StatsResult, by []string) statsDocument {
	document := statsDocument{
		FormatVersion: schemas.FormatVersion, Figures: result.Total, ByEditor: map[string]int{},
		By: strings.Join(by, ","), Groups: []statsGroup{}, Warnings: append([]string{}, result.Warnings...),
	}
	for _, editor := range result.Editors {
		document.ByEditor[editor.Name] = editor.AI
	}
	for _, row := range result.Rows {
		document.Groups = append(document.Groups, statsGroup{Name: strings.Join(row.Names, ","), Row: row})
	}
	return document
}

// whatToDoWithoutCounts follows a sentence which says that nothing has a count.
const whatToDoWithoutCounts = "Run `x7 apply` to count commits from now on, or `x7 notes sync` if your team already shares notes."

// maxUncountedRows is how many rows with no count are shown one by one. More would bury the others.
const maxUncountedRows = 3

func printStats(w io.Writer, result runtime.StatsResult, by []string) error {
	switch total := result.Total; total.Commits {
	case 0:
		_, err := fmt.Fprintln(w, "No commits.")
		return err
	case total.WithoutCount:
		_, err := fmt.Fprintf(w, "No commit has a count yet (%d read).\n%s\n", total.Commits, whatToDoWithoutCounts)
		return err
	}
	shown := slices.DeleteFunc(slices.Clone(result.Rows), func(row runtime.Row) bool { return row.WithoutCount == row.Commits })
	if len(result.Rows)-len(shown) <= maxUncountedRows {
		shown = result.Rows
	}

	var heading []string
	for _, group := range by {
		heading = append(heading, strings.ToUpper(group))
	}
	rows := [][]string{append(heading, "COMMITS", "NO COUNT", "AGENT", "ADDED", "SHARE")}
	hasBound := result.Total.UpperBound
	for _, row := range shown {
		names := slices.Clone(row.Names)
		if i := slices.Index(by, "commit"); i >= 0 {
			names[i] = describeCommit(names[i], row.Subject)
		}
		rows = append(rows, append(names, figureCells(row.Figures)...))
		hasBound = hasBound || row.UpperBound
	}
	rows = append(rows, slices.Concat([]string{"total", ""}[:len(by)], figureCells(result.Total)))
	err := printTable(w, strings.Repeat("l", len(by))+"rrrrr", rows)
	if hidden := len(result.Rows) - len(shown); hidden > 0 {
		fmt.Fprintf(w, "\n%d rows with no count are not shown. --csv and --json have them.\n", hidden)
	}
	if hasBound {
		fmt.Fprintln(w, "\n≤ marks an upper bound: trailers do not say which lines a squash kept, nor which files they are in.\n"+
			"Notes do: see `x7 notes --help`.")
	}
	return err
}

// describeCommit returns the start of a commit's id and of its subject.
func describeCommit(id, subject string) string {
	const longest = 40
	if letters := []rune(subject); len(letters) > longest {
		subject = string(letters[:longest-1]) + "…"
	}
	return id[:8] + " " + subject
}

func figureCells(figures runtime.Figures) []string {
	bound := ""
	if figures.UpperBound {
		bound = "≤"
	}
	ai, added := bound+strconv.Itoa(figures.AI), strconv.Itoa(figures.Added)
	if figures.WithoutCount == figures.Commits {
		ai, added = "-", "-"
	}
	cells := []string{strconv.Itoa(figures.Commits), strconv.Itoa(figures.WithoutCount), ai, added}
	return append(cells, shareCells(figures.Lines, bound)...)
}

// printStatsCSV leaves a cell empty where the figure is unknown.
func printStatsCSV(w io.Writer, result runtime.StatsResult, by []string) error {
	rows := [][]string{slices.Concat(by, []string{"commits", "commits_without_count", "ai_lines", "added_lines", "share", "upper_bound"})}
	for _, row := range result.Rows {
		var ai, added, share string
		if row.WithoutCount < row.Commits {
			ai, added = strconv.Itoa(row.AI), strconv.Itoa(row.Added)
		}
		if row.Added > 0 {
			share = fmt.Sprintf("%.4f", float64(row.AI)/float64(row.Added))
		}
		var cells []string
		for _, name := range row.Names {
			cells = append(cells, cellText(name))
		}
		rows = append(rows, append(cells, strconv.Itoa(row.Commits), strconv.Itoa(row.WithoutCount), ai, added, share, strconv.FormatBool(row.UpperBound)))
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

// Package page draws a report as one HTML page with no script and no reference to anything else.
// It touches nothing.
package page

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"unicode"
)

//go:embed page.css
var style string

//go:embed page.html
var layout string

// A Row is the figures of some commits.
type Row struct {
	Name                  string
	Commits, WithoutCount int
	AI, Added             int
	UpperBound            bool
}

// A SurvivalRow is what is left of one writer's lines. Class is the row's class in page.css.
type SurvivalRow struct {
	Name, Class      string
	Added, Surviving int
}

// A Report is what the page shows. Weeks are in order, and named as in 2026-W05. Other rows have the
// most agent lines first. Folders, WeeksByEditor and Survival have no section if they are empty.
type Report struct {
	Scope                                           string
	Total                                           Row
	Weeks, Editors, Models, Authors, Repos, Folders []Row
	WeeksByEditor                                   map[string][]Row
	Survival                                        []SurvivalRow
	Warnings                                        []string
}

// A view is what page.html is filled with.
type view struct {
	Report
	Style  template.CSS
	Charts []chart
	Tables []table
}

// A table shows added lines only if its rows have their own: an editor's or a model's are the total.
type table struct {
	Kind       string
	Rows       []Row
	ShowsAdded bool
	// Rest holds the rows that are folded away, or is nil.
	Rest *table
}

// rowsShown is how many rows of a table are in view when the page opens.
const rowsShown = 12

func newTable(kind string, rows []Row, showsAdded bool) table {
	whole := table{Kind: kind, Rows: rows, ShowsAdded: showsAdded}
	if len(rows) > rowsShown {
		whole.Rows = rows[:rowsShown]
		whole.Rest = &table{Rows: rows[rowsShown:], ShowsAdded: showsAdded}
	}
	return whole
}

// Render returns the page.
func Render(report Report) []byte {
	periods := newCalendar(report.Weeks)
	content := view{
		Report: report, Style: template.CSS(style), Charts: []chart{newShareChart(periods, report.Weeks)},
		Tables: []table{newTable("editor", report.Editors, false), newTable("model", report.Models, false), newTable("author", report.Authors, true)},
	}
	if len(report.WeeksByEditor) > 0 {
		content.Charts = append(content.Charts, newAgentsChart(periods, report.Editors, report.WeeksByEditor))
	}
	if len(report.Folders) > 0 {
		content.Tables = append(content.Tables, newTable("folder", report.Folders, true))
	}
	content.Tables = append(content.Tables, newTable("repository", report.Repos, true))

	// The template is parsed here, and not when the program starts, so that no hook pays for it.
	functions := template.FuncMap{"text": asText, "number": number}
	var page bytes.Buffer
	if err := template.Must(template.New("page").Funcs(functions).Parse(layout)).Execute(&page, content); err != nil {
		panic(err) // Only a mistake in page.html can cause this, whatever the report holds.
	}
	return page.Bytes()
}

// asText spells out the characters of a name that a browser would hide or obey, and replaces bytes that are not UTF-8.
func asText(name string) string {
	var text strings.Builder
	for _, letter := range name {
		if unicode.In(letter, unicode.Cc, unicode.Bidi_Control) {
			quoted := strconv.QuoteToASCII(string(letter))
			text.WriteString(quoted[1 : len(quoted)-1])
			continue
		}
		text.WriteRune(letter)
	}
	return text.String()
}

const none = "–"

func (r Row) bounded(figure string) string {
	if r.UpperBound {
		return "≤ " + figure
	}
	return figure
}

func (r Row) known(figure string) string {
	if r.Commits == r.WithoutCount {
		return none
	}
	return figure
}

// AgentLines returns the agents' lines as the page shows them.
func (r Row) AgentLines() string { return r.known(r.bounded(number(r.AI))) }

// AddedLines returns the added lines as the page shows them.
func (r Row) AddedLines() string { return r.known(number(r.Added)) }

// CountedCommits says how many of the commits have a count.
func (r Row) CountedCommits() string {
	return number(r.Commits-r.WithoutCount) + " of " + number(r.Commits)
}

// Percent returns the length of the agents' part of a bar.
func (r Row) Percent() float64 { return percent(r.AI, r.Added) }

// Class returns the CSS class of the agents' part of a bar.
func (r Row) Class() string {
	if r.UpperBound {
		return "bound"
	}
	return "agent"
}

// Share returns the agents' share of the added lines as a percentage.
func (r Row) Share() string {
	if r.Added == 0 {
		return none
	}
	return r.bounded(fmt.Sprintf("%.1f%%", 100*float64(r.AI)/float64(r.Added)))
}

// Bar returns the surviving lines' share of the added ones, as a Row has the agents'.
func (s SurvivalRow) Bar() Row { return Row{AI: s.Surviving, Added: s.Added} }

// number groups digits in threes.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

// Package page draws a report as one HTML page with no script and no reference to anything else.
// It touches nothing.
package page

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"strconv"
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

// A Report is what the page shows. Weeks are in order, and named as in 2026-W05.
type Report struct {
	Scope                                  string
	Total                                  Row
	Weeks, Editors, Models, Authors, Repos []Row
	Warnings                               []string
}

// A view is what page.html is filled with.
type view struct {
	Report
	Style    template.CSS
	Timeline timeline
	Tables   []table
}

// A table shows added lines only if its rows have their own: an editor's or a model's are the total.
type table struct {
	Kind       string
	Rows       []Row
	ShowsAdded bool
}

// Render returns the page.
func Render(report Report) []byte {
	content := view{
		Report: report, Style: template.CSS(style), Timeline: newTimeline(report.Weeks),
		Tables: []table{
			{"editor", report.Editors, false}, {"model", report.Models, false},
			{"author", report.Authors, true}, {"repository", report.Repos, true},
		},
	}
	// The template is parsed here, and not when the program starts, so that no hook pays for it.
	var page bytes.Buffer
	if err := template.Must(template.New("page").Parse(layout)).Execute(&page, content); err != nil {
		panic(err) // Only a mistake in page.html can cause this, whatever the report holds.
	}
	return bytes.ToValidUTF8(page.Bytes(), []byte("\uFFFD"))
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

// Scaled returns the length of the agents' part of a bar. A share above 0 can always be seen.
func (r Row) Scaled(full int) int {
	if r.AI == 0 {
		return 0
	}
	return max(r.AI*full/r.Added, 1)
}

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

// number groups digits in threes.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

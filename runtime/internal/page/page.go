// Package page draws a report as one HTML page with no script and no reference to anything else.
// It touches nothing.
//
// It uses no template package: html/template would slow the start of every hook.
package page

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"
	"strconv"
	"strings"
)

//go:embed page.css
var style string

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

const head = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>Lines written by agents</title>
<style>
%s</style>
<h1>Lines written by agents</h1>
<p>%s</p>
`

// Render returns the page.
func Render(report Report) []byte {
	page, total := &bytes.Buffer{}, report.Total
	fmt.Fprintf(page, head, style, text(report.Scope))
	for _, warning := range report.Warnings {
		fmt.Fprintf(page, "<p>Warning: %s</p>\n", text(warning))
	}
	page.WriteString("<dl>\n")
	for _, figure := range [][2]string{
		{"Agents’ share", total.share()}, {"Agent lines", total.agentLines()}, {"Added lines", total.addedLines()},
		{"Commits with a count", number(total.Commits-total.WithoutCount) + " of " + number(total.Commits)},
	} {
		fmt.Fprintf(page, "<div><dt>%s</dt><dd>%s</dd></div>\n", figure[0], figure[1])
	}
	page.WriteString("</dl>\n<section>\n")
	writeTimeline(page, report.Weeks)
	page.WriteString("</section>\n<div class=\"tables\">\n")
	writeTable(page, "editor", report.Editors, false)
	writeTable(page, "model", report.Models, false)
	writeTable(page, "author", report.Authors, true)
	writeTable(page, "repository", report.Repos, true)
	page.WriteString("</div>\n<footer>A share is of the lines added by commits that have a count. " +
		"≤ marks an upper bound, from a squash that lists its commits’ counts. Made by x7.</footer>\n</html>\n")
	return page.Bytes()
}

// writeTable shows additions only for rows that have their own.
func writeTable(page *bytes.Buffer, kind string, rows []Row, withAdded bool) {
	fmt.Fprintf(page, "<section>\n<h2>By %s</h2>\n", kind)
	if len(rows) == 0 {
		page.WriteString("<p>Nothing to show.</p>\n</section>\n")
		return
	}
	added := func(cell string) string {
		if withAdded {
			return cell
		}
		return ""
	}
	fmt.Fprintf(page, "<table>\n<thead><tr><th>Name<th>Agent lines%s<th>Share<td></thead>\n<tbody>\n", added("<th>Added"))
	for _, row := range rows {
		fmt.Fprintf(page, `<tr><th scope="row"><bdi>%s</bdi><td>%s%s<td>%s<td>`, text(row.Name), row.agentLines(), added("<td>"+row.addedLines()), row.share())
		writeBar(page, row)
	}
	page.WriteString("</tbody>\n</table>\n</section>\n")
}

// text keeps a name from being markup.
func text(name string) string { return html.EscapeString(strings.ToValidUTF8(name, "\uFFFD")) }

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

func (r Row) agentLines() string { return r.known(r.bounded(number(r.AI))) }
func (r Row) addedLines() string { return r.known(number(r.Added)) }

func (r Row) share() string {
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

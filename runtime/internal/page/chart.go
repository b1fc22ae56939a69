package page

import (
	"bytes"
	"fmt"
	"time"

	svg "github.com/ajstarks/svgo"
)

// draw writes an inline picture. The library's own opening is that of an XML file.
func draw(page *bytes.Buffer, attributes string, paint func(*svg.SVG)) {
	fmt.Fprintf(page, "<svg %s>\n", attributes)
	canvas := svg.New(page)
	paint(canvas)
	canvas.End()
}

// scaled returns the length of the row's share. Any share at all can be seen.
func (r Row) scaled(full int) int {
	if r.AI == 0 {
		return 0
	}
	return max(r.AI*full/r.Added, 1)
}

func (r Row) class() string {
	if r.UpperBound {
		return `class="bound"`
	}
	return `class="agent"`
}

func writeBar(page *bytes.Buffer, row Row) {
	const width, height = 100, 10
	draw(page, fmt.Sprintf(`width="%d" height="%d" aria-hidden="true"`, width, height), func(canvas *svg.SVG) {
		if row.Added > 0 {
			canvas.Rect(0, 0, width, height, `class="track"`)
			canvas.Rect(0, 0, row.scaled(width), height, row.class())
		}
	})
}

// monday returns the first day of an ISO week.
func monday(week string) time.Time {
	var year, number int
	_, _ = fmt.Sscanf(week, "%d-W%d", &year, &number) // Report states the form
	fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)
	return fourth.AddDate(0, 0, 7*(number-1)-(int(fourth.Weekday())+6)%7)
}

// maxColumns is how many periods the timeline has room for.
const maxColumns = 106

// periods returns a row for each period from the first with additions to the last. A long history has
// longer periods, to which a week belongs by its Thursday.
func periods(weeks []Row) (rows []Row, unit string) {
	byMonday := map[time.Time]Row{}
	var first, last time.Time
	for _, week := range weeks {
		if week.Added > 0 {
			if last = monday(week.Name); len(byMonday) == 0 {
				first = last
			}
			byMonday[last] = week
		}
	}
	for _, period := range []struct {
		unit, layout string
		day          int
	}{{"week", "2 Jan 2006", 0}, {"month", "Jan 2006", 3}, {"year", "2006", 3}} {
		rows, unit = nil, period.unit
		for day := first; len(byMonday) > 0 && !day.After(last); day = day.AddDate(0, 0, 7) {
			if name := day.AddDate(0, 0, period.day).Format(period.layout); len(rows) == 0 || rows[len(rows)-1].Name != name {
				rows = append(rows, Row{Name: name})
			}
			row, week := &rows[len(rows)-1], byMonday[day]
			row.AI, row.Added, row.UpperBound = row.AI+week.AI, row.Added+week.Added, row.UpperBound || week.UpperBound
		}
		if len(rows) <= maxColumns {
			break
		}
	}
	return rows, unit
}

// writeTimeline leaves a gap for a period without a count, where one with a share of 0 has an empty column.
func writeTimeline(page *bytes.Buffer, weeks []Row) {
	rows, unit := periods(weeks)
	fmt.Fprintf(page, "<h2>Share over time, by %s</h2>\n", unit)
	if len(rows) == 0 {
		page.WriteString("<p>No commit with a count adds any lines.</p>\n")
		return
	}
	const left, top, width, height, margin, labelWidth = 44, 8, 930, 160, 26, 100
	attributes := fmt.Sprintf(`class="timeline" viewBox="0 0 %d %d" role="img" aria-label="The agents’ share of each %s’s added lines"`,
		left+width+margin, top+height+margin, unit)
	draw(page, attributes, func(canvas *svg.SVG) {
		for percent := 0; percent <= 100; percent += 25 {
			y := top + height - percent*height/100
			canvas.Line(left, y, left+width, y)
			canvas.Text(left-8, y+4, fmt.Sprint(percent, "%"), `text-anchor="end"`)
		}
		column, labelled := min(max(width/len(rows)*3/4, 1), 48), -labelWidth
		for i, row := range rows {
			middle := left + (2*i+1)*width/(2*len(rows))
			if middle-labelled >= labelWidth {
				labelled = middle
				canvas.Text(middle, top+height+18, row.Name, `text-anchor="middle"`)
			}
			if row.Added > 0 {
				canvas.Group()
				canvas.Title(fmt.Sprintf("%s: %s, %s of %s lines", row.Name, row.share(), row.bounded(number(row.AI)), number(row.Added)))
				canvas.Rect(middle-column/2, top, column, height, `class="track" opacity=".5"`)
				canvas.Rect(middle-column/2, top+height-row.scaled(height), column, row.scaled(height), row.class())
				canvas.Gend()
			}
		}
	})
}

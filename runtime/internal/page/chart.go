package page

import (
	"fmt"
	"time"
)

// monday returns the first day of an ISO week.
func monday(week string) time.Time {
	var year, number int
	_, _ = fmt.Sscanf(week, "%d-W%d", &year, &number) // Report guarantees this form.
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
			last = monday(week.Name)
			if len(byMonday) == 0 {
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
			row.AI += week.AI
			row.Added += week.Added
			row.UpperBound = row.UpperBound || week.UpperBound
		}
		if len(rows) <= maxColumns {
			break
		}
	}
	return rows, unit
}

// These are the timeline's measures, in the units of its viewBox.
const (
	plotLeft, plotTop     = 44, 8
	plotWidth, plotHeight = 930, 160
	margin                = 26
	labelWidth            = 100
	maxColumnWidth        = 48
)

// A timeline is the chart of the agents' share over time, laid out for page.html.
type timeline struct {
	Unit                  string
	ViewWidth, ViewHeight int
	Gridlines             []gridline
	Labels                []label
	Columns               []column
}

type gridline struct {
	Left, Right, Y int
	Label          label
}

type label struct {
	X, Y int
	Text string
}

type column struct {
	Title, Class string
	Track, Fill  box
}

type box struct{ X, Y, Width, Height int }

// newTimeline leaves a gap for a period without a count, where one with a share of 0 has an empty column.
func newTimeline(weeks []Row) timeline {
	const bottom = plotTop + plotHeight
	rows, unit := periods(weeks)
	chart := timeline{Unit: unit, ViewWidth: plotLeft + plotWidth + margin, ViewHeight: bottom + margin}
	for percent := 0; percent <= 100; percent += 25 {
		y := bottom - percent*plotHeight/100
		chart.Gridlines = append(chart.Gridlines, gridline{plotLeft, plotLeft + plotWidth, y, label{plotLeft - 8, y + 4, fmt.Sprint(percent, "%")}})
	}
	lastLabel := -labelWidth
	for i, row := range rows {
		middle := plotLeft + (2*i+1)*plotWidth/(2*len(rows))
		if middle-lastLabel >= labelWidth {
			lastLabel = middle
			chart.Labels = append(chart.Labels, label{middle, bottom + 18, row.Name})
		}
		if row.Added == 0 {
			continue
		}
		width, filled := min(max(plotWidth/len(rows)*3/4, 1), maxColumnWidth), row.Scaled(plotHeight)
		chart.Columns = append(chart.Columns, column{
			Title: fmt.Sprintf("%s: %s, %s of %s lines", row.Name, row.Share(), row.bounded(number(row.AI)), number(row.Added)),
			Class: row.Class(),
			Track: box{middle - width/2, plotTop, width, plotHeight},
			Fill:  box{middle - width/2, bottom - filled, width, filled},
		})
	}
	return chart
}

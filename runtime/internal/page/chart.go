package page

import (
	"fmt"
	"slices"
)

// A chart is columns over time, laid out for page.html. Its measures are percentages, so it fits any width.
type chart struct {
	Title   string
	Ticks   []string // Ticks label the gridlines, from the top down.
	Legend  []series
	Columns []column
}

type series struct{ Name, Class string }

// A column with no Bars is a gap.
type column struct {
	Title    string
	HasTrack bool
	Bars     []bar
	// Label is set for a few of the columns. A narrow screen shows only those with IsMajor.
	Label   string
	IsMajor bool
}

type bar struct {
	Class  string
	Height float64
}

// maxLabels is how many periods are named under a chart.
const maxLabels = 6

// newColumns returns a column for each period, with labels and nothing else.
func newColumns(periods calendar) []column {
	columns := make([]column, len(periods.names))
	step := (len(columns) + maxLabels - 1) / maxLabels
	for i := step / 2; i < len(columns); i += step {
		columns[i].Label = periods.names[i]
		columns[i].IsMajor = i/step%2 == 0
	}
	return columns
}

// percent returns a part's length on a scale of 100, rounded for the page. One above 0 can always be seen.
func percent(part, whole int) float64 {
	if part == 0 {
		return 0
	}
	return float64(max(1000*part/whole, 7)) / 10
}

// newShareChart leaves a gap for a period without a count, where one with a share of 0 has an empty column.
func newShareChart(periods calendar, weeks []Row) chart {
	columns := newColumns(periods)
	for i, row := range periods.sum(weeks) {
		if row.Added == 0 {
			continue
		}
		columns[i].Title = fmt.Sprintf("%s: %s, %s of %s lines", row.Name, row.Share(), row.bounded(number(row.AI)), number(row.Added))
		columns[i].HasTrack = true
		columns[i].Bars = []bar{{Class: row.Class(), Height: row.Percent()}}
	}
	return chart{Title: "Share over time, by " + periods.unit, Ticks: []string{"100%", "75%", "50%", "25%", "0%"}, Columns: columns}
}

// colours is how many editors page.css has a colour for. The rest share one more.
const colours = 6

// newAgentsChart stacks the lines of the editors, which have the one with the most first.
func newAgentsChart(periods calendar, editors []Row, weeksByEditor map[string][]Row) chart {
	var legend []series
	var lines [][]Row
	for i, editor := range editors[:min(len(editors), colours)] {
		legend = append(legend, series{Name: editor.Name, Class: fmt.Sprint("series", i+1)})
		lines = append(lines, periods.sum(weeksByEditor[editor.Name]))
	}
	if len(editors) > colours {
		var weeks []Row
		for _, editor := range editors[colours:] {
			weeks = append(weeks, weeksByEditor[editor.Name]...)
		}
		legend = append(legend, series{Name: "others", Class: "unknown"})
		lines = append(lines, periods.sum(weeks))
	}

	totals := make([]int, len(periods.names))
	for _, rows := range lines {
		for i, row := range rows {
			totals[i] += row.AI
		}
	}
	const gaps = 4
	step := roundStep(slices.Max(append(totals, 0)), gaps)
	result := chart{Title: "Agents over time, in lines a " + periods.unit, Legend: legend, Columns: newColumns(periods)}
	for tick := gaps; tick >= 0; tick-- {
		result.Ticks = append(result.Ticks, number(tick*step))
	}
	for s, rows := range lines {
		for i, row := range rows {
			if row.AI == 0 {
				continue
			}
			column := &result.Columns[i]
			if column.Title == "" {
				column.Title = row.Name
			}
			column.Title += fmt.Sprintf("\n%s: %s", asText(legend[s].Name), row.bounded(number(row.AI)))
			column.Bars = append(column.Bars, bar{Class: legend[s].Class, Height: percent(row.AI, gaps*step)})
		}
	}
	return result
}

// roundStep returns the smallest round number of which so many steps reach a value.
func roundStep(value, steps int) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 3, 5} {
			if digit*power*steps >= value {
				return digit * power
			}
		}
	}
}

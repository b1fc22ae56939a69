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

// maxColumns is how many periods a chart has room for.
const maxColumns = 106

// A calendar divides some weeks into periods: the columns of a chart.
type calendar struct {
	unit     string
	names    []string
	byMonday map[time.Time]int // byMonday gives each week's period.
}

// newCalendar covers the time from the first week with additions to the last. A long history has longer
// periods, to which a week belongs by its Thursday.
func newCalendar(weeks []Row) calendar {
	var mondays []time.Time
	for _, week := range weeks {
		if week.Added > 0 {
			mondays = append(mondays, monday(week.Name))
		}
	}
	if len(mondays) == 0 {
		return calendar{unit: "week"}
	}
	var c calendar
	for _, period := range []struct {
		unit, layout string
		day          int
	}{{"week", "2 Jan 2006", 0}, {"month", "Jan 2006", 3}, {"year", "2006", 3}} {
		c = calendar{unit: period.unit, byMonday: map[time.Time]int{}}
		for day := mondays[0]; !day.After(mondays[len(mondays)-1]); day = day.AddDate(0, 0, 7) {
			name := day.AddDate(0, 0, period.day).Format(period.layout)
			if len(c.names) == 0 || c.names[len(c.names)-1] != name {
				c.names = append(c.names, name)
			}
			c.byMonday[day] = len(c.names) - 1
		}
		if len(c.names) <= maxColumns {
			break
		}
	}
	return c
}

// sum returns a row for each period.
func (c calendar) sum(weeks []Row) []Row {
	rows := make([]Row, len(c.names))
	for i, name := range c.names {
		rows[i].Name = name
	}
	for _, week := range weeks {
		if i, covered := c.byMonday[monday(week.Name)]; covered {
			rows[i].AI += week.AI
			rows[i].Added += week.Added
			rows[i].UpperBound = rows[i].UpperBound || week.UpperBound
		}
	}
	return rows
}

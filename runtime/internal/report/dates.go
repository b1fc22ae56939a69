package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A period is the seconds from first to last, both included.
type period struct{ first, last int64 }

func (p period) includes(t time.Time) bool { return p.first <= t.Unix() && t.Unix() <= p.last }

// readPeriod returns the time from the start of one date to the end of another. Either may be "".
func readPeriod(client *git.Client, since, until string) (period, error) {
	whole := period{first: math.MinInt64, last: math.MaxInt64}
	if strings.TrimSpace(since) != "" {
		start, err := readDate(client, since)
		if err != nil {
			return period{}, err
		}
		whole.first = start.first
	}
	if strings.TrimSpace(until) != "" {
		end, err := readDate(client, until)
		if err != nil {
			return period{}, err
		}
		whole.last = end.last
	}
	if whole.last < whole.first {
		return period{}, fmt.Errorf("no commit can be both since %q and until %q", since, until)
	}
	return whole, nil
}

// readDate returns all of a day or a month in the local time zone, or else the one second that git reads.
// Git itself would take a day for the present time on that day.
func readDate(client *git.Client, date string) (period, error) {
	spelt := strings.TrimSpace(date)
	now := time.Now()
	switch spelt {
	case "now":
		return period{now.Unix(), now.Unix()}, nil
	case "today":
		spelt = now.Format(time.DateOnly)
	}
	dashed := strings.ReplaceAll(spelt, "/", "-")
	if day, err := time.ParseInLocation("2006-1-2", dashed, time.Local); err == nil {
		return period{day.Unix(), day.AddDate(0, 0, 1).Unix() - 1}, nil
	}
	if month, err := time.ParseInLocation("2006-1", dashed, time.Local); err == nil {
		return period{month.Unix(), month.AddDate(0, 1, 0).Unix() - 1}, nil
	}
	count, letter := spelt[:len(spelt)-1], spelt[len(spelt)-1]
	unit := map[byte]string{'h': "hours", 'd': "days", 'w': "weeks", 'y': "years"}[letter]
	if _, err := strconv.Atoi(count); err == nil && unit != "" {
		spelt = count + " " + unit + " ago"
	}
	// Unlike `git log --since`, this refuses nonsense, and then prints nothing.
	out, _ := client.Output(nil, "-c", "x7.date="+spelt, "config", "--type=expiry-date", "x7.date")
	seconds, err := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	if err != nil {
		return period{}, fmt.Errorf("%q is not a date, such as 2026-01-31 or \"2 weeks ago\"", date)
	}
	return period{seconds, seconds}, nil
}

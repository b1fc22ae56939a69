package page

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPeriodsKeepGapsAndGrowWithHistory(t *testing.T) {
	rows, unit := periods([]Row{{Name: "2020-W01", Commits: 1}, {Name: "2020-W53", AI: 1, Added: 2}, {Name: "2021-W02", Added: 4}})
	want := []Row{{Name: "28 Dec 2020", AI: 1, Added: 2}, {Name: "4 Jan 2021"}, {Name: "11 Jan 2021", Added: 4}}
	if diff := cmp.Diff(want, rows); diff != "" || unit != "week" {
		t.Errorf("by %s:\n%s", unit, diff)
	}
	for last, want := range map[string]string{"2023-W01": "month", "2040-W01": "year"} {
		rows, unit = periods([]Row{{Name: "2020-W01", AI: 1, Added: 2}, {Name: "2020-W02", AI: 2, Added: 3, UpperBound: true}, {Name: last, Added: 1}})
		if first := rows[0]; unit != want || first.Share() != "≤ 60.0%" || !strings.HasSuffix(first.Name, "2020") {
			t.Errorf("up to %s: by %s, from %+v", last, unit, first)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = "<script>\xff"
	rows := []Row{{Name: name, Commits: 1, AI: 1234, Added: 1_000_000}}
	page := string(Render(Report{Scope: name, Warnings: []string{name}, Editors: rows, Models: rows, Authors: rows, Repos: rows}))
	if strings.Contains(page, "<script") || strings.Count(page, "&lt;script&gt;\uFFFD") != 6 || !strings.Contains(page, "<td>1,234<td>1,000,000<td>0.1%") {
		t.Error(page)
	}
}

func TestTheTimelineLeavesAGapOnlyWhereNothingIsCounted(t *testing.T) {
	page := string(Render(Report{Weeks: []Row{
		{Name: "2026-W02", AI: 1, Added: 4}, {Name: "2026-W04", Added: 2}, {Name: "2026-W05", AI: 3, Added: 3, UpperBound: true},
	}}))
	for _, want := range []string{
		"<title>5 Jan 2026: 25.0%, 1 of 4 lines</title>", `<rect x="136" y="128" width="48" height="40" class="agent" />`,
		"<title>19 Jan 2026: 0.0%, 0 of 2 lines</title>", `height="0" class="agent"`,
		`y="8" width="48" height="160" class="bound"`, ">12 Jan 2026</text>", "color-scheme: light dark",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if columns := strings.Count(page, "<g>"); columns != 3 {
		t.Errorf("the page has %d columns", columns)
	}
}

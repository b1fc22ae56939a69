package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPeriodsKeepGapsAndGrowWithHistory(t *testing.T) {
	weeks := []Row{{Name: "2020-W01", Commits: 1}, {Name: "2020-W53", AI: 1, Added: 2}, {Name: "2021-W02", Added: 4}}
	periods := newCalendar(weeks)
	want := []Row{{Name: "28 Dec 2020", AI: 1, Added: 2}, {Name: "4 Jan 2021"}, {Name: "11 Jan 2021", Added: 4}}
	if diff := cmp.Diff(want, periods.sum(weeks)); diff != "" || periods.unit != "week" {
		t.Errorf("by %s:\n%s", periods.unit, diff)
	}
	for last, want := range map[string]string{"2023-W01": "month", "2040-W01": "year"} {
		weeks = []Row{{Name: "2020-W01", AI: 1, Added: 2}, {Name: "2020-W02", AI: 2, Added: 3, UpperBound: true}, {Name: last, Added: 1}}
		periods = newCalendar(weeks)
		if first := periods.sum(weeks)[0]; periods.unit != want || first.Share() != "≤ 60.0%" || !strings.HasSuffix(first.Name, "2020") {
			t.Errorf("up to %s: by %s, from %+v", last, periods.unit, first)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name, shown = "<script>\xff\x1b\u202e\x00", "&lt;script&gt;\uFFFD" + `\x1b\u202e\x00`
	rows := []Row{{Name: name, Commits: 1, AI: 1234, Added: 1_000_000}}
	weeks := []Row{{Name: "2026-W02", AI: 1, Added: 2}}
	page := string(Render(Report{
		Scope: name, Warnings: []string{name}, Editors: rows, Models: rows, Authors: rows, Repos: rows, Folders: rows,
		Weeks: weeks, WeeksByEditor: map[string][]Row{name: weeks}, Survival: []SurvivalRow{{Name: name}},
	}))
	// The chart has the name in its legend and in its column's title.
	if strings.Contains(page, "<script") || strings.Count(page, shown) != 10 || !strings.Contains(page, "<td>1,234<td>1,000,000<td>0.1%") {
		t.Error(page)
	}
}

func TestTheShareChartLeavesAGapOnlyWhereNothingIsCounted(t *testing.T) {
	weeks := []Row{{Name: "2026-W02", AI: 1, Added: 4}, {Name: "2026-W04", Added: 2}, {Name: "2026-W05", AI: 3, Added: 3, UpperBound: true}}
	page := string(Render(Report{Weeks: weeks}))
	for _, want := range []string{
		`<div title="5 Jan 2026: 25.0%, 1 of 4 lines"><p class="track"><i class="agent" style="height:25%">`,
		`<div><p></p><span class="minor">12 Jan 2026</span>`,
		`0.0%, 0 of 2 lines"><p class="track"><i class="agent" style="height:0%">`,
		`<i class="bound" style="height:100%">`, "color-scheme: light dark",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestTheAgentsChartStacksEveryEditor(t *testing.T) {
	var editors []Row
	weeksByEditor := map[string][]Row{}
	for i := range colours + 2 {
		name := fmt.Sprint("editor", i)
		editors = append(editors, Row{Name: name})
		weeksByEditor[name] = []Row{{Name: "2026-W02", AI: 10}}
	}
	got := newAgentsChart(newCalendar([]Row{{Name: "2026-W02", Added: 100}}), editors, weeksByEditor)
	if diff := cmp.Diff([]string{"80", "60", "40", "20", "0"}, got.Ticks); diff != "" {
		t.Error(diff)
	}
	bars := got.Columns[0].Bars
	if len(bars) != colours+1 || bars[0] != (bar{"series1", 12.5}) || bars[colours] != (bar{"unknown", 25}) {
		t.Errorf("the bars are %v", bars)
	}
}

func TestALongTableFoldsItsLastRows(t *testing.T) {
	page := string(Render(Report{Authors: make([]Row, rowsShown+5)}))
	shown, folded, _ := strings.Cut(page, "<details><summary>5 more</summary>")
	if strings.Count(shown, `scope="row"`) != rowsShown || strings.Count(folded, `scope="row"`) != 5 {
		t.Error(page)
	}
}

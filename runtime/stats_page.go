package runtime

import "github.com/x7-code-line/x7/runtime/internal/page"

// HTML returns the result as one page, which needs no other file and runs no script.
func (s StatsResult) HTML() []byte {
	content := page.Report{
		Scope: s.scope, Total: pageRow("", s.Total), Warnings: s.Warnings,
		Weeks: pageRows(s.Weeks), Editors: pageRows(s.Editors), Models: pageRows(s.Models),
		Authors: pageRows(s.Authors), Repos: pageRows(s.Repos), WeeksByEditor: map[string][]page.Row{},
	}
	for _, folder := range s.folders {
		content.Folders = append(content.Folders, pageRow(folder.Names[0], folder.Figures))
	}
	for _, row := range s.editorsByWeek {
		week, editor := row.Names[0], row.Names[1]
		content.WeeksByEditor[editor] = append(content.WeeksByEditor[editor], pageRow(week, row.Figures))
	}
	if len(s.survival) > 0 {
		content.Survival = survivalRows(sumSurvival(s.survival))
	}
	return page.Render(content)
}

func pageRow(name string, f Figures) page.Row {
	return page.Row{Name: name, Commits: f.Commits, WithoutCount: f.WithoutCount, AI: f.AI, Added: f.Added, UpperBound: f.UpperBound}
}

func pageRows(groups []Group) []page.Row {
	rows := make([]page.Row, len(groups))
	for i, group := range groups {
		rows[i] = pageRow(group.Name, group.Figures)
	}
	return rows
}

func survivalRows(result SurvivalResult) []page.SurvivalRow {
	row := func(name, class string, lines Survivors) page.SurvivalRow {
		return page.SurvivalRow{Name: name, Class: class, Added: lines.Added, Surviving: lines.Surviving}
	}
	rows := []page.SurvivalRow{row("Humans", "human", result.Human), row("Agents", "agent", result.Agent)}
	for _, agent := range result.Agents {
		rows = append(rows, row(agent.Editor+", "+agent.Model, "agent part", agent.Survivors))
	}
	if result.Unknown.Added > 0 {
		rows = append(rows, row("Unknown", "unknown", result.Unknown))
	}
	return rows
}

package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/runtime"
)

// maxMarkdownRows keeps a table well within the 65,536 characters that GitHub allows a comment.
const maxMarkdownRows = 100

// countMarkdown sums up a range in GitHub's and GitLab's Markdown.
func countMarkdown(result runtime.CountResult) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Agents wrote %s of %d added lines\n", atMost(result.AI, result.UpperBound), result.Added)
	if result.Unknown > 0 {
		fmt.Fprintf(&out, "\nAgents may also have written the %d that come from commits with no count.\n", result.Unknown)
	}
	if len(result.Agents) > 0 {
		out.WriteString("\n| Editor | Model | Lines |\n|---|---|--:|\n")
	}
	for _, agent := range result.Agents[:min(len(result.Agents), maxMarkdownRows)] {
		fmt.Fprintf(&out, "| %s | %s | %d |\n", codeCell(agent.Editor), codeCell(agent.Model), agent.AI)
	}
	writeFileTable(&out, result)
	return out.String()
}

func writeFileTable(out *strings.Builder, result runtime.CountResult) {
	files := slices.Clone(result.Files)
	slices.SortStableFunc(files, func(a, b runtime.FileCount) int { return b.AI - a.AI })
	if len(files) > 0 {
		out.WriteString("\n| File | Agent | Added | By |\n|---|--:|--:|---|\n")
	}
	var rest runtime.Lines
	inNoFile := result.AI
	for i, file := range files {
		inNoFile -= file.AI
		if i < maxMarkdownRows {
			fmt.Fprintf(out, "| %s | %d | %d | %s |\n", codeCell(file.Path), file.AI, file.Added, editorsCell(file.Agents))
		} else {
			rest.AI += file.AI
			rest.Added += file.Added
		}
	}
	if len(files) > maxMarkdownRows {
		fmt.Fprintf(out, "| %d more files | %d | %d | |\n", len(files)-maxMarkdownRows, rest.AI, rest.Added)
	}
	if inNoFile > 0 {
		fmt.Fprintf(out, "| known only from trailers, which name no file | %s | | |\n", atMost(inNoFile, result.UpperBound))
	}
}

func editorsCell(agents []runtime.AgentLines) string {
	var cells []string
	for _, agent := range agents {
		cell := codeCell(agent.Editor)
		if !slices.Contains(cells, cell) {
			cells = append(cells, cell)
		}
	}
	return strings.Join(cells, ", ")
}

// codeCell writes a name as a code span, in which a forge sees no markup, link or @mention.
func codeCell(name string) string {
	// A table is split at each bar before code spans are read. Renderers differ on a backslash before an
	// escaped bar, so a space keeps the two apart.
	name = strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(oneLine(name))
	fence := "`"
	for strings.Contains(name, fence) {
		fence += "`"
	}
	if fence != "`" {
		name = " " + name + " "
	}
	return fence + name + fence
}

// atMost spells a count that may be only an upper bound.
func atMost(count int, isUpperBound bool) string {
	if isUpperBound {
		return "at most " + strconv.Itoa(count)
	}
	return strconv.Itoa(count)
}

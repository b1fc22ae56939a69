package yamldoc

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/problem"
)

// explainSyntaxError puts the parser's complaint in the terms of what people mistype.
func explainSyntaxError(doc *Document, err error) error {
	cause, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if rest, ok := strings.CutPrefix(cause, "line "); ok {
		number, after, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		cause = after
	}
	line = faultyLine(doc, cause, line)
	text := doc.lines[line-1]
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	hint := "check the quotes, brackets and indentation here"
	switch {
	case strings.Contains(indent, "\t"):
		cause, hint = "a tab indents this line", "YAML indents with spaces"
	case strings.HasPrefix(text, "<<<<<<<"):
		cause, hint = "a merge conflict starts here", "resolve it"
	case strings.HasPrefix(text, "```"):
		cause, hint = "this is a Markdown fence", "remove it"
	case line > 1 && problem.Lookalike(doc.lines[line-2]+text) != "":
		hint = "this line or the one above has " + problem.Lookalike(doc.lines[line-2]+text)
	case strings.Contains(cause, "escape") || strings.Contains(cause, "hexdecimal"):
		hint = "a backslash is special in double quotes: use single quotes, or / in a path"
	case strings.Contains(cause, "anchor") || strings.Contains(cause, "alphabetic or numeric"):
		hint = "put quotes around a value that starts with * or &"
	case strings.Contains(cause, "expected key") && (strings.Contains(text, `: "`) || strings.Contains(text, ": '")):
		hint = "check the indentation, and put the other kind of quotes around a value that only starts with a quoted part"
	case strings.Contains(cause, "expected ','"):
		hint = "close the brackets, and put quotes around an item that holds [ or {"
	case strings.Contains(cause, "mapping values"):
		hint = `check the indentation, and put quotes around a value that holds ": "`
	}
	return fmt.Errorf("%s:%d: %s; %s", doc.Path, line, cause, hint)
}

// faultyLine finds the line of a syntax error. The parser names the start of the enclosing block,
// the line before it, or none, so this looks for the shortest start of the file that fails alike.
func faultyLine(doc *Document, cause string, reportedLine int) int {
	low, high := min(max(reportedLine, 1), len(doc.lines)), len(doc.lines)
	for low < high {
		middle := (low + high) / 2
		var node yaml.Node
		err := yaml.Unmarshal([]byte(strings.Join(doc.lines[:middle], "")), &node)
		if err != nil && strings.HasSuffix(err.Error(), cause) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

package desired

import (
	"strings"
	"unicode"

	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/problem"
)

// resolveDisclose checks that git would read the declared line as a trailer.
func resolveDisclose(merged *layers.Merged, problems *problem.List) string {
	const keyCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-"
	line := strings.TrimSpace(merged.Config.Disclose)
	if line == "" {
		return ""
	}
	at := merged.Position("disclose")
	key, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	isTrailer := key != "" && value != "" && strings.Trim(strings.ToLower(key), keyCharacters) == ""
	fixedText := strings.NewReplacer("{editor}", "", "{model}", "").Replace(value)
	switch {
	case !isTrailer || strings.ContainsFunc(line, unicode.IsControl):
		problems.Fail(at, `disclose must be one trailer, such as "Assisted-by: {editor}:{model}", not %q; leave it out to add none`, line)
	case strings.EqualFold(key, "x7-ai-lines"):
		problems.Fail(at, "disclose cannot use the key x7-ai-lines, which holds the count: choose another, such as Assisted-by")
	case strings.ContainsAny(fixedText, "{}"):
		problems.Fail(at, "disclose can fill in only {editor} and {model}: %q", line)
	}
	return key + ": " + value
}

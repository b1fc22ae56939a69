package survey

import (
	"cmp"
	"regexp"

	"github.com/x7-code-line/x7/schemas"
)

// expandVariables pastes in the variables that are set, with no regard for quotes, as an editor
// does that expands them while it reads its settings.
func expandVariables(text string, m schemas.Machine) string {
	reference := regexp.MustCompile(`\$(\w+)|\$\{(\w+)\}`)
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		names := reference.FindStringSubmatch(found)
		return cmp.Or(m.Getenv(names[1]+names[2]), found)
	})
}

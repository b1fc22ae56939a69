package editorrules

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// Conducts holds the conduct of each editor that has been asked for, since building one is slow.
type Conducts map[string]schemas.Conduct

// Of returns an editor's conduct.
func (c Conducts) Of(editor *schemas.Editor) schemas.Conduct {
	if _, built := c[editor.Name]; !built {
		c[editor.Name] = editor.Conduct()
	}
	return c[editor.Name]
}

// UnmetRequirement says what a field must be, if object has it and it is something else.
// Otherwise it returns "".
func UnmetRequirement(field schemas.Field, object json.RawMessage) string {
	value := gjson.GetBytes(object, field.Path)
	switch {
	case !value.Exists():
		return ""
	case !field.AllowsType(value.Raw):
		firstType, _, _ := strings.Cut(field.Type, "|")
		return fmt.Sprintf("%s is %s; here it is %.60s", field.Path, inYAMLWords(firstType), value.Raw)
	case value.Type == gjson.String && !field.AllowsText(value.Str):
		return fmt.Sprintf("%s is one of %s; here it is %.60s", field.Path, strings.Join(field.Values, ", "), value.Raw)
	}
	return ""
}

// inYAMLWords describes a type of schemas.Field to someone who writes YAML.
func inYAMLWords(fieldType string) string {
	words := map[string]string{
		"string": "text", "boolean": "true or false", "number": "a number", "count": "a whole number",
		"positive": "a number above 0", "object": "a map", "array": "a list, in [ ]",
	}
	return cmp.Or(words[fieldType], fieldType)
}

// MatcherFault says why an editor cannot compile a matcher, or returns "". It asks Go's parser, and
// lets pass what only that parser rejects.
func MatcherFault(matcher, editorTitle string, dialect schemas.Matchers) string {
	_, err := syntax.Parse(matcher, syntax.Perl)
	fault, isInvalid := errors.AsType[*syntax.Error](err)
	if matcher == "*" || !isInvalid {
		return ""
	}
	switch fault.Code {
	case syntax.ErrInvalidPerlOp, syntax.ErrInvalidNamedCapture, syntax.ErrInvalidEscape, syntax.ErrInvalidRepeatSize:
		onlyInJavaScript := []string{"(?=", "(?!", "(?<=", "(?<!", `\1`, `\2`, `\3`, `\k`}
		needsJavaScript := slices.ContainsFunc(onlyInJavaScript, func(start string) bool { return strings.HasPrefix(fault.Expr, start) })
		if needsJavaScript && !dialect.JavaScript {
			return editorTitle + " has no look-around or back-references"
		}
		return ""
	case syntax.ErrMissingRepeatArgument:
		return "nothing to repeat; it is not a glob, so write .* for any text"
	}
	return string(fault.Code)
}

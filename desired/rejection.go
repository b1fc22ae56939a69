package desired

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// checkFields keeps native fields from overriding what x7 writes and recognises a handler by.
func (d declaration) checkFields(editor *schemas.Editor, fields map[string]any, object json.RawMessage) {
	ownKeys := map[string]string{"command": "run", "type": "run", "timeout": "timeout", "matcher": "matcher"}
	for system, key := range editor.Shape.CommandKeys {
		ownKeys[key] = system
	}
	typed, known := d.conduct(editor).Loading.Handlers["command"], slices.Clone(editor.Shape.HandlerKeys)
	for _, field := range typed {
		if !slices.Contains(known, field.Path) {
			known = append(known, field.Path)
		}
	}
	known = slices.DeleteFunc(known, func(field string) bool { return ownKeys[field] != "" })
	for field := range fields {
		at := d.where("fields", editor.Name, field)
		if key, own := ownKeys[field]; own {
			d.refuse(at, "x7 writes the field %q itself: use the hook's %s key", field, key)
		} else if !slices.Contains(known, field) {
			d.caution(at, "%s is not known to have the field %q; %s", editor.Title, field, advice(field, known))
		}
	}
	for _, field := range typed {
		if cause := misfit(field, object); cause != "" && ownKeys[field.Path] == "" {
			d.refuse(d.where("fields", editor.Name, field.Path), "%s rejects the hook unless %s", editor.Title, cause)
		}
	}
}

// conduct is built once for each editor that needs it.
func (l *loader) conduct(editor *schemas.Editor) schemas.Conduct {
	if _, ok := l.conducts[editor.Name]; !ok {
		l.conducts[editor.Name] = editor.Conduct()
	}
	return l.conducts[editor.Name]
}

// misfit says what a member of an object must be, if it is there and is something else.
func misfit(field schemas.Field, object json.RawMessage) string {
	value := gjson.GetBytes(object, field.Path)
	kinds := strings.Split(field.Type, "|")
	fits := map[string]bool{
		"": true, "null": value.Type == gjson.Null, "string": value.Type == gjson.String, "boolean": value.IsBool(),
		"number": value.Type == gjson.Number, "count": strings.Trim(value.Raw, "0123456789") == "",
		"object": value.IsObject(), "array": value.IsArray(),
	}
	switch {
	case !value.Exists():
	case !slices.ContainsFunc(kinds, func(kind string) bool { return fits[kind] }):
		words := map[string]string{
			"string": "text", "boolean": "true or false", "number": "a number", "count": "a whole number",
			"object": "a map", "array": "a list, in [ ]",
		}
		return fmt.Sprintf("%s is %s; here it is %.60s", field.Path, words[kinds[0]], value.Raw)
	case value.Type == gjson.String && len(field.Values) > 0 && !slices.Contains(field.Values, value.Str):
		return fmt.Sprintf("%s is one of %s; here it is %.60s", field.Path, strings.Join(field.Values, ", "), value.Raw)
	}
	return ""
}

// checkAgainst refuses what an editor that gets the hook, on these events, would reject.
func (d declaration) checkAgainst(editor *schemas.Editor, hook Hook, events []string) {
	shape, at := editor.Shape, d.where("timeout")
	if shape.MaxTimeout > 0 && hook.Timeout > shape.MaxTimeout {
		d.refuse(at, "timeout %s is past %s's limit of %s: lower it, or leave %s out of the hook's editors",
			d.config.Timeout, editor.Title, shape.MaxTimeout, editor.Name)
	}
	if shape.WholeTimeout && hook.Timeout%shape.TimeoutUnit != 0 {
		d.refuse(at, "%s drops its whole file unless a timeout is whole seconds: write %s",
			editor.Title, hook.Timeout.Truncate(shape.TimeoutUnit)+shape.TimeoutUnit)
	}
	for _, event := range events {
		if hook.Timeout > 0 {
			if limit := d.conduct(editor).Process.Limits[event].Max; limit > 0 && hook.Timeout > limit {
				d.caution(at, "%s stops a hook on %s after %s, whatever its timeout", editor.Title, event, limit)
			}
		}
		if hook.Matcher != "" && !slices.Contains(editor.Events.IgnoreMatcher, event) {
			if cause := matcherFault(hook.Matcher, d.conduct(editor).Matchers); cause != "" {
				d.refuse(d.where("matcher"), "matcher %q is not a valid regular expression: %s", hook.Matcher, strings.ReplaceAll(cause, "EDITOR", editor.Title))
			}
		}
	}
}

// matcherFault goes by Go's parser, and lets pass what only that one rejects.
func matcherFault(matcher string, dialect schemas.Matchers) string {
	_, err := syntax.Parse(matcher, syntax.Perl)
	var fault *syntax.Error
	if matcher == "*" || !errors.As(err, &fault) {
		return ""
	}
	switch fault.Code {
	case syntax.ErrInvalidPerlOp, syntax.ErrInvalidNamedCapture, syntax.ErrInvalidEscape, syntax.ErrInvalidRepeatSize:
		lacking := []string{"(?=", "(?!", "(?<=", "(?<!", `\1`, `\2`, `\3`, `\k`}
		if !dialect.JavaScript && slices.ContainsFunc(lacking, func(start string) bool { return strings.HasPrefix(fault.Expr, start) }) {
			return "EDITOR has no look-around or back-references"
		}
		return ""
	case syntax.ErrMissingRepeatArgument:
		return "nothing to repeat; it is not a glob, so write .* for any text"
	}
	return string(fault.Code)
}

package payload

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// An object is a JSON object that has been split into its members once, since a tool's output can
// make it long.
type object map[string]gjson.Result

func newObject(value gjson.Result) object { return value.Map() }

// get returns the value at a dotted path. The empty path stands for a field that is never sent.
func (o object) get(path string) gjson.Result {
	first, rest, nested := strings.Cut(path, ".")
	switch {
	case path == "":
		return gjson.Result{}
	case nested:
		return o[first].Get(rest)
	}
	return o[first]
}

// lookup returns the first string among the paths, and whether there is one.
func (o object) lookup(paths ...string) (string, bool) {
	for _, path := range paths {
		if value := o.get(path); value.Type == gjson.String {
			return value.Str, true
		}
	}
	return "", false
}

// text returns the first string among the paths, or "".
func (o object) text(paths ...string) string {
	text, _ := o.lookup(paths...)
	return text
}

// items returns the items of the lists at the paths.
func (o object) items(paths ...string) []gjson.Result {
	var items []gjson.Result
	for _, path := range paths {
		if list := o.get(path); list.IsArray() {
			items = append(items, list.Array()...)
		}
	}
	return items
}

func (o object) meets(condition schemas.Condition, m schemas.Machine) bool {
	value := o.get(condition.Field)
	text, present := value.String(), value.Type != gjson.Null
	if condition.Variable != "" {
		text = m.Getenv(condition.Variable)
		present = text != ""
	}
	if condition.Absent {
		return !present
	}
	if condition.Empty {
		return present && text == ""
	}
	return present && (condition.Is == "" || text == condition.Is) && strings.Contains(text, condition.Contains)
}

func (o object) meetsAny(conditions []schemas.Condition, m schemas.Machine) bool {
	return slices.ContainsFunc(conditions, func(c schemas.Condition) bool { return o.meets(c, m) })
}

func (o object) meetsAll(conditions []schemas.Condition, m schemas.Machine) bool {
	return !slices.ContainsFunc(conditions, func(c schemas.Condition) bool { return !o.meets(c, m) })
}

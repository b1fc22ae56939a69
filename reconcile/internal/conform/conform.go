// Package conform holds JSON against the fields of an editor's description. It touches nothing.
package conform

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Misfit is one way in which a document differs from its description.
type Misfit struct {
	Path  string
	At    *jsonedit.Node // the value, or the object that lacks it
	Cause string         // a clause, which starts with the path
}

// At returns the value at a dotted path; root itself for "".
func At(root *jsonedit.Node, path string) *jsonedit.Node {
	if path == "" {
		return root
	}
	return root.Member(strings.Split(path, ".")...)
}

// Word returns a string's text or another value's JSON, and "" for null or nothing.
func Word(n *jsonedit.Node) string {
	if n.Kind() == jsonedit.String || n.Kind() == jsonedit.Null {
		return n.Text()
	}
	return n.JSON()
}

// Check lists the fields that an object lacks, or has with the wrong type or value.
func Check(object *jsonedit.Node, fields []schemas.Field) []Misfit {
	var misfits []Misfit
	for _, field := range fields {
		parent, key := object, field.Path
		if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
			parent, key = At(object, key[:dot]), key[dot+1:]
		}
		value, cause := parent.Member(key), ""
		switch {
		case value == nil:
			if field.Required && parent.Kind() == jsonedit.Object {
				value, cause = parent, "is missing"
			}
		case !hasType(value, field.Type):
			cause = fmt.Sprintf("is %s, where %s is needed", describe(value), wanted(field.Type))
		case value.Kind() == jsonedit.String && field.Values != nil && !slices.Contains(field.Values, value.Text()):
			cause = fmt.Sprintf("is %.60q, where %s is needed", value.Text(), `"`+strings.Join(field.Values, `" or "`)+`"`)
		}
		if cause != "" {
			misfits = append(misfits, Misfit{field.Path, value, strconv.Quote(field.Path) + " " + cause})
		}
	}
	return misfits
}

// Strangers lists the members that no field names, in the object and in those of its members
// that the fields look into.
func Strangers(object *jsonedit.Node, fields []schemas.Field) []Misfit {
	return strangers(object, "", fields)
}

func strangers(object *jsonedit.Node, prefix string, fields []schemas.Field) []Misfit {
	var misfits []Misfit
	for _, member := range object.Children() {
		path := prefix + member.Key()
		switch {
		case !slices.ContainsFunc(fields, func(f schemas.Field) bool { return f.Path == path }):
			misfits = append(misfits, Misfit{path, member, fmt.Sprintf("%.60q is not a known key", path)})
		case member.Kind() == jsonedit.Object && slices.ContainsFunc(fields, func(f schemas.Field) bool { return strings.HasPrefix(f.Path, path+".") }):
			misfits = append(misfits, strangers(member, path+".", fields)...)
		}
	}
	return misfits
}

// describe names a value for a message: a number as it is, anything else by its kind.
func describe(n *jsonedit.Node) string {
	if n.Kind() == jsonedit.Number {
		return fmt.Sprintf("%.30s", n.JSON())
	}
	return string(n.Kind())
}

const (
	wholeNumber jsonedit.Kind = "a whole number"
	positive    jsonedit.Kind = "a number above 0"
)

func kindOf(name string) jsonedit.Kind {
	return map[string]jsonedit.Kind{
		"string": jsonedit.String, "number": jsonedit.Number, "count": wholeNumber, "positive": positive, "boolean": jsonedit.Bool,
		"object": jsonedit.Object, "array": jsonedit.List, "null": jsonedit.Null,
	}[name]
}

func hasType(value *jsonedit.Node, types string) bool {
	_, notWhole := strconv.ParseUint(value.JSON(), 10, 64)
	number, _ := strconv.ParseFloat(value.JSON(), 64)
	return types == "" || slices.ContainsFunc(strings.Split(types, "|"), func(name string) bool {
		return kindOf(name) == value.Kind() || kindOf(name) == wholeNumber && notWhole == nil || kindOf(name) == positive && number > 0
	})
}

func wanted(types string) string {
	var kinds []string
	for name := range strings.SplitSeq(strings.TrimSuffix(types, "|null"), "|") {
		kinds = append(kinds, string(kindOf(name)))
	}
	return strings.Join(kinds, " or ")
}

// Package conform checks JSON against the fields of an editor's description. It touches nothing.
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
	At    *jsonedit.Node // At is the value, or the object that lacks it.
	Cause string         // Cause is a clause that starts with the path.
}

// At returns the value at a dotted path. For "", it returns root itself.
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
		case !field.AllowsType(value.JSON()):
			cause = fmt.Sprintf("is %s, where %s is needed", describe(value), describeTypes(field.Type))
		case value.Kind() == jsonedit.String && !field.AllowsText(value.Text()):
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
	return unknownMembers(object, "", fields)
}

func unknownMembers(object *jsonedit.Node, prefix string, fields []schemas.Field) []Misfit {
	var misfits []Misfit
	for _, member := range object.Children() {
		path := prefix + member.Key()
		switch {
		case !slices.ContainsFunc(fields, func(f schemas.Field) bool { return f.Path == path }):
			misfits = append(misfits, Misfit{path, member, fmt.Sprintf("%.60q is not a known key", path)})
		case member.Kind() == jsonedit.Object && slices.ContainsFunc(fields, func(f schemas.Field) bool { return strings.HasPrefix(f.Path, path+".") }):
			misfits = append(misfits, unknownMembers(member, path+".", fields)...)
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

// describeTypes words a schemas.Field's Type for a message. It leaves out an allowed null, which nobody means to write.
func describeTypes(types string) string {
	words := map[string]string{
		"string": string(jsonedit.String), "number": string(jsonedit.Number), "boolean": string(jsonedit.Bool),
		"object": string(jsonedit.Object), "array": string(jsonedit.List), "null": string(jsonedit.Null),
		"count": "a whole number", "positive": "a number above 0",
	}
	var described []string
	for name := range strings.SplitSeq(strings.TrimSuffix(types, "|null"), "|") {
		described = append(described, words[name])
	}
	return strings.Join(described, " or ")
}

package mergedjson

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/dialect"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// warnOfRejection tells of what makes the editor ignore the file, and what x7 leaves since it is the
// user's. Of each kind it names the first.
func warnOfRejection(request format.Request, doc *jsonedit.Document, reader slotReader, notes *warnings) {
	editor, conduct := request.Editor, request.Editor.Conduct()
	check := rejectionCheck{editor: editor, doc: doc, warnings: notes, rejects: editor.Title + " rejects"}
	if conduct.Loading.Unconfirmed || conduct.Version == "" {
		check.rejects = editor.Title + " may reject"
	}
	check.syntax()
	if len(request.Want.Hooks) == 0 {
		return
	}
	check.keys()
	if conduct.Loading.Strict {
		check.handlers(reader)
	}
}

// rejectionCheck words the warnings about one file.
type rejectionCheck struct {
	editor   *schemas.Editor
	doc      *jsonedit.Document
	warnings *warnings
	// rejects starts each warning, as in "Codex rejects".
	rejects string
}

// syntax warns of departures from standard JSON. An empty file needs no warning, since x7 has just filled it.
func (c rejectionCheck) syntax() {
	for _, fault := range dialect.Faults(c.editor, c.doc) {
		switch {
		case fault.Kind == dialect.BOM && c.editor.Rules.AcceptsBOM:
			c.warnings.addf("%s reads a file that starts with a byte order mark (BOM), but %s may not: save it as UTF-8 without one",
				c.editor.Title, fault.MayAffect)
		case fault.Kind == dialect.BOM:
			c.warnings.addf("%s a file that starts with a byte order mark (BOM): save it as UTF-8 without one", c.rejects)
		case fault.Kind == dialect.Comment:
			c.warnings.addf("%s a file with comments: remove them, from line %d on", c.rejects, fault.Line)
		case fault.Kind == dialect.TrailingComma:
			c.warnings.addf("%s a file with a trailing comma: remove the one on line %d", c.rejects, fault.Line)
		}
	}
}

// keys warns of a top-level key, a version or an event that the editor does not take.
func (c rejectionCheck) keys() {
	root, rules, shape := c.doc.Root(), c.editor.Rules, c.editor.Shape
	stray := firstWhere(root.Children(), func(n *jsonedit.Node) bool {
		return rules.TopLevelKeys != nil && !slices.Contains(rules.TopLevelKeys, n.Key())
	})
	if stray != nil {
		c.warnings.addf("%s a file with the top-level key %q: remove it from line %d", c.rejects, stray.Key(), stray.Line())
	}
	if version := root.Member(shape.Keys.Version); shape.Version > 0 && version != nil && version.Kind() != jsonedit.Number {
		c.warnings.addf("%s a file whose %q is not a number: correct line %d", c.rejects, shape.Keys.Version, version.Line())
	}
	known := c.editor.Events.Native()
	unknown := firstWhere(root.Member(hooksPath(shape)...).Children(), func(n *jsonedit.Node) bool {
		return rules.DropsUnknownEvent && n.Kind() == jsonedit.List && !slices.Contains(known, n.Key())
	})
	if unknown != nil {
		c.warnings.addf("%s a file with an event that it does not know: check %q on line %d", c.rejects, unknown.Key(), unknown.Line())
	}
}

// handlers warns of the common slips in the user's own handlers that would stop x7's too.
func (c rejectionCheck) handlers(reader slotReader) {
	var slots []*slot
	for _, event := range c.editor.Events.Native() {
		slots = append(slots, reader.read(event)...)
	}
	shape := c.editor.Shape
	untyped := firstWhere(slots, func(s *slot) bool { return shape.Typed && s.node.Member(shape.Keys.Type) == nil })
	if untyped != nil {
		c.warnings.addf(`%s a file with a hook that has no type: add %q: "command" to the one on line %d`, c.rejects, shape.Keys.Type, untyped.node.Line())
	}
	fractional := firstWhere(slots, func(s *slot) bool {
		timeout := s.node.Member(shape.Keys.Timeout)
		return shape.WholeTimeout && timeout.Kind() != jsonedit.Null && strings.Trim(timeout.JSON(), "0123456789") != ""
	})
	if fractional != nil {
		c.warnings.addf("%s a file with a timeout that is not a whole number: correct line %d", c.rejects, fractional.node.Member(shape.Keys.Timeout).Line())
	}
}

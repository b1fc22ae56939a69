package editorfile

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// warnOfRejection tells of what makes the editor ignore the file, and x7 leaves since it is not x7's.
// Of each kind it names the first.
func (p *pass) warnOfRejection() {
	rules, dialect, conduct := p.editor.Rules, p.doc.Dialect, p.editor.Conduct()
	loading, rejects := conduct.Loading, p.editor.Title+" rejects"
	if loading.Unconfirmed || conduct.Version == "" {
		rejects = p.editor.Title + " may reject"
	}
	if dialect.BOM && loading.BOMCaveat != "" {
		p.warn("%s reads a file that starts with a byte order mark (BOM), but %s may not: save it as UTF-8 without one",
			p.editor.Title, loading.BOMCaveat)
	}
	if dialect.BOM && !rules.AcceptsBOM {
		p.warn("%s a file that starts with a byte order mark (BOM): save it as UTF-8 without one", rejects)
	}
	if dialect.CommentLine > 0 && !rules.AcceptsComments {
		p.warn("%s a file with comments: remove them, from line %d on", rejects, dialect.CommentLine)
	}
	if dialect.TrailingCommaLine > 0 {
		p.warn("%s a file with a trailing comma: remove the one on line %d", rejects, dialect.TrailingCommaLine)
	}
	if len(p.want.handlers) == 0 {
		return
	}
	root := p.doc.Root()
	if stray := first(root.Children(), func(n *jsonedit.Node) bool {
		return rules.TopLevelKeys != nil && !slices.Contains(rules.TopLevelKeys, n.Key())
	}); stray != nil {
		p.warn("%s a file with the top-level key %q: remove it from line %d", rejects, stray.Key(), stray.Line())
	}
	if version := root.Member(versionKey); p.editor.Shape.Version > 0 && version != nil && version.Kind() != jsonedit.Number {
		p.warn("%s a file whose %q is not a number: correct line %d", rejects, versionKey, version.Line())
	}
	known := p.editor.Events.Native()
	if unknown := first(p.peek(p.hooksPath()).Children(), func(n *jsonedit.Node) bool {
		return rules.DropsUnknownEvent && n.Kind() == jsonedit.List && !slices.Contains(known, n.Key())
	}); unknown != nil {
		p.warn("%s a file with an event that it does not know: check %q on line %d", rejects, unknown.Key(), unknown.Line())
	}
	if loading.Strict {
		p.warnOfHandlers(rejects, known)
	}
}

// warnOfHandlers tells of the common slips in the user's own handlers that would stop x7's too.
func (p *pass) warnOfHandlers(rejects string, events []string) {
	var slots []*slot
	for _, event := range events {
		slots = append(slots, p.slots(event)...)
	}
	shape := p.editor.Shape
	if s := first(slots, func(s *slot) bool { return shape.Typed && s.node.Member(typeKey) == nil }); s != nil {
		p.warn(`%s a file with a hook that has no type: add "type": "command" to the one on line %d`, rejects, s.node.Line())
	}
	if s := first(slots, func(s *slot) bool {
		timeout := s.node.Member(timeoutKey)
		return shape.WholeTimeout && timeout.Kind() != jsonedit.Null && strings.Trim(timeout.JSON(), "0123456789") != ""
	}); s != nil {
		p.warn("%s a file with a timeout that is not a whole number: correct line %d", rejects, s.node.Member(timeoutKey).Line())
	}
}

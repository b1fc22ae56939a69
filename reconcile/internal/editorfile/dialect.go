package editorfile

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// warnOfRejection tells of what makes the editor ignore the file, and x7 leaves since it is not x7's.
// Of each kind it names the first.
func (p *pass) warnOfRejection() {
	rules, dialect, loading := p.editor.Rules, p.doc.Dialect, p.editor.Conduct().Loading
	rejects := p.editor.Title + " rejects"
	if loading.Unconfirmed {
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
}

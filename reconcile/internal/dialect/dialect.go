// Package dialect says which departures from standard JSON make an editor ignore a file. The planner
// warns of them and the doctor reports them. It touches nothing.
package dialect

import (
	"cmp"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Kind is one way in which a file departs from standard JSON.
type Kind int

// The kinds of Fault.
const (
	BOM Kind = iota
	Comment
	TrailingComma
	Empty
)

// Fault is one reason for an editor to ignore a file.
type Fault struct {
	Kind Kind
	Line int // Line is 0 for a fault of the whole file.
	// MayAffect names the client that is thought to ignore the file. It is "" if the editor is known to.
	MayAffect string
	// Cause is a clause about the file, and Fix is a sentence.
	Cause, Fix string
}

// Faults returns what the editor does not accept in a JSON document, with the first line of each kind.
func Faults(editor *schemas.Editor, document *jsonedit.Document) []Fault {
	loading, rules, found := editor.Conduct().Loading, editor.Rules, document.Dialect
	unconfirmed := ""
	if loading.Unconfirmed {
		unconfirmed = editor.Title
	}
	var faults []Fault
	if found.BOM && (!rules.AcceptsBOM || loading.BOMCaveat != "") {
		faults = append(faults, Fault{
			Kind: BOM, Line: 1, MayAffect: cmp.Or(loading.BOMCaveat, unconfirmed),
			Cause: "it starts with a byte order mark (BOM)", Fix: "Save it as UTF-8 without a BOM.",
		})
	}
	if found.CommentLine > 0 && !rules.AcceptsComments {
		faults = append(faults, Fault{
			Kind: Comment, Line: found.CommentLine, MayAffect: unconfirmed,
			Cause: "it has a comment, which JSON does not allow", Fix: "Remove every comment.",
		})
	}
	if found.TrailingCommaLine > 0 {
		faults = append(faults, Fault{
			Kind: TrailingComma, Line: found.TrailingCommaLine,
			Cause: "it has a trailing comma, which JSON does not allow", Fix: "Remove the comma.",
		})
	}
	if document.Root() == nil && !loading.AcceptsEmpty {
		faults = append(faults, Fault{Kind: Empty, MayAffect: unconfirmed, Cause: "it is empty", Fix: "Write {} in it, or delete it."})
	}
	return faults
}

package reconcile

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
)

// Action is what happens to a file.
type Action string

// A file is created, updated or deleted.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is one file's part in a plan.
type Change struct {
	// Path is absolute. For an editor's file, it is the final target of any symlinks.
	Path   string
	Action Action
	Why    string
	// OwnFile marks x7's bookkeeping, and a script that x7 writes whole and that runs nothing but x7. It is
	// not set in a plan that was read from a file.
	OwnFile bool

	step journal.Step
}

func changeOf(step journal.Step) Change {
	return Change{Path: step.Path, Action: Action(step.Action()), Why: step.Why, step: step}
}

// purgeOf describes a file that a purge deletes without reading it.
func purgeOf(path string) Change {
	unread := journal.Version{Entry: entry.Entry{Kind: entry.File}, Sum: "unknown"}
	change := changeOf(journal.Step{Path: path, Before: unread, Why: "purged; undo cannot bring it back"})
	change.OwnFile = true
	return change
}

// Diff returns the change as a unified diff. A link or a binary is described, not shown. The text
// is the file's own, so it may hold control characters.
func (c Change) Diff() string {
	before, after := c.step.Before, c.step.After
	from := c.Path
	if strings.ContainsFunc(from, unicode.IsControl) {
		from = strconv.Quote(from) // Git does the same, so that a name cannot pass for a line of the diff.
	}
	to := from
	var out strings.Builder
	switch {
	case c.Action == Create:
		from = "/dev/null"
	case c.Action == Delete:
		to = "/dev/null"
	case before.Mode != after.Mode && before.Mode != 0 && after.Mode != 0:
		fmt.Fprintf(&out, "old mode %04o\nnew mode %04o\n", before.Mode.Perm(), after.Mode.Perm())
	}
	out.WriteString(udiff.Unified(from, to, diffText(before), diffText(after)))
	if out.Len() == 0 {
		return fmt.Sprintf("--- %s\n+++ %s\n", from, to)
	}
	return out.String()
}

// diffText returns the text that stands for a version in a diff.
func diffText(v journal.Version) string {
	switch {
	case v.Kind == entry.Link:
		return "(a link to " + v.Target + ")\n"
	case v.Source != "":
		return "(a copy of " + v.Source + ")\n"
	case v.Sum != "":
		return "(content not shown)\n"
	case bytes.IndexByte(v.Data, 0) >= 0:
		return fmt.Sprintf("(%d bytes that are not text)\n", len(v.Data))
	}
	return strings.ToValidUTF8(string(v.Data), string(utf8.RuneError))
}

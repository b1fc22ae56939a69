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

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is one file's part in a plan.
type Change struct {
	Path   string // absolute; the final target of any symlinks to an editor's file
	Action Action
	Why    string

	step journal.Step
}

func changeOf(step journal.Step) Change {
	change := Change{Path: step.Path, Action: Update, Why: step.Why, step: step}
	if step.Before.Kind == entry.Absent {
		change.Action = Create
	} else if step.After.Kind == entry.Absent {
		change.Action = Delete
	}
	return change
}

// Diff returns the change as a unified diff. A link or a binary is described, not shown. The text
// is the file's own, so it may hold control characters.
func (c Change) Diff() string {
	before, after := c.step.Before, c.step.After
	from := c.Path
	if strings.ContainsFunc(from, unicode.IsControl) {
		from = strconv.Quote(from) // as git does, so that a name cannot pass for a line of the diff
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
	out.WriteString(udiff.Unified(from, to, shown(before), shown(after)))
	if out.Len() == 0 {
		return fmt.Sprintf("--- %s\n+++ %s\n", from, to)
	}
	return out.String()
}

func shown(v journal.Version) string {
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

package mergedjson

import (
	"cmp"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// eventEdits changes the list under one event. What goes and what is new wait for finish, so that
// a new handler can take the place of one that has gone.
type eventEdits struct {
	editor   *schemas.Editor
	event    string
	file     *tree
	warnings *warnings

	dropped []*slot
	added   []format.Handler
}

func (e *eventEdits) path() jsonedit.Path { return hooksPath(e.editor.Shape).Key(e.event) }

func (e *eventEdits) drop(s *slot)         { e.dropped = append(e.dropped, s) }
func (e *eventEdits) add(h format.Handler) { e.added = append(e.added, h) }

// change turns a slot into h where it stands. Of the fields that h lacks, only the stale ones go.
func (e *eventEdits) change(s *slot, h format.Handler, stale []string) {
	matcherKey := e.editor.Shape.Keys.Matcher
	differs := !comparer{e.editor}.sameMatcher(s.Handler, h)
	if differs && s.sharesGroup {
		// The matcher is also that of the others in its group.
		e.drop(s)
		e.add(h)
		return
	}
	if differs && h.Matcher != "" {
		s.group.Set(matcherKey, jsonedit.Quote(h.Matcher))
	} else if differs || (s.legacy && !s.sharesGroup && h.Matcher == "") {
		s.group.Member(matcherKey).Remove()
	}
	revised, want := object{json: s.node.JSON()}, jsonedit.Value(h.Fields)
	for _, key := range stale {
		if want.Member(key) == nil {
			revised.delete(key)
		}
	}
	for _, field := range want.Children() {
		if !(comparer{e.editor}).sameField(field.Key(), s.node, want) {
			revised.set(field.Key(), field.JSON())
		}
	}
	s.node.Become(e.file.jsonOf(revised))
}

// finish removes the dropped handlers and inserts the added ones.
func (e *eventEdits) finish() {
	// Going backwards, a group is left to hold a place only if something after it stays.
	slices.SortFunc(e.dropped, func(a, b *slot) int { return cmp.Compare(b.position, a.position) })
	for _, s := range e.dropped {
		e.remove(s)
	}
	for _, h := range e.added {
		e.insert(h)
	}
	if len(e.dropped) == 0 {
		return
	}
	list := e.file.at(e.path())
	for e.isPlaceholder(list.Last()) {
		list.Last().Remove() // Nothing is left for it to keep in place.
	}
	e.file.markLostAValue(e.path())
	if !e.file.knows(e.path()) && isBlank(list) {
		e.file.markCreated(e.path()) // Whoever made it, an event goes with its last hook.
	}
}

// remove takes a handler out. Its emptied group goes too, unless later groups must keep their positions.
func (e *eventEdits) remove(s *slot) {
	shape := e.editor.Shape
	if shape.Positional && s.node.Next() != nil {
		e.warnings.addf("removing %q from its group on %s moves the hooks after it, and %s skips a hook that has moved until you trust it again",
			s.Command, e.event, e.editor.Title)
	}
	s.node.Remove()
	switch {
	case !shape.Grouped || !e.isVacant(s.group):
	case shape.Positional && s.group.Next() != nil:
		s.group.Member(shape.Keys.Matcher).Remove()
	default:
		s.group.Remove()
	}
}

// isVacant reports whether a group has no handler, and nothing else of the user's.
func (e *eventEdits) isVacant(group *jsonedit.Node) bool {
	keys := e.editor.Shape.Keys
	list := group.Member(keys.Group)
	return list.Kind() == jsonedit.List && isBlank(list) && !group.HasComment() &&
		!slices.ContainsFunc(group.Children(), func(n *jsonedit.Node) bool { return n != list && n.Key() != keys.Matcher })
}

// insert puts a handler into the first placeholder, or else at the end of the event.
func (e *eventEdits) insert(h format.Handler) {
	keys := e.editor.Shape.Keys
	list := e.file.ensure(e.path(), jsonedit.List)
	if group := firstWhere(list.Children(), e.isPlaceholder); group != nil && group.Next() != nil {
		if h.Matcher != "" {
			group.Set(keys.Matcher, jsonedit.Quote(h.Matcher))
		}
		group.Member(keys.Group).Append(h.Fields)
		return
	}
	entry := object{json: h.Fields}
	if e.editor.Shape.Grouped {
		entry.json = "{}"
	}
	if h.Matcher != "" {
		entry.set(keys.Matcher, jsonedit.Quote(h.Matcher))
	}
	if e.editor.Shape.Grouped {
		entry.set(keys.Group, "["+h.Fields+"]")
	}
	list.Append(e.file.jsonOf(entry))
}

// isPlaceholder reports whether a group is the {"hooks": []} that keeps later ones in their places.
// It outlives x7's record, so it is known by its shape.
func (e *eventEdits) isPlaceholder(group *jsonedit.Node) bool {
	return e.editor.Shape.Positional && e.isVacant(group) && group.Member(e.editor.Shape.Keys.Matcher) == nil
}

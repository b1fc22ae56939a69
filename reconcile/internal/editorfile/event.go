package editorfile

import (
	"cmp"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// eventEdits changes the list under one event. What goes and what is new wait for finish, so that
// a new handler can take the place of one that has gone.
type eventEdits struct {
	*pass
	event string

	dropped []*slot
	added   []handler
}

func (e *eventEdits) path() jsonedit.Path { return e.hooksPath().Key(e.event) }

func (e *eventEdits) drop(s *slot)  { e.dropped = append(e.dropped, s) }
func (e *eventEdits) add(h handler) { e.added = append(e.added, h) }

// change turns a slot into h where it stands. Of the fields that h lacks, only the stale ones go.
func (e *eventEdits) change(s *slot, h handler, stale []string) {
	differs := !e.sameMatcher(s.handler, h)
	if differs && s.shared {
		// The matcher is also that of the others in its group.
		e.drop(s)
		e.add(h)
		return
	}
	if differs && h.Matcher != "" {
		s.holder.Set(matcherKey, jsonedit.Quote(h.Matcher))
	} else if differs || s.legacy && !s.shared && h.Matcher == "" {
		s.holder.Member(matcherKey).Remove()
	}
	revised, want := object{json: s.node.JSON()}, jsonedit.Value(h.Fields)
	for _, key := range stale {
		if want.Member(key) == nil {
			revised.delete(key)
		}
	}
	for _, field := range want.Children() {
		revised.set(field.Key(), field.JSON())
	}
	s.node.Become(e.built(revised))
}

func (e *eventEdits) finish() {
	// Going backwards, a group is left to hold a place only if something after it stays.
	slices.SortFunc(e.dropped, func(a, b *slot) int { return cmp.Compare(b.order, a.order) })
	for _, s := range e.dropped {
		e.takeOut(s)
	}
	for _, h := range e.added {
		e.putIn(h)
	}
	if len(e.dropped) == 0 {
		return
	}
	list := e.peek(e.path())
	for e.isPlaceholder(list.Last()) {
		list.Last().Remove() // nothing is left for it to keep in place
	}
	e.thinned[id(e.path())] = true
	if _, known := e.origins[id(e.path())]; !known && hollow(list) {
		e.markMade(e.path()) // whoever made it, an event goes with its last hook
	}
}

func (e *eventEdits) takeOut(s *slot) {
	shape := e.editor.Shape
	if shape.Positional && s.node.Next() != nil {
		e.warn("removing %q from its group on %s moves the hooks after it, and %s skips a hook that has moved until you trust it again",
			s.Command, e.event, e.editor.Title)
	}
	s.node.Remove()
	switch {
	case !shape.Grouped || !vacant(s.holder):
	case shape.Positional && s.holder.Next() != nil:
		s.holder.Member(matcherKey).Remove()
	default:
		s.holder.Remove()
	}
}

// vacant reports whether a group has no handler, and nothing else of the user's.
func vacant(group *jsonedit.Node) bool {
	list := group.Member(groupKey)
	return list.Kind() == jsonedit.List && hollow(list) && !group.HasComment() &&
		!slices.ContainsFunc(group.Children(), func(n *jsonedit.Node) bool { return n != list && n.Key() != matcherKey })
}

func (e *eventEdits) putIn(h handler) {
	list := e.ensure(e.path(), jsonedit.List)
	if group := first(list.Children(), e.isPlaceholder); group != nil && group.Next() != nil {
		if h.Matcher != "" {
			group.Set(matcherKey, jsonedit.Quote(h.Matcher))
		}
		group.Member(groupKey).Append(h.Fields)
		return
	}
	entry := object{json: h.Fields}
	if e.editor.Shape.Grouped {
		entry.json = "{}"
	}
	if h.Matcher != "" {
		entry.set(matcherKey, jsonedit.Quote(h.Matcher))
	}
	if e.editor.Shape.Grouped {
		entry.set(groupKey, "["+h.Fields+"]")
	}
	list.Append(e.built(entry))
}

// isPlaceholder reports whether a group is the {"hooks": []} that keeps later ones in their places.
// It outlives x7's record, so it is known by its shape.
func (p *pass) isPlaceholder(group *jsonedit.Node) bool {
	return p.editor.Shape.Positional && vacant(group) && group.Member(matcherKey) == nil
}

// built returns an object's JSON, and fails the pass if it could not be built.
func (p *pass) built(o object) string {
	p.err = cmp.Or(p.err, o.err)
	return o.json
}

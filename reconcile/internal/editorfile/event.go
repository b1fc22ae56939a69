package editorfile

import (
	"cmp"
	"slices"

	"github.com/tidwall/sjson"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// eventEdits changes the list under one event. Whatever would move an index waits for finish.
type eventEdits struct {
	*pass
	event string
	path  jsonedit.Path

	dropped []*slot
	added   []handler
}

func (e *eventEdits) drop(s *slot)  { e.dropped = append(e.dropped, s) }
func (e *eventEdits) add(h handler) { e.added = append(e.added, h) }

// change turns a slot into h where it stands. Of the fields that h lacks, only the stale ones go.
func (e *eventEdits) change(s *slot, h handler, stale []string) {
	holder := e.path.Index(s.entry)
	path := holder
	if e.editor.Shape.Grouped {
		path = holder.Key(groupKey).Index(s.index)
	}
	switch differs := !e.sameMatcher(s.handler, h); {
	case differs && s.shared:
		// The matcher is also that of the others in its group.
		e.drop(s)
		e.add(h)
		return
	case differs && h.Matcher != "":
		e.set(holder.Key(matcherKey), jsonedit.Quote(h.Matcher))
	case differs, s.legacy && !s.shared && h.Matcher == "":
		e.remove(holder.Key(matcherKey))
	}
	have, want := jsonedit.Value(s.Fields), jsonedit.Value(h.Fields)
	for _, field := range want.Children() {
		if !jsonedit.Equal(have.Member(field.Key).JSON, field.JSON) {
			e.set(path.Key(field.Key), field.JSON)
		}
	}
	for _, key := range stale {
		if have.Member(key).Kind != jsonedit.Absent && want.Member(key).Kind == jsonedit.Absent {
			e.remove(path.Key(key))
		}
	}
}

func (e *eventEdits) finish() {
	slices.SortFunc(e.dropped, func(a, b *slot) int { return cmp.Or(b.entry-a.entry, b.index-a.index) })
	for _, s := range e.dropped {
		e.takeOut(s)
	}
	for _, h := range e.added {
		e.putIn(h)
	}
	if len(e.dropped) == 0 || !slices.Contains(e.record.Placeholders, e.event) {
		return
	}
	groups := e.find(e.path).Children()
	for len(groups) > 0 && e.vacant(groups[len(groups)-1]) && e.err == nil {
		e.remove(e.path.Index(len(groups) - 1))
		groups = e.find(e.path).Children()
	}
	if !slices.ContainsFunc(groups, e.vacant) {
		e.record.Placeholders = slices.DeleteFunc(e.record.Placeholders, func(event string) bool { return event == e.event })
	}
}

func (e *eventEdits) takeOut(s *slot) {
	holder, shape := e.path.Index(s.entry), e.editor.Shape
	if !shape.Grouped {
		e.remove(holder)
		return
	}
	if shape.Positional && s.index+1 < len(itemsOf(e.find(holder))) {
		e.warn("removing %q from its group on %s moves the hooks after it, and %s skips a hook that has moved until you trust it again",
			s.Command, e.event, e.editor.Title)
	}
	e.remove(holder.Key(groupKey).Index(s.index))
	switch {
	case !e.vacant(e.find(holder)):
	case shape.Positional && s.entry+1 < len(e.find(e.path).Children()):
		e.remove(holder.Key(matcherKey))
		e.markPlaceholder(e.event)
	default:
		e.remove(holder)
	}
}

func (p *pass) markPlaceholder(event string) {
	if !slices.Contains(p.record.Placeholders, event) {
		p.record.Placeholders = append(p.record.Placeholders, event)
	}
}

// vacant reports whether a group has no handler, and nothing else of the user's.
func (p *pass) vacant(group jsonedit.Node) bool {
	list := group.Member(groupKey)
	return list.Kind == jsonedit.List && p.hollow(list) && !p.doc.HasComment(group) &&
		!slices.ContainsFunc(group.Children(), func(n jsonedit.Node) bool { return n.Key != groupKey && n.Key != matcherKey })
}

func (e *eventEdits) putIn(h handler) {
	if i := e.placeholder(); i >= 0 {
		if h.Matcher != "" {
			e.set(e.path.Index(i).Key(matcherKey), jsonedit.Quote(h.Matcher))
		}
		e.append(e.path.Index(i).Key(groupKey), h.Fields)
		return
	}
	entry, err := h.Fields, error(nil)
	if e.editor.Shape.Grouped {
		entry = "{}"
	}
	if h.Matcher != "" {
		entry, err = sjson.SetRaw(entry, matcherKey, jsonedit.Quote(h.Matcher))
	}
	if e.editor.Shape.Grouped && err == nil {
		entry, err = sjson.SetRaw(entry, groupKey, "["+h.Fields+"]")
	}
	e.err = cmp.Or(e.err, err)
	e.append(e.path, entry)
}

// placeholder returns the index of a group that only keeps a later one in its place, or -1.
func (e *eventEdits) placeholder() int {
	groups := e.find(e.path).Children()
	if !e.editor.Shape.Positional || len(groups) == 0 {
		return -1
	}
	return slices.IndexFunc(groups[:len(groups)-1], func(n jsonedit.Node) bool { return e.vacant(n) && len(n.Children()) == 1 })
}

package mergedjson

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// slot is a handler that stands in the file. Its Handler has no Fields: asFound supplies them.
type slot struct {
	format.Handler
	node *jsonedit.Node
	// group holds the matcher. Where the editor has no groups, it is node itself.
	group *jsonedit.Node
	// position counts the event's handlers from 0.
	position    int
	sharesGroup bool
	// legacy is set if x7-code-line wrote the handler.
	legacy bool
	// otherClaim is another base's claim on the slot, or nil.
	otherClaim *format.Claim
	// matched is set once a claim or a wanted handler has been paired with the slot.
	matched bool
}

// slotReader reads the handlers in the file, and tells whose they are.
type slotReader struct {
	request format.Request
	file    *tree
	compare comparer
}

// read returns the handlers of an event. It passes over an entry of a shape that x7 never writes.
func (r slotReader) read(event string) []*slot {
	return slices.DeleteFunc(r.readAll(event), func(s *slot) bool { return s.Command == "" })
}

// readAll also returns the entries that have no command.
func (r slotReader) readAll(event string) []*slot {
	shape := r.request.Editor.Shape
	var slots []*slot
	for _, group := range itemsOf(r.file.at(hooksPath(shape).Key(event))) {
		nodes := []*jsonedit.Node{group}
		if shape.Grouped {
			nodes = itemsOf(group.Member(shape.Keys.Group))
		}
		matcher := group.Member(shape.Keys.Matcher).Text()
		for _, node := range nodes {
			call := format.NewCall(shape.Keys, node.Member(shape.Keys.Command).Text(), func(key string) string { return node.Member(key).JSON() })
			s := &slot{
				Handler: format.Handler{Event: event, Matcher: matcher, Call: call},
				node:    node, group: group, position: len(slots), sharesGroup: len(nodes) > 1,
			}
			r.markCounting(s)
			slots = append(slots, s)
		}
	}
	r.markOtherClaims(event, slots)
	return slots
}

func itemsOf(list *jsonedit.Node) []*jsonedit.Node {
	if list.Kind() != jsonedit.List {
		return nil
	}
	return list.Children()
}

// markCounting recognises a counting hook by parsing it, or by a Record where its binary has a name of its own.
func (r slotReader) markCounting(s *slot) {
	if invocation, ok := command.Recognise(s.Command, r.request.Want.Binary); ok {
		s.Counting = invocation.Counting()
		s.legacy = invocation.Legacy && s.Counting != ""
		return
	}
	for _, record := range r.request.Records() {
		if i := slices.IndexFunc(record.Handlers, func(c format.Claim) bool { return c.Counting != "" && c.Command == s.Command }); i >= 0 {
			s.Counting = record.Handlers[i].Counting
		}
	}
}

// markOtherClaims notes the other bases' claims. Of several on one slot, it prefers one that the slot satisfies.
func (r slotReader) markOtherClaims(event string, slots []*slot) {
	for _, other := range r.request.Others {
		for i, claim := range other.Handlers {
			if claim.Event != event {
				continue
			}
			s := r.compare.findClaimed(claim, slots, func(*slot) bool { return true })
			if s != nil && (s.otherClaim == nil || r.compare.satisfies(s, claim.Handler)) {
				s.otherClaim = &other.Handlers[i]
			}
		}
	}
}

// asFound returns all that is needed to put a slot's handler back.
func (r slotReader) asFound(s *slot) format.Handler {
	found, fields := s.Handler, object{json: s.node.JSON()}
	if s.group == s.node {
		fields.delete(r.request.Editor.Shape.Keys.Matcher)
	}
	found.Fields = r.file.jsonOf(fields)
	return found
}

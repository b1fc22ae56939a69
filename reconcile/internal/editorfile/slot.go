package editorfile

import (
	"maps"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// slot is a handler that stands in the file.
type slot struct {
	handler
	node   *jsonedit.Node
	holder *jsonedit.Node // what has its matcher: its group, or node where there are no groups
	order  int            // among the event's handlers
	shared bool           // its group has other handlers
	legacy bool           // x7-code-line wrote it

	heldBy *claim // another base's claim on it
	taken  bool   // its fate is decided
}

func (p *pass) hooksPath() jsonedit.Path {
	if p.editor.Shape.HooksKey == "" {
		return nil
	}
	return jsonedit.Path{p.editor.Shape.HooksKey}
}

// slots reads the handlers of an event. An entry of a shape that x7 never writes is passed over.
func (p *pass) slots(event string) []*slot {
	var slots []*slot
	for _, holder := range itemsOf(p.peek(p.hooksPath().Key(event))) {
		nodes := []*jsonedit.Node{holder}
		if p.editor.Shape.Grouped {
			nodes = itemsOf(holder.Member(groupKey))
		}
		matcher := holder.Member(matcherKey).Text()
		for _, node := range nodes {
			if h := (handler{Event: event, Matcher: matcher, call: callOf(node)}); h.Command != "" {
				s := &slot{handler: h, node: node, holder: holder, order: len(slots), shared: len(nodes) > 1}
				p.recognise(s)
				slots = append(slots, s)
			}
		}
	}
	for _, other := range p.others {
		for i, c := range other.Handlers {
			if c.Event != event {
				continue
			}
			if s := p.locate(c, slots, func(*slot) bool { return true }); s != nil && (s.heldBy == nil || p.satisfies(s, c.handler)) {
				s.heldBy = &other.Handlers[i]
			}
		}
	}
	return slots
}

func itemsOf(list *jsonedit.Node) []*jsonedit.Node {
	if list.Kind() != jsonedit.List {
		return nil
	}
	return list.Children()
}

// asFound returns all that is needed to put a slot's handler back.
func (p *pass) asFound(s *slot) handler {
	found, fields := s.handler, object{json: s.node.JSON()}
	if s.holder == s.node {
		fields.delete(matcherKey)
	}
	found.Fields = p.built(fields)
	return found
}

// recognise marks a counting hook: by parsing, or by a record where its binary has a name of its own.
func (p *pass) recognise(s *slot) {
	if ours, ok := command.Recognise(s.Command, p.want.binary); ok {
		s.Counting = ours.Counting()
		s.legacy = ours.Legacy && s.Counting != ""
		return
	}
	for _, record := range append([]Record{p.old}, p.others...) {
		if i := slices.IndexFunc(record.Handlers, func(c claim) bool { return c.Counting != "" && c.Command == s.Command }); i >= 0 {
			s.Counting = record.Handlers[i].Counting
		}
	}
}

// locate finds the slot that a claim was made on, among the eligible ones of its event.
func (p *pass) locate(c claim, slots []*slot, eligible func(*slot) bool) *slot {
	return first(slots,
		func(s *slot) bool {
			return p.identical(s.handler, c.handler) && eligible(s)
		},
		func(s *slot) bool { return s.Command == c.Command && eligible(s) && !c.Twin },
		func(s *slot) bool { return c.Counting != "" && s.Counting == c.Counting && eligible(s) })
}

// first returns the first element that passes the earliest test that any passes, or nil.
func first[T any](elements []*T, tests ...func(*T) bool) *T {
	for _, test := range tests {
		if i := slices.IndexFunc(elements, test); i >= 0 {
			return elements[i]
		}
	}
	return nil
}

// sameMatcher reports whether two handlers of one event run on the same occasions.
func (p *pass) sameMatcher(a, b handler) bool {
	matchesAll := func(matcher string) bool { return matcher == "" || matcher == "*" || matcher == ".*" }
	return a.Matcher == b.Matcher || matchesAll(a.Matcher) && matchesAll(b.Matcher) ||
		slices.Contains(p.editor.Events.IgnoreMatcher, a.Event)
}

// identical reports whether two handlers are one hook, whatever their other fields.
func (p *pass) identical(a, b handler) bool {
	return a.Event == b.Event && a.call == b.call && p.sameMatcher(a, b)
}

// disjoint reports whether two matchers are plain lists of names that cannot both match. One
// command under each is then two hooks, and not one hook doubled.
func (p *pass) disjoint(a, b string) bool {
	namesA, namesB := p.names(a), p.names(b)
	return namesA != nil && namesB != nil && !slices.ContainsFunc(namesA, func(x string) bool {
		// To most editors a name is a pattern that may match part of a longer one.
		return slices.ContainsFunc(namesB, func(y string) bool { return strings.Contains(x, y) || strings.Contains(y, x) })
	})
}

// names returns the names that a matcher lists, with their aliases; nil if it is more than a list.
func (p *pass) names(matcher string) []string {
	list := strings.TrimSuffix(strings.TrimPrefix(matcher, "^("), ")$")
	if list == "" || strings.ContainsAny(list, `.*+?[](){}^$\`) {
		return nil
	}
	names := strings.Split(strings.NewReplacer(",", "|", " ", "").Replace(list), "|")
	for _, name := range names {
		names = append(names, p.editor.Tools.Aliases[name]...)
	}
	return names
}

// governed lists the fields that x7.yaml has a say on even by its silence. Any other field that x7
// did not write is the user's.
func (p *pass) governed() []string {
	return slices.AppendSeq(append(variantKeys(), timeoutKey), maps.Values(p.editor.Shape.CommandKeys))
}

// satisfies reports whether a slot already is the wanted handler.
func (p *pass) satisfies(s *slot, h handler) bool {
	want := jsonedit.Value(h.Fields)
	return p.sameMatcher(s.handler, h) && !slices.ContainsFunc(append(keysOf(h.Fields), p.governed()...), func(key string) bool {
		return !jsonedit.Equal(s.node.Member(key).JSON(), want.Member(key).JSON())
	})
}

func keysOf(fields string) (keys []string) {
	for _, member := range jsonedit.Value(fields).Children() {
		keys = append(keys, member.Key())
	}
	return keys
}

// supersedes reports whether a handler h leaves no place for another one, old.
func (p *pass) supersedes(h, old handler) bool {
	if h.Counting != "" {
		return old.Counting != ""
	}
	return h.Event == old.Event && (h.replaces(old.Command) || p.identical(h, old))
}

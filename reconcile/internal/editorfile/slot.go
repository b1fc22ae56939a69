package editorfile

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// slot is a handler that stands in the file.
type slot struct {
	handler
	Command string
	entry   int  // its group's index under the event; its own, where there are no groups
	index   int  // within its group
	shared  bool // its group has other handlers
	legacy  bool // x7-code-line wrote it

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
	list := p.peek(p.hooksPath().Key(event))
	if list.Kind != jsonedit.List {
		return nil
	}
	var slots []*slot
	for entry, holder := range list.Children() {
		nodes := []jsonedit.Node{holder}
		if p.editor.Shape.Grouped {
			nodes = itemsOf(holder)
		}
		for index, node := range nodes {
			s := &slot{
				handler: handler{Event: event, Matcher: holder.Member(matcherKey).Text(), Fields: p.fieldsOf(node)},
				Command: node.Member(commandKey).Text(), entry: entry, index: index, shared: len(nodes) > 1,
			}
			if s.Command == "" {
				continue
			}
			p.recognise(s)
			slots = append(slots, s)
		}
	}
	for _, other := range p.others {
		for i, c := range other.Handlers {
			if s := p.locate(c, slots, func(*slot) bool { return true }); s != nil && (s.heldBy == nil || p.satisfies(s, c.handler)) {
				s.heldBy = &other.Handlers[i]
			}
		}
	}
	return slots
}

func itemsOf(group jsonedit.Node) []jsonedit.Node {
	if list := group.Member(groupKey); list.Kind == jsonedit.List {
		return list.Children()
	}
	return nil
}

// fieldsOf returns a handler's object as a Want would give it: without a matcher of its own.
func (p *pass) fieldsOf(node jsonedit.Node) string {
	var members []string
	for _, member := range node.Children() {
		if p.editor.Shape.Grouped || member.Key != matcherKey {
			members = append(members, jsonedit.Quote(member.Key)+":"+member.JSON)
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// recognise marks a counting hook: by parsing, or by a record where its binary has a name of its own.
func (p *pass) recognise(s *slot) {
	if call, ok := command.Recognise(s.Command, p.want.binary); ok {
		s.Counting = call.Counting()
		s.legacy = call.Legacy && s.Counting != ""
		return
	}
	for _, record := range append([]Record{p.old}, p.others...) {
		if i := slices.IndexFunc(record.Handlers, func(c claim) bool { return c.Counting != "" && c.Command == s.Command }); i >= 0 {
			s.Counting = record.Handlers[i].Counting
		}
	}
}

// locate finds the slot that a claim was made on, among the eligible ones.
func (p *pass) locate(c claim, slots []*slot, eligible func(*slot) bool) *slot {
	return first(slots, func(s *slot) bool { return s.Event == c.Event && eligible(s) },
		func(s *slot) bool { return s.Command == c.Command && p.sameMatcher(s.handler, c.handler) },
		func(s *slot) bool { return s.Command == c.Command && !c.Twin },
		func(s *slot) bool { return c.Counting != "" && s.Counting == c.Counting })
}

// first returns the first eligible element that passes the earliest test that any passes, or nil.
func first[T any](elements []*T, eligible func(*T) bool, tests ...func(*T) bool) *T {
	for _, test := range tests {
		for _, element := range elements {
			if eligible(element) && test(element) {
				return element
			}
		}
	}
	return nil
}

// sameMatcher reports whether two handlers of one event run on the same occasions.
func (p *pass) sameMatcher(a, b handler) bool {
	matchesAll := func(matcher string) bool { return matcher == "" || matcher == "*" }
	return a.Matcher == b.Matcher || matchesAll(a.Matcher) && matchesAll(b.Matcher) ||
		slices.Contains(p.editor.Events.IgnoreMatcher, a.Event)
}

// governed lists the fields that x7.yaml has a say on even by its silence. Any other field that x7
// did not write is the user's.
func (p *pass) governed() []string {
	keys := []string{timeoutKey}
	for _, key := range p.editor.Shape.CommandKeys {
		keys = append(keys, key)
	}
	return keys
}

// satisfies reports whether a slot already is the wanted handler.
func (p *pass) satisfies(s *slot, h handler) bool {
	have, want := jsonedit.Value(s.Fields), jsonedit.Value(h.Fields)
	return p.sameMatcher(s.handler, h) && !slices.ContainsFunc(append(keysOf(h.Fields), p.governed()...), func(key string) bool {
		return !jsonedit.Equal(have.Member(key).JSON, want.Member(key).JSON)
	})
}

func keysOf(fields string) (keys []string) {
	for _, member := range jsonedit.Value(fields).Children() {
		keys = append(keys, member.Key)
	}
	return keys
}

// supersedes reports whether a handler h leaves no place for another one, old.
func (p *pass) supersedes(h, old handler) bool {
	if h.Counting != "" {
		return old.Counting != ""
	}
	return h.Event == old.Event && (h.replaces(old.command()) || h.command() == old.command() && p.sameMatcher(h, old))
}

package editorfile

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// maxDisplaced bounds the removed handlers that a Record keeps. Its Snapshot still restores an untouched file.
const maxDisplaced = 100

// patchHandlers brings each event in line: those that are wanted or were, and any other that may
// hold a stray counting hook.
func (p *pass) patchHandlers() {
	var events []string
	for _, h := range p.want.handlers {
		events = append(events, h.Event)
	}
	if len(events) > 0 {
		p.clearNulls(events)
	}
	for _, c := range p.old.Handlers {
		events = append(events, c.Event)
		p.doc.Root().Unique(p.hooksPath().Key(c.Event)...) // of two, the wrong one might be emptied and the hook left
	}
	if hooks := p.peek(p.hooksPath()); hooks.Kind() == jsonedit.Object && (p.sweep || p.sweepLegacy) {
		for _, member := range hooks.Children() {
			events = append(events, member.Key())
		}
	}
	done := map[string]bool{}
	for _, event := range events {
		if !done[event] {
			done[event] = true
			p.carryOut(event, p.match(event))
		}
	}
	p.returnDisplaced()
}

// clearNulls removes the null events that other installers leave, for which editors drop the file.
func (p *pass) clearNulls(wanted []string) {
	hooks := p.ensure(p.hooksPath(), jsonedit.Object)
	for _, event := range hooks.Children() {
		switch {
		case event.Kind() != jsonedit.Null:
		case slices.Contains(wanted, event.Key()):
			p.create(hooks, p.hooksPath().Key(event.Key()), jsonedit.List)
		default:
			event.Remove()
		}
	}
}

// carryOut edits one event.
func (p *pass) carryOut(event string, m matching) {
	edits := &eventEdits{pass: p, event: event}
	if len(m.placements) > 0 {
		p.ensure(edits.path(), jsonedit.List)
	}
	for _, w := range m.placements {
		p.record.Handlers = append(p.record.Handlers, p.place(edits, m, w))
	}
	for _, h := range m.holdings {
		if !h.kept && h.slot != nil {
			p.letGo(edits, h)
		}
	}
	for _, s := range m.slots {
		if !s.taken && s.heldBy == nil {
			p.dropIfSurplus(edits, m, s)
		}
	}
	edits.finish()
	p.markTwins(event, p.record.Handlers[len(p.record.Handlers)-len(m.placements):])
}

// markTwins notes the claims whose command stands on their event more than once, now that the event is edited.
func (p *pass) markTwins(event string, claims []claim) {
	if len(claims) == 0 {
		return
	}
	copies := map[string]int{}
	for _, s := range p.slots(event) {
		copies[s.Command]++
	}
	for i, c := range claims {
		claims[i].Twin = copies[c.Command] > 1
	}
}

// letGo gives up a handler that is no longer wanted: it goes, turns back into what was found, or
// passes to another base that wants it.
func (p *pass) letGo(edits *eventEdits, h *holding) {
	switch heir := h.slot.heldBy; {
	case heir != nil:
		if !p.satisfies(h.slot, heir.handler) {
			edits.change(h.slot, heir.handler, keysOf(h.Fields))
		}
	case h.Found == nil:
		edits.drop(h.slot)
	case p.superseded(*h.Found):
		edits.drop(h.slot)
		p.displace(*h.Found)
	case h.Counting != "" && h.slot.Command != h.Command:
		// Someone has written their own over it since.
	default:
		edits.change(h.slot, *h.Found, keysOf(h.Fields))
		if h.Counting == "" {
			p.warn("%q was on %s before hook %q was applied here, so it stays: delete it by hand if it should go", h.Found.Command, h.Event, h.Hook)
		}
	}
}

// place puts a wanted handler into the file, and returns the claim on it.
func (p *pass) place(edits *eventEdits, m matching, w *placement) claim {
	c, s := claim{handler: w.handler}, w.slot
	c.Replaces = nil
	for _, other := range m.slots {
		if other.heldBy != nil && other != s && w.replaces(other.Command) {
			p.warn("hook %q replaces %q, which another base declares and which stays", w.Hook, other.Command)
		}
	}
	if s == nil {
		edits.add(w.handler)
		return c
	}

	stale := p.governed()
	switch known := slices.IndexFunc(m.holdings, func(h *holding) bool { return h.Hook == w.Hook && h.Counting == w.Counting }); {
	case s.legacy:
		stale = keysOf(p.asFound(s).Fields)
	case w.was != nil && (w.was.Found == nil || s.Command == w.was.Command || s.heldBy != nil):
		c.Found, stale = w.was.Found, append(stale, keysOf(w.was.Fields)...)
	case s.heldBy != nil:
		c.Found = s.heldBy.Found
	case known >= 0 && m.holdings[known].slot == nil && m.holdings[known].Found == nil && !m.holdings[known].Twin && s.Command == c.Command:
		// It is x7's own, edited by hand to what x7.yaml says now.
	default:
		c.Found = new(p.asFound(s))
	}
	if s.heldBy != nil && p.satisfies(s, s.heldBy.handler) {
		if !p.satisfies(s, w.handler) {
			p.warn("another base has its own version of %q on %s, which stays: make the two x7.yaml files agree", w.Command, w.Event)
		}
		return c
	}
	edits.change(s, w.handler, stale)
	return c
}

// dropIfSurplus removes a handler that nothing was matched with, if it is a second copy of one of
// x7's, an older spelling, or a counting hook out of place.
func (p *pass) dropIfSurplus(edits *eventEdits, m matching, s *slot) {
	ownCopy := slices.ContainsFunc(m.holdings, func(h *holding) bool { return h.Found == nil && p.identical(h.handler, s.handler) })
	stray := s.Counting != "" && p.sweep || s.legacy && p.sweepLegacy
	if !ownCopy && !stray && !p.superseded(s.handler) {
		return
	}
	edits.drop(s)
	if p.want.empty() && p.old.empty() && !p.sweepLegacy && p.editor.Shape.Version == 0 && len(p.hooksPath()) > 0 {
		p.markMade(p.hooksPath()) // with the record lost, that is the likelier
	}
	if !ownCopy && !s.legacy && (s.Counting == "" || !p.old.counts()) {
		p.displace(p.asFound(s))
	}
}

func (p *pass) superseded(old handler) bool {
	return slices.ContainsFunc(p.want.handlers, func(h handler) bool { return p.supersedes(h, old) })
}

// displace notes a removed handler under the name of the hook that it made way for.
func (p *pass) displace(old handler) {
	if i := slices.IndexFunc(p.want.handlers, func(h handler) bool { return p.supersedes(h, old) }); i >= 0 {
		old.Hook = p.want.handlers[i].Hook
		p.keepDisplaced(old)
	}
}

// returnDisplaced puts back the handlers that made way for a hook that has now left.
func (p *pass) returnDisplaced() {
	for _, old := range p.old.Displaced {
		stillWanted := func(h handler) bool { return h.Hook != "" && h.Hook == old.Hook && h.Event == old.Event }
		present := func(s *slot) bool { return p.identical(s.handler, old) }
		switch {
		case p.superseded(old) || slices.ContainsFunc(p.want.handlers, stillWanted):
			p.keepDisplaced(old)
		case old.Counting != "" && slices.ContainsFunc(p.others, Record.counts):
		case p.peek(p.hooksPath()).Kind() == jsonedit.Object && !slices.ContainsFunc(p.slots(old.Event), present):
			(&eventEdits{pass: p, event: old.Event}).putIn(old)
		}
	}
}

// keepDisplaced records one of each handler, and no more than a person would have written.
func (p *pass) keepDisplaced(old handler) {
	same := func(h handler) bool { return p.identical(h, old) }
	if len(p.record.Displaced) < maxDisplaced && !slices.ContainsFunc(p.record.Displaced, same) {
		p.record.Displaced = append(p.record.Displaced, old)
	}
}

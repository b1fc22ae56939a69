package mergedjson

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// maxDisplaced bounds the removed handlers that a Record keeps. Its Snapshot still restores an untouched file.
const maxDisplaced = 100

// handlerEdits decides what becomes of each handler. eventEdits carries the decisions out.
type handlerEdits struct {
	request  format.Request
	wanted   []format.Handler
	sweep    sweep
	file     *tree
	warnings *warnings
	compare  comparer
	reader   slotReader

	displaced []format.Handler
}

func newHandlerEdits(request format.Request, wanted []format.Handler, sweep sweep, file *tree, warnings *warnings) *handlerEdits {
	compare := comparer{request.Editor}
	return &handlerEdits{
		request: request, wanted: wanted, sweep: sweep, file: file, warnings: warnings,
		compare: compare, reader: slotReader{request, file, compare},
	}
}

func (e *handlerEdits) hooksPath() jsonedit.Path { return hooksPath(e.request.Editor.Shape) }

func (e *handlerEdits) editsOf(event string) *eventEdits {
	return &eventEdits{editor: e.request.Editor, event: event, file: e.file, warnings: e.warnings}
}

// patchEvents brings in line the events that are wanted or were, and any other that may hold a stray
// counting hook. It returns the handlers that the new Record lists.
func (e *handlerEdits) patchEvents() (claims []format.Claim, displaced []format.Handler) {
	var events []string
	for _, handler := range e.wanted {
		events = append(events, handler.Event)
	}
	if len(events) > 0 {
		e.clearNullEvents(events)
	}
	for _, claim := range e.request.Record.Handlers {
		events = append(events, claim.Event)
		// This refuses an event that is there twice, since the wrong one might be emptied and the hook left.
		e.file.uniqueAt(e.hooksPath().Key(claim.Event))
	}
	if hooks := e.file.at(e.hooksPath()); hooks.Kind() == jsonedit.Object && (e.sweep.counting || e.sweep.legacy) {
		for _, member := range hooks.Children() {
			events = append(events, member.Key())
		}
	}
	done := map[string]bool{}
	for _, event := range events {
		if !done[event] {
			done[event] = true
			claims = append(claims, e.patchEvent(event)...)
		}
	}
	e.restoreDisplaced()
	return claims, e.displaced
}

// clearNullEvents removes the null events that other installers leave, for which editors drop the file.
func (e *handlerEdits) clearNullEvents(wanted []string) {
	hooks := e.file.ensure(e.hooksPath(), jsonedit.Object)
	for _, event := range hooks.Children() {
		switch {
		case event.Kind() != jsonedit.Null:
		case slices.Contains(wanted, event.Key()):
			e.file.create(hooks, e.hooksPath().Key(event.Key()), jsonedit.List)
		default:
			event.Remove()
		}
	}
}

// patchEvent edits one event, and returns the base's claims on it.
func (e *handlerEdits) patchEvent(event string) []format.Claim {
	m, edits := matchEvent(e.reader, event, e.wanted), e.editsOf(event)
	if len(m.placements) > 0 {
		e.file.ensure(edits.path(), jsonedit.List)
	}
	var claims []format.Claim
	for _, p := range m.placements {
		claims = append(claims, e.place(edits, m, p))
	}
	for _, old := range m.oldClaims {
		if !old.reused && old.slot != nil {
			e.release(edits, old)
		}
	}
	for _, s := range m.slots {
		if !s.matched && s.otherClaim == nil {
			e.dropIfSurplus(edits, m, s)
		}
	}
	edits.finish()
	e.markRepeatedCommands(event, claims)
	return claims
}

// markRepeatedCommands notes the claims whose command stands on the edited event more than once.
func (e *handlerEdits) markRepeatedCommands(event string, claims []format.Claim) {
	if len(claims) == 0 {
		return
	}
	copies := map[string]int{}
	for _, s := range e.reader.read(event) {
		copies[s.Command]++
	}
	for i, claim := range claims {
		claims[i].CommandRepeats = copies[claim.Command] > 1
	}
}

// place puts a wanted handler into the file, and returns the claim on it.
func (e *handlerEdits) place(edits *eventEdits, m matching, p *placement) format.Claim {
	wanted, s := p.wanted, p.slot
	claim := format.Claim{Handler: wanted}
	claim.Replaces = nil
	for _, other := range m.slots {
		if other.otherClaim != nil && other != s && wanted.TakesOver(other.Command) {
			e.warnings.addf("hook %q replaces %q, which another x7.yaml declares and which stays", wanted.Hook, other.Command)
		}
	}
	if s == nil {
		edits.add(wanted)
		return claim
	}

	staleFields := e.compare.managedFields()
	switch {
	case s.legacy:
		staleFields = fieldKeys(e.reader.asFound(s))
	case p.previous != nil && (p.previous.Found == nil || s.Command == p.previous.Command || s.otherClaim != nil):
		claim.Found = p.previous.Found
		staleFields = append(staleFields, fieldKeys(p.previous.Handler)...)
	case s.otherClaim != nil:
		claim.Found = s.otherClaim.Found
	case m.wasEditedToMatch(p):
		// The handler is x7's own, so there is nothing to put back.
	default:
		claim.Found = new(e.reader.asFound(s))
	}
	if s.otherClaim != nil && e.compare.satisfies(s, s.otherClaim.Handler) {
		if !e.compare.satisfies(s, wanted) {
			e.warnings.addf("another x7.yaml has its own version of %q on %s, which stays: make the two files agree", wanted.Command, wanted.Event)
		}
		return claim
	}
	edits.change(s, wanted, staleFields)
	return claim
}

// release gives up a handler that is no longer wanted: it goes, turns back into what was found, or
// passes to another base that wants it.
func (e *handlerEdits) release(edits *eventEdits, old *oldClaim) {
	switch other := old.slot.otherClaim; {
	case other != nil:
		if !e.compare.satisfies(old.slot, other.Handler) {
			edits.change(old.slot, other.Handler, fieldKeys(old.Handler))
		}
	case old.Found == nil:
		edits.drop(old.slot)
	case e.successorOf(*old.Found) != nil:
		edits.drop(old.slot)
		e.displace(*old.Found)
	case old.Counting != "" && old.slot.Command != old.Command:
		// Someone has written their own command over it since.
	default:
		edits.change(old.slot, *old.Found, fieldKeys(old.Handler))
		if old.Counting == "" {
			e.warnings.addf("%q was on %s before hook %q was applied here, so it stays: delete it by hand if it should go", old.Found.Command, old.Event, old.Hook)
		}
	}
}

// dropIfSurplus removes a handler that nothing was matched with, if it is a second copy of one of
// x7's, an older spelling, or a counting hook out of place.
func (e *handlerEdits) dropIfSurplus(edits *eventEdits, m matching, s *slot) {
	isCopy := slices.ContainsFunc(m.oldClaims, func(old *oldClaim) bool { return old.Found == nil && e.compare.sameHook(old.Handler, s.Handler) })
	isStray := (s.Counting != "" && e.sweep.counting) || (s.legacy && e.sweep.legacy)
	if !isCopy && !isStray && e.successorOf(s.Handler) == nil {
		return
	}
	edits.drop(s)
	recordLost := e.request.Want.Empty() && e.request.Record.Empty() && !e.sweep.legacy
	if recordLost && (e.request.Editor.Shape.Version == 0 || e.request.Editor.Shape.Migrates) && len(e.hooksPath()) > 0 {
		// Without a Record, assume that x7 created the hooks object, so that it is removed once empty.
		e.file.markCreated(e.hooksPath())
	}
	if !isCopy && !s.legacy && (s.Counting == "" || !e.request.Record.Counts()) {
		e.displace(e.reader.asFound(s))
	}
}

// successorOf returns the first wanted handler that leaves no place for an old one, or nil.
func (e *handlerEdits) successorOf(old format.Handler) *format.Handler {
	for i, wanted := range e.wanted {
		if e.compare.supersedes(wanted, old) {
			return &e.wanted[i]
		}
	}
	return nil
}

// displace records a removed handler under the name of the hook that it made way for.
func (e *handlerEdits) displace(old format.Handler) {
	if successor := e.successorOf(old); successor != nil {
		old.Hook = successor.Hook
		e.recordDisplaced(old)
	}
}

// restoreDisplaced puts back the handlers that made way for a hook that has now left.
func (e *handlerEdits) restoreDisplaced() {
	for _, old := range e.request.Record.Displaced {
		displacedIt := func(h format.Handler) bool { return h.Hook != "" && h.Hook == old.Hook && h.Event == old.Event }
		isSameHook := func(s *slot) bool { return e.compare.sameHook(s.Handler, old) }
		switch {
		case e.successorOf(old) != nil || slices.ContainsFunc(e.wanted, displacedIt):
			e.recordDisplaced(old)
		case old.Counting != "" && slices.ContainsFunc(e.request.Others, format.Record.Counts):
			// Another base's counting hooks do its work.
		case e.file.at(e.hooksPath()).Kind() == jsonedit.Object && !slices.ContainsFunc(e.reader.read(old.Event), isSameHook):
			e.editsOf(old.Event).insert(old)
		}
	}
}

// recordDisplaced keeps one of each handler, and no more than a person would have written.
func (e *handlerEdits) recordDisplaced(old format.Handler) {
	isSameHook := func(h format.Handler) bool { return e.compare.sameHook(h, old) }
	if len(e.displaced) < maxDisplaced && !slices.ContainsFunc(e.displaced, isSameHook) {
		e.displaced = append(e.displaced, old)
	}
}

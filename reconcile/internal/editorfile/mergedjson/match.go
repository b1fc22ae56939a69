package mergedjson

import "github.com/x7-code-line/x7/reconcile/internal/editorfile/format"

// placement is a wanted handler on its way into the file.
type placement struct {
	wanted format.Handler
	// slot is where the handler goes, or nil if it is new.
	slot *slot
	// previous is the base's earlier claim on that slot, or nil.
	previous *format.Claim
}

// oldClaim is a claim from the last apply.
type oldClaim struct {
	format.Claim
	// slot is where the handler stands today, or nil if it has gone.
	slot *slot
	// reused is set once a wanted handler has taken the slot.
	reused bool
}

// matching pairs what is wanted on one event with what is there.
type matching struct {
	compare    comparer
	slots      []*slot
	placements []*placement
	oldClaims  []*oldClaim
}

// matchRule is one reason to put a wanted handler into a slot. It sets one of its two tests.
type matchRule struct {
	name string
	// claimed is tried on the slots that this base has a claim on, and unclaimed on all the others.
	claimed   func(wanted format.Handler, old *oldClaim) bool
	unclaimed func(wanted format.Handler, s *slot) bool
}

// matchRules lists the rules, surest first. Each is tried on every wanted handler before the next is
// tried on any, so that a weak likeness never takes a slot from a strong one.
func matchRules(compare comparer) []matchRule {
	return []matchRule{
		{name: "the hook is unchanged", claimed: func(wanted format.Handler, old *oldClaim) bool {
			return compare.sameHook(wanted, old.slot.Handler)
		}},
		{name: "another base has the same hook", unclaimed: func(wanted format.Handler, s *slot) bool {
			return s.otherClaim != nil && compare.sameHook(wanted, s.Handler)
		}},
		{name: "the hook has kept its name", claimed: func(wanted format.Handler, old *oldClaim) bool {
			return wanted.Hook == old.Hook && wanted.Counting == old.Counting
		}},
		{name: "the user already has the same hook", unclaimed: func(wanted format.Handler, s *slot) bool {
			return compare.sameHook(wanted, s.Handler)
		}},
		{name: "the hook has been renamed", claimed: func(wanted format.Handler, old *oldClaim) bool {
			return wanted.Call == old.slot.Call || wanted.TakesOver(old.slot.Command)
		}},
		{name: "the user has the command under an overlapping matcher", unclaimed: func(wanted format.Handler, s *slot) bool {
			return wanted.Call == s.Call && !compare.disjoint(wanted.Matcher, s.Matcher)
		}},
		{name: "the file has an older spelling", unclaimed: func(wanted format.Handler, s *slot) bool {
			return wanted.TakesOver(s.Command) || sameCountingHook(wanted, s)
		}},
		{name: "a declared hook that x7 added has left its place free", claimed: func(wanted format.Handler, old *oldClaim) bool {
			return wanted.Counting == "" && old.Counting == "" && old.Found == nil
		}},
	}
}

func sameCountingHook(wanted format.Handler, s *slot) bool {
	return wanted.Counting != "" && wanted.Counting == s.Counting
}

// matchEvent finds the slot, if any, of each old claim and each wanted handler on one event.
func matchEvent(reader slotReader, event string, wanted []format.Handler) matching {
	m := matching{compare: reader.compare, slots: reader.read(event)}
	for _, handler := range wanted {
		if handler.Event == event {
			m.placements = append(m.placements, &placement{wanted: handler})
		}
	}
	for _, claim := range reader.request.Record.Handlers {
		if claim.Event == event {
			m.oldClaims = append(m.oldClaims, &oldClaim{Claim: claim})
		}
	}
	m.locateOldClaims()
	for _, rule := range matchRules(m.compare) {
		for _, p := range m.placements {
			if p.slot == nil {
				m.try(rule, p)
			}
		}
	}
	return m
}

// locateOldClaims makes the exact matches before any others, since one command may stand under several matchers.
func (m matching) locateOldClaims() {
	for _, exactOnly := range []bool{true, false} {
		for _, old := range m.oldClaims {
			if old.slot != nil {
				continue
			}
			old.slot = m.compare.findClaimed(old.Claim, m.slots, func(s *slot) bool {
				return !s.matched && (!exactOnly || m.compare.sameHook(s.Handler, old.Handler))
			})
			if old.slot != nil {
				old.slot.matched = true
			}
		}
	}
}

// try gives a wanted handler the first free slot that fits a rule.
func (m matching) try(rule matchRule, p *placement) {
	if rule.claimed != nil {
		for _, old := range m.oldClaims {
			if old.slot != nil && !old.reused && m.mayTake(p.wanted, old.slot) && rule.claimed(p.wanted, old) {
				p.slot, p.previous, old.reused = old.slot, &old.Claim, true
				return
			}
		}
		return
	}
	for _, s := range m.slots {
		if !s.matched && m.mayTake(p.wanted, s) && rule.unclaimed(p.wanted, s) {
			p.slot, s.matched = s, true
			return
		}
	}
}

// mayTake reports whether a handler may stand in a slot. It shares another base's only if they are
// the same hook; then one of them may have to yield, but neither is doubled.
func (m matching) mayTake(wanted format.Handler, s *slot) bool {
	return s.otherClaim == nil || sameCountingHook(wanted, s) || m.compare.sameHook(wanted, s.Handler)
}

// wasEditedToMatch reports whether a placement's slot is a handler that x7 added, and that someone has
// since edited by hand to the command that x7.yaml declares now.
func (m matching) wasEditedToMatch(p *placement) bool {
	old := firstWhere(m.oldClaims, func(old *oldClaim) bool { return old.Hook == p.wanted.Hook && old.Counting == p.wanted.Counting })
	return old != nil && old.slot == nil && old.Found == nil && !old.CommandRepeats && p.slot.Command == p.wanted.Command
}

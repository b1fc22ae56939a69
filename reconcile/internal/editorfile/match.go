package editorfile

// placement is a wanted handler on its way into the file.
type placement struct {
	handler
	slot *slot  // where it stands; nil if it is new
	was  *claim // the claim that led to slot
}

// holding is a claim from the last apply, and the slot that it is found in today.
type holding struct {
	claim
	slot *slot
	kept bool
}

// matching pairs what is wanted on one event with what is there.
type matching struct {
	slots      []*slot
	placements []*placement
	holdings   []*holding
}

func (p *pass) match(event string) matching {
	m := matching{slots: p.slots(event)}
	for _, h := range p.want.handlers {
		if h.Event == event {
			m.placements = append(m.placements, &placement{handler: h})
		}
	}
	for _, c := range p.old.Handlers {
		if c.Event == event {
			m.holdings = append(m.holdings, &holding{claim: c})
		}
	}
	// One command may stand under several matchers, so exact matches are made before any others.
	for _, exact := range []bool{true, false} {
		for _, h := range m.holdings {
			eligible := func(s *slot) bool {
				return !s.taken && (!exact || p.identical(s.handler, h.handler))
			}
			if h.slot == nil {
				if h.slot = p.locate(h.claim, m.slots, eligible); h.slot != nil {
					h.slot.taken = true
				}
			}
		}
	}

	identical := func(w *placement, s *slot) bool { return p.identical(w.handler, s.handler) }
	p.keep(m, func(w *placement, h *holding) bool { return identical(w, h.slot) })
	p.adopt(m, func(w *placement, s *slot) bool { return s.heldBy != nil && identical(w, s) }) // shared, not doubled
	p.adopt(m, func(w *placement, s *slot) bool { return identical(w, s) && s.heldBy != nil })
	p.keep(m, func(w *placement, h *holding) bool { return w.Hook == h.Hook && w.Counting == h.Counting })
	p.adopt(m, identical)
	p.keep(m, func(w *placement, h *holding) bool { return w.call == h.slot.call || w.replaces(h.slot.Command) })
	p.adopt(m, func(w *placement, s *slot) bool { return w.call == s.call && !p.disjoint(w.Matcher, s.Matcher) })
	p.adopt(m, func(w *placement, s *slot) bool {
		return w.replaces(s.Command) || w.Counting != "" && w.Counting == s.Counting
	})
	// A hook that has changed both its name and its command still takes the place of its old self.
	p.keep(m, func(w *placement, h *holding) bool { return w.Counting == "" && h.Counting == "" && h.Found == nil })
	return m
}

// mayTake reports whether a handler may stand in a slot. It shares another base's only if they are
// the same hook; then one of them may have to yield, but neither is doubled.
func (p *pass) mayTake(w *placement, s *slot) bool {
	return s.heldBy == nil || w.Counting != "" && w.Counting == s.Counting || p.identical(w.handler, s.handler)
}

// keep gives each handler that has no slot yet the first fitting one that x7 already owns.
func (p *pass) keep(m matching, fits func(*placement, *holding) bool) {
	for _, w := range m.placements {
		for _, h := range m.holdings {
			if w.slot == nil && h.slot != nil && !h.kept && p.mayTake(w, h.slot) && fits(w, h) {
				w.slot, w.was, h.kept = h.slot, &h.claim, true
			}
		}
	}
}

// adopt gives each handler that has no slot yet the first fitting one that x7 has no record of.
func (p *pass) adopt(m matching, fits func(*placement, *slot) bool) {
	for _, w := range m.placements {
		for _, s := range m.slots {
			if w.slot == nil && !s.taken && p.mayTake(w, s) && fits(w, s) {
				w.slot, s.taken = s, true
			}
		}
	}
}

package reconcile

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

const (
	lockPatience = 2 * time.Minute
	// attempts is how often Apply plans again for a file that an editor writes at the same moment.
	attempts = 3
)

// Apply plans and makes the changes, all or none, and returns the plan that it carried out. Applies
// for one home folder take turns. With nothing to change it writes nothing.
func Apply(options PlanOptions) (*Plan, error) {
	base, err := options.checked()
	if err != nil {
		return nil, err
	}
	unlock, err := lockHome(options.Machine)
	if err != nil {
		return nil, err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		s, err := recoveredSite(options, base)
		if err != nil {
			return nil, err
		}
		plan, err := newPlanner(options, s).plan()
		if err != nil {
			return nil, err
		}
		if err = s.carryOut(plan.work, options); err == nil {
			return plan, nil
		}
		if !errors.Is(err, ErrStale) {
			return nil, err
		}
		if attempt == attempts {
			return nil, fmt.Errorf("%w. Another program keeps writing it: close that, and try again", err)
		}
	}
}

// ApplyOptions says where a plan is applied.
type ApplyOptions struct {
	Machine  schemas.Machine
	Progress func(done, total int) // as in PlanOptions
}

// Apply makes exactly the plan's changes, all or none. It fails with ErrStale if any of the plan's
// files has changed, or the base has been applied, since the plan was made.
func (p *Plan) Apply(options ApplyOptions) error {
	w, m := p.work, options.Machine
	if w.Transaction == nil {
		return errors.New("the plan is empty: get one from NewPlan or ReadPlan")
	}
	if schemas.RealPath(w.Home) != schemas.RealPath(m.Home) {
		return fmt.Errorf("the plan was made for the home folder %s, not %s: make a new one here", w.Home, m.Home)
	}
	unlock, err := lockHome(m)
	if err != nil {
		return err
	}
	defer unlock()
	planOptions := PlanOptions{Machine: m, Progress: options.Progress}
	s, err := recoveredSite(planOptions, w.Base)
	if err != nil {
		return err
	}
	if err := s.checkFresh(w); err != nil {
		return err
	}
	return s.carryOut(w, planOptions)
}

// lockHome takes the one lock that covers all of a user's bases, since they share files.
func lockHome(m schemas.Machine) (unlock func(), err error) {
	if err := disk.MakeFolder(m.Home, os.ModePerm); err != nil {
		return nil, fmt.Errorf("cannot use the home folder: %w", err)
	}
	return disk.Lock(m.Home, lockPatience)
}

func (s *site) writer(options PlanOptions) journal.Writer {
	return journal.Writer{OS: s.machine.OS, Store: s.store, Salvage: s.salvage, Progress: options.Progress, Fault: options.fault}
}

func (s *site) carryOut(w work, options PlanOptions) error {
	if w.checkOnly {
		return errors.New("a plan of tracked files alone is a check, and cannot be applied")
	}
	t, writer := *w.Transaction, s.writer(options)
	var err error
	switch {
	case w.Records != nil && (w.Records.Installed || disk.Exists(s.base)):
		err = s.journaled(w, writer)
	case len(t.Steps) > 0: // YAML files alone, or a base that is gone: there is no folder for a journal
		t.ID, writer.Store, writer.Salvage = s.base, "", nil
		err = writer.Apply(t, nil)
	}
	if err != nil || !w.Purge {
		return err
	}
	for _, dir := range s.stateFolders() {
		if err := writer.Purge(dir); err != nil {
			return fmt.Errorf("the hooks are gone, but the state folder is not: %w", err)
		}
	}
	return nil
}

func (s *site) journaled(w work, writer journal.Writer) error {
	made, err := writer.Prepare()
	if err == nil && s.setAside {
		err = writer.SetStoreAside()
	}
	if err != nil {
		return fmt.Errorf("cannot prepare the state folder: %w", err)
	}
	documents, err := s.documentsAfter(w)
	if err != nil {
		return err
	}
	t := *w.Transaction
	t.ID = s.journalID()
	err = writer.Apply(t, documents)
	// Damage that only a write meets costs nothing, since the records have been read.
	if errors.Is(err, store.ErrDamaged) && writer.SetStoreAside() == nil {
		err = writer.Apply(t, documents)
	}
	if err != nil {
		writer.Unprepare(made)
	}
	return err
}

// documentsAfter returns what the store is to hold once w is applied.
func (s *site) documentsAfter(w work) (documents store.Documents, err error) {
	next := *w.Records
	next.Base, next.Identity, next.Serial = s.base, disk.Identity(s.stateDir), s.records.Serial+1
	documents = store.Documents{}
	if documents[store.Records], err = json.Marshal(next); err != nil {
		return nil, err
	}
	switch last := (lastApply{Steps: w.Transaction.Steps, Records: s.records}); {
	case len(last.Steps) > 0 && !w.undoing && s.movedFrom == "":
		last.Shared = s.sharedDigest(last.asWork())
		documents[store.Undo], err = json.Marshal(last)
	case w.undoing || !s.ownStore:
		documents[store.Undo] = nil
	}
	return documents, err
}

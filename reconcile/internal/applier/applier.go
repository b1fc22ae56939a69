// Package applier carries plans out, all or none. It takes the lock, recovers from any apply that was
// killed, and hands the plan's transaction to the journal. It also saves and reads plan files.
//
// It writes the files that a plan names, the base's state folder, and a plan file that it is asked to save.
package applier

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

const lockTimeout = 2 * time.Minute

// Attempts is how often PlanAndApply plans, when an editor writes one of the files at the same moment.
const Attempts = 3

// Applier applies plans on one machine.
type Applier struct {
	Machine schemas.Machine
	// Progress and Fault are passed on to journal.Writer. Either may be nil.
	Progress func(done, total int)
	Fault    func(journal.Point, string) error
}

// PlanAndApply plans the base in dir and carries that plan out, under one lock.
func (a Applier) PlanAndApply(mode planner.Mode, request planner.Request, dir string) (*planner.Plan, error) {
	unlock, err := a.lockHome()
	if err != nil {
		return nil, err
	}
	defer unlock()
	for attempt := 1; ; attempt++ {
		base, err := a.readRecoveredBase(dir)
		if err != nil {
			return nil, err
		}
		plan, err := mode(request, base)
		if err != nil {
			return nil, err
		}
		err = a.carryOut(plan, base)
		switch {
		case err == nil:
			return plan, nil
		case !errors.Is(err, journal.ErrChanged):
			return nil, err
		case attempt == Attempts:
			return nil, fmt.Errorf("%w. Another program keeps writing it: close that, and try again", err)
		}
	}
}

// ApplyIfFresh carries out a plan that was made earlier, unless something that it relies on has changed.
func (a Applier) ApplyIfFresh(plan *planner.Plan) error {
	a.Machine = systemwide.MachineFor(a.Machine, plan.Base)
	if schemas.RealPath(plan.Home) != schemas.RealPath(a.Machine.Home) {
		return fmt.Errorf("the plan was made for the home folder %s, not %s: make a new one here", plan.Home, a.Machine.Home)
	}
	unlock, err := a.lockHome()
	if err != nil {
		return err
	}
	defer unlock()
	base, err := a.readRecoveredBase(plan.Base)
	if err != nil {
		return err
	}
	if err := checkFresh(plan, base); err != nil {
		return err
	}
	return a.carryOut(plan, base)
}

// lockHome takes the one lock that covers all of a user's bases, since they share files.
func (a Applier) lockHome() (unlock func(), err error) {
	if systemwide.Is(a.Machine) {
		return lockSystem(a.Machine)
	}
	if err := disk.MakeFolder(a.Machine.Home, os.ModePerm); err != nil {
		return nil, fmt.Errorf("cannot use the home folder: %w", err)
	}
	return disk.Lock(a.Machine.Home, lockTimeout)
}

// lockSystem locks the system base. Until unlock is called, every user can read the files that are made.
func lockSystem(m schemas.Machine) (unlock func(), err error) {
	if !systemwide.HasRights(m) {
		return nil, systemwide.NoRightsError(m)
	}
	if err := systemwide.RejectUsersFolders(schemas.BaseListPath(m)); err != nil {
		return nil, err
	}
	restoreUmask := disk.ShareNewFiles()
	err = disk.MakeFolder(m.Home, os.ModePerm)
	var release func()
	if err == nil {
		release, err = disk.Lock(m.Home, lockTimeout)
	}
	if err != nil {
		restoreUmask()
		return nil, err
	}
	return func() {
		// These fail unless a purge, or a first apply that was refused, has left the folders empty.
		_ = os.Remove(m.Home)
		_ = os.Remove(filepath.Dir(m.Home))
		release()
		restoreUmask()
	}, nil
}

// plainWriter returns a writer that keeps no journal.
func (a Applier) plainWriter() journal.Writer {
	return journal.Writer{OS: a.Machine.OS, Progress: a.Progress, Fault: a.Fault}
}

// journalWriter returns a writer that keeps its journal in the base's store.
func (a Applier) journalWriter(base *state.Base) journal.Writer {
	writer := a.plainWriter()
	writer.Store = base.StorePath
	writer.RecordsAfterPartialRollback = func(leftPaths []string, intended json.RawMessage) (json.RawMessage, error) {
		return recordsAfterPartialRollback(base, leftPaths, intended)
	}
	return writer
}

func (a Applier) carryOut(plan *planner.Plan, base *state.Base) error {
	if plan.IsCheck {
		return errors.New("a plan of tracked files alone is a check, and cannot be applied")
	}
	// A user's switch for the system installation is kept in their state folder, which may not exist yet.
	fillsStateDir := slices.ContainsFunc(plan.Transaction.Steps, func(step journal.Step) bool { return disk.Within(base.StateDir, step.Path) })
	var err error
	if plan.Records != nil && (plan.Records.Installed || fillsStateDir || disk.Exists(base.Dir)) {
		err = a.writeWithJournal(plan, base)
	} else if len(plan.Transaction.Steps) > 0 {
		// Only YAML files change, or the base is gone. Either way there is no folder for a journal.
		transaction := *plan.Transaction
		transaction.ID = base.Dir
		err = a.plainWriter().Apply(transaction, nil)
	}
	if err != nil || !plan.Purge {
		return err
	}
	for _, dir := range plan.FoldersToPurge(base) {
		if err := a.plainWriter().Purge(dir); err != nil {
			return fmt.Errorf("the hooks are gone, but x7's records are not: %w", err)
		}
	}
	return nil
}

func (a Applier) writeWithJournal(plan *planner.Plan, base *state.Base) error {
	writer := a.journalWriter(base)
	madeFolders, err := writer.MakeStoreFolder()
	if err == nil && base.StoreUnusable {
		err = writer.SetStoreAside()
	}
	if err != nil {
		return fmt.Errorf("cannot prepare the state folder: %w", err)
	}
	documents, err := documentsAfter(plan, base)
	if err != nil {
		return err
	}
	transaction := *plan.Transaction
	transaction.ID = base.JournalID()
	err = writer.Apply(transaction, documents)
	if errors.Is(err, store.ErrDamaged) {
		// Damage that only a write meets loses nothing, since the records have been read. A new store takes over.
		if asideErr := writer.SetStoreAside(); asideErr == nil {
			err = writer.Apply(transaction, documents)
		}
	}
	if err != nil {
		writer.RemoveNewStore(madeFolders)
	}
	return err
}

// documentsAfter returns what the store is to hold once the plan is applied: the new records, and
// what an undo needs.
func documentsAfter(plan *planner.Plan, base *state.Base) (store.Documents, error) {
	records := *plan.Records
	records.Base, records.Home = base.Dir, base.Origin.Home
	records.Identity = disk.Identity(base.StateDir)
	records.Serial = base.Records.Serial + 1
	text, err := json.Marshal(records)
	if err != nil {
		return nil, err
	}
	documents := store.Documents{store.Records: text}

	steps := plan.Transaction.Steps
	if plan.IsJoin {
		documents[store.Undo], err = lastApplyWithJoin(plan, base)
	} else if len(steps) > 0 && !plan.IsUndo && base.MovedFrom == "" {
		documents[store.Undo], err = json.Marshal(state.LastApply{
			Steps:          steps,
			RecordsBefore:  base.Records,
			SharedClaims:   base.Others.ClaimsDigest(journal.Paths(steps)),
			SharedGitHooks: plan.SharedGitHooks,
		})
	} else if plan.IsUndo || !base.OwnsStore {
		documents[store.Undo] = nil
	}
	return documents, err
}

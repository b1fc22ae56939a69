package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/store"
)

// Header is the part of a store's Journal document that says whose it is and how far it got.
type Header struct {
	ID string `json:"id"`
	// Done is set if the transaction was committed, and only its temporary files remain.
	Done bool `json:"done"`
}

// Recover takes back the transaction of a process that died, if there is one. It returns the files
// that it had to leave because they have been edited since.
func (w Writer) Recover() (left []string, err error) {
	found, err := store.Read(w.Store, store.Journal, store.Writing)
	if err != nil || found[store.Journal] == nil {
		return nil, err
	}
	p, err := store.Decode[pending](w.Store, found[store.Journal])
	if err != nil {
		return nil, err
	}
	switch {
	case p.Done:
		_ = w.cleanUp(p) // If this fails, a later run tidies up, as after Apply.
		return nil, nil
	case found[store.Writing] == nil:
		return nil, w.cleanUp(p)
	}
	return w.rollBack(p, len(p.Steps))
}

// rollBackAfterFailure rolls back, and adds to the cause what state the files are now in.
func (w Writer) rollBackAfterFailure(p pending, taken int, cause error) error {
	left, err := w.rollBack(p, taken)
	switch {
	case err != nil:
		// The cause is not wrapped: a caller must not take this for a clean refusal and try again.
		return fmt.Errorf("%s; putting the files back failed too: %w. Mend that, and the next apply puts them back", cause.Error(), err)
	case len(left) > 0:
		return fmt.Errorf("%w; every file was put back except %s, which another program wrote meanwhile", cause, strings.Join(left, ", "))
	}
	return fmt.Errorf("%w; no file was changed", cause)
}

// rollBack reverses each of the first `taken` steps that really was taken. It returns the files that
// it had to leave, and can be repeated from any point.
func (w Writer) rollBack(p pending, taken int) (left []string, err error) {
	for _, s := range slices.Backward(p.Steps[:taken]) {
		err := w.reverse(p.Transaction, s)
		switch {
		case errors.Is(err, ErrChanged):
			left = append(left, s.Path)
		case err != nil:
			return nil, cannotWrite(s, err)
		}
	}
	if taken > 0 {
		if err := w.syncFolders(p.Transaction); err != nil {
			return nil, err
		}
	}
	documents := store.Documents{}
	if len(left) > 0 && w.RecordsAfterPartialRollback != nil {
		documents[store.Records], err = w.RecordsAfterPartialRollback(left, p.Records)
		if err != nil {
			return nil, err
		}
	}
	// Staged files show which steps were never taken, so they stay until this is stored.
	documents[store.Writing] = nil
	if err := w.save(StopWriting, documents); err != nil {
		return nil, err
	}
	return left, w.cleanUp(p)
}

// reverse takes one step back. It returns ErrChanged if the step's file has been written since.
func (w Writer) reverse(t Transaction, s Step) error {
	if s.Before.Sum != "" {
		if !disk.Exists(t.backupPath(s)) {
			return nil
		}
		if disk.Exists(s.Path) && !s.pathHolds(s.After) {
			return ErrChanged
		}
		return w.at(MoveBack, s.Path, func() error { return os.Rename(t.backupPath(s), s.Path) })
	}
	if disk.Exists(t.temporary(s, staged)) || s.CanStart() {
		return nil
	}
	back, dir := s.Reversed(), filepath.Dir(s.Path)
	if !back.CanStart() {
		if s.After.Kind == entry.Absent || !disk.Exists(s.Path) {
			return nil // Nothing that the step wrote is there.
		}
		return changedError(s.Path)
	}
	if _, existing, err := disk.MissingFolders(dir); err == nil && existing != dir {
		for gone := dir; gone != existing; gone = filepath.Dir(gone) {
			if !slices.Contains(t.RemoveFolders, gone) {
				return nil // The user has deleted the whole folder since.
			}
		}
		if err := w.at(MakeFolder, dir, func() error { return disk.MakeFolder(dir, os.ModePerm) }); err != nil {
			return err
		}
	}
	if err := w.stage(back, t.temporary(s, restored)); err != nil {
		return err
	}
	return w.swap(back, t.temporary(s, restored))
}

// cleanUp removes the temporary files, the folders that have no more use, and the journal.
func (w Writer) cleanUp(p pending) error {
	for _, s := range p.Steps {
		for _, kind := range []string{staged, restored, backup} {
			if err := w.removeTemporary(p.temporary(s, kind)); err != nil {
				return err
			}
		}
	}
	unused := p.RemoveFolders
	if !p.Done {
		unused = slices.Clone(p.MakeFolders)
		slices.Reverse(unused)
	}
	if err := w.removeFolders(unused); err != nil {
		return err
	}
	return w.save(End, store.Documents{store.Journal: nil})
}

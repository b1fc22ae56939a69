package applier

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/store"
)

// readRecoveredBase reads a base, after taking back every apply that was killed. That includes the
// applies of other bases: if one were taken back later, it could remove from a shared file something
// that this base has come to rely on.
func (a Applier) readRecoveredBase(dir string) (*state.Base, error) {
	base, err := state.ReadBase(a.Machine, dir)
	if err != nil {
		return nil, err
	}
	if !base.HasJournal && len(base.OthersWithJournal) == 0 {
		return base, nil
	}
	var warnings []string
	for _, otherDir := range base.OthersWithJournal {
		// Errors are dropped here. A base that cannot be recovered says so itself, when it is next applied.
		if other, err := state.ReadBase(a.Machine, otherDir); err == nil {
			otherWarnings, _ := a.recoverBase(other)
			warnings = append(warnings, otherWarnings...)
		}
	}
	ownWarnings, recoveryErr := a.recoverBase(base)
	if recoveryErr != nil && !errors.Is(recoveryErr, store.ErrDamaged) {
		return nil, fmt.Errorf("cannot take back an apply that was interrupted: %w", recoveryErr)
	}

	base, err = state.ReadBase(a.Machine, dir)
	if err != nil {
		return nil, err
	}
	if recoveryErr != nil && !base.StoreUnusable {
		base.IgnoreStore(recoveryErr.Error())
	}
	base.Warnings = slices.Concat(base.Warnings, warnings, ownWarnings)
	return base, nil
}

// recoverBase settles the journal that the base has, if any, and returns what the user should know about that.
func (a Applier) recoverBase(base *state.Base) (warnings []string, err error) {
	if !base.HasJournal {
		return nil, nil
	}
	leftPaths, err := a.journalWriter(base).Recover()
	if err != nil || !base.Interrupted {
		return nil, err
	}
	warning := fmt.Sprintf("An earlier apply of %s was interrupted, and what it left half done has been taken back", base.Dir)
	if len(leftPaths) > 0 {
		warning += ", except in " + strings.Join(leftPaths, ", ") + ", edited since"
	}
	return []string{warning + "."}, nil
}

// recordsAfterPartialRollback returns the base's records, plus what a failed apply meant to record
// about the files that its rollback had to leave. That way x7 can still take out what it wrote there.
func recordsAfterPartialRollback(base *state.Base, leftPaths []string, intendedText json.RawMessage) (json.RawMessage, error) {
	intended, err := store.Decode[state.Records](base.StorePath, intendedText)
	if err != nil {
		return nil, err
	}
	kept := base.Records.Clone()
	kept.Base, kept.Home, kept.Identity = intended.Base, intended.Home, intended.Identity
	for _, path := range leftPaths {
		if record, isEditorFile := intended.Files[path]; isEditorFile {
			kept.Files[path] = record
		}
		for gitDir, record := range intended.Repos {
			_, known := kept.Repos[gitDir]
			if !known && (disk.Within(gitDir, path) || disk.Within(record.Root, path)) {
				kept.Repos[gitDir] = record
			}
		}
		for _, dir := range intended.Folders {
			if disk.Within(dir, path) && !slices.Contains(kept.Folders, dir) {
				kept.Folders = append(kept.Folders, dir)
			}
		}
	}
	slices.Sort(kept.Folders)
	return json.Marshal(kept)
}

// Package state reads a base as it is found on disk: its state folder, its ownership records, and
// the user's other bases. It writes nothing.
package state

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// Base is one base as it was found.
type Base struct {
	Dir       string
	StateDir  string
	StorePath string // state.db
	// Origin is that of the files which this machine writes for the base.
	Origin schemas.Origin
	// LegacyStateDir is a state folder in the working tree of a base that now keeps its state in the
	// git folder. It is empty if there is none.
	LegacyStateDir string

	List   File[schemas.BaseList]
	Listed bool // The base is on the base list.
	Others OtherBases
	// OthersWithJournal are the other listed bases whose store holds the journal of an apply.
	OthersWithJournal []string

	Records   Records
	OwnsStore bool   // The store was written for this base, at its present path and with this home folder.
	MovedFrom string // The base had this path when its records were written.
	// StoreUnusable is set if the store is damaged or someone else's. The next write sets it aside.
	StoreUnusable bool
	HasJournal    bool // The store holds the journal of an apply of this base.
	Interrupted   bool // That apply did not reach its commit.

	Warnings []string
}

// EmptyBase returns the base in dir as if x7 had never been applied on this machine.
func EmptyBase(dir string) *Base {
	stateDir := schemas.StateDir(dir)
	return &Base{Dir: dir, StateDir: stateDir, StorePath: filepath.Join(stateDir, schemas.OwnershipDB)}
}

// ReadBase reads the base in dir. A damaged store is not an error: it sets StoreUnusable.
func ReadBase(m schemas.Machine, dir string) (*Base, error) {
	list, err := ReadBaseList(m)
	if err != nil {
		return nil, err
	}
	b := EmptyBase(dir)
	b.Origin, b.List = schemas.OriginOf(m, dir), list
	b.Listed = slices.Contains(list.Doc.Bases, dir)

	if b.stateInGitFolder() {
		b.LegacyStateDir = findLegacyStateDir(m, dir, b.Listed)
	} else if err := rejectUntrustedStateDir(m, b.StateDir, b.Listed); err != nil {
		return nil, err
	}

	err = b.readStore()
	if errors.Is(err, store.ErrDamaged) {
		b.IgnoreStore(err.Error())
	} else if err != nil {
		return nil, err
	}

	b.Others, b.OthersWithJournal, err = readOtherBases(m, list.Doc.Bases, dir)
	if err != nil {
		return nil, err
	}
	return b, nil
}

// stateInGitFolder reports whether the state folder lies where no clone or pull can write.
func (b *Base) stateInGitFolder() bool {
	return b.StateDir != VisibleDir(b.Dir)
}

// StateDirTrusted reports whether the state folder is known to be of this user's making.
func (b *Base) StateDirTrusted() bool {
	return b.Listed || b.stateInGitFolder()
}

// WasListedAt reports whether dir is on the base list. For a folder that is gone, that tells a base which
// this user has moved from one that only another machine has at that path.
func (b *Base) WasListedAt(dir string) bool {
	return slices.Contains(b.List.Doc.Bases, dir)
}

// StateDirs returns the legacy state folder, if there is one, and the state folder.
func (b *Base) StateDirs() []string {
	if b.LegacyStateDir != "" {
		return []string{b.LegacyStateDir, b.StateDir}
	}
	return []string{b.StateDir}
}

// JournalID identifies a journal that was written in this very state folder. The base list cannot
// vouch for it, because the first apply writes a journal before the base is listed.
func (b *Base) JournalID() string {
	return fmt.Sprintf("%s\n%d", b.Dir, disk.Identity(b.StateDir))
}

// IgnoreStore forgets all that was read from the store, and warns the user of the cause.
func (b *Base) IgnoreStore(cause string) {
	b.Records = Records{}
	b.OwnsStore, b.HasJournal, b.Interrupted = false, false, false
	b.StoreUnusable = disk.Exists(b.StorePath)
	b.Warnings = append(b.Warnings, cause+". Its records are ignored, and it is set aside when x7 next writes. "+
		"x7 still knows its own commands, but takes declared hooks and settings that are in place for yours.")
}

// readStore reads the records, and whether an apply has left its journal behind.
func (b *Base) readStore() error {
	storeDir := b.StateDir
	if b.LegacyStateDir != "" && b.Listed && !disk.Exists(b.StorePath) {
		storeDir = b.LegacyStateDir // `git init` has made the base a repository's root since the last apply.
	}
	path := filepath.Join(storeDir, schemas.OwnershipDB)
	documents, err := store.Read(path, store.Records, store.Journal)
	if err != nil {
		return err
	}
	records, recordsErr := store.Decode[Records](path, documents[store.Records])
	header, journalErr := store.Decode[journal.Header](path, documents[store.Journal])
	if err := errors.Join(recordsErr, journalErr); err != nil {
		return err
	}

	writtenForThisPath := b.StateDirTrusted() && strings.HasPrefix(header.ID, b.Dir+"\n")
	b.HasJournal = storeDir == b.StateDir && (header.ID == b.JournalID() || writtenForThisPath)
	b.Interrupted = b.HasJournal && !header.Done
	b.acceptRecords(records, storeDir)
	return nil
}

// acceptRecords decides how far the records that were found in storeDir hold for this base.
func (b *Base) acceptRecords(found Records, storeDir string) {
	samePath := found.Base == b.Dir
	sameFolder := found.Identity != 0 && found.Identity == disk.Identity(storeDir)
	switch {
	case found.Base == "":
		// Nothing has been recorded yet.
	case samePath && (b.StateDirTrusted() || sameFolder):
		b.Records = found.seenFrom(b.Origin, false, b.Listed)
		b.OwnsStore = storeDir == b.StateDir && cmp.Or(found.Home, b.Origin.Home) == b.Origin.Home
	case !samePath && !isInstalled(found.Base) && (sameFolder || b.WasListedAt(found.Base)):
		b.Records = found.seenFrom(b.Origin, true, b.Listed)
		b.MovedFrom = found.Base
	case b.StateDirTrusted():
		b.Records = found.seenFrom(b.Origin, false, b.Listed)
	default:
		path := filepath.Join(storeDir, schemas.OwnershipDB)
		b.IgnoreStore(fmt.Sprintf("%s was not written in this folder, and %s is not on the list of your installations", path, b.Dir))
	}
}

// isInstalled reports whether x7 is applied to the base in dir.
func isInstalled(dir string) bool {
	return disk.Exists(filepath.Join(schemas.StateDir(dir), schemas.InstallFile))
}

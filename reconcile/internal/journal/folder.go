package journal

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/store"
)

// MakeStoreFolder makes the store's folder, which no journal can cover, and keeps it private. It
// returns the folders that it made, the outermost first.
func (w Writer) MakeStoreFolder() (made []string, err error) {
	const private = 0o700
	dir := filepath.Dir(w.Store)
	made, _, err = disk.MissingFolders(dir)
	if err != nil {
		return nil, err
	}
	return made, w.at(MakeStore, dir, func() error {
		if info, err := os.Stat(dir); err == nil && info.Mode().Perm() != private {
			_ = os.Chmod(dir, private) // The npm package left it open to all. A mount may have no modes.
		}
		return disk.MakeFolder(dir, private)
	})
}

// RemoveNewStore removes the store and the folders that MakeStoreFolder made, so that a first apply
// that failed leaves no trace. The store stays if it is still needed to clear up after that apply.
func (w Writer) RemoveNewStore(made []string) {
	if len(made) == 0 {
		return
	}
	// A damaged store goes too, because a full disk may have left only the start of one.
	kept, err := store.Read(w.Store, store.Journal, store.Records)
	if len(kept) > 0 || (err != nil && !errors.Is(err, store.ErrDamaged)) {
		return
	}
	_ = w.at(DropStore, w.Store, func() error { return os.Remove(w.Store) })
	slices.Reverse(made)
	_ = w.removeFolders(made)
}

// SetStoreAside renames the store, so that a new one takes its place.
func (w Writer) SetStoreAside() error {
	return w.at(SetAside, w.Store, func() error { return os.Rename(w.Store, disk.FreeName(w.Store+".set-aside")) })
}

// Purge deletes a state folder for good.
func (w Writer) Purge(dir string) error {
	return w.at(Purge, dir, func() error { return os.RemoveAll(dir) })
}

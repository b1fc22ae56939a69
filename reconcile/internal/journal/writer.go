package journal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/store"
)

// Writer carries out transactions.
type Writer struct {
	OS    string
	Store string // state.db; "" keeps no journal, which suits a transaction of one file

	// Salvage is told which files a rollback had to leave, because someone has edited what the
	// transaction wrote, and which documents the transaction would have stored. It returns the
	// documents to store instead. It may be nil.
	Salvage func(paths []string, intended store.Documents) (store.Documents, error)

	Progress func(done, total int)                // called from one goroutine at a time; may be nil
	Fault    func(point Point, path string) error // called before each Point, concurrently; may be nil
}

// pending is the store's Journal document.
type pending struct {
	Transaction
	Records json.RawMessage `json:"records,omitempty"`
	Done    bool            `json:"done,omitempty"`
}

// Apply changes the files and stores the documents, or does neither.
func (w Writer) Apply(t Transaction, documents store.Documents) error {
	p := pending{Transaction: t, Records: documents[store.Records]}
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	if err := w.save(Begin, store.Documents{store.Journal: text, store.Writing: nil}); err != nil {
		return err
	}
	if taken, err := w.forward(t); err != nil {
		return w.fail(p, taken, err)
	}
	rest := pending{Transaction: Transaction{ID: t.ID, RemoveFolders: t.RemoveFolders}, Done: true}
	for _, s := range t.Steps {
		if s.Before.Sum != "" {
			rest.Steps = append(rest.Steps, s)
		}
	}
	final := store.Documents{store.Journal: nil, store.Writing: nil}
	maps.Copy(final, documents)
	if len(rest.Steps) > 0 {
		final[store.Journal], err = json.Marshal(rest)
	}
	if err == nil {
		err = w.save(Commit, final)
	}
	if err != nil {
		return w.fail(p, len(t.Steps), err)
	}
	if len(rest.Steps) > 0 {
		// The apply stands. Windows cannot delete a launcher that is running; a later run will.
		_ = w.finish(rest)
	}
	return nil
}

// forward returns how many steps it has begun.
func (w Writer) forward(t Transaction) (taken int, err error) {
	for _, dir := range t.MakeFolders {
		if err := w.at(MakeFolder, dir, func() error { return disk.MakeFolder(dir, os.ModePerm) }); err != nil {
			return 0, err
		}
	}
	var mu sync.Mutex
	done := 0
	err = inParallel(t.Steps, func(s Step) error {
		err := w.stage(s, t.temporary(s, staged))
		if mu.Lock(); w.Progress != nil {
			done++
			w.Progress(done, len(t.Steps))
		}
		mu.Unlock()
		return cannotWrite(s, err)
	})
	if err != nil {
		return 0, err
	}
	if err := w.save(StartWriting, store.Documents{store.Writing: []byte("true")}); err != nil {
		return 0, err
	}
	for i, s := range t.Steps {
		begun := i
		if s.Before.Sum != "" {
			// Windows lets a running program be renamed, but not replaced.
			if err := w.checked(MoveAside, s, func() error { return os.Rename(s.Path, t.aside(s)) }); err != nil {
				return i, cannotWrite(s, err)
			}
			s.Before, begun = Version{}, i+1
		}
		if err := w.swap(s, t.temporary(s, staged)); err != nil {
			return begun, cannotWrite(s, err)
		}
	}
	if err := w.removeFolders(t.RemoveFolders); err != nil {
		return len(t.Steps), err
	}
	return len(t.Steps), w.syncFolders(t)
}

func cannotWrite(s Step, err error) error {
	if err == nil || errors.Is(err, ErrChanged) {
		return err
	}
	if errors.Is(err, syscall.EBUSY) {
		return fmt.Errorf("cannot replace %s, which seems to be mounted by itself: mount its folder instead: %w", s.Path, err)
	}
	return fmt.Errorf("cannot write %s: %w", s.Path, err)
}

func (w Writer) save(point Point, documents store.Documents) error {
	if w.Store == "" {
		return nil
	}
	return w.at(point, w.Store, func() error { return store.Write(w.Store, documents) })
}

// removeFolders leaves a folder that cannot go: someone has put something in it, or is using it.
func (w Writer) removeFolders(dirs []string) error {
	for _, dir := range dirs {
		err := w.at(RemoveFolder, dir, func() error {
			if info, err := os.Lstat(dir); err == nil && info.IsDir() {
				_ = os.Remove(dir)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w Writer) syncFolders(t Transaction) error {
	var dirs []string
	for _, s := range t.Steps {
		dirs = append(dirs, filepath.Dir(s.Path))
	}
	for _, dir := range t.MakeFolders {
		dirs = append(dirs, filepath.Dir(dir))
	}
	slices.Sort(dirs)
	return inParallel(slices.Compact(dirs), func(dir string) error {
		return w.at(SyncFolder, dir, func() error { return disk.SyncFolder(dir) })
	})
}

// inParallel runs more goroutines than there are cores, since each mostly waits for an fsync.
func inParallel[T any](items []T, do func(T) error) error {
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(max(16, runtime.GOMAXPROCS(0)))
	for _, item := range items {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error { return do(item) })
	}
	return group.Wait()
}

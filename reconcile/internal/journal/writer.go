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
	OS string
	// Store is the path of state.db. If it is empty no journal is kept, which suits a transaction of one file.
	Store string

	// RecordsAfterPartialRollback returns the Records document to store when a rollback has had to leave
	// files, because someone edited what the transaction wrote. It is given those files and the Records
	// that the transaction would have stored. It may be nil.
	RecordsAfterPartialRollback func(leftPaths []string, intended json.RawMessage) (json.RawMessage, error)

	// Progress is called from one goroutine at a time. It may be nil.
	Progress func(done, total int)
	// Fault is called before each Point, from many goroutines, and fails it by returning an error. It may be nil.
	Fault func(point Point, path string) error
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
	taken, err := w.takeSteps(t)
	if err != nil {
		return w.rollBackAfterFailure(p, taken, err)
	}
	// Backups can be deleted only after the commit, so the steps that have one stay in the journal until then.
	leftovers := pending{Transaction: Transaction{ID: t.ID, RemoveFolders: t.RemoveFolders}, Done: true}
	for _, s := range t.Steps {
		if s.Before.Sum != "" {
			leftovers.Steps = append(leftovers.Steps, s)
		}
	}
	final := store.Documents{store.Journal: nil, store.Writing: nil}
	maps.Copy(final, documents)
	if len(leftovers.Steps) > 0 {
		final[store.Journal], err = json.Marshal(leftovers)
	}
	if err == nil {
		err = w.save(Commit, final)
	}
	if err != nil {
		return w.rollBackAfterFailure(p, len(t.Steps), err)
	}
	if len(leftovers.Steps) > 0 {
		// The apply stands. Windows cannot delete a launcher that is running; a later run will.
		_ = w.cleanUp(leftovers)
	}
	return nil
}

// takeSteps stages every new file beside its target, and then renames each into place. It returns
// how many steps it has begun.
func (w Writer) takeSteps(t Transaction) (taken int, err error) {
	for _, dir := range t.MakeFolders {
		if err := w.at(MakeFolder, dir, func() error { return disk.MakeFolder(dir, os.ModePerm) }); err != nil {
			return 0, err
		}
	}
	var mu sync.Mutex
	done := 0
	err = inParallel(t.Steps, func(s Step) error {
		err := w.stage(s, t.temporary(s, staged))
		mu.Lock()
		defer mu.Unlock()
		done++
		if w.Progress != nil {
			w.Progress(done, len(t.Steps))
		}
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
			if err := w.replaceIfUnchanged(MoveAside, s, func() error { return os.Rename(s.Path, t.backupPath(s)) }); err != nil {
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

// removeFolders removes the folders that can go. It leaves one that someone has filled or is using.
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

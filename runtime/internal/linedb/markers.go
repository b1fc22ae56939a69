package linedb

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/x7-code-line/x7/runtime/internal/store"
)

// A Marker is a file that a hook holds locked until it has recorded a call's start or end.
// One that nobody holds shows that the hook was killed or failed. All that it says is in its name,
// so it can be made while the store is locked, and on a disk with no room for data.
type Marker struct {
	CallInTurn
	Tree  TreeKey
	IsEnd bool
	// From is the earliest time at which the call may have begun, and At is when the hook ran. They are in nanoseconds.
	From, At int64
}

const markerPrefix = "hook "

// markerFormat ends with the process id, since two copies of a hook may run at once.
const markerFormat = markerPrefix + "%s %s %s %t %d %d %d"

// Held is the markers of a hook that is running.
type Held struct{ locks []*flock.Flock }

// Hold makes markers and locks them. One that cannot be made is done without.
func (db *DB) Hold(markers []Marker) *Held {
	db.makeFolder()
	held := &Held{}
	for _, m := range markers {
		name := fmt.Sprintf(markerFormat, m.Call, m.Turn, m.Tree, m.IsEnd, m.From, m.At, os.Getpid())
		lock := flock.New(filepath.Join(db.dir, name))
		// Where the file system has no locks, the marker is there all the same.
		_ = lock.Lock()
		// Its size shows that it has been locked. This writes no data.
		_ = os.Truncate(lock.Path(), 1)
		held.locks = append(held.locks, lock)
	}
	return held
}

// Abandon lets go of the markers that are left, so that a later hook finds them.
func (h *Held) Abandon() {
	for _, lock := range h.locks {
		_ = lock.Close()
	}
}

// Markers finds the markers in a repository's folder.
type Markers struct {
	tx  *store.Tx
	dir string
}

// RemoveOnCommit removes a hook's own markers if this transaction succeeds.
func (m Markers) RemoveOnCommit(held *Held) {
	m.tx.AfterCommit(func() {
		held.Abandon() // Windows removes no open file. No other hook can look until the store is closed.
		for _, lock := range held.locks {
			_ = os.Remove(lock.Path())
		}
	})
}

// TakeAbandoned returns the markers that no hook holds, and removes them if this transaction succeeds.
func (m Markers) TakeAbandoned() (abandoned []Marker) {
	entries, _ := os.ReadDir(m.dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), markerPrefix) {
			continue
		}
		var marker Marker
		var pid int
		_, err := fmt.Sscanf(entry.Name(), markerFormat, &marker.Call, &marker.Turn, &marker.Tree, &marker.IsEnd, &marker.From, &marker.At, &pid)
		path := filepath.Join(m.dir, entry.Name())
		if err == nil && isAbandoned(path) {
			abandoned = append(abandoned, marker)
			m.tx.AfterCommit(func() { _ = os.Remove(path) })
		}
	}
	return abandoned
}

// isAbandoned waits for a marker that has no size yet, since its hook may be between making it and locking it.
func isAbandoned(path string) bool {
	const timeToLock, pause = time.Second, 5 * time.Millisecond
	for range timeToLock / pause {
		info, err := os.Stat(path)
		if err != nil || info.Size() > 0 || time.Since(info.ModTime()) > timeToLock || isHeld(path) {
			break
		}
		time.Sleep(pause)
	}
	return !isHeld(path)
}

func isHeld(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Package store keeps line-id-cache.db, a bbolt file that many short processes share.
//
// It touches that file alone. The file is open only for the length of a transaction, a wait for it
// is bounded, a damaged one is set aside and never deleted, and one from a newer x7 is left as it is.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// One process waits for a file that is held and does not change for patience in all. While others take
// their turns and write to it, it waits for up to queuePatience, since giving up loses an agent's lines.
const patience, queuePatience = 2 * time.Second, 12 * time.Second

var (
	// ErrBusy means that another process held the file for too long.
	ErrBusy = errors.New("is locked by another process")
	// ErrNewer means that the file has a later format.
	ErrNewer = errors.New("was written by a newer x7: upgrade x7")
	// ErrDamaged means that the file cannot be read. Only a read-only Store returns it: any other starts afresh.
	ErrDamaged = errors.New("is damaged, or is not x7's")
)

// A Store is the file at Path. It is not for use by several goroutines.
type Store struct {
	Path string
	// Version is the format of the buckets and their records. A file with a later one is refused.
	Version int
	// ReadOnly keeps every change in memory. It becomes true by itself if the file cannot be written.
	ReadOnly bool
	// OnReset is told when a damaged file has been set aside.
	OnReset func(cause error)

	waited, stalled time.Duration
	unsent          changes // what earlier transactions wrote, while ReadOnly
}

// Update runs work, and keeps what it wrote unless it fails. Nothing written means no write to the disk.
// It runs work again on a new file if the old one proves damaged.
func (s *Store) Update(work func(*Tx) error) error {
	before, _ := os.Lstat(s.Path)
	if before != nil {
		os.SameFile(before, before) // Windows reads a file's identity only when it is first compared.
	}
	err := s.attempt(work)
	if errors.Is(err, ErrDamaged) && !s.ReadOnly {
		if err = s.setAside(before, err); err == nil {
			err = s.attempt(work)
		}
	}
	if errors.Is(err, ErrBusy) || errors.Is(err, ErrNewer) || errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%s %w", s.Path, err)
	}
	return err
}

// RenewPatience lets a long-running reader wait for the file again.
func (s *Store) RenewPatience() { s.waited, s.stalled = 0, 0 }

func (s *Store) setAside(damaged os.FileInfo, cause error) error {
	now, _ := os.Lstat(s.Path)
	if now == nil || damaged == nil || !os.SameFile(damaged, now) {
		return nil // Another process has moved it already.
	}
	aside := s.Path + ".damaged-" + time.Now().UTC().Format("20060102-150405.000000000")
	if err := os.Rename(s.Path, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if s.OnReset != nil {
		s.OnReset(fmt.Errorf("%s %w; it is kept as %s, and counting starts afresh", s.Path, cause, aside))
	}
	return nil
}

func (s *Store) attempt(work func(*Tx) error) (err error) {
	// A damaged page can point outside the mapped file.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	var db *bolt.DB
	tx := &Tx{earlier: s.unsent}
	defer func() {
		if cause := recover(); cause != nil {
			if db != nil {
				_ = db.Close()
			} else if file != nil {
				_ = file.Close()
			}
			if tx.inWork && !tx.inBolt {
				panic(cause) // x7's own fault, which says nothing about the file
			}
			err = fmt.Errorf("%w (%v)", ErrDamaged, cause)
		}
	}()
	if db, err = s.open(&file); err != nil {
		return err
	}
	if db == nil {
		return s.remember(tx, tx.run(work))
	}
	err = db.View(func(view *bolt.Tx) error {
		tx.view = view
		if err := checkFormat(view, s.Version); err != nil {
			return err
		}
		return tx.run(work)
	})
	if s.ReadOnly {
		err = s.remember(tx, err)
	} else if err == nil {
		err = s.commit(db, tx)
	}
	return errors.Join(err, db.Close())
}

func (s *Store) commit(db *bolt.DB, tx *Tx) error {
	if len(tx.written) > 0 {
		err := db.Update(func(out *bolt.Tx) error { return tx.flush(out, s.Version) })
		if err != nil {
			return err
		}
	}
	for _, act := range tx.afterCommit {
		act()
	}
	return nil
}

func (s *Store) remember(tx *Tx, err error) error {
	if err == nil {
		s.unsent = s.unsent.with(tx.written)
	}
	return err
}

// open returns nil if there is no file and none may be made.
func (s *Store) open(file **os.File) (*bolt.DB, error) {
	info, err := os.Lstat(s.Path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%w (not a regular file)", ErrDamaged)
	}
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 8*time.Millisecond) {
		if s.ReadOnly && (info == nil || info.Size() == 0) {
			return nil, nil
		}
		start := time.Now()
		// bbolt itself would poll only every 50 ms, which is ten hooks' time.
		db, err := bolt.Open(s.Path, 0o600, &bolt.Options{
			Timeout: time.Nanosecond, ReadOnly: s.ReadOnly, NoStatistics: true,
			OpenFile: func(path string, flag int, mode os.FileMode) (opened *os.File, err error) {
				*file, err = os.OpenFile(path, flag, mode)
				return *file, err
			},
		})
		var cannotOpen *fs.PathError
		switch {
		case err == nil:
			db.AllocSize = 256 << 10
			return db, nil
		case errors.Is(err, bolterrors.ErrTimeout):
			if s.stalled >= patience || s.waited >= queuePatience {
				return nil, ErrBusy
			}
			time.Sleep(pause)
			s.waited += time.Since(start)
			s.stalled += time.Since(start)
			if now, err := os.Lstat(s.Path); err == nil && (info == nil || !now.ModTime().Equal(info.ModTime())) {
				info, s.stalled = now, 0
			}
		case errors.As(err, &cannotOpen) && cannotOpen.Op == "open" && !s.ReadOnly:
			s.ReadOnly = true
		case errors.Is(err, bolterrors.ErrVersionMismatch), errors.Is(err, bolterrors.ErrInvalid),
			errors.Is(err, bolterrors.ErrChecksum), isMalformed(err):
			return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
		default:
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
	}
}

const (
	metaBucket = "meta"
	versionKey = "format_version"
)

func checkFormat(view *bolt.Tx, latest int) error {
	meta := view.Bucket([]byte(metaBucket))
	if meta == nil {
		if first, _ := view.Cursor().First(); first != nil {
			return fmt.Errorf("%w (it has no format version)", ErrDamaged)
		}
		return nil
	}
	switch version, err := strconv.Atoi(string(meta.Get([]byte(versionKey)))); {
	case err != nil:
		return fmt.Errorf("%w (it has no format version)", ErrDamaged)
	case version > latest:
		return ErrNewer
	}
	return nil
}

// isMalformed recognises bbolt's complaint about a file that is shorter than its pages, which has no sentinel.
func isMalformed(err error) bool { return strings.Contains(err.Error(), "file size too small") }

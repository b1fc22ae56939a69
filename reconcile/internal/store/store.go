// Package store keeps the reconciler's few documents in state.db, and touches no other file.
//
// The database is open only during a call, so a plan never waits long for an apply.
package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
)

// Key names a document. Each has its own bucket, so that writing a small one copies no large one.
type Key string

// A store holds these documents.
const (
	Records Key = "records" // This says what the base owns.
	Journal Key = "journal" // This describes the apply in progress.
	Writing Key = "writing" // This is present while that apply may have replaced files.
	Undo    Key = "undo"    // This describes the last apply.
	version Key = "format_version"
)

const (
	formatVersion = 1
	valueKey      = "value"
	sumKey        = "crc32"
	lockTimeout   = 10 * time.Second
)

// ErrDamaged marks a file that is not a readable store.
var ErrDamaged = errors.New("damaged")

// Documents holds JSON by key. In a Write, nil deletes.
type Documents map[Key]json.RawMessage

// Read returns those of the documents that exist, and writes nothing. A missing store has none.
func Read(path string, keys ...Key) (Documents, error) {
	found := Documents{}
	info, err := os.Lstat(path)
	switch {
	case disk.Missing(err):
		return found, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file: move it away", path)
	case info.Size() == 0: // The first writer was killed.
		return found, nil
	}
	return found, transact(path, false, func(tx *bbolt.Tx) error {
		for _, key := range keys {
			value := get(tx, key, valueKey)
			// bbolt checks only its first two pages, and a record holds bytes that go back into a user's file.
			if !bytes.Equal(checksum(value), get(tx, key, sumKey)) {
				return fmt.Errorf("%s is %w: its %s cannot be read", path, ErrDamaged, key)
			}
			if value != nil {
				found[key] = bytes.Clone(value)
			}
		}
		return nil
	})
}

// Decode parses a document that was read from the store at path. An absent one gives the zero T.
func Decode[T any](path string, text json.RawMessage) (T, error) {
	var doc T
	if text == nil {
		return doc, nil
	}
	if err := json.Unmarshal(text, &doc); err != nil {
		return doc, fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
	}
	return doc, nil
}

// Write changes the documents in one durable transaction. It makes the store, but not its folder.
func Write(path string, documents Documents) error {
	return transact(path, true, func(tx *bbolt.Tx) error {
		if err := put(tx, version, []byte(strconv.Itoa(formatVersion))); err != nil {
			return err
		}
		for key, value := range documents {
			if err := put(tx, key, value); err != nil {
				return err
			}
		}
		return nil
	})
}

func checksum(value []byte) []byte {
	if value == nil {
		return nil
	}
	return binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(value))
}

func get(tx *bbolt.Tx, key Key, part string) []byte {
	if bucket := tx.Bucket([]byte(key)); bucket != nil {
		return bucket.Get([]byte(part))
	}
	return nil
}

func put(tx *bbolt.Tx, key Key, value []byte) error {
	bucket, err := tx.CreateBucketIfNotExists([]byte(key))
	if err != nil {
		return err
	}
	if value == nil {
		return errors.Join(bucket.Delete([]byte(valueKey)), bucket.Delete([]byte(sumKey)))
	}
	return errors.Join(bucket.Put([]byte(valueKey), value), bucket.Put([]byte(sumKey), checksum(value)))
}

func transact(path string, write bool, work func(*bbolt.Tx) error) (err error) {
	// bbolt meets a damaged page with a panic or a memory fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	defer func() {
		if cause := recover(); cause != nil {
			_ = file.Close() // bbolt has not closed the file if it panicked while opening it.
			err = fmt.Errorf("%s is %w: %v", path, ErrDamaged, cause)
		}
	}()
	isNew := write && !disk.Exists(path)
	// A reader loads the free list too, so that a plan finds the damage that an apply would meet.
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		ReadOnly: !write, PreLoadFreelist: true, Timeout: lockTimeout,
		OpenFile: func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%s is locked by another program: close that, and try again", path)
	case errors.Is(err, bolterrors.ErrVersionMismatch):
		return fmt.Errorf("%s is from a newer x7: upgrade x7", path)
	case errors.As(err, new(syscall.Errno)): // The system's refusal says nothing about the file's content.
		return disk.CannotOpen(path, err)
	case err != nil:
		return fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if isNew {
		if err := disk.GiveToFolderOwner(path); err != nil {
			return err
		}
	}
	withVersionCheck := func(tx *bbolt.Tx) error {
		if err := checkVersion(path, tx); err != nil {
			return err
		}
		return work(tx)
	}
	if !write {
		return db.View(withVersionCheck)
	}
	if err := db.Update(withVersionCheck); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func checkVersion(path string, tx *bbolt.Tx) error {
	if first, _ := tx.Cursor().First(); first == nil {
		return nil
	}
	found, err := strconv.Atoi(string(get(tx, version, valueKey)))
	if err != nil {
		return fmt.Errorf("%s is %w: it has no format version", path, ErrDamaged)
	}
	if found > formatVersion {
		return fmt.Errorf("%s has format %d, from a newer x7: upgrade x7", path, found)
	}
	return nil
}

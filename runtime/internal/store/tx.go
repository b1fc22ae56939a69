package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	bolt "go.etcd.io/bbolt"
)

// A Bucket names one kind of record.
type Bucket string

// changes holds values by bucket and key; nil stands for a deletion.
type changes map[Bucket]map[string][]byte

func (c changes) with(more changes) changes {
	if c == nil {
		c = changes{}
	}
	for bucket, values := range more {
		if c[bucket] == nil {
			c[bucket] = map[string][]byte{}
		}
		maps.Copy(c[bucket], values)
	}
	return c
}

// A Tx reads the file as it is and gathers writes in memory, so that the same work runs on a file that
// cannot be written. A value that it returns is valid until the work ends.
//
// bbolt checks only its first two pages, so each stored value ends with a checksum of its record.
type Tx struct {
	view             *bolt.Tx // nil if there is no file
	buckets          map[Bucket]*bolt.Bucket
	written, earlier changes
	afterCommit      []func()
	inWork, inBolt   bool // where a panic came from
}

// AfterCommit has act run once the writes are on the disk, before any other process can open the file.
// It does not run if the work fails, or if the store is read-only.
func (tx *Tx) AfterCommit(act func()) { tx.afterCommit = append(tx.afterCommit, act) }

func (tx *Tx) run(work func(*Tx) error) error {
	tx.inWork = true
	err := work(tx)
	tx.inWork = false
	return err
}

func (tx *Tx) bucket(name Bucket) *bolt.Bucket {
	bucket, known := tx.buckets[name]
	if !known && tx.view != nil {
		if tx.buckets == nil {
			tx.buckets = map[Bucket]*bolt.Bucket{}
		}
		bucket = tx.view.Bucket([]byte(name))
		tx.buckets[name] = bucket
	}
	return bucket
}

func (tx *Tx) pending(bucket Bucket, key string) ([]byte, bool) {
	if value, found := tx.written[bucket][key]; found {
		return value, true
	}
	value, found := tx.earlier[bucket][key]
	return value, found
}

// Get returns a value, or nil if there is none.
func (tx *Tx) Get(name Bucket, key string) (value []byte) {
	if value, found := tx.pending(name, key); found {
		return value
	}
	tx.inBolt = true
	if bucket := tx.bucket(name); bucket != nil {
		if value = bucket.Get([]byte(key)); value != nil {
			value = checked(name, []byte(key), value)
		}
	}
	tx.inBolt = false
	return value
}

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value)
}

func checked(bucket Bucket, key, stored []byte) []byte {
	end := len(stored) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(stored[end:]) != checksum(key, stored[:end]) {
		panic(fmt.Sprintf("a record in %s fails its checksum", bucket))
	}
	return stored[:end:end]
}

// Put sets a value. Setting the one that is there writes nothing.
func (tx *Tx) Put(bucket Bucket, key string, value []byte) {
	if old := tx.Get(bucket, key); old == nil || !bytes.Equal(old, value) {
		tx.set(bucket, key, append(make([]byte, 0, len(value)+crc32.Size), value...))
	}
}

// Delete removes a value, if there is one.
func (tx *Tx) Delete(bucket Bucket, key string) {
	if tx.Get(bucket, key) != nil {
		tx.set(bucket, key, nil)
	}
}

func (tx *Tx) set(bucket Bucket, key string, value []byte) {
	if tx.written[bucket] == nil {
		tx.written = tx.written.with(changes{bucket: nil})
	}
	tx.written[bucket][key] = value
}

// Scan yields the records whose keys start with prefix, in the order of their keys.
// The loop may change or delete them; one that it adds is not yielded.
func (tx *Tx) Scan(name Bucket, prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var fresh []string
		for _, values := range []map[string][]byte{tx.written[name], tx.earlier[name]} {
			for key := range values {
				if strings.HasPrefix(key, prefix) {
					fresh = append(fresh, key)
				}
			}
		}
		slices.Sort(fresh)
		fresh = slices.Compact(fresh)
		next := tx.cursor(name, prefix)
		for key, value := next(); value != nil || len(fresh) > 0; {
			at, current := key, value
			if value == nil || (len(fresh) > 0 && fresh[0] <= key) {
				at, fresh = fresh[0], fresh[1:]
			}
			if value != nil && at == key {
				key, value = next()
			}
			if changed, found := tx.pending(name, at); found {
				current = changed
			}
			if current != nil && !yield(at, current) {
				return
			}
		}
	}
}

// cursor returns a function that gives each stored record in turn, and then a nil value.
func (tx *Tx) cursor(name Bucket, prefix string) func() (string, []byte) {
	var cursor *bolt.Cursor
	return func() (key string, value []byte) {
		tx.inBolt = true
		var raw []byte
		if cursor != nil {
			raw, value = cursor.Next()
		} else if bucket := tx.bucket(name); bucket != nil {
			cursor = bucket.Cursor()
			raw, value = cursor.Seek([]byte(prefix))
		}
		if raw != nil {
			key, value = string(raw), checked(name, raw, value)
		}
		if !strings.HasPrefix(key, prefix) {
			value = nil
		}
		tx.inBolt = false
		return key, value
	}
}

func (tx *Tx) flush(out *bolt.Tx, version int) error {
	if out.Bucket([]byte(metaBucket)) == nil {
		meta, err := out.CreateBucket([]byte(metaBucket))
		if err != nil {
			return err
		}
		if err := meta.Put([]byte(versionKey), []byte(strconv.Itoa(version))); err != nil {
			return err
		}
	}
	for name, values := range tx.written {
		bucket, err := out.CreateBucketIfNotExists([]byte(name))
		if err != nil {
			return err
		}
		// In any other order, bbolt's inserts into one page are quadratic.
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if value := values[key]; value == nil {
				err = bucket.Delete([]byte(key))
			} else {
				err = bucket.Put([]byte(key), binary.LittleEndian.AppendUint32(value, checksum([]byte(key), value)))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

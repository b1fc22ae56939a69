// Package linedb is the stored format of a repository's line records. Every key and every encoding is here.
//
// The records are in the folder x7 of the repository's git folder, and nothing in them depends on where
// that is. No record holds a line's text, a prompt or a tool's output. The package writes only to that folder.
package linedb

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// formatVersion must go up, with a migration, when the meaning of a stored record changes.
// Version 1 was one file for all the repositories of a base: see import.go.
const formatVersion = 2

// The buckets of line-id-cache.db, with their keys and values.
const (
	counterBucket      store.Bucket = "counter"       // name: a number about the whole file
	callBucket         store.Bucket = "calls"         // CallKey: Call
	periodBucket       store.Bucket = "periods"       // tree, day, end: Period
	conversationBucket store.Bucket = "conversations" // editor, NUL, conversation: when it was last heard from
	authorBucket       store.Bucket = "authors"       // batch: Author
	treeBucket         store.Bucket = "trees"         // tree: TreeState
	seenBucket         store.Bucket = "seen"          // tree, path: Seen
	lineBucket         store.Bucket = "lines"         // path, NUL, tree: the lines last seen
	baselineBucket     store.Bucket = "baselines"     // tree, path: the committed version that those lines descend from
	versionBucket      store.Bucket = "versions"      // digest of path, fingerprint: day, IDs
	historyBucket      store.Bucket = "history"       // path: day, last committed blob
	poolBucket         store.Bucket = "pool"          // tree, number: PooledRun
	commitBucket       store.Bucket = "commits"       // change key: Record
	unhookedBucket     store.Bucket = "unhooked"      // number: schemas.UnhookedCommit
)

// startedFile shows that records have been kept, so that their loss is noticed.
const startedFile = "started"

// A DB is the records of one repository, for the length of one command.
type DB struct {
	commonDir, dir string
	// baseStateDir may hold this repository's records in format 1.
	baseStateDir string
	store        *store.Store
	now          time.Time
}

// Options says which records to open.
type Options struct {
	CommonDir    string
	BaseStateDir string
	Now          time.Time
	// ReadOnly keeps every change in memory.
	ReadOnly bool
	// OnReset is told when a damaged file has been set aside.
	OnReset func(cause error)
}

// Open touches no file. The records are made by the first Update.
func Open(options Options) *DB {
	dir := schemas.RecordsDir(options.CommonDir)
	file := &store.Store{Path: filepath.Join(dir, schemas.AuthorshipDB), Version: formatVersion, ReadOnly: options.ReadOnly, OnReset: options.OnReset}
	return &DB{commonDir: options.CommonDir, dir: dir, baseStateDir: options.BaseStateDir, store: file, now: options.Now}
}

// LastWritten returns when a repository's records last changed, or the zero time if it has none.
func LastWritten(commonDir string) time.Time {
	info, err := os.Stat(filepath.Join(schemas.RecordsDir(commonDir), schemas.AuthorshipDB))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Read gives work a repository's records as they are, without making or migrating them.
func Read(commonDir string, work func(*Tx)) error {
	return read(Open(Options{CommonDir: commonDir, ReadOnly: true}).store, work)
}

func read(file *store.Store, work func(*Tx)) error {
	return file.Update(func(raw *store.Tx) error {
		work((&DB{}).tables(raw))
		return nil
	})
}

// Exists reports whether this machine has any records of the repository, in either format.
func (db *DB) Exists() bool {
	return exists(db.store.Path) || exists(filepath.Join(db.baseStateDir, schemas.AuthorshipDB))
}

// ReadOnly reports whether changes are kept in memory only, as they are if the file cannot be written.
func (db *DB) ReadOnly() bool { return db.store.ReadOnly }

// RenewPatience lets a long-running reader wait for the file again.
func (db *DB) RenewPatience() { db.store.RenewPatience() }

// A Tx is the tables of a DB, within one transaction.
type Tx struct {
	Counter       Counter
	Calls         Calls
	Markers       Markers
	Periods       Periods
	Conversations Conversations
	Authors       Authors
	Trees         Trees
	Files         Files
	Versions      Versions
	Pool          Pool
	Commits       Commits

	raw *store.Tx
	db  *DB
}

func (db *DB) tables(raw *store.Tx) *Tx {
	counter := Counter{raw}
	return &Tx{
		Counter: counter, Calls: Calls{raw}, Markers: Markers{raw, db.dir}, Periods: Periods{raw}, Conversations: Conversations{raw},
		Authors: newAuthors(raw), Trees: Trees{raw, dayOf(db.now)}, Files: Files{raw}, Versions: Versions{raw, dayOf(db.now)},
		Pool: Pool{raw, counter}, Commits: Commits{raw, counter}, raw: raw, db: db,
	}
}

// Update runs work, and keeps what it wrote unless it fails.
func (db *DB) Update(work func(*Tx) error) error {
	db.makeFolder()
	return db.store.Update(func(raw *store.Tx) error {
		tx := db.tables(raw)
		if raw.Get(counterBucket, startedKey) == nil {
			if err := db.start(tx); err != nil {
				return err
			}
		}
		return work(tx)
	})
}

// makeFolder leaves a failure to the store, which then keeps its changes in memory.
func (db *DB) makeFolder() {
	if !db.store.ReadOnly && os.Mkdir(db.dir, 0o700) == nil {
		giveToOwnerOf(db.commonDir, db.dir)
	}
}

// start fills an empty file. If there were records before, they have been deleted or damaged.
func (db *DB) start(tx *Tx) error {
	started := filepath.Join(db.dir, startedFile)
	tx.raw.Put(counterBucket, startedKey, numbers(db.now.Unix()))
	tx.raw.AfterCommit(func() {
		_ = os.WriteFile(started, nil, 0o600)
		giveToOwnerOf(db.commonDir, started, db.store.Path)
	})
	if exists(started) {
		tx.Trees.suspectAll(db.now)
		return nil
	}
	return db.importFormat1(tx)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// The keys of counterBucket.
const (
	lastKey    = "last"    // the last number that was given out
	startedKey = "started" // when the file was made
	lostKey    = "lost"    // when earlier records were found to be lost
	upkeepKey  = "upkeep"  // the day and the last number at the last upkeep
)

// A Counter numbers batches and other records in the order in which they are made.
type Counter struct{ tx *store.Tx }

// Last returns the last number that was given out.
func (c Counter) Last() uint64 { return uint64(firstNumber(c.tx.Get(counterBucket, lastKey))) }

// Next gives out a number.
func (c Counter) Next() uint64 {
	next := c.Last() + 1
	c.tx.Put(counterBucket, lastKey, numbers(int64(next)))
	return next
}

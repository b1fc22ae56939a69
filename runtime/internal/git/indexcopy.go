package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/x7-code-line/x7/schemas"
)

// An indexCopy spares git the listing of folders that have not changed, for a user whose index has no untracked cache.
// x7 never writes the user's index, so it gives git a copy that has one.
//
// The folder holds the copy, under a name that stands for one version of the user's index. It also holds the cache by
// itself, which goes into the next copy if that has the same paths. Any of this may be deleted at any time.
type indexCopy struct {
	client       *Client
	folder, path string
	original     os.FileInfo
}

const (
	// indexCopyFolder ends with the version of the format.
	indexCopyFolder = "index-copy-1"
	// cacheFile holds a line that says which index the cache fits, and then git's extension.
	cacheFile = "untracked"
	// cacheLifetime bounds how long git goes on listing the folders that have changed since the cache was made.
	cacheLifetime = time.Hour
)

var errNoIndexCopy = errors.New("no copy of the index can be used")

// statusFromIndexCopy fails wherever a copy cannot be relied on. The caller then asks with the user's index.
func statusFromIndexCopy(c *Client, original os.FileInfo) (Status, error) {
	folder := filepath.Join(schemas.RecordsDir(c.CommonDir), indexCopyFolder)
	copied := indexCopy{c, folder, filepath.Join(folder, nameOfCopy(c, original)), original}
	if status, err := copied.status(); err == nil {
		return status, nil
	}
	data, _ := os.ReadFile(c.index)
	index, understood := parseIndex(data)
	// A file monitor knows only of the user's index, and saves more than the cache would.
	if !understood || index.extensions[monitorExtension] != nil || hasChanged(c.index, original) {
		return Status{}, errNoIndexCopy
	}
	copied.removeEarlierCopies()
	cache, fits := copied.readCache(index)
	if !fits {
		return copied.statusMakingCache(index)
	}
	if err := copied.write(copied.path, original.ModTime(), index.withUntrackedCache(cache)...); err != nil {
		return Status{}, err
	}
	return copied.status()
}

// nameOfCopy stands for one version of the user's index. Its checksum alone would not do, since index.skipHash makes that zero.
func nameOfCopy(c *Client, original os.FileInfo) string {
	checksum := make([]byte, indexChecksumSize)
	if file, err := os.Open(c.index); err == nil {
		_, _ = file.ReadAt(checksum, original.Size()-indexChecksumSize)
		_ = file.Close()
	}
	version := fmt.Sprintf("%s %d %d %x", c.Root, original.ModTime().UnixNano(), original.Size(), checksum)
	return fmt.Sprintf("%x", xxhash.Sum64String(version))
}

// status fails if the copy is not there from start to end. Another hook may remove it, and git takes a missing index for an empty one.
func (copied indexCopy) status() (Status, error) {
	file, err := os.Open(copied.path) // While it is open, no new file can get its identity.
	if err != nil {
		return Status{}, err
	}
	defer func() { _ = file.Close() }()
	before, err := file.Stat()
	if err != nil {
		return Status{}, err
	}
	status, err := copied.askGit("GIT_INDEX_FILE=" + copied.path)
	if hasChanged(copied.path, before) {
		return Status{}, errNoIndexCopy
	}
	return status, err
}

func (copied indexCopy) askGit(variables ...string) (Status, error) {
	client := copied.client.with(variables...)
	client.Objects = copied.client.Objects
	// The last two keep git from writing another file, or running a hook, when it stores the cache.
	client.settings = []string{"core.fsmonitor=", "core.untrackedCache=true", "core.splitIndex=false", "core.hooksPath=" + os.DevNull}
	status, err := statusFromUntrackedCache(client)
	if err != nil {
		_ = os.RemoveAll(copied.folder) // A power cut may have damaged it.
	}
	return status, err
}

// statusMakingCache lets git write to a copy that has no cache, and keeps the cache that it adds.
//
// A file or folder can change twice within one tick of the clock. So git does not trust what an index says
// of one that is as new as the index, and a copy may be dated no later than anything that went into it.
func (copied indexCopy) statusMakingCache(index indexFile) (Status, error) {
	_ = os.Mkdir(copied.folder, 0o700) // It is usually there.
	started, isDated := probeFolderTime(copied.folder)
	if !isDated {
		return Status{}, errNoIndexCopy
	}
	draft := fmt.Sprint(copied.path, "-", os.Getpid())
	if err := copied.write(draft, copied.original.ModTime(), index.withUntrackedCache(nil)...); err != nil {
		return Status{}, err
	}
	defer func() { _ = os.Remove(draft) }()
	status, err := copied.askGit("GIT_INDEX_FILE="+draft, "GIT_OPTIONAL_LOCKS=1")
	data, _ := os.ReadFile(draft)
	written, understood := parseIndex(data)
	if err != nil || !understood || written.pathsDigest != index.pathsDigest {
		return Status{}, errNoIndexCopy
	}
	// If a write fails from here on, the next scan makes the cache again.
	cache, date := written.extensions[untrackedExtension], copied.original.ModTime()
	if started.Before(date) {
		date = started
	}
	_ = copied.write(copied.path, date, index.withUntrackedCache(cache)...)
	// Later copies have later dates, so they can take only a cache in which no folder was that new.
	if ended, isDated := probeFolderTime(copied.folder); isDated && !mentionsTime(cache, started, ended) {
		_ = copied.write(filepath.Join(copied.folder, cacheFile), time.Now(), copied.cacheHeader(index), cache)
	}
	return status, nil
}

// probeFolderTime makes a file in a folder, and returns the time that the folder gets by that, which is the
// file system's clock. It returns false if the folder's time does not move: git's cache would then miss new files.
func probeFolderTime(folder string) (now time.Time, hasMoved bool) {
	past := time.Now().AddDate(-1, 0, 0)
	if os.Chtimes(folder, past, past) != nil {
		return now, false
	}
	probe, err := os.CreateTemp(folder, "")
	if err != nil {
		return now, false
	}
	info, err := os.Stat(folder)
	if errors.Join(err, probe.Close(), os.Remove(probe.Name())) != nil {
		return now, false
	}
	return info.ModTime(), time.Since(info.ModTime()).Abs() < time.Hour
}

// removeEarlierCopies also removes what killed hooks have left. A hook that was using one of the files notices, and does without.
func (copied indexCopy) removeEarlierCopies() {
	entries, _ := os.ReadDir(copied.folder)
	for _, entry := range entries {
		if entry.Name() != cacheFile {
			_ = os.Remove(filepath.Join(copied.folder, entry.Name()))
		}
	}
}

// write makes a file appear whole, and with a date.
func (copied indexCopy) write(path string, date time.Time, parts ...[]byte) error {
	file, err := os.CreateTemp(copied.folder, "")
	if err != nil {
		return err
	}
	for _, part := range parts {
		_, failure := file.Write(part)
		err = errors.Join(err, failure)
	}
	err = errors.Join(err, file.Close(), os.Chtimes(file.Name(), date, date))
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

func (copied indexCopy) cacheHeader(index indexFile) []byte {
	return fmt.Appendf(nil, "%q %x\n", copied.client.Root, index.pathsDigest)
}

func (copied indexCopy) readCache(index indexFile) (extension []byte, fits bool) {
	path := filepath.Join(copied.folder, cacheFile)
	if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) > cacheLifetime {
		return nil, false
	}
	data, _ := os.ReadFile(path)
	return bytes.CutPrefix(data, copied.cacheHeader(index))
}

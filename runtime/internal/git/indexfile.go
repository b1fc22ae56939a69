package git

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/cespare/xxhash/v2"
)

// An indexFile is an index taken apart as far as copying it needs. See gitformat-index(5).
type indexFile struct {
	// entries is the header and all the entries, as they were.
	entries []byte
	// extensions holds each extension with its header, by its signature.
	extensions map[string][]byte
	// pathsDigest changes when a path is added or removed, or changes its kind or its stage.
	pathsDigest uint64
}

const (
	treeExtension      = "TREE"
	untrackedExtension = "UNTR"
	monitorExtension   = "FSMN"

	indexHeaderSize, extensionHeaderSize, indexChecksumSize = 12, 8, 20
)

// parseIndex reads versions 2 and 3 with SHA-1 ids. It returns false for any other file, and for
// one with an extension that may not be dropped, as a split or a sparse index has.
func parseIndex(data []byte) (index indexFile, understood bool) {
	hasKnownVersion := bytes.HasPrefix(data, []byte("DIRC\x00\x00\x00\x02")) || bytes.HasPrefix(data, []byte("DIRC\x00\x00\x00\x03"))
	if !hasKnownVersion || len(data) < indexHeaderSize+indexChecksumSize {
		return index, false
	}
	data = data[:len(data)-indexChecksumSize]
	rest, digest := data[indexHeaderSize:], xxhash.New()
	for range binary.BigEndian.Uint32(data[8:]) {
		const kindAt, flagsAt = 26, 60
		size := entrySize(rest)
		if size == 0 {
			return index, false
		}
		_, _ = digest.Write(rest[kindAt : kindAt+1])
		_, _ = digest.Write(rest[flagsAt:size])
		rest = rest[size:]
	}
	index.entries, index.pathsDigest, index.extensions = data[:len(data)-len(rest)], digest.Sum64(), map[string][]byte{}
	for len(rest) >= extensionHeaderSize {
		size := extensionHeaderSize + uint64(binary.BigEndian.Uint32(rest[4:]))
		if isOptional := 'A' <= rest[0] && rest[0] <= 'Z'; !isOptional || size > uint64(len(rest)) {
			return index, false
		}
		index.extensions[string(rest[:4])], rest = rest[:size], rest[size:]
	}
	return index, len(rest) == 0
}

// entrySize returns the size of the entry at the start of data, or 0 if there is no whole one.
func entrySize(data []byte) int {
	const flagsAt, hasMoreFlags, nameLengthMask = 60, 0x4000, 0xfff
	nameAt := flagsAt + 2
	if len(data) < nameAt+2 {
		return 0
	}
	flags := int(binary.BigEndian.Uint16(data[flagsAt:]))
	if flags&hasMoreFlags != 0 {
		nameAt += 2
	}
	nameLength := bytes.IndexByte(data[nameAt:], 0)
	size := (nameAt + nameLength + 8) &^ 7
	if nameLength <= 0 || min(nameLength, nameLengthMask) != flags&nameLengthMask || size > len(data) {
		return 0
	}
	return size
}

// withUntrackedCache returns the parts of an index with the same entries and the given extension. Its checksum is zero:
// only `git fsck` looks at that, and it never sees this index.
func (index indexFile) withUntrackedCache(extension []byte) [][]byte {
	return [][]byte{index.entries, index.extensions[treeExtension], extension, make([]byte, indexChecksumSize)}
}

// mentionsTime reports whether an untracked cache may hold a folder that was modified between two times.
// It has each folder's time as four bytes of seconds, and taking other bytes for those does no harm.
func mentionsTime(extension []byte, from, until time.Time) bool {
	for second := from.Unix(); second <= until.Unix(); second++ {
		if bytes.Contains(extension, binary.BigEndian.AppendUint32(nil, uint32(second))) {
			return true
		}
	}
	return false
}

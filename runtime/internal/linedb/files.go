package linedb

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/store"
)

// Seen is a file as the last checkpoint found it. A file that has such a record is watched.
type Seen struct {
	At    int64 // It is in nanoseconds.
	Stamp content.Stamp

	// Fingerprint, Blob and Generated describe the version whose lines are stored.
	Fingerprint uint64
	Blob        string
	Generated   bool

	// Skipped is set if the file has changed since that version, and was not read.
	Skipped bool
	// SkippedInCall is set if an agent's call may have written it while it was not read.
	SkippedInCall bool

	MayHaveAgentLines bool
	// Clean is set if git has this version, so that the record can go.
	Clean bool
	// Staged is its blob in the index at the last scan, if that was not HEAD's.
	Staged string
}

// skippedFingerprint is how format 1 marked a skipped file.
const skippedFingerprint = 1

func (s Seen) encode() []byte {
	return numbers(s.At, s.Stamp.Size, s.Stamp.Modified, int64(s.Stamp.Inode), int64(s.Fingerprint)).
		withFlag(s.MayHaveAgentLines).withFlag(s.Clean).withText(s.Staged).
		withText(s.Blob).withFlag(s.Generated).withFlag(s.Skipped).withFlag(s.SkippedInCall)
}

func decodeSeen(f fields) Seen {
	seen := Seen{
		At: f.number(), Stamp: content.Stamp{Size: f.number(), Modified: f.number(), Inode: uint64(f.number())},
		Fingerprint: uint64(f.number()), MayHaveAgentLines: f.flag(), Clean: f.flag(), Staged: f.text(),
		Blob: f.text(), Generated: f.flag(), Skipped: f.flag(), SkippedInCall: f.flag(),
	}
	seen.Skipped = seen.Skipped || seen.Fingerprint == skippedFingerprint
	return seen
}

// Files holds the last seen version of each watched file, by working tree.
type Files struct{ tx *store.Tx }

// Get returns a file's record, and whether the file is watched.
func (f Files) Get(tree TreeKey, path string) (Seen, bool) {
	data := f.tx.Get(seenBucket, string(tree)+path)
	return decodeSeen(data), data != nil
}

// All returns the records of a tree's watched files, by path.
func (f Files) All(tree TreeKey) map[string]Seen {
	all := map[string]Seen{}
	for key, data := range f.tx.Scan(seenBucket, string(tree)) {
		all[key[len(tree):]] = decodeSeen(data)
	}
	return all
}

// Put stores a file's record.
func (f Files) Put(tree TreeKey, path string, seen Seen) {
	f.tx.Put(seenBucket, string(tree)+path, seen.encode())
}

// Delete stops watching a file.
func (f Files) Delete(tree TreeKey, path string) {
	f.tx.Delete(seenBucket, string(tree)+path)
	f.tx.Delete(lineBucket, linesKey(tree, path))
	f.tx.Delete(baselineBucket, string(tree)+path)
}

// linesKey keeps one path's versions in all working trees together.
func linesKey(tree TreeKey, path string) string { return path + "\x00" + string(tree) }

// Lines returns the lines last seen in a file, or nil if it has never been read.
func (f Files) Lines(tree TreeKey, path string) authorship.StoredLines {
	return f.tx.Get(lineBucket, linesKey(tree, path))
}

// LinesInEveryTree returns the lines last seen at a path in each working tree.
func (f Files) LinesInEveryTree(path string) (all []authorship.StoredLines) {
	for _, stored := range f.tx.Scan(lineBucket, path+"\x00") {
		all = append(all, stored)
	}
	return all
}

// PutLines stores the lines last seen in a file.
func (f Files) PutLines(tree TreeKey, path string, lines []authorship.Line) {
	f.tx.Put(lineBucket, linesKey(tree, path), authorship.AppendLines(nil, lines))
}

// Text returns the version last seen in a file as git would give it, so that its blob need not be read.
func (f Files) Text(tree TreeKey, path string, seen Seen) content.Text {
	return content.Text{Blob: seen.Blob, Generated: seen.Generated, Lines: clearIDs(f.Lines(tree, path).Lines())}
}

func clearIDs(lines []authorship.Line) []authorship.Line {
	for i := range lines {
		lines[i].ID = authorship.Human
	}
	return lines
}

// Baseline returns the committed version that a file's last seen one descends from, or the zero Text.
// It only spares a commit the reading of that blob.
func (f Files) Baseline(tree TreeKey, path string, lastSeen content.Text) content.Text {
	record := fields(f.tx.Get(baselineBucket, string(tree)+path))
	if record == nil || uint64(record.number()) != authorship.Fingerprint(lastSeen.Lines) {
		return content.Text{}
	}
	baseline := content.Text{Blob: record.text(), Generated: record.flag()}
	sharedStart, sharedEnd := int(record.number()), int(record.number())
	middle := authorship.StoredLines(record).Lines()
	baseline.Lines = clearIDs(slices.Concat(lastSeen.Lines[:sharedStart], middle, lastSeen.Lines[len(lastSeen.Lines)-sharedEnd:]))
	return baseline
}

// PutBaseline stores what a file's committed version has between the lines that it shares with the last seen one
// at both ends. A baseline without a blob or without lines is not stored.
func (f Files) PutBaseline(tree TreeKey, path string, baseline, lastSeen content.Text) {
	if baseline.Blob == "" || len(baseline.Lines) == 0 {
		f.tx.Delete(baselineBucket, string(tree)+path)
		return
	}
	sharedStart, sharedEnd := authorship.SharedEnds(baseline.Lines, lastSeen.Lines)
	record := numbers(int64(authorship.Fingerprint(lastSeen.Lines))).withText(baseline.Blob).withFlag(baseline.Generated)
	record = append(record, numbers(int64(sharedStart), int64(sharedEnd))...)
	f.tx.Put(baselineBucket, string(tree)+path, authorship.AppendLines(record, baseline.Lines[sharedStart:len(baseline.Lines)-sharedEnd]))
}

// Versions holds the IDs of the lines of every version that has been seen, in any working tree.
// The text stays with git, or in the working tree.
type Versions struct {
	tx    *store.Tx
	today int64
}

func versionKey(path string, lines []authorship.Line) string {
	return digest(path)[:shortKeyBytes] + numberKey(authorship.Fingerprint(lines))
}

// Has reports whether this version of a file has been seen.
func (v Versions) Has(path string, lines []authorship.Line) bool {
	return v.tx.Get(versionBucket, versionKey(path, lines)) != nil
}

// RestoreIDs gives lines their IDs if this version of the file has been seen, and reports whether it has.
func (v Versions) RestoreIDs(path string, lines []authorship.Line) bool {
	record := fields(v.tx.Get(versionBucket, versionKey(path, lines)))
	if record == nil {
		return false
	}
	record.number() // The record starts with its day.
	authorship.RestoreIDs(lines, record)
	return true
}

// Put stores the IDs of a version.
func (v Versions) Put(path string, lines []authorship.Line) {
	if len(lines) == 0 {
		return
	}
	v.tx.Put(versionBucket, versionKey(path, lines), authorship.AppendIDs(numbers(v.today), lines))
	if authorship.MayHaveAgentLines(lines) {
		v.MarkAgentLines(path)
	}
}

// MarkAgentLines records that an agent may have written in a file.
func (v Versions) MarkAgentLines(path string) { v.SetLastCommitted(path, v.LastCommitted(path)) }

// HadAgentLines reports whether an agent may ever have written in a file.
func (v Versions) HadAgentLines(path string) bool { return v.tx.Get(historyBucket, path) != nil }

// LastCommitted returns the blob that was last committed at a path which has had agents' lines, or "".
func (v Versions) LastCommitted(path string) string {
	record := fields(v.tx.Get(historyBucket, path))
	record.number() // The record starts with its day.
	return record.text()
}

// SetLastCommitted records the blob that holds the lines of a file which has had agents' lines.
func (v Versions) SetLastCommitted(path, blob string) {
	v.tx.Put(historyBucket, path, numbers(v.today).withText(blob))
}

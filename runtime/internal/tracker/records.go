package tracker

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/store"
)

// The buckets of line-id-cache.db, with their keys. A change to any record needs a new store.Version.
// No record holds a line's text, a prompt or a tool's output.
const (
	counterBucket      store.Bucket = "counter"       // the last number given to a batch or a pooled run
	callBucket         store.Bucket = "calls"         // digest: call
	conversationBucket store.Bucket = "conversations" // editor, NUL, conversation: when last heard from
	authorBucket       store.Bucket = "authors"       // batch: Author
	treeBucket         store.Bucket = "trees"         // tree: treeState
	seenBucket         store.Bucket = "seen"          // tree, path: seen
	lineBucket         store.Bucket = "lines"         // repository, path, NUL, tree: the lines last seen
	versionBucket      store.Bucket = "versions"      // repository, digest of path, fingerprint: time, IDs
	historyBucket      store.Bucket = "history"       // repository, path: time, last committed blob
	poolBucket         store.Bucket = "pool"          // repository, number: pooled
	commitBucket       store.Bucket = "commits"       // repository, ChangeKey: Record
	unhookedBucket     store.Bucket = "unhooked"      // number: schemas.UnhookedCommit
)

const keyBytes = 8

// digest returns 16 bytes that stand for the parts.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return string(sum[:16])
}

func numberKey(n uint64) string { return string(binary.BigEndian.AppendUint64(nil, n)) }

// records reads and writes the buckets.
type records struct{ *store.Tx }

// load decodes a JSON record. The store has checked that it is as it was written.
func load[T any](data []byte) (record T, found bool) {
	found = data != nil && json.Unmarshal(data, &record) == nil
	return record, found
}

func save[T any](r records, bucket store.Bucket, key string, record T) {
	data, err := json.Marshal(record)
	if err != nil {
		panic(err) // the records hold only strings, numbers and lists
	}
	r.Put(bucket, key, data)
}

// fields reads a binary record: varints, and strings after their length.
type fields []byte

func (f *fields) number() int64 {
	n, size := binary.Varint(*f)
	*f = (*f)[max(size, 0):]
	return n
}

func (f *fields) text() string {
	length := min(max(f.number(), 0), int64(len(*f)))
	text := string((*f)[:length])
	*f = (*f)[length:]
	return text
}

func numbers(all ...int64) (f fields) {
	for _, n := range all {
		f = binary.AppendVarint(f, n)
	}
	return f
}

func (f fields) withText(text string) fields {
	return append(binary.AppendVarint(f, int64(len(text))), text...)
}

// first returns the number that a record starts with, or 0.
func first(data []byte) int64 { return (*fields)(&data).number() }

func (r records) last() uint64 { return uint64(first(r.Get(counterBucket, "last"))) }

func (r records) next() uint64 {
	n := r.last() + 1
	r.Put(counterBucket, "last", numbers(int64(n)))
	return n
}

// An Author is the agent that took a batch.
type Author struct {
	Editor       string `json:"editor"` // "" if a bare hook could not tell
	Model        string `json:"model,omitempty"`
	Conversation string `json:"conversation,omitempty"`
}

// authors looks up who wrote a line, remembering each batch.
type authors struct {
	records
	known map[authorship.Batch]*Author
}

func (r records) authors() authors { return authors{r, map[authorship.Batch]*Author{}} }

// of returns nil for the human.
func (a authors) of(id authorship.ID) *Author {
	batch := id.Batch()
	author, known := a.known[batch]
	if !known && id != authorship.Human {
		if taken, found := load[Author](a.Get(authorBucket, numberKey(uint64(batch)))); found {
			author = &taken
		}
		a.known[batch] = author
	}
	return author
}

// treeState is what a working tree was like at its last scan and its last commit.
type treeState struct {
	GitDir string `json:"git_dir"` // from the state folder
	Day    int64  `json:"day"`     // when it was last used

	Scanned bool     `json:"scanned,omitempty"`
	Head    string   `json:"head,omitempty"`
	Mark    int64    `json:"mark,omitempty"`
	Stashes []string `json:"stashes,omitempty"`

	// Since is the counter at the last commit. Arrivals names the last files to gain a batch after that.
	Since    uint64   `json:"since,omitempty"`
	Arrivals [][]byte `json:"arrivals,omitempty"` // as bytes, since a name need not be UTF-8

	// Gap is the last gap in the record that a commit has met, and GapHead the HEAD that it was made on.
	Gap     int64  `json:"gap,omitempty"`
	GapHead string `json:"gap_head,omitempty"`
}

func (s *treeState) committed(r records) { s.Since, s.Arrivals = r.last(), nil }

const secondsPerDay = 24 * 60 * 60

func (t *Tracker) today() int64 { return t.Now.Unix() / secondsPerDay }

func (t *Tree) loadState(r records) *treeState {
	state, _ := load[treeState](r.Get(treeBucket, t.key))
	state.GitDir, state.Day = t.relative(t.Git.GitDir), t.today()
	return &state
}

// seen is a file as the last checkpoint found it.
type seen struct {
	at          int64 // when, in nanoseconds
	stamp       stamp
	fingerprint uint64
	offered     bool   // some line of it may be an agent's
	clean       bool   // git has this version, so the record can go
	staged      string // its blob in the index at the last scan, if that was not HEAD's
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func (s seen) encode() []byte {
	return numbers(s.at, s.stamp.size, s.stamp.modified, int64(s.stamp.inode), int64(s.fingerprint), flag(s.offered), flag(s.clean)).
		withText(s.staged)
}

func decodeSeen(f fields) seen {
	return seen{
		at: f.number(), stamp: stamp{size: f.number(), modified: f.number(), inode: uint64(f.number())},
		fingerprint: uint64(f.number()), offered: f.number() == 1, clean: f.number() == 1, staged: f.text(),
	}
}

func (t *Tree) seen(r records, path string) (seen, bool) {
	data := r.Get(seenBucket, t.key+path)
	return decodeSeen(data), data != nil
}

// watched returns the files that have been seen, by path.
func (t *Tree) watched(r records) map[string]seen {
	all := map[string]seen{}
	for key, data := range r.Scan(seenBucket, t.key) {
		all[key[len(t.key):]] = decodeSeen(data)
	}
	return all
}

// linesKey keeps one path's versions in all worktrees together.
func linesKey(treeKey, path string) string {
	return treeKey[:keyBytes] + path + "\x00" + treeKey[keyBytes:]
}

func (t *Tree) seenLines(r records, path string) []authorship.Line {
	return authorship.StoredLines(r.Get(lineBucket, linesKey(t.key, path))).Lines()
}

func (t *Tree) versionKey(path string, lines []authorship.Line) string {
	return t.repoKey + digest(path)[:keyBytes] + numberKey(authorship.Fingerprint(lines))
}

// recall gives lines their IDs, if this version of the file has been seen.
func (t *Tree) recall(r records, path string, lines []authorship.Line) bool {
	record := fields(r.Get(versionBucket, t.versionKey(path, lines)))
	if record != nil {
		record.number()
		authorship.RestoreIDs(lines, record)
	}
	return record != nil
}

// remember keeps the IDs of a version. The text stays with git, or in the working tree.
func (t *Tree) remember(r records, path string, lines []authorship.Line) {
	if len(lines) == 0 {
		return
	}
	r.Put(versionBucket, t.versionKey(path, lines), authorship.AppendIDs(numbers(t.today()), lines))
	if authorship.MayHaveAgentLines(lines) {
		blob, _ := t.history(r, path)
		t.setHistory(r, path, blob)
	}
}

// history reports whether an agent may ever have written in a file, and its last committed blob if so.
func (t *Tree) history(r records, path string) (blob string, found bool) {
	record := fields(r.Get(historyBucket, t.repoKey+path))
	found = record != nil
	record.number()
	return record.text(), found
}

func (t *Tree) setHistory(r records, path, blob string) {
	r.Put(historyBucket, t.repoKey+path, numbers(t.today()).withText(blob))
}

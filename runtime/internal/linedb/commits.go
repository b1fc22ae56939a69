package linedb

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/store"
	"github.com/x7-code-line/x7/schemas"
)

// A Record is the lines of one commit that agents on this machine wrote.
type Record struct {
	Lines   int          `json:"lines"`
	Files   []FileRecord `json:"files,omitempty"`
	Authors []Author     `json:"authors,omitempty"`

	// Doubt says why the commit has no count. It is "" if the commit has no lines in doubt.
	Doubt string `json:"doubt,omitempty"`
	// InDoubt lists the lines that an agent may or may not have written. Their spans have no author.
	InDoubt []FileRecord `json:"in_doubt,omitempty"`
}

// A FileRecord lists lines of one file.
type FileRecord struct {
	Path  []byte `json:"path"` // A name need not be UTF-8.
	Spans []Span `json:"spans"`
}

// A Span is consecutive lines of one author. Line counts from 1, and Author indexes Record.Authors.
type Span struct {
	Line   int `json:"line"`
	Length int `json:"length"`
	Author int `json:"author"`
}

// Add records who wrote one line. Lines are added in order, one file after another.
func (r *Record) Add(path string, line int, author Author) {
	if author.Doubt != "" {
		r.Doubt = author.Doubt
		r.InDoubt = withLine(r.InDoubt, path, Span{Line: line, Length: 1})
		return
	}
	index := slices.Index(r.Authors, author)
	if index < 0 {
		index = len(r.Authors)
		r.Authors = append(r.Authors, author)
	}
	r.Lines++
	r.Files = withLine(r.Files, path, Span{line, 1, index})
}

func withLine(files []FileRecord, path string, line Span) []FileRecord {
	if len(files) == 0 || string(files[len(files)-1].Path) != path {
		return append(files, FileRecord{[]byte(path), []Span{line}})
	}
	file := &files[len(files)-1]
	last := &file.Spans[len(file.Spans)-1]
	if last.Author == line.Author && last.Line+last.Length == line.Line {
		last.Length++
	} else {
		file.Spans = append(file.Spans, line)
	}
	return files
}

// Spans returns the agents' lines in one file.
func (r Record) Spans(path string) []Span { return spansOf(r.Files, path) }

// SpansInDoubt returns the lines of one file that are in doubt.
func (r Record) SpansInDoubt(path string) []Span { return spansOf(r.InDoubt, path) }

func spansOf(files []FileRecord, path string) []Span {
	i := slices.IndexFunc(files, func(file FileRecord) bool { return string(file.Path) == path })
	if i < 0 {
		return nil
	}
	return files[i].Spans
}

// Commits holds the Record of each commit that was counted, by its change key.
type Commits struct {
	tx      *store.Tx
	counter Counter
}

// Has reports whether a commit has a record.
func (c Commits) Has(changeKey string) bool { return c.tx.Get(commitBucket, changeKey) != nil }

// Get returns a commit's record, and whether it has one.
func (c Commits) Get(changeKey string) (Record, bool) {
	return decodeJSON[Record](c.tx.Get(commitBucket, changeKey))
}

// Put stores a commit's record.
func (c Commits) Put(changeKey string, record Record) { putJSON(c.tx, commitBucket, changeKey, record) }

// AddUnhooked notes a commit that ran no git hook, for the doctor. Only the latest are kept.
func (c Commits) AddUnhooked(commit schemas.UnhookedCommit) {
	const most = 20
	putJSON(c.tx, unhookedBucket, numberKey(c.counter.Next()), commit)
	var keys []string
	for key := range c.tx.Scan(unhookedBucket, "") {
		keys = append(keys, key)
	}
	for _, key := range keys[:max(0, len(keys)-most)] {
		c.tx.Delete(unhookedBucket, key)
	}
}

// Unhooked returns the commits that ran no git hook, the newest last.
func (c Commits) Unhooked() (commits []schemas.UnhookedCommit) {
	for _, data := range c.tx.Scan(unhookedBucket, "") {
		if commit, found := decodeJSON[schemas.UnhookedCommit](data); found {
			commits = append(commits, commit)
		}
	}
	return commits
}

package content

import (
	"bytes"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/logbook"
)

// MaxLinesInMemory bounds one command's memory, at about 130 MB for each copy of the lines.
const MaxLinesInMemory = 4_000_000

// A Kind says whether a Text has its lines, and why not.
type Kind int

// The kinds of Text.
const (
	Plain    Kind = iota // It has its lines. A file that is absent has none.
	Binary               // It counts for nobody. So does the pointer to a file in Git LFS.
	TooLarge             // It is past the limit on one file, and counts for nobody.
	Unread               // It has lines that count, but this command could not read them.
)

// A Text is one version of a file, as git stores it.
type Text struct {
	Kind Kind
	// Blob is the id that the version has in git, or would have.
	Blob string
	// BlobWithLF is the id that a working file with CRLF has, if git stores it with LF.
	BlobWithLF string
	// Lines are all Human. They are shared, so they are never changed.
	Lines     []authorship.Line
	Generated bool
}

// Skipped reports whether the version has lines that are not known.
func (t Text) Skipped() bool { return t.Kind == TooLarge || t.Kind == Unread }

// CopyLines returns lines that the caller may give IDs.
func (t Text) CopyLines() []authorship.Line { return slices.Clone(t.Lines) }

// WithoutBOM drops the mark that some editors put at the start of UTF-8.
func WithoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }

// A parser turns bytes into Texts, within the limits. Several goroutines may share it.
type parser struct {
	log       logbook.Book
	root      string
	deadline  time.Time // It is zero if there is none.
	linesRead atomic.Int64
	exhausted atomic.Bool
}

// hasStopped reports whether reading has reached the limit on memory or on time. The command then records what
// it has, so that each hook makes progress on a change that is too large for one.
func (p *parser) hasStopped() bool {
	if !p.deadline.IsZero() && time.Now().After(p.deadline) && p.exhausted.CompareAndSwap(false, true) {
		p.log.Note("skipped files in %s: there was no time to read them all", p.root)
	}
	return p.exhausted.Load()
}

// parse reads a version of the given size, of which data is all or the start. name is for the log.
func (p *parser) parse(name, blob string, size int, data []byte) Text {
	if size > git.MaxObject {
		return p.skip(TooLarge, name, fmt.Sprintf("it is larger than %d MB", git.MaxObject>>20))
	}
	if exclude.Binary(data) || exclude.LFSPointer(data) {
		return Text{Kind: Binary, Blob: blob}
	}
	lines := bytes.Count(data, []byte("\n"))
	if lines > authorship.MaxLines {
		return p.skip(TooLarge, name, fmt.Sprintf("it has more than %d lines", authorship.MaxLines))
	}
	if p.linesRead.Add(int64(lines)) <= MaxLinesInMemory {
		data = WithoutBOM(data)
		return Text{Blob: blob, Lines: authorship.Split(data), Generated: exclude.Generated(data)}
	}
	if p.exhausted.Swap(true) {
		return Text{Kind: Unread}
	}
	return p.skip(Unread, name, fmt.Sprintf("one hook reads at most %d lines, and no file after this one", MaxLinesInMemory))
}

func (p *parser) skip(kind Kind, name, why string) Text {
	p.log.Note("skipped %s in %s: %s", name, p.root, why)
	return Text{Kind: kind}
}

// A Cache holds what one command has read of one working tree.
type Cache struct {
	Files      *Files
	Objects    *Objects
	Attributes *Attributes
	parser     *parser
}

// NewCache returns an empty Cache. home is where the user's own git attributes may be.
// What is asked for after deadline is Unread, unless that is the zero time.
func NewCache(client *git.Client, queue *Queue, log logbook.Book, home string, deadline time.Time) Cache {
	parser := &parser{log: log, root: client.Root, deadline: deadline}
	attributes := newAttributes(client, queue, home)
	return Cache{newFiles(client, queue, parser, attributes), newObjects(client, queue, parser), attributes, parser}
}

// Exhausted reports whether anything was left unread because of MaxLinesInMemory or the deadline.
func (c Cache) Exhausted() bool { return c.parser.exhausted.Load() }

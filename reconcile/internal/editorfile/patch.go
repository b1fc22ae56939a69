package editorfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// MaxSize is the size in bytes of the largest file that Patch reads.
const MaxSize = jsonedit.MaxSize

// maxWarnings is more than anyone will read about one file.
const maxWarnings = 100

// Result is a patched file.
type Result struct {
	Data     []byte // nil: the file should not exist
	Record   Record // to be kept even if Data is unchanged
	Warnings []string
}

// Patch makes a file hold what is wanted, and nothing else of x7's. current is nil if there is no
// file. path is for messages. others are the Records of the other bases that share the file: what
// they want stays, and the last base to leave restores the file.
func Patch(editor *schemas.Editor, path string, current []byte, want Want, record Record, others ...Record) (Result, error) {
	others = slices.DeleteFunc(slices.Clone(others), Record.empty)
	result, err := patch(editor, current, want, record, others)
	if refusal := (*jsonedit.Error)(nil); errors.As(err, &refusal) && refusal.Line > 0 {
		return Result{}, fmt.Errorf("%s:%d: %s; correct the file and try again", path, refusal.Line, refusal.Cause)
	} else if err != nil {
		return Result{}, fmt.Errorf("%s: %w; correct the file and try again", path, err)
	}
	for i, warning := range result.Warnings {
		result.Warnings[i] = path + ": " + warning
	}
	return result, nil
}

func patch(editor *schemas.Editor, current []byte, want Want, record Record, others []Record) (Result, error) {
	result, err := newPass(editor, want, record, others).run(current)
	if err != nil {
		return Result{}, err
	}
	if want.empty() {
		if len(others) == 0 {
			result.Data = original(result.Data, record)
		}
		return result, nil
	}
	if record.Snapshot != nil && current != nil && bytes.Equal(result.Data, current) {
		result.Record.Snapshot = record.Snapshot
		return result, nil
	}

	records := append([]Record{record}, others...)
	before, err := strip(editor, current, records, result.Record.counts())
	if err != nil {
		return Result{}, err
	}
	after, err := strip(editor, result.Data, append([]Record{result.Record}, others...), false)
	result.Record.Snapshot = &snapshot{Stripped: hash(after), Original: original(before, records...)}
	return result, err
}

// strip removes the entries of each base in turn. If asked, it also removes x7-code-line's, which
// are never put back.
func strip(editor *schemas.Editor, data []byte, records []Record, legacy bool) ([]byte, error) {
	for i, record := range records {
		p := newPass(editor, Want{}, record, records[i+1:])
		p.sweep, p.sweepLegacy = record.counts(), legacy
		result, err := p.run(data)
		if err != nil {
			return nil, err
		}
		data = result.Data
	}
	return data, nil
}

// pass is one run over a file.
type pass struct {
	editor *schemas.Editor
	want   Want
	old    Record
	others []Record
	// sweep removes every counting hook that no base has a claim on; sweepLegacy, x7-code-line's.
	sweep, sweepLegacy bool

	doc      *jsonedit.Document
	record   Record
	origins  map[string]origin // by id
	thinned  map[string]bool   // the ids of the containers that have lost a value
	warnings []string
	err      error
}

func newPass(editor *schemas.Editor, want Want, old Record, others []Record) *pass {
	return &pass{
		editor: editor, want: want, old: old, others: others,
		// A base that counts nothing leaves counting hooks alone, unless it is being destroyed with its record lost.
		sweep:   old.counts() || want.counts() || want.empty() && old.empty(),
		origins: map[string]origin{}, thinned: map[string]bool{},
	}
}

// recall gathers what the bases know of the file's past, so that whichever leaves last can restore it.
func (p *pass) recall() {
	for _, record := range append(slices.Clone(p.others), p.old) {
		p.record.CreatedFile = p.record.CreatedFile || record.CreatedFile
		for _, o := range record.Origins {
			p.origins[id(o.Path)] = o
		}
	}
}

func (p *pass) run(current []byte) (result Result, err error) {
	switch {
	case current != nil:
		p.recall()
	case p.want.empty():
		return Result{}, nil
	default:
		p.old, p.record.CreatedFile = Record{}, true
	}
	if p.doc, err = jsonedit.Parse(current); err != nil {
		return Result{}, err
	}
	if !p.want.empty() {
		p.doc.Begin()
	}
	p.doc.Root().Expect(jsonedit.Object)

	settings := newSettingEdits(p)
	settings.release()
	p.prune()
	settings.claim()
	p.patchHandlers()
	p.prune()
	settings.releaseRequired()
	p.prune()

	result.Data, err = p.doc.Bytes()
	if !p.want.empty() {
		p.warnOfRejection()
		result.Record = p.finalRecord()
	} else if p.record.CreatedFile && len(p.others) == 0 && hollow(p.doc.Root()) && p.doc.Dialect.CommentLine == 0 {
		result.Data = nil
	}
	result.Warnings = p.warnings
	return result, cmp.Or(err, p.err)
}

func (p *pass) finalRecord() Record {
	record := p.record
	for _, key := range slices.Sorted(maps.Keys(p.origins)) {
		record.Origins = append(record.Origins, p.origins[key])
	}
	return record
}

func (p *pass) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); len(p.warnings) < maxWarnings && !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

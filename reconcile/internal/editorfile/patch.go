package editorfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// MaxSize is the size in bytes of the largest file that Patch reads.
const MaxSize = jsonedit.MaxSize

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
	others = slices.DeleteFunc(slices.Clone(others), Record.Empty)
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
	if want.Empty() {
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

// pass is one run over a file. After its first error, every edit does nothing.
type pass struct {
	editor *schemas.Editor
	want   Want
	old    Record
	others []Record
	// sweep removes every counting hook that no base has a claim on; sweepLegacy, x7-code-line's.
	sweep, sweepLegacy bool

	doc      *jsonedit.Document
	record   Record
	warnings []string
	err      error
}

func newPass(editor *schemas.Editor, want Want, old Record, others []Record) *pass {
	p := &pass{editor: editor, want: want, old: old, others: others}
	// A base that counts nothing leaves counting hooks alone, unless it is being destroyed with its record lost.
	p.sweep = old.counts() || p.counts() || want.Empty() && old.Empty()
	for _, record := range append([]Record{old}, others...) {
		p.record.CreatedFile = p.record.CreatedFile || record.CreatedFile
		for _, path := range record.Created {
			p.markCreated(path)
		}
		for _, event := range record.Placeholders {
			p.markPlaceholder(event)
		}
	}
	return p
}

func (p *pass) counts() bool {
	return slices.ContainsFunc(p.want.handlers, func(h handler) bool { return h.Counting != "" })
}

func (p *pass) run(current []byte) (Result, error) {
	if current == nil {
		if p.want.Empty() {
			return Result{}, nil
		}
		p.old, p.record = Record{}, Record{CreatedFile: true}
	}
	if p.doc, p.err = jsonedit.Parse(current); p.err != nil {
		return Result{}, p.err
	}
	if !p.want.Empty() {
		p.doc.Begin()
		p.warnOfDialect()
	}
	if root := p.doc.Root(); root.Kind != jsonedit.Object && root.Kind != jsonedit.Absent {
		return Result{}, p.doc.WrongType(nil, root, jsonedit.Object)
	}

	p.releaseSettings()
	p.prune()
	p.claimSettings()
	p.patchHandlers()
	p.prune()
	p.releaseRequired()
	if p.err != nil {
		return Result{}, p.err
	}

	data, err := p.doc.Bytes()
	if !p.want.Empty() {
		return Result{data, p.record, p.warnings}, err
	}
	if p.record.CreatedFile && len(p.others) == 0 && string(bytes.Join(bytes.Fields(data), nil)) == "{}" {
		data = nil
	}
	return Result{Data: data, Warnings: p.warnings}, err
}

func (p *pass) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}

// warnOfDialect tells of what the editor rejects and x7 leaves, since it is not x7's.
func (p *pass) warnOfDialect() {
	rules, dialect, loading := p.editor.Rules, p.doc.Dialect, p.editor.Conduct().Loading
	rejects := p.editor.Title + " rejects"
	if loading.Unconfirmed {
		rejects = p.editor.Title + " may reject"
	}
	if dialect.BOM && loading.BOMCaveat != "" {
		p.warn("%s reads a file that starts with a byte order mark (BOM), but %s may not: save it as UTF-8 without one",
			p.editor.Title, loading.BOMCaveat)
	}
	if dialect.BOM && !rules.AcceptsBOM {
		p.warn("%s a file that starts with a byte order mark (BOM): save it as UTF-8 without one", rejects)
	}
	if dialect.CommentLine > 0 && !rules.AcceptsComments {
		p.warn("%s a file with comments: remove them, from line %d on", rejects, dialect.CommentLine)
	}
	if dialect.TrailingCommaLine > 0 {
		p.warn("%s a file with a trailing comma: remove the one on line %d", rejects, dialect.TrailingCommaLine)
	}
	if len(p.want.handlers) == 0 {
		return
	}
	root := p.doc.Root()
	for _, member := range root.Children() {
		if rules.TopLevelKeys != nil && !slices.Contains(rules.TopLevelKeys, member.Key) {
			p.warn("%s a file with the top-level key %q: remove it from line %d", rejects, member.Key, p.doc.Line(member))
		}
	}
	if version := root.Member(versionKey); p.editor.Shape.Version > 0 && version.Kind != jsonedit.Absent && version.Kind != jsonedit.Number {
		p.warn("%s a file whose %q is not a number: correct line %d", rejects, versionKey, p.doc.Line(version))
	}
	for _, event := range p.peek(p.hooksPath()).Children() {
		if rules.DropsUnknownEvent && event.Kind == jsonedit.List && !slices.Contains(p.editor.Events.Native(), event.Key) {
			p.warn("%s a file with an event that it does not know: check %q on line %d", rejects, event.Key, p.doc.Line(event))
		}
	}
}

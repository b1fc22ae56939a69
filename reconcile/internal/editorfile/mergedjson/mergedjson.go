// Package mergedjson is the Format of a JSON file that x7 shares with the user and with other tools.
//
// It touches nothing. It inserts x7's handlers and settings, and leaves every other byte alone. For a
// given Want, its time grows in step with the size of the file.
//
// A handler is one hook's JSON object. A slot is a handler that stands in the file. A claim is a
// handler that a base's Record lists.
package mergedjson

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/schemas"
)

// Format merges hooks and settings into a JSON file.
type Format struct{}

// Patch makes the file hold what is wanted, and nothing else of x7's.
func (Format) Patch(request format.Request) (format.Result, error) {
	result, err := merge(request, sweepFor(request))
	if err != nil {
		return format.Result{}, err
	}
	unchanged := request.Current != nil && bytes.Equal(result.Data, request.Current)
	switch {
	case request.Want.Empty():
		if len(request.Others) == 0 {
			result.Data = original(result.Data, request.Record)
		}
	case unchanged && request.Record.Snapshot != nil:
		result.Record.Snapshot = request.Record.Snapshot
	default:
		result.Record.Snapshot, err = takeSnapshot(request, result)
	}
	return result, err
}

// NewFile returns a file that holds nothing but what is wanted.
func NewFile(editor *schemas.Editor, want format.Want) ([]byte, error) {
	result, err := merge(format.Request{Editor: editor, Want: want}, sweep{})
	return result.Data, err
}

// takeSnapshot pairs the file as it was without x7 with what taking x7's entries out of the result would leave.
func takeSnapshot(request format.Request, result format.Result) (*format.Snapshot, error) {
	before, err := withoutEntries(request.Editor, request.Current, request.Records(), result.Record.Counts())
	if err != nil {
		return nil, err
	}
	after, err := withoutEntries(request.Editor, result.Data, append([]format.Record{result.Record}, request.Others...), false)
	if err != nil {
		return nil, err
	}
	return &format.Snapshot{Stripped: hash(after), Original: original(before, request.Records()...)}, nil
}

// withoutEntries removes the entries of each base in turn. If asked, it also removes x7-code-line's,
// which are never put back.
func withoutEntries(editor *schemas.Editor, data []byte, records []format.Record, legacyToo bool) ([]byte, error) {
	for i, record := range records {
		request := format.Request{Editor: editor, Current: data, Record: record, Others: records[i+1:]}
		result, err := merge(request, sweep{counting: record.Counts(), legacy: legacyToo})
		if err != nil {
			return nil, err
		}
		data = result.Data
	}
	return data, nil
}

// original returns the file as it was without x7, given the file with x7's entries removed.
func original(stripped []byte, records ...format.Record) []byte {
	sum := hash(stripped)
	for _, record := range records {
		if record.Snapshot != nil && record.Snapshot.Stripped == sum {
			return record.Snapshot.Original
		}
	}
	return stripped
}

func hash(data []byte) string {
	if data == nil {
		return "absent"
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Package ownedfile is the Format of a file that x7 writes whole, such as a manifest.
//
// It touches nothing. It never overwrites or deletes content that x7 did not write: such a file stays
// as it is, with a warning. A file that has only been reformatted does not count as edited.
package ownedfile

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Format keeps a file equal to what Generate returns.
type Format struct {
	// Generate returns the whole content for a Want that is not empty.
	Generate func(*schemas.Editor, format.Want) ([]byte, error)
}

// Patch writes, replaces or deletes the file, unless someone else has edited it.
func (f Format) Patch(request format.Request) (format.Result, error) {
	if request.Want.Empty() {
		return release(request), nil
	}
	content, err := f.Generate(request.Editor, request.Want)
	if err != nil {
		return format.Result{}, err
	}
	created := request.Current == nil ||
		slices.ContainsFunc(request.Records(), func(r format.Record) bool { return r.Whole != nil && r.Whole.Created })
	result := format.Result{
		Data:   request.Current,
		Record: format.Record{Whole: &format.WholeFile{Digest: digest(content), Created: created}},
	}
	switch {
	case request.Current == nil:
		result.Data = content
	case digest(request.Current) == digest(content):
		// The file already means what is wanted.
	case isRecorded(request.Current, request.Others...):
		result.Warnings = []string{"another installation has its own version of this file, which stays: make the two x7.yaml files agree"}
	case isRecorded(request.Current, request.Record):
		result.Data = content
	default:
		// The old record stays, so that x7 knows the file again if the edit is undone.
		result.Record = request.Record
		result.Warnings = []string{"this file is not as x7 wrote it, so x7 leaves it alone: delete it and apply again to get x7's version"}
	}
	return result, nil
}

// IsEdited reports whether the file holds something that x7 has not written and would not write.
func (f Format) IsEdited(request format.Request) bool {
	if request.Current == nil || isRecorded(request.Current, request.Records()...) {
		return false
	}
	content, err := f.Generate(request.Editor, request.Want)
	return err != nil || digest(content) != digest(request.Current)
}

// release deletes a file that x7 created, once the last base has left it.
func release(request format.Request) format.Result {
	whole := request.Record.Whole
	if request.Current == nil || whole == nil || !whole.Created || len(request.Others) > 0 {
		return format.Result{Data: request.Current}
	}
	if isRecorded(request.Current, request.Record) {
		return format.Result{}
	}
	return format.Result{
		Data:     request.Current,
		Warnings: []string{"this file has been edited since x7 wrote it, so it stays: delete it by hand if it should go"},
	}
}

// isRecorded reports whether content is what one of the records expects.
func isRecorded(content []byte, records ...format.Record) bool {
	sum := digest(content)
	return slices.ContainsFunc(records, func(r format.Record) bool { return r.Whole != nil && r.Whole.Digest == sum })
}

// digest identifies content whatever its byte order mark and line ends, and JSON whatever its layout.
func digest(content []byte) string {
	text := strings.ReplaceAll(strings.TrimPrefix(string(content), "\uFEFF"), "\r\n", "\n")
	if json.Valid([]byte(text)) {
		text = jsonedit.Fingerprint(text)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

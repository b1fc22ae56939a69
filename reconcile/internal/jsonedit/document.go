// Package jsonedit edits a JSON file, comments and trailing commas allowed, without rewriting it.
//
// It touches nothing but the bytes that it is given, and guarantees that:
//
//   - Parse refuses what it cannot read, with a line and a cause, in time and memory that the limits bound;
//   - an edit costs what it changes, whatever the size of the file;
//   - adding a member or an item only inserts bytes, in the file's own style;
//   - replacing a value changes only the bytes of that value;
//   - Remove keeps every other value, and every comment outside the member or item that it removes;
//   - Remove is the exact inverse of adding, except that it cannot know what white space an empty container held;
//   - Bytes never returns a file that Parse would refuse.
//
// Edits return no error. The first one that is unsafe fails the Document, and Bytes reports it.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Error is a reason why a document cannot be read or edited.
type Error struct {
	Line  int // in the file as it was parsed, from 1; 0 if the cause is the file as a whole
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Dialect says what a file holds that standard JSON lacks. Lines count from 1; 0 stands for none.
type Dialect struct {
	BOM               bool
	CommentLine       int // of the first comment
	TrailingCommaLine int // of the first trailing comma
}

// Document is a JSON file under edit.
type Document struct {
	Dialect Dialect // as it was parsed

	source      string
	root        *Node
	front, back string // the text around root
	style       style
	err         *Error
}

// Parse reads a file. An error is an *Error.
func Parse(data []byte) (*Document, error) {
	d := &Document{source: string(data)}
	mask, err := d.standardise()
	if err != nil {
		return nil, err
	}
	start := len(mask) - len(strings.TrimLeft(mask, whiteSpace))
	end := max(start, len(strings.TrimRight(mask, whiteSpace)))
	d.front, d.back = d.source[:start], d.source[end:]
	if start < end {
		d.root = &Node{doc: d, text: d.source[start:end], mask: mask[start:end], offset: start, indent: lastIndent(d.front)}
	}
	d.style = d.findStyle()
	return d, nil
}

// Root returns the top value, which is nil in a blank file.
func (d *Document) Root() *Node { return d.root }

// Begin gives a blank file an empty object, after its comments. It leaves any other file alone.
func (d *Document) Begin() {
	if d.root != nil {
		return
	}
	d.root = &Node{doc: d, text: "{}", mask: "{}", offset: added}
	if body := strings.TrimPrefix(d.front, bom); strings.Trim(body, whiteSpace) == "" || strings.HasSuffix(body, "\n") {
		d.back = d.style.newline
	} else {
		d.front += d.style.newline
	}
}

// Bytes returns the edited file, having parsed it afresh to prove that it means what the edits meant.
// An error is an *Error.
func (d *Document) Bytes() ([]byte, error) {
	if d.err != nil {
		return nil, d.err
	}
	data := []byte(d.front + d.root.source() + d.back)
	if string(data) == d.source {
		return data, nil
	}
	again, err := Parse(data)
	if err != nil {
		return nil, &Error{Cause: "after the change, " + err.Error()}
	}
	var meant, got bytes.Buffer
	if json.Compact(&meant, []byte(d.root.JSON())) != nil || json.Compact(&got, []byte(again.root.JSON())) != nil ||
		!bytes.Equal(meant.Bytes(), got.Bytes()) {
		return nil, &Error{Cause: "the change would disturb the text around it"}
	}
	return data, nil
}

func (d *Document) lineAt(offset int) int {
	return 1 + strings.Count(d.source[:offset], "\n")
}

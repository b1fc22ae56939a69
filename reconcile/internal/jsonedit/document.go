// Package jsonedit edits a JSON file, comments and trailing commas allowed, without rewriting it.
//
// It touches nothing but the bytes that it is given, and guarantees that:
//
//   - Parse refuses what it cannot read, with a line and a cause, in time and memory that the limits bound;
//   - adding a member or an item only inserts bytes, in the file's own style;
//   - replacing a value changes only the bytes of that value;
//   - Remove keeps every other value, and every comment outside the one that it removes;
//   - Remove is the exact inverse of adding, except that it cannot know what white space an empty container held;
//   - Bytes never returns a file that Parse would refuse.
package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// The limits on a document. Real settings files are a few kilobytes, and under ten levels deep.
const (
	MaxSize  = 4 << 20
	MaxDepth = 200
)

const bom = "\uFEFF"

// Error is a reason why a document cannot be read or edited.
type Error struct {
	Line  int // from 1; 0 if the cause is the file as a whole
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
	Blank             bool // it has no value at all
	CommentLine       int  // of the first comment
	TrailingCommaLine int  // of the first trailing comma
}

// Document is a JSON file under edit.
type Document struct {
	Dialect Dialect // as it was parsed

	text string
	// mask is text with spaces for its BOM, comments and trailing commas: standard JSON with the
	// same offsets. gjson and sjson misread anything else, and report no error.
	mask  string
	style style
}

// Parse reads a file. An error is an *Error.
func Parse(data []byte) (*Document, error) {
	if len(data) > MaxSize {
		return nil, &Error{Cause: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)}
	}
	if head := data[:min(2, len(data))]; string(head) == "\xff\xfe" || string(head) == "\xfe\xff" ||
		len(head) == 2 && bytes.Count(head, []byte{0}) == 1 {
		return nil, &Error{Cause: "the file is in UTF-16, and editors read only UTF-8"}
	}
	d := &Document{text: string(data)}
	mask, err := d.maskComments()
	if err != nil {
		return nil, err
	}
	d.mask = string(mask)
	if d.Dialect.Blank = strings.Trim(d.mask, whiteSpace) == ""; !d.Dialect.Blank {
		if mask, err = hujson.Standardize(mask); err != nil {
			return nil, syntaxError(err)
		}
		for i := range mask {
			if mask[i] != d.mask[i] {
				d.Dialect.TrailingCommaLine = d.lineAt(i)
				break
			}
		}
		d.mask = string(mask)
	}
	d.style = d.findStyle()
	return d, nil
}

// Bytes returns the edited file, having parsed it afresh to prove that it means what the edits meant.
func (d *Document) Bytes() ([]byte, error) {
	data := append([]byte{}, d.text...)
	again, err := Parse(data)
	if err != nil {
		return nil, &Error{Cause: "after the change, " + err.Error()}
	}
	if again.mask != d.mask {
		return nil, &Error{Cause: "the change would disturb the text around it"}
	}
	return data, nil
}

// maskComments blanks the BOM and the comments, and checks the depth, all without recursion.
func (d *Document) maskComments() ([]byte, error) {
	text, mask := d.text, []byte(d.text)
	if d.Dialect.BOM = strings.HasPrefix(text, bom); d.Dialect.BOM {
		copy(mask, "   ")
	}
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if depth++; depth > MaxDepth {
				return nil, &Error{d.lineAt(i), fmt.Sprintf("values are nested deeper than the limit of %d levels", MaxDepth)}
			}
		case '}', ']':
			depth--
		case '/':
			end := i + commentLength(text[i:])
			if end == i && strings.HasPrefix(text[i:], "/*") {
				return nil, &Error{d.lineAt(i), "a comment is never closed"}
			}
			if end > i && d.Dialect.CommentLine == 0 {
				d.Dialect.CommentLine = d.lineAt(i)
			}
			for j := i; j < end; j++ {
				if text[j] != '\n' {
					mask[j] = ' '
				}
			}
			i = max(i, end-1)
		}
	}
	return mask, nil
}

// commentLength measures the comment at the start of text, without the line end that closes it.
func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		line, _, _ := strings.Cut(text, "\n")
		return len(strings.TrimRight(line, "\r"))
	}
	if rest, ok := strings.CutPrefix(text, "/*"); ok {
		if end := strings.Index(rest, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

func syntaxError(err error) *Error {
	refusal := &Error{Cause: err.Error()}
	if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d,", &refusal.Line); scanErr == nil && errors.Unwrap(err) != nil {
		refusal.Cause = errors.Unwrap(err).Error()
	}
	// The cause may quote a literal of any length.
	cause, _, _ := strings.Cut(refusal.Cause, "\n")
	switch {
	case strings.HasPrefix(cause, `invalid literal: "`):
		cause = `a string holds a line break, a tab or a bad escape (a backslash is written \\)`
	case strings.HasSuffix(cause, "unexpected EOF"):
		cause = "the file ends before its last value is complete"
	}
	refusal.Cause = fmt.Sprintf("not valid JSON: %.120s", cause)
	return refusal
}

func (d *Document) lineAt(offset int) int {
	return 1 + strings.Count(d.text[:offset], "\n")
}

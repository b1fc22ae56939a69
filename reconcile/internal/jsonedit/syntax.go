package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// The limits on a document. Real settings files are a few kilobytes, and under ten levels deep.
const (
	MaxSize   = 4 << 20
	MaxDepth  = 200
	MaxValues = 500_000
)

const (
	bom        = "\uFEFF"
	whiteSpace = " \t\r\n"
)

// standardise checks the source, and returns it with spaces for its BOM, comments and trailing commas:
// standard JSON with the same offsets. gjson and sjson misread anything else, and report no error.
func (d *Document) standardise() (string, error) {
	if len(d.source) > MaxSize {
		return "", &Error{Cause: fmt.Sprintf("the file is larger than the limit of %d MiB", MaxSize>>20)}
	}
	mask, err := d.blankExtras()
	if err != nil {
		return "", err
	}
	if !json.Valid(mask) && len(bytes.Trim(mask, whiteSpace)) > 0 {
		return "", d.syntaxError(mask)
	}
	return string(mask), nil
}

// blankExtras also applies the limits on depth and values, before anything that recurses sees the text.
func (d *Document) blankExtras() ([]byte, error) {
	text, mask := d.source, []byte(d.source)
	if d.Dialect.BOM = strings.HasPrefix(text, bom); d.Dialect.BOM {
		copy(mask, "   ")
	}
	var (
		depth, values int
		previous      byte // the last that is neither white space nor comment
		comma         = -1 // the offset of previous, if that is a comma after a value
	)
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch c {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			if length := commentLength(text[i:]); length > 0 {
				d.noteFirst(&d.Dialect.CommentLine, i)
				copy(mask[i:], strings.Repeat(" ", length))
				i += length - 1
				continue
			}
			return mask, nil // a syntax error, here or earlier
		case '"':
			for i++; i < len(text) && text[i] != '"' && text[i] != '\n'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth, values = depth+1, values+1
		case '}', ']':
			if depth--; comma >= 0 {
				d.noteFirst(&d.Dialect.TrailingCommaLine, comma)
				mask[comma] = ' '
			}
		}
		if comma = -1; c == ',' && previous != '{' && previous != '[' {
			comma, values = i, values+1
		}
		previous = c
		if depth > MaxDepth {
			return nil, &Error{d.lineAt(i), fmt.Sprintf("values are nested deeper than the limit of %d levels", MaxDepth)}
		}
		if values > MaxValues {
			return nil, &Error{Cause: fmt.Sprintf("the file holds more than the limit of %d values", MaxValues)}
		}
	}
	return mask, nil
}

func (d *Document) noteFirst(line *int, offset int) {
	if *line == 0 {
		*line = d.lineAt(offset)
	}
}

// commentLength measures the comment at the start of text, without the line end that closes it.
func commentLength(text string) int {
	if strings.HasPrefix(text, "//") {
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
		return len(text)
	}
	if rest, ok := strings.CutPrefix(text, "/*"); ok {
		if end := strings.Index(rest, "*/"); end >= 0 {
			return end + len("/**/")
		}
	}
	return 0
}

// syntaxError words the first fault for someone who has the file open.
func (d *Document) syntaxError(mask []byte) *Error {
	// The space makes a file that ends too soon fail past its own last byte.
	mask = append(bytes.TrimRight(mask, whiteSpace), ' ')
	var fault *json.SyntaxError
	if err := json.Unmarshal(mask, new(json.RawMessage)); !errors.As(err, &fault) {
		return &Error{Cause: "not valid JSON"}
	}
	at := int(fault.Offset) - 1
	rest := d.source[at:]
	found, _ := utf8.DecodeRuneInString(rest)
	_, expectation, _ := strings.Cut(strings.TrimPrefix(fault.Error(), "invalid character '")[1:], "' ")
	cause := fmt.Sprintf("unexpected %q %s", found, expectation)
	switch {
	case at < 2 && strings.Contains(d.source[:min(4, len(d.source))], "\x00"):
		return &Error{Cause: "the file is not in UTF-8 (UTF-16, perhaps), and editors read nothing else"}
	case at == len(mask)-1:
		cause = "the file ends before its last value is complete"
	case strings.HasPrefix(expectation, "in string") || strings.HasPrefix(expectation, `in \u`):
		cause = `a string holds a line break, a tab or a bad escape (a backslash is written \\)`
	case strings.HasPrefix(rest, "/*"):
		cause = "a comment is never closed"
	case strings.HasPrefix(rest, "<<<<<<<"):
		cause = "a merge conflict is not resolved"
	case found == '"' && strings.HasPrefix(expectation, "after") && !strings.HasSuffix(expectation, "key"):
		cause += " (is a comma missing?)"
	}
	return &Error{d.lineAt(at), "not valid JSON: " + cause}
}

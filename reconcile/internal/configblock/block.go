// Package configblock keeps a few marked lines of x7's in a text file that takes # comments: git's
// configuration, or a TOML file. It touches nothing.
//
// Taking a block out of a file that nobody has edited restores every byte, and needs no record.
package configblock

import (
	"fmt"
	"strings"
)

const (
	endMark = "# <<< x7 <<<"
	// madeFile ends the first line of a block that x7 made its file for.
	madeFile = ", which made this file"
	bom      = "\uFEFF"
)

func beginMark(name string) string {
	return "# >>> x7 " + name + " >>> managed by `x7 apply`"
}

// file is a text from which one block has been taken.
type file struct {
	before, after string
	body          string // This is what the block held, with LF line ends. It is "" if there was none.
	madeByX7      bool
}

// split takes the named block out of data, which is nil for a file that does not exist.
func split(data []byte, name string) (file, error) {
	text := string(data)
	before, rest, found := strings.Cut(text, beginMark(name))
	if !found {
		return file{before: text, madeByX7: data == nil}, nil
	}
	firstLine, rest, _ := strings.Cut(rest, "\n")
	body, after, closed := strings.Cut(rest, endMark)
	if !closed || strings.Contains(body, "# >>> x7") {
		return file{}, fmt.Errorf("line %d starts a block of x7's that has lost its last line: put `%s` back after x7's lines",
			strings.Count(before, "\n")+1, endMark)
	}
	if after == "" {
		// The block took the place of a missing final newline.
		before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
	}
	after = strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
	body = strings.ReplaceAll(body, "\r\n", "\n")
	return file{before: before, after: after, body: body, madeByX7: strings.HasPrefix(firstLine, madeFile)}, nil
}

func (f file) text() string {
	return f.before + f.after
}

// without returns the file with no block, or nil if it then need not exist.
func (f file) without() []byte {
	if f.madeByX7 && f.text() == "" {
		return nil
	}
	return append([]byte{}, f.text()...)
}

// with returns the file with a block at an offset, which is the start of a line or the end of the text.
func (f file) with(name, body string, offset int) []byte {
	text, firstLine := f.text(), beginMark(name)
	if f.madeByX7 {
		firstLine += madeFile
	}
	block := firstLine + "\n" + body + endMark
	if before := strings.TrimPrefix(text[:offset], bom); before != "" && !strings.HasSuffix(before, "\n") {
		block = "\n" + block
	} else {
		block += "\n"
	}
	if strings.Contains(text, "\r\n") {
		block = strings.ReplaceAll(block, "\n", "\r\n")
	}
	return []byte(text[:offset] + block + text[offset:])
}

// Prepend returns data with the named block holding body, which is whole lines. A new block goes at
// the start, because `git config` adds to the end. An empty body takes the block out. Nil stands for
// a file that does not exist, both as data and as the result.
func Prepend(data []byte, name, body string) ([]byte, error) {
	f, err := split(data, name)
	switch {
	case err != nil:
		return nil, err
	case f.body == body:
		return data, nil
	case body == "":
		return handOver(f), nil
	case f.body != "":
		return f.with(name, body, len(f.before)), nil
	case strings.HasPrefix(f.before, bom):
		return f.with(name, body, len(bom)), nil
	}
	return f.with(name, body, 0), nil
}

// handOver returns the file with no block. If x7 made the file and another block stays, that one
// takes over the duty to delete it.
func handOver(f file) []byte {
	const endOfMark = "`x7 apply`"
	if f.madeByX7 && strings.HasPrefix(f.text(), "# >>> x7") {
		return []byte(strings.Replace(f.text(), endOfMark, endOfMark+madeFile, 1))
	}
	return f.without()
}

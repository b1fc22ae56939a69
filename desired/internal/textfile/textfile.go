// Package textfile reads small text files in the encodings that editors save them in. It writes none.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest file that Read accepts.
const MaxSize = 1 << 20

// Read returns nil for a file that does not exist, and an empty slice for an empty one.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(path); err == nil {
			return nil, fmt.Errorf("%s links to %s, which does not exist: mend or remove the link", path, target)
		}
		return nil, nil
	}
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	return os.ReadFile(path)
}

// Decode turns a file into UTF-8 text, going by its byte order mark.
func Decode(path string, data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w: save the file as UTF-8", path, err)
	}
	for i, line := range Lines(string(text)) {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("%s:%d: this is not UTF-8 text: save the file as UTF-8", path, i+1)
		}
	}
	return string(text), nil
}

// EncodeLike turns text that Decode returned back into the encoding of the original file.
func EncodeLike(original []byte, text string) []byte {
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(original, []byte("\xef\xbb\xbf")):
		encoding = unicode.UTF8BOM
	case bytes.HasPrefix(original, []byte("\xff\xfe")):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	data, _ := encoding.NewEncoder().Bytes([]byte(text)) // Decode has checked that the text is UTF-8.
	return data
}

// Lines breaks text wherever the YAML parser counts a new line. Each line keeps its ending.
func Lines(text string) []string {
	var lines []string
	start := 0
	for i, r := range text {
		isLoneReturn := r == '\r' && !strings.HasPrefix(text[i:], "\r\n")
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || isLoneReturn {
			end := i + utf8.RuneLen(r)
			lines = append(lines, text[start:end])
			start = end
		}
	}
	return append(lines, text[start:])
}

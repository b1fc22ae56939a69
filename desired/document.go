package desired

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 1 << 20

// document is one YAML file, parsed.
type document struct {
	path   string
	text   string     // as UTF-8, with no byte order mark
	lines  []string   // each with its ending
	starts []int      // the offset of each line
	root   *yaml.Node // nil if there are only comments
	cursor cursor
}

type cursor struct{ line, column, offset int }

// readFile returns nil for a file that does not exist, and an empty slice for an empty one.
func readFile(path string) ([]byte, error) {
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
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	return os.ReadFile(path)
}

// decode turns a file into UTF-8 text, going by its byte order mark.
func decode(path string, data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", fmt.Errorf("%s: %w: save the file as UTF-8", path, err)
	}
	for i, line := range splitLines(string(text)) {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", fmt.Errorf("%s:%d: this is not UTF-8 text: save the file as UTF-8", path, i+1)
		}
	}
	return string(text), nil
}

func parse(path string, data []byte) (*document, error) {
	text, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	doc, start := &document{path: path, text: text, lines: splitLines(text)}, 0
	for _, line := range doc.lines {
		doc.starts, start = append(doc.starts, start), start+len(line)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return doc, doc.checkSize()
		} else if err != nil {
			return nil, doc.syntaxError(err)
		}
		switch root := next.Content[0]; {
		case isNull(root):
		case doc.root != nil:
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here: remove the --- and join the two", path, next.Line)
		default:
			doc.root = root
		}
	}
}

// splitLines breaks text where the YAML parser counts a new line.
func splitLines(text string) []string {
	var lines []string
	start := 0
	for i, r := range text {
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' || r == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			end := i + utf8.RuneLen(r)
			lines, start = append(lines, text[start:end]), end
		}
	}
	return append(lines, text[start:])
}

// offset returns where a node starts in the text. The parser counts columns in characters.
func (d *document) offset(node *yaml.Node) int {
	if node.Line < 1 || node.Line > len(d.lines) {
		return len(d.text)
	}
	// Nodes are mostly asked for in order. Going on from the last keeps one long line linear.
	if d.cursor.line != node.Line || d.cursor.column > node.Column {
		d.cursor = cursor{line: node.Line, column: 1, offset: d.starts[node.Line-1]}
	}
	for ; d.cursor.column < node.Column; d.cursor.column++ {
		_, size := utf8.DecodeRuneInString(d.text[d.cursor.offset:])
		d.cursor.offset += size
	}
	return d.cursor.offset
}

// syntaxError puts the parser's complaint in the terms of what people mistype.
func (d *document) syntaxError(err error) error {
	cause, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
	if rest, ok := strings.CutPrefix(cause, "line "); ok {
		number, after, _ := strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
		cause = after
	}
	line = d.faultyLine(cause, line)
	text := d.lines[line-1]
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	hint := "check the quotes, brackets and indentation here"
	switch {
	case strings.Contains(indent, "\t"):
		cause, hint = "a tab indents this line", "YAML indents with spaces"
	case strings.HasPrefix(text, "<<<<<<<"):
		cause, hint = "a merge conflict starts here", "resolve it"
	case strings.HasPrefix(text, "```"):
		cause, hint = "this is a Markdown fence", "remove it"
	case line > 1 && lookalike(d.lines[line-2]+text) != "":
		hint = "this line or the one above has " + lookalike(d.lines[line-2]+text)
	case strings.Contains(cause, "escape") || strings.Contains(cause, "hexdecimal"):
		hint = "a backslash is special in double quotes: use single quotes, or / in a path"
	case strings.Contains(cause, "anchor") || strings.Contains(cause, "alphabetic or numeric"):
		hint = "put quotes around a value that starts with * or &"
	case strings.Contains(cause, "expected key") && (strings.Contains(text, `: "`) || strings.Contains(text, ": '")):
		hint = "check the indentation, and put the other kind of quotes around a value that only starts with a quoted part"
	case strings.Contains(cause, "expected ','"):
		hint = "close the brackets, and put quotes around an item that holds [ or {"
	case strings.Contains(cause, "mapping values"):
		hint = `check the indentation, and put quotes around a value that holds ": "`
	}
	return fmt.Errorf("%s:%d: %s; %s", d.path, line, cause, hint)
}

// faultyLine finds the line of a syntax error. The parser names the start of the enclosing block,
// the line before it, or none, so this looks for the shortest start of the file that fails alike.
func (d *document) faultyLine(cause string, named int) int {
	low, high := min(max(named, 1), len(d.lines)), len(d.lines)
	for low < high {
		middle := (low + high) / 2
		var node yaml.Node
		err := yaml.Unmarshal([]byte(strings.Join(d.lines[:middle], "")), &node)
		if err != nil && strings.HasSuffix(err.Error(), cause) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// lookalike names a character that web pages, word processors and input methods put in place of
// one that YAML or a shell needs; "" if text has none.
func lookalike(text string) string {
	switch {
	case strings.ContainsAny(text, "\u00a0\u3000"):
		return "a no-break or full-width space: type a plain one"
	case strings.Contains(text, "\u200b"):
		return "a zero-width space: type the text again"
	case strings.ContainsAny(text, "“”‘"):
		return `a curly quote: type " or '`
	case strings.ContainsAny(text, "：，"):
		return "a full-width colon or comma: type : or ,"
	}
	return ""
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// follow returns the node that an alias stands for.
func follow(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Package yamldoc parses a YAML file with the position of every value, and edits one top-level key
// at a time while keeping every other byte. It knows nothing of x7.yaml's keys, and touches no file.
package yamldoc

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/textfile"
)

// Document is one YAML file, parsed.
type Document struct {
	Path string
	Root *yaml.Node // Root is nil if the file holds only comments.

	text       text     // text is UTF-8, with no byte order mark.
	lines      []string // Each line keeps its ending.
	lineStarts []int
	lastLookup location // lastLookup is where offset found the previous node.
}

type location struct{ line, column, offset int }

// Parse reads the bytes of the file at path. An error names the line and the likely cause.
// Aliases in the result are safe to follow: they form no cycle and stay within the size limits.
func Parse(path string, data []byte) (*Document, error) {
	decoded, err := textfile.Decode(path, data)
	if err != nil {
		return nil, err
	}
	doc := &Document{Path: path, text: text(decoded), lines: textfile.Lines(decoded)}
	start := 0
	for _, line := range doc.lines {
		doc.lineStarts = append(doc.lineStarts, start)
		start += len(line)
	}
	decoder := yaml.NewDecoder(strings.NewReader(decoded))
	for {
		var next yaml.Node
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) {
			return doc, checkLimits(doc)
		}
		if err != nil {
			return nil, explainSyntaxError(doc, err)
		}
		if IsNull(next.Content[0]) {
			continue
		}
		if doc.Root != nil {
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here: remove the --- and join the two", path, next.Line)
		}
		doc.Root = next.Content[0]
	}
}

// HasCustomTag reports whether YAML took the start of a scalar for a tag, as it does in `run: ! grep x`.
func (d *Document) HasCustomTag(node *yaml.Node) bool {
	hasNamedTag := node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!")
	return hasNamedTag || d.text.hasAt(d.offset(node), "! ")
}

// entry returns a top-level key and its value, or nils if the document lacks the key.
func (d *Document) entry(key string) (name, value *yaml.Node) {
	for i := 0; d.Root != nil && i+1 < len(d.Root.Content); i += 2 {
		if d.Root.Content[i].Value == key {
			return d.Root.Content[i], d.Root.Content[i+1]
		}
	}
	return nil, nil
}

// offset returns where a node starts in the text. The parser counts columns in characters, not bytes.
func (d *Document) offset(node *yaml.Node) int {
	if node.Line < 1 || node.Line > len(d.lines) {
		return len(d.text)
	}
	// Nodes are mostly asked for in order. Going on from the last one keeps a very long line from taking quadratic time.
	at := d.lastLookup
	if at.line != node.Line || at.column > node.Column {
		at = location{line: node.Line, column: 1, offset: d.lineStarts[node.Line-1]}
	}
	for ; at.column < node.Column; at.column++ {
		_, size := utf8.DecodeRuneInString(string(d.text[at.offset:]))
		at.offset += size
	}
	d.lastLookup = at
	return at.offset
}

// contentOffset returns where a node starts, past its anchor and its tag.
func (d *Document) contentOffset(node *yaml.Node) int {
	at := d.offset(node)
	for d.text.hasAt(at, "&") || d.text.hasAt(at, "!") {
		at = d.text.nextToken(d.text.nextOf(at, " \t\r\n"))
	}
	return at
}

// endOffset returns where a scalar or an alias ends.
func (d *Document) endOffset(node *yaml.Node) int {
	at := d.contentOffset(node)
	isQuoted := node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	if node.Kind == yaml.AliasNode {
		at++ // The node's value lacks the leading *.
	} else if isQuoted && at < len(d.text) {
		return d.text.afterQuoted(at)
	}
	if at < len(d.text) && d.text.hasAt(at, node.Value) {
		return at + len(node.Value)
	}
	return d.text.lineEnd(min(at, len(d.text)))
}

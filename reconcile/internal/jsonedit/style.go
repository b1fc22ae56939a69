package jsonedit

import "strings"

// style is how a file lays out its values.
type style struct {
	newline string
	unit    string // one level of indentation
	colon   string // with the spaces around it
	space   string // after a comma, within a line
}

func (d *Document) findStyle() style {
	s := style{newline: "\n", unit: "  ", colon: ": ", space: " "}
	if crlf := strings.Count(d.source, "\r\n"); crlf > 0 && 2*crlf >= strings.Count(d.source, "\n") {
		s.newline = "\r\n"
	}
	first := d.root.open().first
	if first != nil && strings.Trim(first.colon, " ") == ":" {
		// More spaces than one line up a column, which a new key is no part of.
		left, right, _ := strings.Cut(first.colon, ":")
		if s.colon = left[:min(1, len(left))] + ":" + right[:min(1, len(right))]; s.colon == ":" {
			s.space = ""
		}
	}
	if first != nil && first.startsLine() {
		s.unit = strings.TrimPrefix(first.indent, d.root.indent)
		return s
	}
	shortest := ""
	for line := range strings.Lines(d.source) {
		indent := lastIndent(strings.TrimSuffix(line, "\n"))
		if rest := strings.Trim(line, whiteSpace); indent != "" && rest != "" && rest[0] != '*' && (shortest == "" || len(indent) < len(shortest)) {
			shortest, s.unit = indent, indent
		}
	}
	return s
}

// startsLine reports whether a line ends between a value and the one before it.
func (n *Node) startsLine() bool { return strings.Contains(n.before, "\n") }

func (n *Node) findIndent() {
	switch {
	case n.startsLine():
		n.indent = lastIndent(n.before)
	case n.prev != nil:
		n.indent = n.prev.indent
	default:
		n.indent = n.parent.indent
	}
}

// lastIndent returns the indentation of the last line of text.
func lastIndent(text string) string {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// layout says where a new value goes: on the current line alone, or on lines under an indentation.
type layout struct {
	oneLine bool
	indent  string
}

// format lays out a value. Its keys and scalars keep their spelling.
func (s style) format(value *Node, at layout) string {
	if !value.IsContainer() {
		return value.mask
	}
	inner := layout{at.oneLine, at.indent + s.unit}
	var parts []string
	for _, child := range value.Children() {
		if value.Kind() == Object {
			parts = append(parts, child.spelledKey+s.colon+s.format(child, inner))
		} else {
			parts = append(parts, s.format(child, inner))
		}
	}
	opening, closing := value.mask[:1], value.mask[len(value.mask)-1:]
	if at.oneLine || len(parts) == 0 {
		return opening + strings.Join(parts, ","+s.space) + closing
	}
	lead := s.newline + inner.indent
	return opening + lead + strings.Join(parts, ","+lead) + s.newline + at.indent + closing
}

package jsonedit

import "strings"

const whiteSpace = " \t\r\n"

// style is how a file lays out its values.
type style struct {
	newline string
	unit    string // one level of indentation
	colon   string // with the spaces around it
	space   string // after a comma, within a line
}

func (d *Document) findStyle() style {
	s := style{newline: "\n", unit: "  ", colon: ": ", space: " "}
	if crlf := strings.Count(d.text, "\r\n"); crlf > 0 && 2*crlf >= strings.Count(d.text, "\n") {
		s.newline = "\r\n"
	}
	root := d.Root()
	children := root.Children()
	if len(children) > 0 && root.Kind == Object {
		first := children[0]
		key := d.text[first.from:first.start]
		if colon := key[strings.LastIndexByte(d.mask[first.from:first.start], '"')+1:]; strings.Trim(colon, " ") == ":" {
			s.colon = colon
		}
		if s.colon == ":" {
			s.space = ""
		}
	}
	if len(children) > 0 && d.startsLine(root.start+1, children[0]) {
		s.unit = strings.TrimPrefix(d.indentAt(children[0].from), d.indentAt(root.start))
		return s
	}
	shortest := ""
	for line := range strings.Lines(d.text) {
		indent := leadingSpace(line)
		if rest := strings.Trim(line, whiteSpace); indent != "" && rest != "" && rest[0] != '*' && (shortest == "" || len(indent) < len(shortest)) {
			shortest, s.unit = indent, indent
		}
	}
	return s
}

// startsLine reports whether a line ends between an offset and a node after it.
func (d *Document) startsLine(after int, n Node) bool {
	return strings.Contains(d.text[after:n.from], "\n")
}

// indentAt returns the indentation of the line that holds an offset.
func (d *Document) indentAt(offset int) string {
	return leadingSpace(d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset])
}

func leadingSpace(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// layout says where a new value goes: on the current line alone, or on lines under an indentation.
type layout struct {
	oneLine bool
	indent  string
}

// format lays out a value. Its keys and scalars keep their spelling.
func (s style) format(value Node, at layout) string {
	var out strings.Builder
	s.write(&out, value.JSON, value, at)
	return out.String()
}

func (s style) write(out *strings.Builder, source string, n Node, at layout) {
	if n.Kind != Object && n.Kind != List {
		out.WriteString(n.JSON)
		return
	}
	children, inner := n.Children(), layout{at.oneLine, at.indent + s.unit}
	out.WriteByte(n.JSON[0])
	for i, child := range children {
		if i > 0 {
			out.WriteByte(',')
		}
		if !at.oneLine {
			out.WriteString(s.newline + inner.indent)
		} else if i > 0 {
			out.WriteString(s.space)
		}
		if n.Kind == Object {
			out.WriteString(strings.TrimRight(source[child.from:child.start], whiteSpace+":") + s.colon)
		}
		s.write(out, source, child, inner)
	}
	if len(children) > 0 && !at.oneLine {
		out.WriteString(s.newline + at.indent)
	}
	out.WriteByte(n.JSON[len(n.JSON)-1])
}

// gap describes the text between two values, or between a value and a bracket.
type gap struct {
	comma       int  // its offset; -1 if there is none
	settled     int  // the end of its last comma or comment, or its start: only white space follows
	comment     bool // it holds one
	lineComment bool // what ends at settled is a comment that runs to the end of its line
}

func (d *Document) gap(from, to int) gap {
	g := gap{comma: -1, settled: from}
	for i := from; i < to; i++ {
		switch d.text[i] {
		case ',':
			g.comma, g.settled, g.lineComment = i, i+1, false
		case '/':
			g.comment, g.lineComment = true, d.text[i+1] == '/'
			g.settled = i + commentLength(d.text[i:])
			i = g.settled - 1
		}
	}
	return g
}

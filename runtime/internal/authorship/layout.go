package authorship

import "bytes"

// A role says what a byte of a file is for. The values from comment on stand for comments, one for each
// marker, so that the same words are another text in code, after # and after ##.
type role uint8

const (
	code role = iota
	// layout is what formatters add and remove as they wrap lines: the brackets around a whole expression,
	// the bar before the first member of a union, the markers of comments, and the seam between two strings.
	layout
	// placeholder is an opening brace in one of Python's f-strings, where it means what it does in no other string.
	placeholder
	comment
)

// A markedText is a file with the role of each byte.
type markedText struct {
	text  []byte
	roles []role
}

func (s *markedText) textOf(part span) []byte { return s.text[part.from:part.to] }

func (s *markedText) hasAt(at int, text string) bool {
	return bytes.HasPrefix(s.text[at:], []byte(text))
}

func (s *markedText) mark(part span, r role) {
	for at := part.from; at < part.to; at++ {
		s.roles[at] = r
	}
}

// A layoutScanner finds the roles. It knows no language, only what most have in common. Where it misreads
// a file, lines can still be matched by their full text.
type layoutScanner struct {
	markedText
	brackets bracketTracker
	// previous is the latest token of code, and startsLine tells whether a line has ended since.
	previous   span
	startsLine bool
	// lineStart is where the current line starts.
	lineStart int
	// usesHashComments is set by the first line that starts with "#" or "def". From there on //
	// divides, as in Python, unless it stands in place of a statement.
	usesHashComments bool
}

// findRoles returns the role of each byte.
func findRoles(text []byte) []role {
	file := markedText{text, make([]role, len(text))}
	s := layoutScanner{markedText: file, brackets: bracketTracker{markedText: file}, startsLine: true}
	for at := 0; at < len(text); {
		switch text[at] {
		case '\n':
			at++
			s.startsLine, s.lineStart = true, at
		case ' ', '\t', '\r':
			at++
		default:
			at = s.scan(at)
		}
	}
	if s.brackets.hasClosedPair() {
		s.brackets.markClosedPair()
	}
	return file.roles
}

// scan reads the comment or token that starts at a byte, and returns where it ends.
func (s *layoutScanner) scan(at int) (end int) {
	switch s.text[at] {
	case '/', '#', '-', '%', '>':
		end = s.markComment(at)
		if end > at {
			return end
		}
	case '{':
		const jsxSpace = `{" "}`
		if s.hasAt(at, jsxSpace) || s.hasAt(at, `{' '}`) {
			s.mark(span{at, at + len(jsxSpace)}, layout)
			return at + len(jsxSpace)
		}
	}
	token := span{at, s.tokenEnd(at)}
	if s.brackets.hasClosedPair() {
		s.brackets.decideClosedPair(s.textOf(token), s.startsLine)
	}
	if s.startsLine {
		s.startLine(token)
	}
	switch s.text[at] {
	case '(':
		s.brackets.open(at, s.brackets.contentsAfter(s.textOf(s.previous), s.startsLine))
	case '[', '{':
		s.brackets.open(at, nothing)
	case ')', ']', '}':
		s.brackets.close(at)
	case ',':
		s.brackets.readComma(at)
	case '<':
		s.brackets.readElementAfter(s.previous.from)
	case '"', '\'', 'f', 'b':
		if isString(s.textOf(token)) {
			s.markString(token)
		}
	}
	s.previous, s.startsLine = token, false
	return token.to
}

// startLine takes note of the first token of a line.
func (s *layoutScanner) startLine(token span) {
	s.brackets.startLine(token.from-s.lineStart, s.text[token.from])
	switch string(s.textOf(token)) {
	case "def":
		s.usesHashComments = true
	case "|", "&":
		if precedesType(s.textOf(s.previous)) {
			s.mark(token, layout)
		}
	}
}

// markString marks what changes when a formatter joins a string to the one before it, or cuts it off.
func (s *layoutScanner) markString(token span) {
	if s.text[token.from] == 'f' {
		s.roles[token.from] = layout
		for at := token.from; at < token.to; at++ {
			if s.text[at] == '{' {
				s.roles[at] = placeholder
			}
		}
	}
	if isString(s.textOf(s.previous)) {
		quote := token.from + bytes.IndexAny(s.textOf(token), `"'`)
		s.roles[s.previous.to-1] = layout
		s.mark(span{token.from, quote + 1}, layout)
	}
}

// precedesType reports whether a token cannot be the end of a union's member.
func precedesType(token []byte) bool {
	switch string(token) {
	case "=", ":", "(", "[", "<", ",", "=>", "?", "extends", "as", "is", "in", "satisfies":
		return true
	}
	return false
}

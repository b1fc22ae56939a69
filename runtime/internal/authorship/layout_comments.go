package authorship

import "bytes"

// markComment marks the comment that starts at a byte and returns its end, which is that byte if none does.
// A quotation in Markdown counts as a comment, because it is refilled in the same way.
func (s *layoutScanner) markComment(at int) (end int) {
	if at > 0 && !isSpace(s.text[at-1]) {
		return at
	}
	marker := span{at, at}
	for marker.to < len(s.text) && !isSpace(s.text[marker.to]) && marker.len() <= len("###") {
		marker.to++
	}
	switch string(s.textOf(marker)) {
	case "/*", "/**", "/*!":
		return s.markBlockComment(marker)
	case "#":
		s.usesHashComments = s.usesHashComments || s.startsLine
		return s.markLineComment(marker)
	case "//":
		if !s.usesHashComments || (s.startsLine && s.brackets.amongStatements()) {
			return s.markLineComment(marker)
		}
	case "///", "//!", "##", "#:", "#'", "--", "---":
		return s.markLineComment(marker)
	case "%", "%%", ">":
		// Indented, these are operators that a formatter has put at the start of a line.
		if at == 0 || (s.text[at-1] == '\n' && s.mayStartQuotation(at)) {
			return s.markLineComment(marker)
		}
	}
	return at
}

// mayStartQuotation reports whether the line before a byte is blank or a comment. After a line of code,
// a > closes a list of types.
func (s *markedText) mayStartQuotation(at int) bool {
	lineStart := bytes.LastIndexByte(s.text[:at-1], '\n') + 1
	return s.roles[lineStart] == layout || len(bytes.TrimSpace(s.text[lineStart:at])) == 0
}

func (s *markedText) markLineComment(marker span) (end int) {
	end = len(s.text)
	if length := bytes.IndexByte(s.text[marker.to:], '\n'); length >= 0 {
		end = marker.to + length
	}
	s.mark(marker, layout)
	s.mark(span{marker.to, end}, roleAfter(s.textOf(marker)))
	return end
}

func (s *markedText) markBlockComment(opener span) (end int) {
	s.mark(opener, layout)
	words, startsLine := roleAfter(s.textOf(opener)), false
	for at := opener.to; at < len(s.text); at++ {
		c := s.text[at]
		switch {
		case c == '*' && s.hasAt(at, "*/"):
			s.mark(span{at, at + 2}, layout)
			return at + 2
		case c == '*' && startsLine:
			s.roles[at] = layout
		default:
			s.roles[at] = words
		}
		startsLine = c == '\n' || (startsLine && isSpace(c))
	}
	return len(s.text)
}

// roleAfter returns the role of the words that follow a comment's marker.
func roleAfter(marker []byte) role {
	sum := 0
	for _, c := range marker {
		sum = sum*31 + int(c)
	}
	return comment + role(sum%251)
}

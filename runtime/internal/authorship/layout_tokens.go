package authorship

import "bytes"

// tokenEnd returns the end of the word, string, operator or other byte that starts at a byte.
func (s *markedText) tokenEnd(at int) int {
	text, end := s.text, at+1
	if end == len(text) {
		return end
	}
	switch c := text[at]; {
	case (c == 'f' || c == 'b') && isQuote(text[end]):
		return s.stringEnd(end)
	case wordBytes[c]:
		for end < len(text) && wordBytes[text[end]] {
			end++
		}
		return end
	case isQuote(c) || c == '`':
		return s.stringEnd(at)
	case c == '\\':
		return end + 1
	}
	switch string(text[at : at+2]) {
	case "==", "!=", "<=", ">=", "=>", "->", "&&", "||", "??":
		return end + 1
	}
	return end
}

// stringEnd returns the end of the string that a quote opens. Only three quotes open one of several lines.
// A quote that is not closed stands alone.
func (s *markedText) stringEnd(quote int) int {
	if s.hasAt(quote, `"""`) || s.hasAt(quote, "'''") {
		opener := span{quote, quote + 3}
		length := bytes.Index(s.text[opener.to:], s.textOf(opener))
		if length >= 0 {
			return opener.to + length + opener.len()
		}
	}
	for at := quote + 1; at < len(s.text) && s.text[at] != '\n'; at++ {
		switch s.text[at] {
		case s.text[quote]:
			return at + 1
		case '\\':
			at++
		}
	}
	return quote + 1
}

func isString(token []byte) bool { return len(token) > 2 && isQuote(token[len(token)-1]) }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// wordBytes tells which bytes make up names and numbers.
var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isLetterOrDigit(byte(c)) || c == '_' || c == '$'
	}
	return table
}()

func isOperator(token []byte) bool {
	switch string(token) {
	case ".", "*", "/", "%", "+", "-", "&", "|", "^", "<", ">", "?", "==", "!=", "<=", ">=", "&&", "||", "??", "and", "or":
		return true
	}
	return false
}

package authorship

import (
	"bytes"
	"math"
)

// A bracketTracker marks as layout the round brackets that enclose a whole expression, as in
// "return (a && b);". Those in "(a + b) * c" and "f(a)" change the meaning, and stay code.
type bracketTracker struct {
	markedText
	// stack holds the brackets that are not closed yet.
	stack []openBracket
	// closed is the pair that the latest token ended, if it may be layout. The next token decides.
	closed span
	// closedClause tells whether that pair holds a clause.
	closedClause bool
	// indent is that of the current line.
	indent uint8
}

type openBracket struct {
	at      int32
	indent  uint8
	mayHold contents
}

// contents says what a pair of brackets may hold and still be layout.
type contents uint8

const (
	nothing contents = iota
	oneExpression
	listOfExpressions
	// A clause is a list that a keyword ends, as in "for (a, b) in" and "except (A, B) as".
	clause
)

// startLine forgets the brackets that a line's indentation shows to be closed. So a bracket that was
// misread, as one in a regular expression is, has no effect on the statements after it.
func (b *bracketTracker) startLine(indent int, first byte) {
	b.indent = uint8(min(indent, math.MaxUint8))
	for len(b.stack) > 0 {
		opened := b.innermost().indent
		if opened < b.indent || (opened == b.indent && isClosingBracket(first)) {
			return
		}
		b.stack = b.stack[:len(b.stack)-1]
	}
}

func isClosingBracket(c byte) bool { return c == ')' || c == ']' || c == '}' }

func (b *bracketTracker) open(at int, mayHold contents) {
	b.stack = append(b.stack, openBracket{at: int32(at), indent: b.indent, mayHold: mayHold})
}

// readComma notes that the innermost brackets hold a list. A comma just before the closing bracket makes
// none, because wrapping adds one.
func (b *bracketTracker) readComma(at int) {
	if len(b.stack) == 0 || b.innermost().mayHold != oneExpression {
		return
	}
	rest := bytes.TrimLeft(b.text[at+1:], " \t\r\n")
	if len(rest) > 0 && !isClosingBracket(rest[0]) {
		b.innermost().mayHold = nothing
	}
}

// readElementAfter takes a "<" that follows the token at a byte. In "a && (<B />)" it starts an element
// of JSX, which is a whole expression although an operator comes before its brackets.
func (b *bracketTracker) readElementAfter(previous int) {
	if len(b.stack) == 0 || int(b.innermost().at) != previous {
		return
	}
	switch string(b.text[max(previous-3, 0) : previous+1]) {
	case "&& (", "|| (", "?? (":
		b.innermost().mayHold = oneExpression
	}
}

func (b *bracketTracker) close(at int) {
	if len(b.stack) == 0 {
		return
	}
	opener := *b.innermost()
	b.stack = b.stack[:len(b.stack)-1]
	pair := span{int(opener.at), at + 1}
	if opener.mayHold != nothing && b.text[at] == ')' && pair.len() > len("()") {
		b.closed, b.closedClause = pair, opener.mayHold == clause
	}
}

func (b *bracketTracker) innermost() *openBracket { return &b.stack[len(b.stack)-1] }

func (b *bracketTracker) hasClosedPair() bool { return b.closed.len() > 0 }

// decideClosedPair takes the token that follows a pair of brackets which may be layout.
func (b *bracketTracker) decideClosedPair(next []byte, startsLine bool) {
	if b.endsExpression(next, startsLine) {
		b.markClosedPair()
	}
	b.closed = span{}
}

func (b *bracketTracker) markClosedPair() {
	b.roles[b.closed.from], b.roles[b.closed.to-1] = layout, layout
}

// amongStatements reports whether a line break can end a statement here, which it cannot inside ( or [.
func (b *bracketTracker) amongStatements() bool {
	return len(b.stack) == 0 || b.text[b.innermost().at] == '{'
}

// contentsAfter says what round brackets may hold as layout, given the token before them.
func (b *bracketTracker) contentsAfter(previous []byte, startsLine bool) contents {
	if startsLine && b.amongStatements() && !isOperator(previous) {
		return listOfExpressions
	}
	switch string(previous) {
	case "for", "with", "except":
		return clause
	case "=", "return", "yield", "import", "in", "del":
		if b.amongStatements() {
			return listOfExpressions
		}
		return oneExpression
	case "=>", "->", ":", "?", ",", ";", "(", "[", "{",
		"if", "elif", "else", "while", "assert", "throw", "case", "await", "default", "extends":
		return oneExpression
	}
	return nothing
}

// endsExpression reports whether a token shows that the brackets before it were not an operand.
func (b *bracketTracker) endsExpression(token []byte, startsLine bool) bool {
	switch string(token) {
	case ";", ",", ":", ")", "]", "}", "=", "=>", "for":
		return true
	case "in", "as":
		return b.closedClause
	}
	return startsLine && b.amongStatements() && !isOperator(token)
}

package authorship

import "math"

// A bracketTracker marks as layout the round brackets that enclose a whole expression, as in
// "return (a && b);". Those in "(a + b) * c" and "f(a)" change the meaning, and stay code.
type bracketTracker struct {
	markedText
	// open holds the brackets that are not closed yet.
	open []openBracket
	// closed is the pair that the latest token ended, if it may be layout. The next token decides.
	closed span
	// closedClause tells whether that pair holds a clause.
	closedClause bool
	// indent is that of the current line.
	indent uint8
}

type openBracket struct {
	at        int32
	indent    uint8
	mayHold   contents
	holdsList bool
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
	for len(b.open) > 0 {
		opened := b.open[len(b.open)-1].indent
		if opened < b.indent || (opened == b.indent && isClosingBracket(first)) {
			return
		}
		b.open = b.open[:len(b.open)-1]
	}
}

func isClosingBracket(c byte) bool { return c == ')' || c == ']' || c == '}' }

// read takes the next token of code.
func (b *bracketTracker) read(token span, previous []byte, startsLine bool) {
	text := b.textOf(token)
	if b.closed.len() > 0 && b.endsExpression(text, startsLine) {
		b.markClosedPair()
	}
	b.closed = span{}
	if isClosingBracket(text[0]) {
		b.close(token)
		return
	}
	if len(b.open) > 0 {
		inner := &b.open[len(b.open)-1]
		// A comma just before the closing bracket makes no list, because wrapping adds one.
		inner.holdsList = inner.holdsList || string(previous) == ","
		// An element of JSX is whole, whatever operator comes before its brackets.
		if string(previous) == "(" && string(text) == "<" && b.followsOperator(int(inner.at)) {
			inner.mayHold = oneExpression
		}
	}
	switch text[0] {
	case '(':
		b.open = append(b.open, openBracket{at: int32(token.from), indent: b.indent, mayHold: b.contentsAfter(previous, startsLine)})
	case '[', '{':
		b.open = append(b.open, openBracket{at: int32(token.from), indent: b.indent})
	}
}

func (b *bracketTracker) close(token span) {
	if len(b.open) == 0 {
		return
	}
	inner := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	pair := span{int(inner.at), token.to}
	fits := inner.mayHold >= listOfExpressions || (inner.mayHold == oneExpression && !inner.holdsList)
	if fits && b.text[token.from] == ')' && pair.len() > len("()") {
		b.closed, b.closedClause = pair, inner.mayHold == clause
	}
}

func (b *bracketTracker) markClosedPair() {
	if b.closed.len() > 0 {
		b.roles[b.closed.from], b.roles[b.closed.to-1] = layout, layout
	}
}

// followsOperator reports whether "&& ", "|| " or "?? " stands before a byte.
func (b *bracketTracker) followsOperator(at int) bool {
	before := string(b.text[max(at-3, 0):at])
	return before == "&& " || before == "|| " || before == "?? "
}

// amongStatements reports whether a line break can end a statement here, which it cannot inside ( or [.
func (b *bracketTracker) amongStatements() bool {
	return len(b.open) == 0 || b.text[b.open[len(b.open)-1].at] == '{'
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
	case ";", ",", ":", ")", "]", "}", "=", "=>":
		return true
	case "in", "as":
		return b.closedClause
	}
	return startsLine && b.amongStatements() && !isOperator(token)
}

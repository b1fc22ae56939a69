package command

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Piece is a stretch of a POSIX shell word: either plain text or one expansion.
type Piece struct {
	// Text is what the shell passes on once it has removed quotes and backslashes.
	Text string
	// Expansion is a variable, a command, $'...' or any other part that the shell has to work out. It is nil for text.
	Expansion syntax.WordPart
	// Quoted is set if quotes or a backslash keep the shell from splitting the piece or reading it as a pattern.
	Quoted bool
}

// Pieces removes the quoting from the parts of a word. It follows the rules of the library's package
// expand, which x7 does not import because that package does work at start-up.
func Pieces(parts []syntax.WordPart, inDoubleQuotes bool) []Piece {
	var pieces []Piece
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			pieces = append(pieces, unescape(part.Value, inDoubleQuotes)...)
		case *syntax.DblQuoted:
			pieces = append(pieces, Pieces(part.Parts, true)...)
		case *syntax.SglQuoted:
			if part.Dollar {
				pieces = append(pieces, Piece{Expansion: part, Quoted: true})
			} else {
				pieces = append(pieces, Piece{Text: part.Value, Quoted: true})
			}
		default:
			pieces = append(pieces, Piece{Expansion: part, Quoted: inDoubleQuotes})
		}
	}
	return pieces
}

// unescape splits text at its escapes. A backslash escapes any character outside quotes, and only
// $, `, " and \ inside double quotes.
func unescape(text string, inDoubleQuotes bool) []Piece {
	var pieces []Piece
	start := 0
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '\\' || (inDoubleQuotes && strings.IndexByte("$`\"\\", text[i+1]) < 0) {
			continue
		}
		pieces = append(pieces, Piece{Text: text[start:i], Quoted: inDoubleQuotes}, Piece{Text: text[i+1 : i+2], Quoted: true})
		i++
		start = i + 1
	}
	return append(pieces, Piece{Text: text[start:], Quoted: inDoubleQuotes})
}

package problem

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest returns the clause that ends a message about an unknown word, such as `did you mean "repos"?`.
func Suggest(word string, valid []string) string {
	if character := Lookalike(word); character != "" {
		return "it has " + character
	}
	if near := nearest(word, valid); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of " + strings.Join(valid, ", ")
}

// nearest returns the valid word that a mistyped one most likely stands for, or "".
func nearest(word string, valid []string) string {
	if len(word) > 64 {
		return ""
	}
	word = strings.ToLower(word)
	best, least := "", max(2, len(word)/3)+1
	for _, candidate := range valid {
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		if len(word) >= 3 && (strings.Contains(word, lower) || strings.Contains(lower, word)) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// Lookalike names a character that web pages, word processors and input methods put in place of
// one that YAML or a shell needs. It returns "" if text has none.
func Lookalike(text string) string {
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

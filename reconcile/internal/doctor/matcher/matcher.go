// Package matcher decides whether a hook's matcher selects a name, as one editor would.
//
// It touches nothing. Go's regular expressions stand in for Rust's and JavaScript's, so where the
// languages part, the answer is Uncertain and never a guess.
package matcher

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/x7-code-line/x7/schemas"
)

// Result is the outcome of trying a matcher.
type Result string

// The results.
const (
	Match     Result = "match"
	NoMatch   Result = "no-match"
	Uncertain Result = "uncertain"
)

// Matcher is a matcher as an editor has read it.
type Matcher struct {
	All     bool     // it selects everything
	Names   []string // if set, it selects these whole names
	Invalid string   // why the editor cannot compile it; "" if it can, or may

	regex *regexp.Regexp
}

// Read interprets a matcher's text. onTool is set for a tool's event.
func Read(dialect schemas.Matchers, text string, onTool bool) Matcher {
	switch {
	case text == "" || text == "*":
		return Matcher{All: true}
	case dialect.ExactOffTool && !onTool:
		return Matcher{Names: []string{text}}
	case dialect.ListChars != "" && strings.Trim(text, wordChars+dialect.ListChars) == "":
		names := strings.FieldsFunc(text, func(r rune) bool { return r == '|' || r == ',' })
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
		return Matcher{Names: append([]string{}, names...)}
	}
	regex, invalid := compile(dialect, text)
	if regex != nil && dialect.Anchored {
		regex, invalid = compile(dialect, "^(?:"+text+")$")
	}
	return Matcher{All: invalid != "" && dialect.BadMatchAll, Invalid: invalid, regex: regex}
}

const wordChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// Try reports whether the matcher selects something that goes by any of these names.
func (m Matcher) Try(names ...string) Result {
	switch {
	case m.All:
		return Match
	case m.Names == nil && m.regex == nil && m.Invalid == "":
		return Uncertain
	case slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(m.Names, name) || m.regex != nil && m.regex.MatchString(name)
	}):
		return Match
	}
	return NoMatch
}

// A difference is syntax that Go reads otherwise than a dialect does. cause says why the dialect
// refuses it, and is "" if it does not.
type difference struct {
	pattern *regexp.Regexp
	cause   string
}

var javaScript = sync.OnceValue(func() []difference {
	return []difference{
		{regexp.MustCompile(`^\(\?[a-zA-Z]+\)`), "JavaScript has no inline flags such as (?i)"},
		{regexp.MustCompile(`\\[AzQpPa]|\\x\{|\[\[:|\[\^?\]|\(\?[a-zA-Z-]`), ""},
	}
})

var rust = sync.OnceValue(func() []difference {
	const outsideClass = `^([^\[]|\[[^\]]*\])*`
	return []difference{
		{regexp.MustCompile(`\[[^\]]*(\[[^:]|&&|--|~~)|\[\^?\]|\\[<>]|\\b\{|\(\?[a-zA-Z-]*[xuR]`), ""},
		{regexp.MustCompile(outsideClass + `\(\?<?[=!]`), "Rust's regular expressions have no look-ahead or look-behind"},
		{regexp.MustCompile(outsideClass + `\(\?[>#]`), "Rust's regular expressions have no (?> or (?# groups"},
		{regexp.MustCompile(`\\[0-9k]`), "Rust's regular expressions have no backreferences"},
		{regexp.MustCompile(`\\[CEGHKNQRXZceghijlmoqy]`), "it has an escape that Rust's regular expressions lack"},
		{regexp.MustCompile(outsideClass + `(^|[^pPxuU\[])\{\s*([^\d\s]|$)`), `Rust's regular expressions need \{ for a brace`},
		{regexp.MustCompile(`\{\d*\s|\{\d+,\d*\s`), ""},
	}
})

// compile returns neither a regex nor a cause if only the editor's own engine could tell.
func compile(dialect schemas.Matchers, text string) (regex *regexp.Regexp, invalid string) {
	// An escaped mark is plain text in every dialect.
	plain := regexp.MustCompile(`\\[^\w<>]`).ReplaceAllString(text, "_")
	differences := rust
	if dialect.JavaScript {
		differences = javaScript
	}
	for _, d := range differences() {
		if d.pattern.MatchString(plain) {
			return nil, d.cause
		}
	}
	regex, err := regexp.Compile(text)
	if failure, ok := errors.AsType[*syntax.Error](err); ok && slices.Contains([]syntax.ErrorCode{
		syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrMissingRepeatArgument, syntax.ErrTrailingBackslash,
	}, failure.Code) || ok && failure.Code == syntax.ErrInvalidCharRange && !strings.Contains(failure.Expr, `\`) {
		return nil, failure.Code.String()
	}
	return regex, ""
}

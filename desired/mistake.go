package desired

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// position is where a value was set: a file and line, or a variable.
type position struct {
	source string
	line   int
	layer  int // a later layer has a higher number
}

func (p position) String() string {
	if p.line == 0 {
		return p.source
	}
	return fmt.Sprintf("%s:%d", p.source, p.line)
}

type remark struct {
	at   position
	text string
}

// report collects what is wrong with a configuration, so that one run shows all of it.
type report struct {
	mistakes, warnings []remark
}

func (r *report) fail(at position, format string, args ...any) {
	r.mistakes = append(r.mistakes, remark{at, fmt.Sprintf(format, args...)})
}

func (r *report) warn(at position, format string, args ...any) {
	r.warnings = append(r.warnings, remark{at, fmt.Sprintf(format, args...)})
}

// err returns the mistakes, one a line, or nil.
func (r *report) err() error {
	const shown = 20
	lines := inFileOrder(r.mistakes)
	switch {
	case len(lines) == 0:
		return nil
	case len(lines) == 1:
		return errors.New(lines[0])
	}
	total := len(lines)
	if total > shown {
		lines = append(lines[:shown], fmt.Sprintf("and %d more", total-shown))
	}
	return fmt.Errorf("%d mistakes:\n  %s", total, strings.Join(lines, "\n  "))
}

// inFileOrder drops repeats too, which an alias makes of one mistake.
func inFileOrder(remarks []remark) []string {
	slices.SortFunc(remarks, func(a, b remark) int {
		return cmp.Or(a.at.layer-b.at.layer, a.at.line-b.at.line, strings.Compare(a.text, b.text))
	})
	var lines []string
	for _, r := range slices.Compact(slices.Clone(remarks)) {
		if r.at.source == "" {
			lines = append(lines, r.text)
		} else {
			lines = append(lines, r.at.String()+": "+r.text)
		}
	}
	return lines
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

// advice ends the message about an unknown word.
func advice(word string, valid []string) string {
	if odd := lookalike(word); odd != "" {
		return "it has " + odd
	}
	if near := nearest(word, valid); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of " + strings.Join(valid, ", ")
}

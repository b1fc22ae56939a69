// Package problem collects the mistakes and warnings of a configuration, and suggests corrections.
// It touches nothing.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Position is where a value was set: a line of a file, or a variable.
type Position struct {
	Origin string // Origin is the file's path or the variable's name.
	Line   int    // Line is 0 for a variable, and for a file as a whole.
	Layer  int    // Layer is higher for a layer that overrides another.
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.Origin
	}
	return fmt.Sprintf("%s:%d", p.Origin, p.Line)
}

type message struct {
	at   Position
	text string
}

// List collects what is wrong with a configuration, so that one run shows all of it.
type List struct {
	mistakes, warnings []message
}

// Fail records a mistake, which makes the configuration unusable.
func (l *List) Fail(at Position, format string, args ...any) {
	l.mistakes = append(l.mistakes, message{at, fmt.Sprintf(format, args...)})
}

// Warn records something that the user should know, and that x7 can work with.
func (l *List) Warn(at Position, format string, args ...any) {
	l.warnings = append(l.warnings, message{at, fmt.Sprintf(format, args...)})
}

// Warnings returns the warnings in the order of their positions.
func (l *List) Warnings() []string { return inFileOrder(l.warnings) }

// Err returns an error that lists the mistakes, one on each line, or nil if there are none.
func (l *List) Err() error {
	const maxShown = 20
	lines := inFileOrder(l.mistakes)
	total := len(lines)
	switch {
	case total == 0:
		return nil
	case total == 1:
		return errors.New(lines[0])
	case total > maxShown:
		lines = append(lines[:maxShown], fmt.Sprintf("and %d more", total-maxShown))
	}
	return fmt.Errorf("%d mistakes:\n  %s", total, strings.Join(lines, "\n  "))
}

// inFileOrder sorts messages and drops repeats, since a YAML alias repeats the mistakes in its value.
func inFileOrder(messages []message) []string {
	sorted := slices.SortedFunc(slices.Values(messages), func(a, b message) int {
		return cmp.Or(a.at.Layer-b.at.Layer, a.at.Line-b.at.Line, strings.Compare(a.text, b.text))
	})
	var lines []string
	for _, m := range slices.Compact(sorted) {
		if m.at.Origin == "" {
			lines = append(lines, m.text)
		} else {
			lines = append(lines, m.at.String()+": "+m.text)
		}
	}
	return lines
}

package main

import (
	"fmt"
	"slices"
	"strings"
)

// An author is the letter that begins every name which they write.
type author string

const (
	human author = "h"
	agent author = "a"
)

func authorOf(name string) author { return author(name[:1]) }

// A function is like every other but for two names. Its argument stands for the lines of its call, which
// may be rewritten. Its name stands for the rest, such as the braces.
type function struct{ name, argument string }

// linesBesideCall is how many lines a function's name stands for.
const linesBesideCall = 6

func (f function) lines(wrapped bool) []string {
	call := []string{fmt.Sprintf("\tif err := step(%q, limit); err != nil {", f.argument)}
	if wrapped {
		call = []string{"  if err := step(", fmt.Sprintf("    '%s',", f.argument), "    limit,", "  ); err != nil {"}
	}
	return slices.Concat([]string{"func " + f.name + "() error {"}, call, []string{"\t\treturn err", "\t}", "\treturn nil", "}", ""})
}

// A source is one of the oracle's files.
type source struct {
	functions []function
	// wrapped is set once a formatter has broken the calls over several lines.
	wrapped bool
	// shortLines end the file. Each is a name such as "a7", too short to be recognised as a moved block.
	shortLines []string
}

func (s source) String() string {
	var lines []string
	for _, f := range s.functions {
		lines = append(lines, f.lines(s.wrapped)...)
	}
	return strings.Join(slices.Concat(lines, s.shortLines), "\n") + "\n"
}

func parseSource(text string) source {
	s := source{wrapped: strings.Contains(text, "step(\n")}
	isQuote := func(c rune) bool { return c == '"' || c == '\'' }
	for _, part := range strings.Split(text, "func ")[1:] {
		name, _, _ := strings.Cut(part, "(")
		s.functions = append(s.functions, function{name, strings.FieldsFunc(part, isQuote)[1]})
	}
	s.shortLines = strings.Fields(text[strings.LastIndex(text, "}")+1:])
	return s
}

// linesByName returns how many lines each of the source's names stands for.
func (s source) linesByName() map[string]int {
	lines := map[string]int{}
	for _, f := range s.functions {
		lines[f.name] = linesBesideCall
		lines[f.argument] = len(f.lines(s.wrapped)) - linesBesideCall
	}
	for _, name := range s.shortLines {
		lines[name] = 1
	}
	return lines
}

// namesBeyond returns the names that the source has and the other lacks.
func (s source) namesBeyond(other source) (names []string) {
	inOther := other.linesByName()
	for name := range s.linesByName() {
		if inOther[name] == 0 {
			names = append(names, name)
		}
	}
	return names
}

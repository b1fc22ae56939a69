package trailer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Disclosure is the trailer that names an agent, such as "Assisted-by: {editor}:{model}".
type Disclosure string

// unknown stands for an editor or a model that nothing tells.
const unknown = "unknown"

// Line returns the trailer for one agent. Whatever the names hold, it is one line.
func (d Disclosure) Line(editor, model string) string {
	plain := func(name string) string {
		words := strings.FieldsFunc(name, func(c rune) bool { return unicode.IsSpace(c) || !unicode.IsPrint(c) })
		return cmp.Or(strings.Join(words, "-"), unknown)
	}
	return strings.NewReplacer("{editor}", plain(editor), "{model}", plain(model)).Replace(string(d))
}

// Matcher returns a test for the lines that Line gives for one of some editors, with any model.
func (d Disclosure) Matcher(editors []string) func(line string) bool {
	names := []string{unknown}
	for _, editor := range editors {
		names = append(names, regexp.QuoteMeta(editor))
	}
	fill := strings.NewReplacer(`\{editor\}`, "(?:"+strings.Join(names, "|")+")", `\{model\}`, `\S+`)
	return regexp.MustCompile("^" + fill.Replace(regexp.QuoteMeta(strings.ToValidUTF8(string(d), "?"))) + "$").MatchString
}

// RemoveDisclosures takes out the matching lines that stand in one paragraph with a count above zero, and
// returns them. Those are x7's, from an earlier commit: any other was typed by the author. Without
// everywhere, it looks only at the message's trailers.
func (m *Message) RemoveDisclosures(matches func(line string) bool, everywhere bool) []string {
	countsLines := func(i int) bool {
		value, hasKey := Value(m.lines[i])
		count, _ := Number(value)
		return hasKey && count > 0
	}
	paragraphs := []paragraph{m.block()}
	if everywhere {
		paragraphs = m.body()
	}
	var removed []string
	var indexes []int
	for _, p := range paragraphs {
		if !slices.ContainsFunc(p, countsLines) {
			continue
		}
		for _, i := range p {
			line := strings.TrimSpace(m.lines[i])
			if matches(line) {
				removed, indexes = append(removed, line), append(indexes, i)
			}
		}
	}
	m.drop(indexes)
	return removed
}

// RemoveLines takes out the last copy of each line, wherever editing has left it.
func (m *Message) RemoveLines(lines []string) {
	for _, line := range lines {
		m.removeLast(line, 0)
	}
}

// Disclose puts lines among the message's trailers, and returns those that were not there yet.
func (m *Message) Disclose(lines []string) []string {
	var added []string
	for _, line := range lines {
		isThere := func(i int) bool { return strings.EqualFold(strings.TrimSpace(m.lines[i]), line) }
		if !slices.ContainsFunc(m.block(), isThere) {
			m.addTrailer(line)
			added = append(added, line)
		}
	}
	return added
}

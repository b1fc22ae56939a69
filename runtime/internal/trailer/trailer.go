// Package trailer reads and writes x7-ai-lines in a commit message, as git-interpret-trailers(1) lays
// trailers out. It touches nothing, and changes no line of a message other than x7's own.
package trailer

import (
	"slices"
	"strconv"
	"strings"
)

// Key names the trailer.
const Key = "x7-ai-lines"

// Line returns the trailer for a count.
func Line(count int) string { return Key + ": " + strconv.Itoa(count) }

// Value returns the text after the key, if line is x7's trailer.
func Value(line string) (string, bool) {
	key, value, found := strings.Cut(line, ":")
	return strings.TrimSpace(value), found && strings.EqualFold(strings.TrimRight(key, " \t"), Key)
}

// Number reads a Value.
func Number(value string) (int, bool) {
	count, err := strconv.ParseUint(value, 10, 31)
	return int(count), err == nil
}

// A Message is a commit message, as a hook is given it or as git stores it.
type Message struct {
	lines   []string // each with its line end
	below   string   // the scissors line, and the diff under it
	comment string
	// Edited is set if it goes through an editor.
	Edited bool
}

// Parse reads a message in which comments start with comment. edited says whether git will drop
// them, as it does after an editor; otherwise a line such as "#12 fix" is the author's text.
func Parse(text, comment string, edited bool) *Message {
	m := &Message{comment: comment, Edited: edited}
	offset := 0
	for line := range strings.Lines(text) {
		if strings.TrimRight(line, "\r\n") == comment+" ------------------------ >8 ------------------------" {
			m.below = text[offset:]
			break
		}
		m.lines, offset = append(m.lines, line), offset+len(line)
	}
	return m
}

func (m *Message) String() string { return strings.Join(m.lines, "") + m.below }

func blank(line string) bool { return strings.Trim(line, " \t\r\n") == "" }

func (m *Message) isComment(line string) bool { return strings.HasPrefix(line, m.comment) }

func (m *Message) isText(line string) bool { return !blank(line) && (!m.Edited || !m.isComment(line)) }

// Text returns what the author has written: no comments, blank lines, sign-offs or trailers of x7's.
// git aborts a commit for which it is empty, or the same as the template's.
func (m *Message) Text() string {
	var text strings.Builder
	for _, line := range m.lines {
		if _, ours := Value(line); m.isText(line) && !ours && !strings.HasPrefix(line, signOff) {
			text.WriteString(strings.TrimSpace(line) + "\n")
		}
	}
	return text.String()
}

const signOff = "Signed-off-by: "

// A paragraph is the indexes of consecutive lines, comments left out.
type paragraph []int

// body returns the paragraphs after the title.
func (m *Message) body() (body []paragraph) {
	titled, open := false, false
	for i, line := range m.lines {
		switch {
		case blank(line):
			open = false
		case !titled:
			titled, open = m.isText(line), true
		case m.isComment(line):
		case open && body == nil: // more of the title
		case open:
			body[len(body)-1] = append(body[len(body)-1], i)
		default:
			body, open = append(body, paragraph{i}), true
		}
	}
	return body
}

// isTrailers applies git's rule: all are trailers, or a quarter are and git itself wrote one.
func (m *Message) isTrailers(p paragraph) bool {
	trailers, others, byGit, continues := 0, 0, false, false
	for _, i := range p {
		line := m.lines[i]
		if continues && (line[0] == ' ' || line[0] == '\t') {
			continue
		}
		key, _, found := strings.Cut(line, ":")
		key = strings.TrimRight(key, " \t")
		continues = found && key != "" && !strings.ContainsFunc(key, func(c rune) bool {
			return c != '-' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
		})
		if strings.HasPrefix(line, signOff) || strings.HasPrefix(line, "(cherry picked from commit ") {
			byGit, continues = true, true
		}
		if continues {
			trailers++
		} else {
			others++
		}
	}
	return trailers > 0 && (others == 0 || byGit && 3*trailers >= others)
}

// block returns the message's trailers, or nil.
func (m *Message) block() paragraph {
	if body := m.body(); len(body) > 0 && m.isTrailers(body[len(body)-1]) {
		return body[len(body)-1]
	}
	return nil
}

// Count returns the count that the message ends with.
func (m *Message) Count() (count int, found bool) {
	for _, i := range m.block() {
		if value, ours := Value(m.lines[i]); ours {
			count, found = Number(value)
		}
	}
	return count, found
}

// Remove takes x7's trailer out of the message's trailers. With everywhere, it also takes out those
// that squashing or editing has left further up; one that is quoted in the midst of prose stays.
func (m *Message) Remove(everywhere bool) {
	var drop []int
	body := m.body()
	for n, p := range body {
		if n < len(body)-1 && !everywhere {
			continue
		}
		trailers, before := m.isTrailers(p), len(drop)
		for k, i := range p {
			value, ours := Value(m.lines[i])
			_, counts := Number(value)
			if ours && (trailers || everywhere && counts && k == 0 && m.Edited) {
				drop = append(drop, i)
			}
		}
		if len(drop)-before == len(p) && blank(m.lines[p[0]-1]) {
			drop = append(drop, p[0]-1)
		}
	}
	for i, line := range m.lines {
		// merge --squash quotes each message, indented.
		_, quoted := Value(strings.TrimPrefix(line, "    "))
		if quoted && line[0] == ' ' && everywhere && strings.HasPrefix(m.lines[0], "Squashed commit of the following:") {
			drop = append(drop, i)
		}
	}
	m.drop(drop)
}

// Clear takes out every line that is x7's trailer, so that git sees that nothing else was written.
func (m *Message) Clear() {
	m.lines = slices.DeleteFunc(m.lines, func(line string) bool { _, ours := Value(line); return ours })
}

func (m *Message) drop(indexes []int) {
	for _, i := range indexes {
		m.lines[i] = ""
	}
	m.lines = slices.DeleteFunc(m.lines, func(line string) bool { return line == "" })
}

// Add ends the message's trailers with a count, starting them if there are none.
func (m *Message) Add(count int) {
	end := "\n"
	if len(m.lines) > 0 && strings.HasSuffix(m.lines[0], "\r\n") {
		end = "\r\n"
	}
	at, added := len(m.lines), []string{end, Line(count) + end}
	for at > 0 && !m.isText(m.lines[at-1]) {
		at--
	}
	if block := m.block(); block != nil {
		at, added = block[len(block)-1]+1, added[1:]
	}
	if at > 0 && !strings.HasSuffix(m.lines[at-1], "\n") {
		m.lines[at-1] += end
	}
	m.lines = slices.Insert(m.lines, at, added...)
}

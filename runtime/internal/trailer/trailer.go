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

// isOurs reports whether x7 may take a line out. Several words after the key are somebody's prose.
func isOurs(line string) bool {
	value, hasKey := Value(line)
	return hasKey && !strings.ContainsAny(value, " \t")
}

// Cleanup says what git does to a message after the hooks have run.
type Cleanup struct {
	Comment string `json:"comment"` // A comment starts with this.
	// DropsComments is false if a line such as "#12 fix" is the author's text.
	DropsComments bool `json:"drops_comments"`
	// Edited is set if the message goes through an editor, where an earlier trailer can end up anywhere.
	Edited bool `json:"edited"`
}

// A Message is a commit message, as a hook is given it or as git stores it.
type Message struct {
	lines   []string // Each has its line end.
	below   string   // This is the scissors line, and the diff under it.
	cleanup Cleanup
}

// ParseDraft reads a message that git has yet to clean up.
func ParseDraft(text string, cleanup Cleanup) *Message {
	m := &Message{cleanup: cleanup}
	offset := 0
	for line := range strings.Lines(text) {
		if IsScissors(line, cleanup.Comment) {
			m.below = text[offset:]
			break
		}
		m.lines, offset = append(m.lines, line), offset+len(line)
	}
	return m
}

// Parse reads a message under git's default cleanup, in which comments go only if it was edited.
func Parse(text, comment string, edited bool) *Message {
	return ParseDraft(text, Cleanup{Comment: comment, DropsComments: edited, Edited: edited})
}

// IsScissors reports whether a line is the one below which git looks for no trailer.
func IsScissors(line, comment string) bool {
	return strings.TrimRight(line, "\r\n") == comment+" ------------------------ >8 ------------------------"
}

func (m *Message) String() string { return strings.Join(m.lines, "") + m.below }

func blank(line string) bool { return strings.Trim(line, " \t\r\n") == "" }

func (m *Message) isComment(line string) bool { return strings.HasPrefix(line, m.cleanup.Comment) }

func (m *Message) isText(line string) bool {
	return !blank(line) && (!m.cleanup.DropsComments || !m.isComment(line))
}

// Text returns what the author has written: no comments, blank lines, sign-offs or trailers of x7's.
// git aborts a commit for which it is empty, or the same as the template's.
func (m *Message) Text() string {
	var text strings.Builder
	for _, line := range m.lines {
		if m.isText(line) && !isOurs(line) && !strings.HasPrefix(line, signOff) {
			text.WriteString(strings.TrimSpace(line) + "\n")
		}
	}
	return text.String()
}

// IsEmpty reports whether git would abort the commit for want of a message, were it not for x7's trailer.
// `commit --fixup=amend:` also wants some text under the title that it writes.
func (m *Message) IsEmpty() bool {
	title, rest, _ := strings.Cut(m.Text(), "\n")
	needsBody := m.cleanup.Edited && strings.HasPrefix(title, "amend! ")
	return m.Text() == "" || (needsBody && rest == "")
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
		case open && body == nil: // The title has more than one line.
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
	return trailers > 0 && (others == 0 || (byGit && 3*trailers >= others))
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
			value, _ := Value(m.lines[i])
			_, isCount := Number(value)
			hasTextTypedUnder := everywhere && isCount && k == 0 && m.cleanup.Edited
			if isOurs(m.lines[i]) && (trailers || hasTextTypedUnder) {
				drop = append(drop, i)
			}
		}
		if len(drop)-before == len(p) && blank(m.lines[p[0]-1]) {
			drop = append(drop, p[0]-1)
		}
	}
	for i, line := range m.lines {
		// merge --squash quotes each message, indented.
		quoted := isOurs(strings.TrimPrefix(line, "    "))
		if quoted && line[0] == ' ' && everywhere && strings.HasPrefix(m.lines[0], "Squashed commit of the following:") {
			drop = append(drop, i)
		}
	}
	m.drop(drop)
}

// RemoveBuried takes out the last line that states this count. It is for a trailer that x7 wrote, and
// under which another hook has since added text.
func (m *Message) RemoveBuried(count int) { m.removeLast(Line(count), 1) }

// removeLast takes out the last line that reads wanted, unless it is above the index first.
func (m *Message) removeLast(wanted string, first int) {
	for i, line := range slices.Backward(m.lines) {
		if i < first || strings.TrimSpace(line) != wanted {
			continue
		}
		wasParagraph := i > 0 && blank(m.lines[i-1]) && (i+1 == len(m.lines) || blank(m.lines[i+1]))
		if wasParagraph {
			m.drop([]int{i - 1, i})
		} else {
			m.drop([]int{i})
		}
		return
	}
}

// Clear takes x7's trailers out of a message that was emptied in an editor, so that git sees that nothing
// is left. In a message that was never edited, such a line is all that the author wrote, and it stays.
func (m *Message) Clear() {
	if m.cleanup.Edited {
		m.lines = slices.DeleteFunc(m.lines, isOurs)
	}
}

func (m *Message) drop(indexes []int) {
	for _, i := range indexes {
		m.lines[i] = ""
	}
	m.lines = slices.DeleteFunc(m.lines, func(line string) bool { return line == "" })
}

// Add puts a count at the end of the message's trailers, but above the sign-offs that close them. It starts
// the trailers if there are none. If one of them has x7's key already, it adds nothing and returns false.
func (m *Message) Add(count int) bool {
	if slices.ContainsFunc(m.block(), func(i int) bool { _, hasKey := Value(m.lines[i]); return hasKey }) {
		return false
	}
	m.addTrailer(Line(count))
	return true
}

func (m *Message) addTrailer(line string) {
	end := "\n"
	if len(m.lines) > 0 && strings.HasSuffix(m.lines[0], "\r\n") {
		end = "\r\n"
	}
	at, added := len(m.lines), []string{end, line + end}
	for at > 0 && !m.isText(m.lines[at-1]) {
		at--
	}
	if block := m.block(); block != nil {
		at, added = m.aboveClosingSignOffs(block), added[1:]
	}
	if at > 0 && !strings.HasSuffix(m.lines[at-1], "\n") {
		m.lines[at-1] += end
	}
	m.lines = slices.Insert(m.lines, at, added...)
}

// aboveClosingSignOffs returns the index of the first sign-off that only sign-offs follow, or else the block's end.
func (m *Message) aboveClosingSignOffs(block paragraph) int {
	at := block[len(block)-1] + 1
	for _, i := range slices.Backward(block) {
		key, _, _ := strings.Cut(m.lines[i], ":")
		if !strings.EqualFold(key+": ", signOff) {
			break
		}
		at = i
	}
	return at
}

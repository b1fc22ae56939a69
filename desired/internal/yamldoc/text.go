package yamldoc

import (
	"slices"
	"strings"
)

// text is the source of a document. Its methods take and return byte offsets.
type text string

func (t text) between(start, end int) string { return string(t[start:end]) }

func (t text) hasAt(at int, prefix string) bool { return strings.HasPrefix(string(t[at:]), prefix) }

func (t text) lineStart(at int) int { return strings.LastIndexAny(string(t[:at]), "\r\n") + 1 }

func (t text) lineEnd(at int) int { return t.nextOf(at, "\r\n") }

// lineBefore returns what stands on a line before an offset.
func (t text) lineBefore(at int) string { return t.between(t.lineStart(at), at) }

// nextOf returns the offset of the next of these characters, or of the end if none follows.
func (t text) nextOf(at int, characters string) int {
	if i := strings.IndexAny(string(t[at:]), characters); i >= 0 {
		return at + i
	}
	return len(t)
}

func (t text) afterBlanks(at int) int { return len(t) - len(strings.TrimLeft(string(t[at:]), " \t")) }

// nextToken skips white space and comments.
func (t text) nextToken(at int) int {
	for {
		at = len(t) - len(strings.TrimLeft(string(t[at:]), " \t\r\n"))
		if !t.hasAt(at, "#") {
			return at
		}
		at = t.lineEnd(at)
	}
}

// afterQuoted returns the end of the scalar whose opening quote is at start.
func (t text) afterQuoted(start int) int {
	quote := t.between(start, start+1)
	for at := start + 1; at < len(t); at++ {
		isEscape := (quote == `"` && t.hasAt(at, `\`)) || (quote == "'" && t.hasAt(at, "''"))
		if isEscape {
			at++
		} else if t.hasAt(at, quote) {
			return at + 1
		}
	}
	return len(t)
}

// splice replaces the bytes from start to end.
type splice struct {
	start, end  int
	replacement string
}

// cut returns a splice that removes a range and the blanks after it. If the range is first on its
// line and nothing follows it, the whole line goes.
func (t text) cut(start, end int, firstOnLine bool) splice {
	next := t.afterBlanks(end)
	switch {
	case firstOnLine && next == t.lineEnd(next):
		linesAbove := t.between(0, t.lineStart(start))
		previousLineEnd := len(strings.TrimSuffix(strings.TrimSuffix(linesAbove, "\n"), "\r"))
		return splice{previousLineEnd, next, ""}
	case !firstOnLine && t.hasAt(next, "#"):
		return splice{start, end, ""} // A comment needs the blank before it.
	}
	return splice{start, next, ""}
}

// apply returns the text with the splices made. They may overlap, as two removals on one line do.
func (t text) apply(splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		out.WriteString(t.between(done, max(done, s.start)))
		out.WriteString(s.replacement)
		done = max(done, s.end)
	}
	return out.String() + t.between(done, len(t))
}

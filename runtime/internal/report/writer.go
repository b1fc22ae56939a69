package report

import (
	"cmp"

	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// A Kind says whether an agent or a person wrote a line.
type Kind uint8

// The kinds.
const (
	ByUnknown Kind = iota
	ByHuman
	ByAgent
)

// A Writer is who wrote a line. Only an agent has an Editor and a Model, either of which may be Unknown.
type Writer struct {
	Kind          Kind
	Editor, Model string
}

func agentWriter(author linedb.Author) Writer {
	return Writer{Kind: ByAgent, Editor: cmp.Or(author.Editor, Unknown), Model: cmp.Or(author.Model, Unknown)}
}

// writers tells who wrote each of the lines that one commit brings in. Blame and survival both ask it.
type writers struct {
	record, note *linedb.Record
	unlisted     Writer // unlisted wrote the lines that neither of those lists.
}

// writersOf returns the writers of a commit that has been measured. A trailer does not say which lines
// it counts, so it settles the unlisted ones only if it counts none of them or all.
func writersOf(c *Commit) writers {
	c = c.uncut()
	w := writers{record: c.record, note: c.note}
	switch {
	case c.isInDoubt() && len(c.record.InDoubt) > 0:
		w.unlisted = Writer{Kind: ByHuman}
	case !c.Counted || c.isPartlyCounted():
	case c.AI <= c.lines(c.detail(), nil):
		w.unlisted = Writer{Kind: ByHuman}
	case c.AI == c.Added && !c.UpperBound:
		w.unlisted = agentWriter(linedb.Author{})
	}
	return w
}

// agentAt returns the agent that the record or the note names for a line, or nil.
func (w writers) agentAt(path string, line int) *linedb.Author {
	return cmp.Or(authorAt(w.record, path, line), authorAt(w.note, path, line))
}

// doubts reports whether the record says that an agent may or may not have written a line.
func (w writers) doubts(path string, line int) bool {
	if w.record == nil {
		return false
	}
	_, found := spanAt(w.record.SpansInDoubt(path), line)
	return found
}

// lists reports whether the record or the note has anything to say of a line.
func (w writers) lists(path string, line int) bool {
	return w.agentAt(path, line) != nil || w.doubts(path, line)
}

func (w writers) of(path string, line int) Writer {
	switch author := w.agentAt(path, line); {
	case author != nil:
		return agentWriter(*author)
	case w.doubts(path, line):
		return Writer{Kind: ByUnknown}
	default:
		return w.unlisted
	}
}

package count

import (
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/transcript"
	"github.com/x7-code-line/x7/schemas"
)

// lateModels finds the model of lines that were written before their editor had begun the conversation's file.
type lateModels struct {
	machine schemas.Machine
	found   map[linedb.Author]string
}

// complete returns an author with its model, if that can be told by now.
func (m lateModels) complete(author linedb.Author) linedb.Author {
	if author.Model != "" {
		return author
	}
	if _, isKnown := m.found[author]; !isKnown {
		m.found[author] = m.read(author)
	}
	author.Model = m.found[author]
	return author
}

func (m lateModels) read(author linedb.Author) string {
	editor := schemas.EditorNamed(author.Editor)
	if editor == nil {
		return ""
	}
	return transcript.Model(editor, editor.Transcripts.FileOf(editor.UserDir(m.machine), author.Conversation), "")
}

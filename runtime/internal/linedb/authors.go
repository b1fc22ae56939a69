package linedb

import (
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/store"
)

// An Author is the agent that wrote a batch.
type Author struct {
	Editor       string `json:"editor"` // It is "" if a bare hook could not tell.
	Model        string `json:"model,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	// Doubt is set, and nothing else is, for lines that an agent may or may not have written. It says why.
	Doubt string `json:"doubt,omitempty"`
}

// Authors tells who wrote each batch. A batch that has no author is the human's.
type Authors struct {
	tx    *store.Tx
	known map[authorship.Batch]*Author
}

func newAuthors(tx *store.Tx) Authors { return Authors{tx, map[authorship.Batch]*Author{}} }

// Of returns the author of a batch, or nil for the human.
func (a Authors) Of(batch authorship.Batch) *Author {
	if batch == authorship.Human.Batch() {
		return nil
	}
	author, known := a.known[batch]
	if known {
		return author
	}
	if stored, found := decodeJSON[Author](a.tx.Get(authorBucket, numberKey(uint64(batch)))); found {
		author = &stored
	}
	a.known[batch] = author
	return author
}

// Set gives a batch to an author.
func (a Authors) Set(batch authorship.Batch, author Author) {
	putJSON(a.tx, authorBucket, numberKey(uint64(batch)), author)
	a.known[batch] = &author
}

// Conversations tells when each conversation's hooks last fired.
type Conversations struct{ tx *store.Tx }

// LastHeard returns the zero time for a conversation that was never heard from. The conversation ""
// stands for any of the editor's, and the editor "" for hooks that name none.
func (c Conversations) LastHeard(editor, conversation string) time.Time {
	data := c.tx.Get(conversationBucket, editor+"\x00"+conversation)
	if data == nil {
		return time.Time{}
	}
	return time.Unix(firstNumber(data), 0)
}

// SetLastHeard records that a conversation's hook has fired.
func (c Conversations) SetLastHeard(editor, conversation string, at time.Time) {
	c.tx.Put(conversationBucket, editor+"\x00"+conversation, numbers(at.Unix()))
}

// Editors returns when each editor was last heard from.
func (c Conversations) Editors() map[string]time.Time {
	editors := map[string]time.Time{}
	for key, data := range c.tx.Scan(conversationBucket, "") {
		if last := len(key) - 1; last > 0 && key[last] == 0 {
			editors[key[:last]] = time.Unix(firstNumber(data), 0)
		}
	}
	return editors
}

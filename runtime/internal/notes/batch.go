package notes

import (
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// A Note is what x7 has to say of one commit.
type Note struct {
	Commit   string
	Record   linedb.Record
	Recovery *Recovery // Recovery is nil unless a forge made the commit.
}

// WriteAll stores many notes in one commit of the notes ref, and returns the outcome for each.
// A recovered note is replaced only by one that knows more.
func WriteAll(client *git.Client, notes []Note) ([]Outcome, error) {
	if len(notes) == 0 {
		return nil, nil
	}
	local, err := readLocal(client)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(notes))
	changes := map[string]noteFile{}
	for i, note := range notes {
		old, err := client.Read(local.files[note.Commit].blob)
		if err != nil {
			return nil, err
		}
		text := note.format()
		outcomes[i] = outcomeOfWriting(note.Commit, old, text)
		if outcomes[i] == Written {
			changes[note.Commit] = noteFile{path: note.Commit[:2] + "/" + note.Commit[2:], text: text}
		}
	}
	if len(changes) == 0 {
		return outcomes, nil
	}
	id, err := local.commitChanges(client, changes, "", "Notes added by x7\n")
	if err != nil {
		return nil, err
	}
	return outcomes, local.moveRef(client, id)
}

func outcomeOfWriting(commit string, old git.Object, text string) Outcome {
	if text == "" || text == string(old.Data) {
		return Unchanged
	}
	if old.ID == "" {
		return Written
	}
	existing := Summarize(string(old.Data), commit)
	switch {
	case existing.Foreign:
		return Foreign
	case existing.Recovery != nil && !Summarize(text, commit).knowsMoreThan(existing):
		return Unchanged
	default:
		return Written
	}
}

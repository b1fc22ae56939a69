package notes

import (
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// Ref is where Git AI keeps its notes.
const Ref = "refs/notes/ai"

const ref = "--ref=" + Ref

// List returns the blob of each commit's note.
func List(client *git.Client) (map[string]string, error) {
	out, err := client.Output(nil, "notes", ref, "list")
	blobs := map[string]string{}
	for line := range strings.Lines(string(out)) {
		blob, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		blobs[commit] = blob
	}
	return blobs, err
}

// An Outcome is what Write has done.
type Outcome int

// The outcomes.
const (
	Unchanged Outcome = iota
	Written
	Foreign // The commit has another tool's note, which stays.
)

// read returns a commit's note, and whether x7 may replace it.
func read(client *git.Client, commit string) (text string, free bool) {
	out, _ := client.Output(nil, "notes", ref, "show", commit) // It fails if there is no note.
	return string(out), len(out) == 0 || writtenByX7(string(out))
}

// Write makes x7's note on a commit say what the record does. An empty record leaves no note.
func Write(client *git.Client, commit string, record linedb.Record) (Outcome, error) {
	old, free := read(client, commit)
	text := Note{Commit: commit, Record: record}.format()
	args := []string{"notes", ref, "add", "--file=-"} // Without --force, git refuses to replace a note that has just appeared.
	switch {
	case !free:
		return Foreign, nil
	case text == old || RecoveryIn(old, commit) != nil:
		return Unchanged, nil
	case text == "":
		args = []string{"notes", ref, "remove"}
	case old != "":
		args = append(args, "--force")
	}
	_, err := client.Output([]byte(text), append(args, commit)...)
	return Written, err
}

// Annotate writes the note of a commit that has just been made. origins are the commits that it
// rewrites: their notes hold the lines that were counted on other machines.
func Annotate(tree *workspace.Worktree, name string, origins []string) error {
	defer tree.Forget()
	commit, diffs, err := gitop.DiffsOf(tree.Git, name)
	if err != nil || commit.ID == "" {
		return err
	}
	records, err := count.Records(tree, []string{diffs.Key()})
	record, recorded := records[diffs.Key()]
	if err == nil && !recorded {
		record, err = count.Tally(tree, diffs)
	}
	if err != nil {
		return err
	}
	var sources []count.Source
	for _, origin := range origins {
		if text, free := read(tree.Git, origin); free && text != "" {
			if carried, err := Parse(text); err == nil {
				sources = append(sources, count.Source{Commit: origin, Record: carried})
			}
		}
	}
	if record, err = count.Carry(tree, diffs, record, sources); err == nil {
		_, err = Write(tree.Git, commit.ID, record)
	}
	return err
}

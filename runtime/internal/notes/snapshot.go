package notes

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A snapshot is the notes in one commit of the notes ref. Its id is "" if there is no such ref.
type snapshot struct {
	id    string
	files map[string]noteFile // files are keyed by the commit that each is the note of.
}

// A noteFile is one note in a snapshot's tree. A note that is yet to be stored has text in place of a blob.
type noteFile struct {
	path, mode, blob, text string
}

// readSnapshot lists the notes in a commit. Unlike `git notes list`, it keeps the paths, which git splits
// into folders as a tree grows, and any file that is not a note.
func readSnapshot(client *git.Client, id string) (snapshot, error) {
	s := snapshot{id: id, files: map[string]noteFile{}}
	if id == "" {
		return s, nil
	}
	out, err := client.Output(nil, "ls-tree", "-r", "-z", "--full-tree", id)
	for entry := range strings.SplitSeq(string(out), "\x00") {
		about, path, found := strings.Cut(entry, "\t")
		if found {
			words := strings.Fields(about) // These are the mode, the type and the id.
			s.files[strings.ReplaceAll(path, "/", "")] = noteFile{path: path, mode: words[0], blob: words[2]}
		}
	}
	return s, err
}

// readLocal returns this clone's notes.
func readLocal(client *git.Client) (snapshot, error) {
	out, err := client.Output(nil, "for-each-ref", "--format=%(refname) %(objectname)", Ref)
	if err != nil {
		return snapshot{}, err
	}
	id, found := strings.CutPrefix(strings.TrimSpace(string(out)), Ref+" ")
	if !found {
		id = ""
	}
	return readSnapshot(client, id)
}

// summarize reads the note on a commit, which must have one.
func (s snapshot) summarize(client *git.Client, commit string) (Summary, error) {
	object, err := client.Read(s.files[commit].blob)
	return Summarize(string(object.Data), commit), err
}

// hasSameNotes reports whether the snapshot holds just the notes of base, with the changes made.
func (s snapshot) hasSameNotes(base snapshot, changes map[string]noteFile) bool {
	wanted := maps.Clone(base.files)
	maps.Copy(wanted, changes)
	return maps.EqualFunc(s.files, wanted, func(a, b noteFile) bool { return a.blob == b.blob })
}

// commitChanges makes a child of the snapshot with some notes added or replaced, and returns its id.
// otherParent may be "". It moves no ref, and takes one git process however many notes there are.
func (s snapshot) commitChanges(client *git.Client, changes map[string]noteFile, otherParent, message string) (string, error) {
	const scratchRef = "refs/x7/scratch"
	var stream bytes.Buffer
	fmt.Fprintf(&stream, "commit %s\nmark :1\ncommitter %s\ndata %d\n%s\n", scratchRef, committer(client), len(message), message)
	if s.id != "" {
		fmt.Fprintf(&stream, "from %s\n", s.id)
	}
	if otherParent != "" {
		fmt.Fprintf(&stream, "merge %s\n", otherParent)
	}
	for _, commit := range slices.Sorted(maps.Keys(changes)) {
		file := changes[commit]
		replaced, exists := s.files[commit]
		if exists {
			file.path = replaced.path
		}
		if strings.ContainsAny(file.path, "\"\n") {
			file.path = strconv.Quote(file.path)
		}
		if file.blob == "" {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", file.path, len(file.text), file.text)
		} else {
			fmt.Fprintf(&stream, "M %s %s %s\n", file.mode, file.blob, file.path)
		}
	}
	// A branch that is reset to nothing is never written.
	fmt.Fprintf(&stream, "\nget-mark :1\nreset %s\n", scratchRef)
	out, err := client.Output(stream.Bytes(), "fast-import", "--quiet")
	return strings.TrimSpace(string(out)), err
}

// committer returns the user's identity with the time, or x7's where git has none, as in most CI jobs.
func committer(client *git.Client) string {
	out, err := client.Output(nil, "var", "GIT_COMMITTER_IDENT")
	if err != nil {
		return fmt.Sprintf("x7 <x7@localhost> %d +0000", time.Now().Unix())
	}
	return strings.TrimSpace(string(out))
}

// moveRef points the notes ref at a commit, unless another process has moved it since the snapshot was read.
func (s snapshot) moveRef(client *git.Client, to string) error {
	if to == s.id {
		return nil
	}
	_, err := client.Output(nil, "update-ref", "-m", "x7 notes", Ref, to, s.id)
	return err
}

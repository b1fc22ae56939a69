// Package transcript finds the conversations that agents have held in a repository, from the files that
// editors keep in their user folders. Those files exist even when x7's hooks were not loaded.
//
// The package only reads. It takes a conversation's id, folder, times and model, and keeps none of its text.
package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// maxSubagentLife is how long a subagent is taken to work on after its parent's file last changed.
const maxSubagentLife = 24 * time.Hour

// Conversation says where and when an agent worked.
type Conversation struct {
	Editor *schemas.Editor
	ID     string // as the editor's hook payloads spell it; subagents share their parent's
	Dir    string // the folder in which it began, free of symlinks

	Started    time.Time // zero if unknown
	LastActive time.Time // when its file, or that of a subagent, last changed
}

// Find returns the conversations that were held in root or a folder beneath it, and were last active after since.
// It leaves out those for which skip(editorName, id) is true, and opens no file for them where the name tells the id.
//
// Root must be free of symlinks, and skip may be nil. Whatever cannot be read is passed over.
func Find(m schemas.Machine, root string, since time.Time, skip func(editor, id string) bool) []Conversation {
	var found []Conversation
	for _, editor := range schemas.Editors() {
		s := search{editor: editor, root: root, since: since, skip: skip}
		for _, folder := range folders(editor.Transcripts, editor.UserDir(m), root, since) {
			found = append(found, s.conversationsIn(folder)...)
		}
	}
	return mergeRepeats(found)
}

// search holds the arguments of Find while it looks through one editor's files.
type search struct {
	editor *schemas.Editor
	root   string
	since  time.Time
	skip   func(editor, id string) bool
}

func (s search) conversationsIn(folder folder) []Conversation {
	var found []Conversation
	for _, entry := range list(folder.path) {
		if conversation, wanted := s.examine(folder, entry.Name()); wanted {
			found = append(found, conversation)
		}
	}
	return found
}

// examine decides whether one file is a conversation that Find should return. It tries the file's name first and
// its time next, because nearly every file is ruled out by those and opening it costs far more.
func (s search) examine(folder folder, name string) (Conversation, bool) {
	format := s.editor.Transcripts
	if extension := filepath.Ext(name); extension != ".jsonl" && extension != ".json" {
		return Conversation{}, false
	}
	namedID := idInName(format.Layout, name)
	if namedID != "" && s.skips(namedID) {
		return Conversation{}, false
	}

	path := folder.path + string(filepath.Separator) + name
	lastActive := modified(path)
	mayBeActiveUntil := lastActive
	if format.Subagents != "" {
		mayBeActiveUntil = lastActive.Add(maxSubagentLife)
	}
	if lastActive.IsZero() || !mayBeActiveUntil.After(s.since) {
		return Conversation{}, false
	}

	head := readHeader(format, path)
	id := cmp.Or(head.id, namedID)
	if format.Layout == schemas.ByEncodedPath {
		// A forked conversation may begin with records of the original, so its name is the better source.
		id = cmp.Or(namedID, head.id)
	}
	dir := cmp.Or(head.cwd, folder.workingDir)
	if id == "" || !filepath.IsAbs(dir) || s.skips(id) {
		return Conversation{}, false
	}
	dir = schemas.RealPath(dir)
	if !isWithin(s.root, dir) {
		return Conversation{}, false
	}

	if format.Subagents != "" {
		subagents := filepath.Join(folder.path, strings.ReplaceAll(format.Subagents, "{id}", id))
		for _, entry := range list(subagents) {
			lastActive = later(lastActive, modified(filepath.Join(subagents, entry.Name())))
		}
	}
	conversation := Conversation{Editor: s.editor, ID: id, Dir: dir, Started: head.started, LastActive: lastActive}
	return conversation, lastActive.After(s.since)
}

func (s search) skips(id string) bool {
	return s.skip != nil && s.skip(s.editor.Name, id)
}

// mergeRepeats makes one conversation of the files that share an editor, an id and a folder.
func mergeRepeats(found []Conversation) []Conversation {
	compare := func(a, b Conversation) int {
		return cmp.Or(cmp.Compare(a.Editor.Name, b.Editor.Name), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Dir, b.Dir))
	}
	// An unknown start sorts first, so it is kept in place of a start that may be too late.
	slices.SortFunc(found, func(a, b Conversation) int { return cmp.Or(compare(a, b), a.Started.Compare(b.Started)) })

	var merged []Conversation
	for _, conversation := range found {
		last := len(merged) - 1
		if last >= 0 && compare(merged[last], conversation) == 0 {
			merged[last].LastActive = later(merged[last].LastActive, conversation.LastActive)
		} else {
			merged = append(merged, conversation)
		}
	}
	return merged
}

// isWithin reports whether dir is root or lies beneath it.
func isWithin(root, dir string) bool {
	relative, err := filepath.Rel(root, dir)
	return err == nil && filepath.IsLocal(relative)
}

// list returns as much of a folder as can be read, sorted by name.
func list(dir string) []os.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}

// modified returns a file's modification time, or zero if it is missing.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

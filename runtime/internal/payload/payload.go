// Package payload reads what an editor sends to a hook. Every field name that it looks for comes
// from that editor's description in schemas.
//
// It touches nothing but the reader that it is given.
package payload

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// An Event is what one payload says. Its paths are absolute.
type Event struct {
	Editor                        *schemas.Editor // Editor is nil if neither the hook nor the payload tells.
	Conversation, Subagent, Model string
	Dirs                          []string // Dirs holds at least one folder in which the agent works.
	Call                          *Call    // Call is nil unless a tool that can write is called.

	// Transcript is the file that records the model of this event. It is "" for a subagent
	// with a file of its own, since its payload names only its parent's.
	Transcript string
}

// Parse reads what Read returned. hookOwner is the editor whose file holds the hook, or nil.
// A field of the wrong type is taken as missing.
func Parse(data []byte, hookOwner *schemas.Editor, m schemas.Machine) Event {
	if hookOwner != nil {
		// Every hook comes this way, so it builds no description that it cannot need.
		return parseAmong(hookOwner.Guests(), data, hookOwner, m)
	}
	return parseAmong(schemas.Editors(), data, nil, m)
}

// IsBlank reports whether what Read returned has no field at all.
func IsBlank(data []byte) bool { return len(gjson.ParseBytes(data).Map()) == 0 }

func parseAmong(editors []*schemas.Editor, data []byte, hookOwner *schemas.Editor, m schemas.Machine) Event {
	doc := newObject(gjson.ParseBytes(data))
	from := findSender(editors, hookOwner, doc, m)
	event := readEvent(doc, from, m)
	if !from.format.Payload.MayBeGarbled {
		return event
	}
	repaired, garbled := undoCodePage(data)
	if !garbled {
		return event
	}
	return withEditsAsSent(readEvent(newObject(gjson.ParseBytes(repaired)), from, m), event)
}

func readEvent(doc object, from sender, m schemas.Machine) Event {
	fields := from.format.Payload
	event := Event{
		Editor:       from.editor,
		Conversation: doc.text(fields.Conversation),
		Model:        cmp.Or(doc.text(fields.Model), m.Getenv(fields.ModelVar)),
		Dirs:         workingDirs(doc, fields, m),
	}
	if from.editor == nil {
		return event
	}
	event.Subagent = doc.text(fields.Subagent)
	if transcripts := from.editor.Transcripts; event.Subagent == "" || transcripts.Subagent != "" {
		byConversation := transcripts.FileOf(from.editor.UserDir(m), cmp.Or(doc.text(fields.Parent), event.Conversation))
		event.Transcript = cmp.Or(doc.text(fields.Transcript), byConversation)
	}
	calls := callReader{doc: doc, from: from, machine: m, paths: pathResolver{m.OS, event.Dirs[0]}}
	var commandDir string
	event.Call, commandDir = calls.read()
	if commandDir != "" {
		event.Dirs = []string{commandDir}
	}
	return event
}

// workingDirs returns the payload's working folder, or else its workspace roots, or else the hook's folder.
func workingDirs(doc object, fields schemas.Payload, m schemas.Machine) []string {
	paths := pathResolver{m.OS, m.Dir}
	if cwd := doc.text(fields.Cwd); cwd != "" {
		return []string{paths.resolve(cwd)}
	}
	var dirs []string
	for _, root := range doc.get(fields.Roots).Array() {
		dirs = append(dirs, paths.resolve(root.Str))
	}
	if len(dirs) == 0 {
		return []string{m.Dir}
	}
	return dirs
}

// A pathResolver makes a payload's paths absolute. Relative ones start at dir.
type pathResolver struct{ os, dir string }

func (p pathResolver) resolve(path string) string {
	if p.os == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
		if len(path) > 2 && path[0] == '/' && path[2] == ':' {
			path = path[1:] // An editor may write a path as in a URI: /c:/x.
		}
		if len(path) > 1 && path[1] == ':' {
			return filepath.Clean(strings.ToUpper(path[:1]) + path[1:])
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(p.dir, path)
}

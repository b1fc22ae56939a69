package schemas

import "path/filepath"

// Transcripts describes the files in which an editor keeps its conversations. It writes them whether
// or not its hooks are loaded. Each file holds one JSON record to a line.
//
// Folders are slash-separated and relative to the editor's user folder. Fields are dotted paths into a record.
type Transcripts struct {
	Layout TranscriptLayout
	Dir    string // the folder above all transcripts

	// Chats is the folder for transcripts within that of a working folder. It is "" if they lie directly there.
	Chats string
	// Archive is the folder to which the editor moves the transcripts that the user puts away.
	Archive string
	// Index is the JSON file whose "projects" object gives the name under Dir for each working folder.
	Index string
	// Subagents is the folder of a conversation's subagents, relative to the conversation's own file.
	// "{id}" stands for the conversation's id. It is "" if their files lie among the others.
	Subagents string

	// ID lists the fields that may hold the id which hook payloads carry. The first that is present wins.
	ID []string
	// Cwd is the field for the working folder. It is "" if only the file's place tells the folder.
	Cwd     string
	Started string // the field for the time at which the conversation began
	Model   string // the field that names the model in a reply; "" if x7 has no use for it
	// Subagent is set if subagents write into their parent's file. It is the field for the id of a record's subagent.
	Subagent string
	// Failure is a field that is present in the record of a command which has run and failed. Such a
	// record has its time in Started. It is "" if x7 has no use for it.
	Failure string
}

// TranscriptLayout is the way in which an editor sorts its transcripts into folders.
type TranscriptLayout int

// The layouts of transcripts. The zero value means that x7 knows of none.
const (
	// ByEncodedPath is FOLDER/CHATS/ID.jsonl, where FOLDER is the working folder with dashes for its punctuation.
	ByEncodedPath TranscriptLayout = iota + 1
	// ByDay is YEAR/MONTH/DAY/rollout-TIME-ID.jsonl.
	ByDay
	// ByProjectIndex is NAME/chats/*.jsonl, where NAME is in the Index or is a hash of the working folder.
	ByProjectIndex
	// ByConversation is ID/events.jsonl.
	ByConversation
)

// FileOf returns the transcript of a conversation, or "" if its id does not tell where that is.
func (t Transcripts) FileOf(userDir, id string) string {
	if t.Layout != ByConversation || !filepath.IsLocal(id) {
		return ""
	}
	return filepath.Join(userDir, t.Dir, id, "events.jsonl")
}

package schemas

// Payload says where a hook's input holds each fact. Each is a dotted path, or "" if it is not sent.
type Payload struct {
	Event, Conversation, Subagent, Model string
	Cwd, Roots                           string
	Tool, Input, CallID                  string
	// Parent is set where a subagent has a Conversation of its own. It is the conversation that started it.
	Parent string
	// ModelVar is a variable of the hook's environment that names the model where the payload does not.
	ModelVar string
	// Transcript is the path of the conversation's file, in which Transcripts.Model names the model.
	Transcript string
	// Agent is set where several editors share one format. It is the field in which the sender names itself.
	Agent string
	// Signature is a field that only this editor sends. It tells the editor apart when it runs
	// another editor's hooks.
	Signature string
	// Common is set for the one editor whose payloads others imitate. A hook that names no editor
	// takes a payload for this editor's if it fits, and bears no other editor's marks.
	Common bool
	// MayBeGarbled is set if Windows PowerShell relays the payload, and reads its UTF-8 in the ANSI code page.
	MayBeGarbled bool

	// ShellVar is set for the commands of the editor's shell tool, and so for git hooks under them.
	ShellVar string
	// OtherShellVar does the same in a second product that shares the editor's hooks.
	OtherShellVar string
	// ConversationVar holds the conversation's id there.
	ConversationVar string
}

// A PayloadFormat is all that is needed to read one form of an editor's payloads.
type PayloadFormat struct {
	// Marks identify the editor and this format when all of them hold.
	Marks   []Condition
	Payload Payload
	Events  Events
	Tools   Tools
	// Translation serves portable hooks, and says which replies go with this format.
	Translation func() Translation
}

// PayloadFormats returns the editor's usual format, followed by its OtherFormats.
func (e *Editor) PayloadFormats() []PayloadFormat {
	usual := PayloadFormat{Payload: e.Payload, Events: e.Events, Tools: e.Tools, Translation: e.Translation}
	if e.Payload.Signature != "" {
		usual.Marks = []Condition{{Field: e.Payload.Signature}}
	}
	if e.Payload.Agent != "" {
		usual.Marks = []Condition{{Field: "format_version", Is: "1"}, {Field: e.Payload.Agent, Is: e.Name}}
	}
	if e.OtherFormats == nil {
		return []PayloadFormat{usual}
	}
	return append([]PayloadFormat{usual}, e.OtherFormats(usual)...)
}

// A Condition tests one field of a payload, or one variable of the hook's environment.
// With nothing else set, it holds if the value is present and not null.
type Condition struct {
	Field, Variable string
	Is              string // Is gives the whole value as text, such as "true".
	Contains        string // Contains gives a part of the value.
	Empty           bool   // Empty makes it hold only if the value is an empty string.
	Absent          bool   // Absent makes it hold only if there is no value.
}

// ToolInput names the keys in the input of an editor's tools. Where a list has several keys, they
// belong to different tools or versions, and the first that is present counts.
//
// An input that is a string is read as JSON if it holds an object, and otherwise as a patch.
type ToolInput struct {
	// Path names the file, and Content holds all of its new text.
	Path, Content []string
	// Old and New hold a replacement. New wins over Content if Old is present.
	Old, New []string
	// InsertAt is present if Content is only added to the file.
	InsertAt []string
	// ReplaceAll is true, or a number above 1, if every occurrence of Old is replaced.
	ReplaceAll []string
	// NewLine holds the whole line in which a replacement ends up.
	NewLine []string
	// Edits lists objects with the keys above. One without a Path is for the file that the input names.
	Edits []string
	// Patch holds a patch in the notation of apply_patch.
	Patch []string
	// Textless lists the file tools whose input names a file and is not expected to show its lines.
	Textless []string

	// Command holds a shell tool's script, or else Commands lists several. Dir is where they run.
	Command, Commands, Dir []string
}

// ToolOutcome says how a payload tells what became of a call. A list holds if any of its conditions does.
type ToolOutcome struct {
	// Failed adds to the failures that have an event of their own in Events.Portable.
	Failed []Condition
	// Refused holds for a call that was not allowed to run, and Interrupted for one that the user stopped.
	Refused, Interrupted []Condition
	// Remote holds for a call that works on another machine.
	Remote []Condition
	// FailsSilently is set if a call that fails has no event after it.
	FailsSilently bool
	// SavesLate is set if the event after a file tool can come before the file is on disk.
	SavesLate bool
	// Milliseconds is the path of the tool's running time.
	Milliseconds string
	// OriginalFile is the path of the file's text as a file tool found it.
	OriginalFile string
}

package payload

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// A Translated is one event of any editor, told as Claude Code would tell it.
type Translated struct {
	Editor      *schemas.Editor
	Translation schemas.Translation
	// NativeEvent is the editor's own name for the event.
	NativeEvent string
	// Root is the first folder of the editor's workspace, or "" if the payload names none.
	Root string
	// Views holds the events that Claude Code would have sent: none, one, or one for each part of a call.
	Views []View

	// Failed and Result tell, after a tool, whether it failed and what it returned.
	Failed bool
	Result string
	// Input is a tool's input as the editor sent it, in JSON.
	Input string
	// Native is the editor's whole payload.
	Native []byte

	// Speaker names the conversation and the subagent that the event belongs to.
	Speaker string
	// AfterHeldStop is set at a stop that follows one which a hook has held. HeldStops is their
	// number, or 0 if the editor does not send it.
	AfterHeldStop bool
	HeldStops     int

	common members
}

// A View is one event as Claude Code would send it.
type View struct {
	// Subject is what a matcher is tried on: a tool's name, or else the event's cause. It is "" if there is none.
	Subject string
	// Kind is "" for a tool that changes no file, and on other events.
	Kind schemas.ToolKind
	// File is the absolute path that a file tool writes or reads, or "".
	File string

	own members
	// commandPath says where in Translated.Input the view's command is. verbatim is set if the view shows that whole input.
	commandPath string
	verbatim    bool
}

// Payload returns what a script gets on standard input for one of the Views.
func (t Translated) Payload(view View) []byte {
	all := maps.Clone(t.common)
	maps.Copy(all, view.own)
	return append(all.encode(), '\n')
}

// Translate reads what Read returned, on an event of a hook in hookOwner's file.
func Translate(data []byte, hookOwner *schemas.Editor, event schemas.Event, m schemas.Machine) (Translated, error) {
	parsed := gjson.ParseBytes(data)
	if !parsed.IsObject() {
		return Translated{}, errors.New("the payload is not a JSON object")
	}
	doc := newObject(parsed)
	from := findSender(hookOwner.Guests(), hookOwner, doc, m)
	if from.format.Payload.MayBeGarbled && m.OS == "windows" {
		if repaired, garbled := undoCodePage(data); garbled {
			doc = newObject(gjson.ParseBytes(repaired))
		}
	}
	if from.format.Translation == nil {
		return Translated{}, errors.New(from.editor.Title + " has no portable hooks")
	}
	r := translator{
		callReader:  callReader{doc: doc, from: from, machine: m},
		translation: from.format.Translation(),
		event:       event,
	}
	r.paths = pathResolver{m.OS, workingDirs(doc, from.format.Payload, m)[0]}
	t := r.translate()
	t.Native = data
	t.common["x7"] = members{"editor": jsonText(from.editor.Name), "native": hideCommonKeys(data)}.encode()
	return t, nil
}

// hideCommonKeys respells Claude Code's usual keys in an editor's own payload, with an escape for their
// first letter. A JSON parser reads the same keys. A script that takes a field out with grep or sed
// then finds only the one that Claude Code would send.
func hideCommonKeys(native []byte) json.RawMessage {
	const keys = "session_id transcript_path cwd permission_mode hook_event_name model prompt source reason trigger " +
		"stop_hook_active last_assistant_message agent_id agent_type tool_name tool_input tool_response tool_use_id " +
		"command description file_path filePath content old_string new_string stdout stderr error url pattern path"
	var pairs []string
	for key := range strings.FieldsSeq(keys) {
		pairs = append(pairs, `"`+key+`":`, fmt.Sprintf(`"\u%04x%s":`, key[0], key[1:]))
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, native) // Read has decoded it.
	return json.RawMessage(strings.NewReplacer(pairs...).Replace(compact.String()))
}

// A translator builds a Translated from one payload.
type translator struct {
	callReader
	translation schemas.Translation
	event       schemas.Event
}

// isReference reports whether the payload is Claude Code's own, of which a script gets every field.
func (r translator) isReference() bool {
	return r.from.format.Payload.Common && len(r.from.format.Marks) == 0
}

func (r translator) translate() Translated {
	fields := r.from.format.Payload
	t := Translated{
		Editor: r.from.editor, Translation: r.translation, NativeEvent: r.nativeEvent(),
		Speaker: r.doc.text(fields.Conversation) + "/" + r.doc.text(fields.Subagent),
		common:  r.commonFields(),
	}
	if roots := r.doc.items(fields.Roots); len(roots) > 0 {
		t.Root = r.paths.resolve(roots[0].Str)
	}
	switch {
	case r.doc.meetsAny(r.translation.Skip[r.event], r.machine):
	case r.event.IsAboutTool():
		r.addToolCall(&t)
	case r.event == schemas.Stop || r.event == schemas.SubagentStop:
		t.HeldStops = int(r.doc.get(r.translation.StopCount).Int())
		t.AfterHeldStop = t.HeldStops > 0 || r.field("stop_hook_active").Bool()
		t.common["stop_hook_active"] = jsonBool(t.AfterHeldStop)
		fallthrough
	default:
		t.Views = []View{r.eventView()}
	}
	reference := schemas.PortableReference().Events.Portable[r.event]
	t.common["hook_event_name"] = jsonText(reference[0])
	if t.Failed {
		t.common["hook_event_name"] = jsonText(reference[1])
	}
	return t
}

func (r translator) nativeEvent() string {
	name, known := r.doc.text(r.from.format.Payload.Event), r.from.format.Events.Portable[r.event]
	if name == "" && len(known) > 0 {
		return known[0]
	}
	return name
}

// field returns what the editor sends for one of Claude Code's top-level fields.
func (r translator) field(name string) gjson.Result {
	return r.doc.get(cmp.Or(r.translation.Renamed[name], name))
}

// commonFields returns the fields that all views of the event share.
func (r translator) commonFields() members {
	common := members{}
	if r.isReference() {
		common = rawMembers(r.doc)
	}
	fields := r.from.format.Payload
	// Scripts index these without looking, so they are never left out. A transcript that is not sent reads as empty.
	common["session_id"] = jsonText(cmp.Or(r.doc.text(fields.Conversation), r.field("session_id").Str, r.from.editor.Name))
	common["transcript_path"] = jsonText(cmp.Or(r.doc.text(fields.Transcript), r.field("transcript_path").Str, os.DevNull))
	common["cwd"] = jsonText(r.paths.dir)
	common["permission_mode"] = jsonText(cmp.Or(r.field("permission_mode").Str, "default"))

	common.setIfSent("model", r.doc.get(fields.Model))
	common.setIfSent("agent_id", r.doc.get(fields.Subagent))
	for _, name := range []string{
		"prompt_id", "agent_id", "agent_type", "agent_transcript_path", "last_assistant_message", "compact_summary", "duration_ms",
	} {
		common.setIfSent(name, r.field(name))
	}
	return common
}

// eventView returns the view of an event that is not about a tool.
func (r translator) eventView() View {
	view := View{own: members{}}
	// A cause for which Claude Code has no word becomes the first of its words.
	cause := func(name string, words ...string) {
		view.Subject = r.field(name).Str
		if view.Subject == "" || (!r.isReference() && !slices.Contains(words, view.Subject)) {
			view.Subject = words[0]
		}
		view.own[name] = jsonText(view.Subject)
	}
	switch r.event {
	case schemas.Prompt:
		view.own["prompt"] = jsonText(r.field("prompt").Str)
	case schemas.SessionStart:
		cause("source", "startup", "resume", "clear", "compact", "fork")
	case schemas.SessionEnd:
		cause("reason", "other", "clear", "resume", "logout", "prompt_input_exit")
	case schemas.PreCompact, schemas.PostCompact:
		cause("trigger", "auto", "manual")
		view.own["custom_instructions"] = json.RawMessage(cmp.Or(r.field("custom_instructions").Raw, "null"))
	case schemas.SubagentStart, schemas.SubagentStop:
		view.Subject = cmp.Or(r.field("agent_type").Str, "general-purpose")
		view.own["agent_type"] = jsonText(view.Subject)
	}
	return view
}

// members is a JSON object that is being built.
type members map[string]json.RawMessage

func rawMembers(from object) members {
	copied := make(members, len(from))
	for key, value := range from {
		copied[key] = json.RawMessage(value.Raw)
	}
	return copied
}

func (m members) setIfSent(key string, value gjson.Result) {
	if value.Type != gjson.Null {
		m[key] = json.RawMessage(value.Raw)
	}
}

func (m members) encode() json.RawMessage { return encodePlainly(m) }

func jsonText(text string) json.RawMessage { return encodePlainly(text) }

func jsonBool(value bool) json.RawMessage { return encodePlainly(value) }

// encodePlainly leaves <, > and & as they are, since scripts search a payload's text for them.
func encodePlainly[T members | string | bool](value T) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every member comes from a payload that has been decoded already.
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

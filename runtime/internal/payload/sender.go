package payload

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// A sender is the editor that sent a payload, with the format in which it sent it.
type sender struct {
	editor *schemas.Editor
	format schemas.PayloadFormat
}

func usualSender(editor *schemas.Editor) sender { return sender{editor, editor.PayloadFormats()[0]} }

// findSender decides who sent a payload. The order of editors never matters: where the descriptions
// leave two candidates, neither is chosen.
func findSender(editors []*schemas.Editor, hookOwner *schemas.Editor, doc object, m schemas.Machine) sender {
	if hookOwner == nil {
		return senderOfUnownedHook(editors, doc, m)
	}
	// Only an editor that runs the owner's hooks can stand in for the owner.
	guests := slices.DeleteFunc(slices.Clone(editors), func(e *schemas.Editor) bool { return e.Rules.AlsoRuns != hookOwner.Name })
	if marked := markedSenders(guests, doc, m); len(marked) == 1 {
		return marked[0]
	}
	if marked := markedSenders([]*schemas.Editor{hookOwner}, doc, m); len(marked) == 1 {
		return marked[0]
	}
	return usualSender(hookOwner)
}

// senderOfUnownedHook goes by the payload alone, for a hook that was given no --editor. If it finds
// no editor, it still returns the common format, in which the conversation and the folder may be read.
func senderOfUnownedHook(editors []*schemas.Editor, doc object, m schemas.Machine) sender {
	if marked := markedSenders(editors, doc, m); len(marked) == 1 {
		return marked[0]
	}
	if tool, reports := reportingTool(doc, m); reports {
		return tool
	}
	var unknown sender
	var fitting []sender
	for _, editor := range editors {
		candidate := usualSender(editor)
		// An editor that names itself in its payloads is known by that alone.
		fits := editor.Payload.Agent == "" && candidate.knowsEventAndTool(doc)
		switch {
		case editor.Payload.Common && fits:
			return candidate
		case editor.Payload.Common:
			unknown.format = candidate.format
		case fits:
			fitting = append(fitting, candidate)
		}
	}
	if len(fitting) == 1 {
		return fitting[0]
	}
	return unknown
}

// maxToolName bounds the name under which another tool reports its edits.
const maxToolName = 40

// reportingTool returns the sender of an agent event that bears a name of its own. The name ends up
// in reports and notes, so only a plain one is taken.
func reportingTool(doc object, m schemas.Machine) (sender, bool) {
	tool := schemas.ReportingTool()
	tool.Name = doc.text(tool.Payload.Agent)
	tool.Title = tool.Name
	isPlain := strings.Trim(tool.Name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == "" && len(tool.Name) <= maxToolName
	from := usualSender(tool)
	return from, isPlain && tool.Name != "" && doc.meetsAll(from.format.Marks, m)
}

// markedSenders returns the editors whose marks the payload bears, each with its first such format.
func markedSenders(editors []*schemas.Editor, doc object, m schemas.Machine) []sender {
	var marked []sender
	for _, editor := range editors {
		for _, format := range editor.PayloadFormats() {
			if len(format.Marks) > 0 && doc.meetsAll(format.Marks, m) {
				marked = append(marked, sender{editor, format})
				break
			}
		}
	}
	return marked
}

func (s sender) knowsEventAndTool(doc object) bool {
	event, tool := doc.text(s.format.Payload.Event), doc.text(s.format.Payload.Tool)
	return s.format.Events.PortableName(event) != "" && s.format.Tools.Kind(tool) != ""
}

// toolKind also knows the tool names of the editor whose hooks the sender runs.
func (s sender) toolKind(tool string) schemas.ToolKind {
	kind := s.format.Tools.Kind(tool)
	if kind != "" || s.editor.Rules.AlsoRuns == "" {
		return kind
	}
	return schemas.EditorNamed(s.editor.Rules.AlsoRuns).Tools.Kind(tool)
}

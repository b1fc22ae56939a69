package schemas

import "slices"

// Event is a moment that most editors have, under x7's name for it.
type Event string

// The portable events.
const (
	SessionStart  Event = "session-start"
	SessionEnd    Event = "session-end"
	Prompt        Event = "prompt"
	Stop          Event = "stop"
	PreTool       Event = "pre-tool"
	PostTool      Event = "post-tool"
	PreCompact    Event = "pre-compact"
	PostCompact   Event = "post-compact"
	SubagentStart Event = "subagent-start"
	SubagentStop  Event = "subagent-stop"
)

// PortableEvents lists every Event.
func PortableEvents() []Event {
	return []Event{SessionStart, SessionEnd, Prompt, Stop, PreTool, PostTool, PreCompact, PostCompact, SubagentStart, SubagentStop}
}

// Events holds an editor's own event names.
type Events struct {
	// Portable maps an Event to the native events that together cover it. An editor that reports
	// a failed tool call separately has two for PostTool, the ordinary one first.
	Portable map[Event][]string
	others   []string // native events with no portable name
	// Completion is the native event for an accepted inline completion; "" if there is none.
	Completion string
	// IgnoreMatcher lists the native events on which a matcher has no effect.
	IgnoreMatcher []string
}

// Native lists all of the editor's events, the portable ones first.
func (e Events) Native() []string {
	var names []string
	for _, event := range PortableEvents() {
		names = append(names, e.Portable[event]...)
	}
	return append(names, e.others...)
}

// PortableName returns the Event that a native event belongs to, or "".
func (e Events) PortableName(native string) Event {
	for event, names := range e.Portable {
		if slices.Contains(names, native) {
			return event
		}
	}
	return ""
}

// GitHookNames lists the hooks that git runs, from githooks(5).
func GitHookNames() []string {
	return []string{
		"applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit",
		"prepare-commit-msg", "commit-msg", "post-commit", "pre-rebase", "post-checkout", "post-merge",
		"pre-push", "pre-receive", "update", "proc-receive", "post-receive", "post-update",
		"reference-transaction", "push-to-checkout", "pre-auto-gc", "post-rewrite", "sendemail-validate",
		"fsmonitor-watchman", "p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit",
		"post-index-change",
	}
}

package format

import (
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Want is what x7 puts into one file. The zero Want takes everything of x7's out.
type Want struct {
	Hooks []Hook
	// Settings is the JSON object that `settings:` declares, or "".
	Settings string
	// Required is a JSON object of the members without which the editor ignores the file, or "".
	Required string
	// Binary is a further name by which x7's own commands are recognised.
	Binary string
	// Owned is set for a file that exists only for x7's sake.
	Owned bool
	// Overriding is set for one of the editor's OverridingFiles, which has a shape of its own.
	Overriding bool
}

// Empty reports whether nothing is wanted.
func (w Want) Empty() bool { return len(w.Hooks) == 0 && w.Settings == "" && w.Required == "" }

// Counts reports whether a counting hook is wanted.
func (w Want) Counts() bool {
	return slices.ContainsFunc(w.Hooks, func(h Hook) bool { return h.Counting != "" })
}

// Hook is one command on one of the editor's own events, however the editor's file spells that.
type Hook struct {
	// A declared hook has its Name from x7.yaml. A counting hook has in Counting the x7 command that it runs.
	Name, Counting string
	Event          string
	// Matcher is "" for a hook that runs on every occasion.
	Matcher string
	Command string
	// Overrides replace Command on some systems.
	Overrides []Override
	// Timeout is 0 to leave it to the editor.
	Timeout time.Duration
	// Fields are the editor's own options, as `fields:` declares them.
	Fields []Field
	// Replaces lists the older spellings of Command that the hook takes over.
	Replaces []string
}

// Override is a hook's command for one operating system.
type Override struct{ OS, Command string }

// Field is an option that x7 passes on to the editor unread. Its Value is in JSON.
type Field struct{ Key, Value string }

// Call returns what the hook runs.
func (h Hook) Call(keys schemas.HookKeys) Call {
	return NewCall(keys, h.Command, func(key string) string {
		if i := slices.IndexFunc(h.Fields, func(f Field) bool { return f.Key == key }); i >= 0 {
			return h.Fields[i].Value
		}
		return ""
	})
}

// Call is what a hook runs. Two hooks with the same event, matcher and Call are one hook.
type Call struct {
	// Command lacks the white space around it, which a YAML block adds.
	Command string `json:"command"`
	// Variant stands for the fields that make one command several hooks: its arguments and its condition.
	Variant string `json:"variant,omitempty"`
}

// NewCall returns the Call of a command. field gives the JSON of one of the hook's fields, or "" if it has none.
func NewCall(keys schemas.HookKeys, command string, field func(key string) string) Call {
	call := Call{Command: strings.TrimSpace(command)}
	for _, key := range keys.Variants {
		if value := field(key); value != "" {
			call.Variant += key + jsonedit.Fingerprint(value)
		}
	}
	return call
}

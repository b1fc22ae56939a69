// Package editorfile works out what an editor's JSON files should hold, and patches them to match.
//
// It touches nothing: no file, git or clock. Render turns the desired state into a Want for each
// file. Patch is a function of a Want, the file's bytes and the Record of what x7 owns there, and
// guarantees that:
//
//   - patching its own result changes nothing;
//   - a file that already means what is wanted comes back byte for byte;
//   - the zero Want restores every byte of a file that nobody else has edited, and takes only x7's
//     entries out of any other;
//   - for a given Want, its time grows in step with the size of the file.
package editorfile

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// Want is what x7 puts into one file. The zero Want takes everything of x7's out.
type Want struct {
	handlers []handler
	settings []setting
	binary   string // a further name by which x7's own commands are known
}

// empty reports whether nothing is wanted.
func (w Want) empty() bool { return len(w.handlers) == 0 && len(w.settings) == 0 }

func (w Want) counts() bool {
	return slices.ContainsFunc(w.handlers, func(h handler) bool { return h.Counting != "" })
}

// handler is one hook on one native event.
type handler struct {
	Hook     string `json:"hook,omitempty"`     // the name of a declared hook
	Counting string `json:"counting,omitempty"` // or the command of a counting one
	Event    string `json:"event"`
	Matcher  string `json:"matcher,omitempty"`
	call
	Fields   string   `json:"fields"` // a JSON object: all of it, the call included, but the matcher
	Replaces []string `json:"-"`
}

func (h handler) replaces(command string) bool {
	return slices.ContainsFunc(h.Replaces, func(old string) bool { return strings.TrimSpace(old) == command })
}

// call is what a handler runs. Two with the same call and matcher are one hook.
type call struct {
	Command string `json:"command"` // without the white space around it, which a YAML block adds
	// Variant stands for the fields that make one command several hooks: its arguments and its condition.
	Variant string `json:"variant,omitempty"`
}

func variantKeys() []string { return []string{"args", "if"} }

func callOf(fields *jsonedit.Node) call {
	c := call{Command: strings.TrimSpace(fields.Member(commandKey).Text())}
	for _, key := range variantKeys() {
		if value := fields.Member(key); value != nil {
			c.Variant += key + jsonedit.Fingerprint(value.JSON())
		}
	}
	return c
}

// The keys that every editor spells alike.
const (
	typeKey    = "type"
	commandKey = "command"
	timeoutKey = "timeout"
	matcherKey = "matcher"
	groupKey   = "hooks"
)

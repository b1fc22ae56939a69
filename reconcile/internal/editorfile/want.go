// Package editorfile works out what an editor's JSON files should hold, and patches them to match.
//
// It touches nothing: no file, git or clock. Render turns the desired state into a Want for each
// file. Patch is a function of a Want, the file's bytes and the Record of what x7 owns there, and
// guarantees that:
//
//   - patching its own result changes nothing;
//   - a file that already means what is wanted comes back byte for byte;
//   - the zero Want restores every byte of a file that nobody else has edited, and takes only x7's
//     entries out of any other.
package editorfile

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// Want is what x7 puts into one file. The zero Want takes everything of x7's out.
type Want struct {
	handlers []handler
	settings []setting
	binary   string // a further name by which x7's own commands are known
}

// Empty reports whether nothing is wanted.
func (w Want) Empty() bool { return len(w.handlers) == 0 && len(w.settings) == 0 }

// handler is one hook on one native event.
type handler struct {
	Hook     string   `json:"hook,omitempty"`     // the name of a declared hook
	Counting string   `json:"counting,omitempty"` // or the command of a counting one
	Event    string   `json:"event"`
	Matcher  string   `json:"matcher,omitempty"`
	Fields   string   `json:"fields"` // a JSON object, without the matcher
	Replaces []string `json:"-"`
}

func (h handler) command() string { return commandOf(h.Fields) }

func commandOf(fields string) string { return jsonedit.Value(fields).Member(commandKey).Text() }

func (h handler) replaces(command string) bool { return slices.Contains(h.Replaces, command) }

// The keys that every editor spells alike.
const (
	typeKey    = "type"
	commandKey = "command"
	timeoutKey = "timeout"
	matcherKey = "matcher"
	groupKey   = "hooks"
)

// setting is one leaf of a JSON object that is merged into a file.
type setting struct {
	Path  jsonedit.Path `json:"path"`
	Role  role          `json:"role"`
	Value string        `json:"value"` // JSON
}

type role string

const (
	scalar    role = "scalar"    // Path has this value
	item      role = "item"      // the list at Path holds this value
	container role = "container" // Path is an object or a list, as Value is
	required  role = "required"  // Path has some value, or the editor ignores the file
)

// flatten returns the leaves of a value at path, in their declared order.
func flatten(path jsonedit.Path, value jsonedit.Node) []setting {
	children := value.Children()
	switch {
	case value.Kind != jsonedit.Object && value.Kind != jsonedit.List:
		return []setting{{path, scalar, value.JSON}}
	case len(children) == 0 && len(path) > 0:
		return []setting{{path, container, value.JSON}}
	}
	var leaves []setting
	for _, child := range children {
		if value.Kind == jsonedit.Object {
			leaves = append(leaves, flatten(path.Key(child.Key), child)...)
		} else if leaf := (setting{path, item, child.JSON}); !slices.ContainsFunc(leaves, leaf.same) {
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

// samePlace reports whether two settings speak of the same thing, whatever value a scalar is given.
func (s setting) samePlace(other setting) bool {
	return s.Role == other.Role && slices.Equal(s.Path, other.Path) && (s.Role != item || jsonedit.Equal(s.Value, other.Value))
}

func (s setting) same(other setting) bool {
	return s.samePlace(other) && jsonedit.Equal(s.Value, other.Value)
}

// needs reports whether the setting lies in, or is, a container of this kind at path.
func (s setting) needs(path jsonedit.Path, kind jsonedit.Kind) bool {
	switch {
	case len(path) > len(s.Path) || !slices.Equal(path, s.Path[:len(path)]):
		return false
	case len(path) < len(s.Path):
		return kind == jsonedit.Object
	}
	return s.Role == item && kind == jsonedit.List || s.Role == container && kind == jsonedit.Value(s.Value).Kind
}

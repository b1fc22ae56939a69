// Package desired turns x7.yaml, its overrides and the environment into one validated State.
//
// It reads files and never writes one: an edit to a YAML file is returned as bytes. It starts git
// only to ask questions, and not for an ordinary configuration.
package desired

import (
	"encoding/json"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// State is what a machine should have. Its paths are absolute and free of symlinks, except that
// File may itself be a link.
type State struct {
	File    string // the x7.yaml; "" when the defaults serve
	Base    string
	Repos   []schemas.Repository // counted, each once; none installs no counting hooks
	Editors []Editor             // in the order of schemas.Editors
	Hooks   []Hook               // in the order of their declaration
	Enabled bool
	Notes   bool
	Binary  string   // how hooks name x7: a program on PATH, or a path from / or ~; "" for the launcher
	Ignore  []string // doublestar globs, from a repository's root

	// Edits must be written for this to be the configuration on disk. A plan includes them.
	Edits []Edit

	Warnings []string

	confinement *confinement // nil unless the file may have come with a clone
}

// Edit is a change to one of x7's own configuration files, for the reconciler to write.
type Edit struct {
	Path          string // free of symlinks
	Before, After []byte // Before is nil if the file does not exist
}

// Scope says where an editor's file goes.
type Scope string

// The scopes.
const (
	ScopeBase  Scope = "base"
	ScopeRepos Scope = "repos"
	ScopeUser  Scope = "user"
)

// Editor is one configured editor.
type Editor struct {
	Name     string // a name that schemas.EditorNamed knows, in lower case
	Scope    Scope
	Local    bool            // use the project file meant for one machine
	Settings json.RawMessage // an object, with keys in their declared order; nil if none
}

// Hook is one declared hook.
type Hook struct {
	Name   string
	Events []Event
	// Editors limits the portable events to these editors; empty for all that are configured.
	Editors []string

	Run    string            // verbatim; "" if Script is set, or if only RunOn has commands
	RunOn  map[string]string // overrides Run, by OS: windows, darwin, linux
	Script string            // for `x7 run`, as declared

	Timeout  time.Duration      // 0 leaves the editor's default
	Tools    []schemas.ToolKind // at most one of Tools and Matcher is set
	Matcher  string
	Replaces []string                   // older commands to take over
	Fields   map[string]json.RawMessage // by editor: an object of native handler fields
}

// Event is a portable event, or a native one of an editor or of git.
type Event struct {
	Owner string // "" if portable, else Git or an editor's name
	Name  string
}

// Git is the Owner of a git hook's Event.
const Git = "git"

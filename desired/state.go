// Package desired turns x7.yaml, its overrides and the environment into one validated State.
//
// It reads files and never writes one: an edit to a YAML file is returned as bytes. It starts git
// only to ask questions, and not for an ordinary configuration.
//
// Load takes four steps. source.Find picks the file. layers.Merge reads it, what it extends, x7.local.yaml
// and the environment into a schemas.Config. loader.resolve checks those values and builds the State.
// loader.confine then keeps a file that may have come with a clone inside that clone.
package desired

import (
	"encoding/json"
	"time"

	"github.com/x7-code-line/x7/desired/internal/confine"
	"github.com/x7-code-line/x7/desired/internal/edits"
	"github.com/x7-code-line/x7/schemas"
)

// State is what a machine should have. Its paths are absolute and free of symlinks, except that
// File may itself be a link.
type State struct {
	File    string // File is the x7.yaml, or "" when the defaults serve.
	Base    string
	Repos   []schemas.Repository // Repos lists each counted repository once. At system scope it is empty.
	Editors []Editor             // Editors follows the order of schemas.Editors.
	Hooks   []Hook               // Hooks follows the order of their declaration.
	Enabled bool
	Notes   bool
	Binary  string   // Binary is how hooks name x7: a program on PATH, a path from / or ~, or "" for the launcher.
	Ignore  []string // Ignore holds doublestar globs that start at a repository's root.
	// Coverage holds the globs of `repos`, which also cover the repositories that appear later.
	Coverage schemas.Coverage
	// Explicit lists the settings that are set to their default. These override another file that covers a
	// repository, where a setting that is left out does not.
	Explicit []string

	PushNotes bool   // PushNotes is set only together with Notes.
	Disclose  string // Disclose is a trailer with {editor} and {model} to fill in, or "".

	// Edits must be written for this to be the configuration on disk. A plan includes them.
	Edits []Edit

	Warnings []string

	// Named is set if the user named File, which lets a tracked file reach outside its repository.
	Named bool `json:"-"`

	confinement *confine.Confinement // confinement is nil unless the file may have come with a clone.
}

// Counts reports whether counting hooks are wanted: for a repository that exists, or for one yet to come.
func (s *State) Counts() bool {
	return len(s.Repos) > 0 || len(s.Coverage) > 0
}

// Edit is a change to one of x7's own configuration files, for the reconciler to write.
type Edit struct {
	Path          string // Path is free of symlinks.
	Before, After []byte // Before is nil if the file does not exist.
}

// addEdits adds pending edits and their warnings to a state, which must already have its confinement.
func (s *State) addEdits(pending *edits.Pending) error {
	finished, warnings, err := pending.Finish(s.Permit)
	for _, edit := range finished {
		s.Edits = append(s.Edits, Edit(edit))
	}
	s.Warnings = append(s.Warnings, warnings...)
	return err
}

// Scope says where an editor's file goes.
type Scope string

// The scopes put the file in the base, in each repository, in the user's folder, or where it serves every user.
const (
	ScopeBase   Scope = "base"
	ScopeRepos  Scope = "repos"
	ScopeUser   Scope = "user"
	ScopeSystem Scope = "system"
)

// Editor is one configured editor.
type Editor struct {
	Name     string // Name is one that schemas.EditorNamed knows, in lower case.
	Scope    Scope
	Local    bool            // Local selects the project file that is meant for one machine.
	Settings json.RawMessage // Settings is nil, or an object with its keys in their declared order.
}

// Hook is one declared hook.
type Hook struct {
	Name   string
	Events []Event
	// Editors limits the portable events to these editors. If it is empty, all configured editors get them.
	Editors []string

	Run    string            // Run is written verbatim. It is "" if Script is set, or if only RunOn has commands.
	RunOn  map[string]string // RunOn overrides Run on an OS: windows, darwin or linux.
	Script string            // Script is the argument of `x7 run`, as declared.

	Timeout  time.Duration      // A Timeout of 0 leaves the editor's default.
	Tools    []schemas.ToolKind // At most one of Tools and Matcher is set.
	Matcher  string
	Replaces []string                   // Replaces lists older commands to take over.
	Fields   map[string]json.RawMessage // Fields maps an editor's name to an object of native handler fields.

	// Portable is nil for a hook that is written verbatim. A portable one has only portable Events.
	Portable *Portable
}

// Portable is what a hook with `portable: true` adds to a Hook.
type Portable struct {
	ConfigDir   string   // ConfigDir is the folder of the file that declares the command.
	Files       []string // Files holds globs as they were written, but with forward slashes.
	DenyOnError bool
}

// Event is a portable event, or a native one of an editor or of git.
type Event struct {
	Owner string // Owner is Git, an editor's name, or "" for a portable event.
	Name  string
}

// Git is the Owner of a git hook's Event.
const Git = "git"

package schemas

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Editor is one coding agent's contract. The planner, the doctor and the runtime all work from
// it, and no other package switches on an editor's name.
type Editor struct {
	Name    string // as x7.yaml and --editor spell it
	Title   string // as its makers spell it
	Program string // its command on PATH
	Default bool   // configured when x7.yaml names no editor

	Files   Files
	Shape   Shape
	Events  Events
	Tools   Tools
	Payload Payload
	Rules   Rules

	Transcripts Transcripts

	// OtherFormats derives the editor's further payload formats from its usual one. It may be nil.
	OtherFormats func(usual PayloadFormat) []PayloadFormat

	// Translation builds what portable hooks need. It is a function so that no other hook pays for it.
	Translation func() Translation

	// Conduct builds the rest of the contract. It is a function so that no hook pays for it.
	Conduct func() Conduct

	// NextStep is what the user must do before changed hooks run; "" if nothing.
	NextStep string
}

// Files says where an editor keeps its hooks. Names are slash-separated and relative to Dir.
type Files struct {
	Dir      string // in a project, and in the home folder
	Hooks    string
	Local    string // the project file for one machine; "" if there is none
	Settings string // the JSON file that takes `settings:`; "" if there is none

	// Manifest must exist, holding at least ManifestJSON, for Hooks to load.
	Manifest, ManifestJSON string

	NoUserScope bool
	UserDirVar  string // a variable that replaces the user folder
	UserHomeVar string // a variable that replaces the home folder above Dir

	Loads Loads

	System SystemFiles
}

// Loads says from which folders an editor takes project files.
type Loads int

// The ways of finding project files.
const (
	FromStartFolder Loads = iota
	FromGitRootDown
	FromWorkspaceRoot
)

// Shape is the structure of an editor's hooks file.
type Shape struct {
	Keys HookKeys

	HooksKey string // the top-level key above the events; "" if they are the top level
	Grouped  bool   // an event lists {matcher, hooks: [handler]} groups, not handlers
	Typed    bool   // a handler carries "type": "command"
	Version  int    // the top-level "version" that the file needs; 0 if none

	TimeoutUnit  time.Duration
	WholeTimeout bool          // a fraction of the unit is rejected
	MaxTimeout   time.Duration // 0 if there is no limit

	// CommandKeys gives, by OS, the handler field that replaces "command" there.
	CommandKeys map[string]string
	// HandlerKeys lists the handler fields that the editor knows.
	HandlerKeys []string
	// Positional is set where trust is keyed by a handler's place, so that none may shift.
	Positional bool

	WindowsShell Shell // elsewhere every editor runs a POSIX shell
}

// HookKeys names the members of an editor's hooks file.
type HookKeys struct {
	// Type, Command and Timeout are fields of a handler. Type is written only if the Shape is Typed.
	Type, Command, Timeout string
	// Matcher is a field of a group, or of a handler where there are no groups.
	Matcher string
	// Group is the list of handlers in a group.
	Group string
	// Version is the top-level key that holds Shape.Version.
	Version string
	// Variants are the handler fields that make one command several hooks, such as its arguments.
	Variants []string
}

// usualHookKeys returns Claude Code's spellings, which most editors share.
func usualHookKeys() HookKeys {
	return HookKeys{
		Type: "type", Command: "command", Timeout: "timeout", Matcher: "matcher", Group: "hooks", Version: "version",
		Variants: []string{"args", "if"},
	}
}

// Shell is a command language.
type Shell int

// The shells that editors run hooks in.
const (
	POSIX Shell = iota
	PowerShell
	Cmd
)

// Rules lists what an editor rejects or alters without telling the user.
type Rules struct {
	AcceptsBOM, AcceptsComments bool
	DropsUnknownEvent           bool     // one unknown event disables the whole file
	TopLevelKeys                []string // if set, any other key disables the file
	ForbiddenInCommand          string   // text that disables the file
	ExpandsVariables            bool     // replaces $NAME itself, even inside single quotes
	Placeholders                []string // replaced in commands, unquoted
	GitHooksOff                 bool     // its shell tool switches git hooks off
	AlsoRuns                    string   // another editor whose hooks it runs too
}

// Editors returns every editor that x7 knows. Callers must not change them.
func Editors() []*Editor {
	return []*Editor{cursor(), codex(), claude(), gemini(), xCode()}
}

// EditorNamed finds an editor by its name, in any letter case. It returns nil for an unknown one.
func EditorNamed(name string) *Editor {
	editors := Editors()
	if i := slices.IndexFunc(editors, func(e *Editor) bool { return strings.EqualFold(e.Name, name) }); i >= 0 {
		return editors[i]
	}
	return nil
}

// UserDir returns the folder of the user's own files for this editor.
func (e *Editor) UserDir(m Machine) string {
	if dir := m.Getenv(e.Files.UserDirVar); e.Files.UserDirVar != "" && dir != "" {
		return dir
	}
	if home := m.Getenv(e.Files.UserHomeVar); e.Files.UserHomeVar != "" && home != "" {
		return filepath.Join(home, e.Files.Dir)
	}
	return filepath.Join(m.Home, e.Files.Dir)
}

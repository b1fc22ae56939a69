package schemas

import (
	"cmp"
	"path/filepath"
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

	// OverridingFiles lists the names of a further hooks file, of which the first that exists is read. It
	// holds its events at the top level, and each of them hides the same event in Files.Hooks.
	OverridingFiles []string
	// Signs is set where other tools use Files.Dir too. It lists the names there that show this editor to be in use.
	Signs []string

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
	// UserSettings replaces Settings in the user folder, where the two differ.
	UserSettings string
	// DropIns is the folder in and below which every JSON file holds hooks. Hooks is then x7's own file there.
	DropIns string

	// Manifest must exist, holding at least ManifestJSON, for Hooks to load.
	Manifest, ManifestJSON string

	NoUserScope bool
	// UserDir is the user folder under the home folder, where that is not Dir. XDG_CONFIG_HOME replaces a leading .config.
	UserDir     string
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
	FromGitRoot
)

// Shape is the structure of an editor's hooks file.
type Shape struct {
	// Plugin is set for an editor that takes code in place of a hooks file. It names the source of the
	// editor's own part of the plugin. The rest of the Shape then describes the plugin's table of hooks.
	Plugin string

	Keys HookKeys

	HooksKey string // the top-level key above the events; "" if they are the top level
	Grouped  bool   // an event lists {matcher, hooks: [handler]} groups, not handlers
	Typed    bool   // a handler carries "type": "command"
	Version  int    // the top-level "version" that the file needs; 0 if none
	// Migrates is set if the editor takes a file with no version for an old one, converts it and adds
	// the version itself. x7 then gives the version only to a file that it creates.
	Migrates bool

	TimeoutUnit  time.Duration
	SecondsBelow int           // a timeout below this number is read as seconds, whatever the unit
	WholeTimeout bool          // a fraction of the unit is rejected
	MaxTimeout   time.Duration // 0 if there is no limit
	CutOff       time.Duration // a longer timeout is accepted, but the hook is ended after this; 0 if never

	// CommandKeys gives, by OS, the handler field that replaces "command" there.
	CommandKeys map[string]string
	// HandlerKeys lists the handler fields that the editor knows.
	HandlerKeys []string
	// Positional is set where trust is keyed by a handler's place, so that none may shift.
	Positional bool

	WindowsShell Shell // elsewhere every editor runs a POSIX shell
}

// UnitOf returns the unit in which the editor reads a timeout.
func (s Shape) UnitOf(timeout float64) time.Duration {
	if s.SecondsBelow > 0 && timeout < float64(s.SecondsBelow) {
		return time.Second
	}
	return s.TimeoutUnit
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

// UserDir returns the folder of the user's own files for this editor.
func (e *Editor) UserDir(m Machine) string {
	if dir := m.Getenv(e.Files.UserDirVar); e.Files.UserDirVar != "" && dir != "" {
		return dir
	}
	if home := m.Getenv(e.Files.UserHomeVar); e.Files.UserHomeVar != "" && home != "" {
		return filepath.Join(home, e.Files.Dir)
	}
	config := m.Getenv("XDG_CONFIG_HOME")
	if below, inConfig := strings.CutPrefix(e.Files.UserDir, ".config/"); inConfig && config != "" {
		return filepath.Join(config, below)
	}
	return filepath.Join(m.Home, cmp.Or(e.Files.UserDir, e.Files.Dir))
}

// InOverridingFile returns the editor as it reads one of OverridingFiles.
func (e *Editor) InOverridingFile() *Editor {
	reading := *e
	reading.Shape.HooksKey = ""
	return &reading
}

// CountingTimeout returns how long the editor waits for one of x7's counting hooks.
func (e *Editor) CountingTimeout() time.Duration {
	timeout := 30 * time.Second
	if e.Shape.Plugin != "" {
		timeout = pluginPatience
	}
	return min(timeout, cmp.Or(e.Shape.MaxTimeout, e.Shape.CutOff, timeout))
}

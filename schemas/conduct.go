package schemas

import "time"

// Conduct is what an editor does with hooks once they are written: which it loads, which it skips,
// how it runs them and what it makes of their replies. Only the doctor needs it.
type Conduct struct {
	// Version is the client that all this was checked against; "" if it comes from documentation.
	Version string

	Sources  Sources
	Managed  Managed
	Loading  Loading
	Switch   Switch
	Folders  *FolderTrust // nil if the editor keeps no readable record
	Review   *Review      // nil if single hooks need no trust
	Matchers Matchers
	Process  Process

	// Exchanges holds the pinned events. The entry for "" serves every other one.
	Exchanges map[string]Exchange
}

// Sources adds to Files the other places that an editor reads.
type Sources struct {
	Inline        string // a TOML file beside Files.Hooks, for settings and more hooks
	RootMarkers   string // a setting in the user's Inline: the names that mark a project's top, in place of .git
	UserSettings  string // the user's settings, where Files.Settings names another file
	LocalFromRoot bool   // the git root's Files.Local also loads from below and from worktrees
	MainCheckout  bool   // a linked worktree's Files.Dir has the main checkout's hooks, and its own settings
	// Project and User list the further settings files that may hold hooks.
	Project, User []string
	// BorrowsProjectOnly is set if it runs only a project's hooks from the editor in Rules.AlsoRuns.
	BorrowsProjectOnly bool
	// Manifests, if set, makes every folder beside x7's own plugin a plugin if it holds one of them.
	Manifests []string
}

// Loading adds to Rules what makes an editor drop a file or skip an entry.
type Loading struct {
	AcceptsEmpty    bool
	Unconfirmed     bool // nobody has seen what it does with a BOM or a comment
	Fatal           bool // it does not start with a file that it cannot parse
	StrictUTF8      bool // a byte that is not UTF-8 drops the file
	UniqueKeys      bool // a known key given twice drops the file; otherwise the last wins
	RefusesLinks    bool // a project file is dropped if a symlink below the project's folder leads to it
	NullHidesAll    bool // a null Shape.HooksKey also stops the hooks of earlier files
	NeedsNoVersion  bool // a file without Shape.Version loads
	AcceptsGroups   bool // it also reads groups, though its Shape has none
	ReplacesBadJSON bool // it sets aside a file that it cannot parse, and starts a new one
	// A malformed entry drops the file: under any event if Strict, else under StrictEvents.
	Strict       bool
	StrictEvents []string

	// BOMCaveat and EventCaveat name the clients that drop a file for a BOM, and for an unknown or
	// null event, where the current one does not.
	BOMCaveat, EventCaveat string

	NotEvents []string           // keys among the events that mean something else
	Settings  []Field            // top-level members that drop the file if they do not fit
	Group     []Field            // of a group, where the Shape has them
	Handlers  map[string][]Field // by "type"
	Skipped   []string           // types that load and never run; TYPE:EVENT for one event
}

// Switch says how settings turn hooks off. Paths are dotted.
type Switch struct {
	Path, Former string // Former is an old name, which Path overrides
	Off          bool   // the value that turns them off
	Sticky       bool   // no project file overrules the user's Off; otherwise the last file wins
	AlsoIn       string // a file of another editor's, in the project, in which Path counts too
	BesideEvents bool   // Path starts at the object that holds the events
	Names        string // a list of hooks to skip, by "name" or else by command
	// Plugins is an object in which false turns off the plugin whose key is its name and PluginSuffix.
	Plugins, PluginSuffix string
}

// FolderTrust says where an editor records the folders in which it runs hooks.
type FolderTrust struct {
	File    string // in the user folder
	Beside  bool   // it lies in the home folder, unless Files.UserDirVar is set
	FileVar string // a variable that replaces its path
	// Table is the object keyed by folder, and Key the verdict within an entry; "" for the whole.
	// A Table that is a list holds the trusted folders.
	Table, Key string

	Trusted, TrustsParent, Distrusted string // verdicts

	Inherited bool            // a verdict covers all folders below; otherwise a repository at most
	StopsUser bool            // the user's own hooks also wait for it
	Switch    string          // a setting of the user's that, if false, trusts every folder
	OptIn     bool            // every folder is trusted unless Switch is true and the record distrusts it
	Overrides map[string]bool // NAME=value settings that decide; distrust wins
	Remedy    string
}

// Review says how an editor pins each hook that the user has approved: by the SHA-256 of its
// normalised definition, under its file, event and position.
type Review struct {
	State  string // the table in the user's Sources.Inline
	Hashed []HashedField
	Remedy string
}

// HashedField is a handler field that goes into the hash, besides the type, command and timeout.
type HashedField struct {
	Key     string
	Default string   // JSON that stands in when it is absent; "" leaves it out
	Omit    string   // JSON that counts as absent
	Events  []string // if set, it counts on these alone
}

// Matchers describes a matcher dialect. An empty matcher and * match everything, unless NoWildcard is set.
type Matchers struct {
	// A matcher of letters, digits, _ and ListChars alone is a list of whole names; "" if none is.
	ListChars string
	// JavaScript is set for that language's regexes, and clear for Rust's, which lack look-around.
	JavaScript   bool
	ExactOffTool bool // on events other than a tool's, a matcher is one exact value
	Anchored     bool // a regex must match the whole name
	NoWildcard   bool // an empty matcher and * match no tool, on the events in Events.Portable
	BadMatchAll  bool // an invalid regex matches everything, not nothing
}

// Process describes how an editor runs a command hook and reads its status.
type Process struct {
	Shell         string // outside Windows: a program, or $NAME
	UserDirIsCwd  bool   // the user's hooks run in the user folder
	Wanders       bool   // a hook may start in a folder below the project
	Timeout       time.Duration
	Limits        map[string]TimeLimit // by event, where they differ
	Synchronous   []string             // events on which "async" has no effect
	Variables     []string             // set to the project's folder
	Replaces      map[string]string    // what Rules.Placeholders become, in terms of $CWD, $HOME, $PLUGIN, $DATA and $SEP
	ReplacesEnv   string               // the start of a placeholder that goes on NAME}
	ArgsKey       string               // handler field: run the command with these arguments and no shell
	ProgramKey    string               // handler field that names the program for ArgsKey, if that is not the command
	POSIXKey      string               // handler field that replaces the command outside Windows
	TimeoutAlias  string               // another name for the timeout's field
	ShellKey      string               // handler field that may ask for "powershell"
	EnvKey        string               // handler field with more variables
	ConditionKey  string               // handler field that narrows the matcher further
	FailKey       string               // handler field that, set to FailValue, makes a failure block
	FailValue     string
	FailNeedsSync bool     // a hook with FailValue is skipped if it is async or on one of CannotFail
	CannotFail    []string // events

	// HereDocumentClient names a client that appends the payload to a POSIX command as a here-document.
	HereDocumentClient string
	// MaxContext is about how many characters of a hook's context reach the model whole; 0 if there is no known limit.
	MaxContext int
	// EmptyFailsClosed is set where a hook with FailValue fails if it prints nothing.
	EmptyFailsClosed bool

	RunsOnce      bool // of identical commands that match, it runs one
	ReplyOnError  bool // a decision on stdout counts even if the status is not 0
	NeedsReason   bool // status 2 with nothing on stderr is a failure
	ClosedReplies bool // a reply with an unknown key, or text that starts with [, is a failure
	// AnyStatus is set where a reply on stdout, or else stderr, counts whatever the status, and
	// other text blocks unless the status is 0 or 1.
	AnyStatus bool
}

// TimeLimit is an event's default and longest timeout.
type TimeLimit struct{ Default, Max time.Duration }

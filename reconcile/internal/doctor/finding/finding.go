// Package finding names what the doctor can find. A code keeps its meaning for good, and
// docs/doctor.md lists each. It touches nothing.
package finding

// Finding is one reason why a hook does not run, or runs other than its author meant.
type Finding struct {
	Code     string
	Severity string
	Editor   string // an editor's name, Git or X7
	File     string
	Line     int    // from 1; 0 for the file as a whole
	Hook     string // the id of the hook that it is about; "" if it is about more
	Message  string
	Fix      string
}

// The severities.
const (
	Error   = "error"   // hooks cannot work as they are written
	Warning = "warning" // they may not, or they wait for the user
	Info    = "info"
)

// What stands for an editor in findings about git's hooks, and about x7's own install.
const (
	Git = "git"
	X7  = "x7"
)

// The codes that codex-hooks-doctor has too.
const (
	BadJSON        = "CHD001"
	BadTOML        = "CHD002"
	SwitchedOff    = "CHD003"
	FormerName     = "CHD004"
	MixedLayer     = "CHD005"
	NeverRuns      = "CHD006"
	IgnoredMatcher = "CHD007"
	BadRegex       = "CHD008"
	EmptyCommand   = "CHD009"
	RelativePath   = "CHD010"
	BadTimeout     = "CHD011"
	NeverAsync     = "CHD012"
	NeedsTrust     = "CHD013"
)

// The codes about files.
const (
	Unreadable   = "X7D101"
	Malformed    = "X7D102"
	UnknownEvent = "X7D103"
	UnknownKey   = "X7D104"
	RepeatedKey  = "X7D105"
	NotLoaded    = "X7D106"
	Worktree     = "X7D107"
	Symlink      = "X7D108"
	WrongOwner   = "X7D109"
)

// The codes about single hooks.
const (
	NeverMatches    = "X7D201"
	MissingProgram  = "X7D202"
	CannotStart     = "X7D203"
	InteractivePath = "X7D204"
	Variable        = "X7D205"
	BadSyntax       = "X7D206"
	RunsTwice       = "X7D207"
	LostPayload     = "X7D208"
	ScriptFailed    = "X7D220"
)

// The codes about git.
const (
	GitSilent  = "X7D301"
	GitSkips   = "X7D302"
	GitPath    = "X7D303"
	GitMisname = "X7D304"
)

// The codes about x7's own install.
const (
	BadConfig   = "X7D401"
	Drift       = "X7D402"
	NotCalled   = "X7D403"
	Launcher    = "X7D404"
	NotReached  = "X7D405"
	LastCall    = "X7D406"
	Fault       = "X7D407"
	Unhooked    = "X7D408"
	LostRecords = "X7D409"
	NotUpgraded = "X7D410"
	NotCounted  = "X7D411"
)

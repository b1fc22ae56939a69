package schemas

// Managed says how an editor reads the files in Files.System.Dir, which serve every user of a machine.
// The zero value says that it reads only Files.System.Hooks, and treats that like any other file.
type Managed struct {
	// Defaults are the files that a user's settings overrule, and Overrides are those that overrule every
	// other. Each lists the weakest first. A name may be a pattern, which matches no dot file.
	Defaults, Overrides []string
	// OverrideVar names a variable that replaces the path of the last of Overrides.
	OverrideVar string
	// Only lists the settings that stop every hook that is not machine-wide.
	Only []ManagedOnly

	IgnoresUserSwitch bool // A user's or a project's main switch does not stop machine-wide hooks.
	BadJSONIsFatal    bool // The editor does not start if one of these files does not parse.
	NeedsRootOwner    bool // The editor skips a file unless only root can change it and its folder.
	RunsInOwnFolder   bool // A machine-wide hook starts in the folder of its file.
}

// ManagedOnly is a setting that allows only machine-wide hooks if it is Value, or is a list that holds Value.
type ManagedOnly struct {
	Path, Value string
	File        string // File is the only one of the machine-wide files in which it counts, or "" for any.
}

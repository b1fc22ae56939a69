package schemas

// The names of the configuration files. The local one lies beside the other and overrides it.
const (
	ConfigFile      = "x7.yaml"
	LocalConfigFile = "x7.local.yaml"
)

// Config is x7.yaml. The loader takes its keys and their types from these structs, and so does
// the JSON Schema.
type Config struct {
	Base      string                  `json:"base,omitempty" jsonschema:"The folder that holds x7's state, and the editors' files at scope base. Default: this file's folder."`
	Repos     []string                `json:"repos,omitempty" jsonschema:"The repositories to count: paths or globs, from this file's folder or ~. A glob also covers later clones, and an entry that starts with ! excludes. Default: the repository around the folder that base names. An empty list installs no counting hooks."`
	GitDirs   []string                `json:"gitDirs,omitempty" jsonschema:"Git folders to look for under each entry of repos. Default: .git."`
	Editors   map[string]EditorConfig `json:"editors,omitempty" jsonschema:"The editors to configure: a list of names, or a map with options for each."`
	Enabled   bool                    `json:"enabled,omitempty" jsonschema:"When false, commits get no trailer; hooks stay in place and recording goes on. Default: true."`
	Binary    string                  `json:"binary,omitempty" jsonschema:"How hooks name x7: a program on PATH, or a path. Default: the launcher in ~/.x7/bin."`
	Ignore    []string                `json:"ignore,omitempty" jsonschema:"Files that count for nobody, as globs in the manner of a .gitignore in each repository's root."`
	Notes     bool                    `json:"notes,omitempty" jsonschema:"Also write Git AI notes under refs/notes/ai. Default: false."`
	PushNotes bool                    `json:"pushNotes,omitempty" jsonschema:"Write notes, and share them with the remote on every git push. Default: false."`
	Disclose  string                  `json:"disclose,omitempty" jsonschema:"A trailer to add for each agent that has lines in a commit, such as Assisted-by: {editor}:{model}. Default: none."`
	Hooks     map[string]HookConfig   `json:"hooks,omitempty" jsonschema:"Hooks to install, each under a name of your choice."`
	Extends   []string                `json:"extends,omitempty" jsonschema:"Local files or globs to layer beneath this file, the weakest first. Paths in each start at its own folder."`
}

// EditorConfig is one entry of Config.Editors.
type EditorConfig struct {
	Scope    string         `json:"scope,omitempty" jsonschema:"Where the editor's file goes: beside x7.yaml (base, the default), in each repository (repos), in the user's folder (user), or machine-wide (system)."`
	Local    bool           `json:"local,omitempty" jsonschema:"Use the editor's project file for one machine, such as settings.local.json."`
	Settings map[string]any `json:"settings,omitempty" jsonschema:"Merged into the editor's settings: objects merge, lists gain items, scalars are set."`
}

// HookConfig is one entry of Config.Hooks.
type HookConfig struct {
	Events   []string                  `json:"events,omitempty" jsonschema:"Portable events, or native ones such as claude:Notification and git:pre-push."`
	Editors  []string                  `json:"editors,omitempty" jsonschema:"Limits the portable events to these editors. Default: all that are configured."`
	Run      string                    `json:"run,omitempty" jsonschema:"The command, written into the editor's file as it stands unless the hook is portable."`
	Windows  string                    `json:"windows,omitempty" jsonschema:"Replaces run on Windows."`
	Darwin   string                    `json:"darwin,omitempty" jsonschema:"Replaces run on macOS."`
	Linux    string                    `json:"linux,omitempty" jsonschema:"Replaces run on Linux."`
	Script   string                    `json:"script,omitempty" jsonschema:"Instead of run: a script for x7 run, which picks its .sh or .ps1."`
	Timeout  string                    `json:"timeout,omitempty" jsonschema:"A duration with its unit, such as 5s, 500ms or 2m."`
	Tools    []string                  `json:"tools,omitempty" jsonschema:"Limits tool events to these kinds of tool."`
	Matcher  string                    `json:"matcher,omitempty" jsonschema:"Instead of tools: the editor's own matcher, or Claude Code's for a portable hook."`
	Portable bool                      `json:"portable,omitempty" jsonschema:"The command speaks Claude Code's hook protocol, and x7 translates for every editor. It runs at the top of the project."`
	Files    []string                  `json:"files,omitempty" jsonschema:"For a portable hook: limits tool events to files that match these globs, which are written as in ignore."`
	OnError  string                    `json:"onError,omitempty" jsonschema:"For a portable hook: allow (default) or deny the call if the command crashes, is missing or runs out of time."`
	Replaces []string                  `json:"replaces,omitempty" jsonschema:"Older spellings of the command, to take over whoever installed them."`
	Fields   map[string]map[string]any `json:"fields,omitempty" jsonschema:"By editor: native fields to add to the handler."`
}

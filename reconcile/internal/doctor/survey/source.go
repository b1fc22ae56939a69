package survey

import (
	"path/filepath"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// A hook's id starts with one of these scopes.
const (
	SystemScope  = "system"
	UserScope    = "user"
	ProjectScope = "project"
	LocalScope   = "local"
)

// Source is one file that the editor opens.
type Source struct {
	Path   string
	Scope  string
	Folder string         // Folder is the project folder that the file serves, or "" for any other file.
	Plugin string         // Plugin names the plugin that the file belongs to, if any.
	Root   *jsonedit.Node // Root is nil if the file is empty or cannot be parsed.
	Hooks  []*Hook
	// DroppedBy is the code of the first finding for which the editor ignores the file.
	DroppedBy string

	// hides is set for one of the editor's OverridingFiles. It is the file whose events this one's hide.
	hides *Source

	isDropIn      bool  // The file is one of many in a folder, and its main switch concerns it alone.
	settingsOnly  bool  // The editor takes no hooks from this file.
	hooksOnly     bool  // The editor takes no settings from this file.
	overrulesUser bool  // The file is machine-wide, and its settings win over every other file's.
	awaitsTrust   bool  // The editor passes over this file until the user trusts its folder.
	tomlLines     []int // For a TOML file, these are the lines that each line of Root comes from.
}

// Line returns the line of the file on which a value starts.
func (s *Source) Line(value *jsonedit.Node) int {
	switch {
	case value == nil:
		return 0
	case s.isTOML():
		return s.tomlLines[value.Line()-1]
	}
	return value.Line()
}

func (s *Source) isTOML() bool { return filepath.Ext(s.Path) == ".toml" }

// isPlugin reports whether the file is code, in which x7 has put a table of hooks.
func (s *Source) isPlugin() bool { return filepath.Ext(s.Path) == ".js" }

// isAt reports whether a path leads to this file in the same folder. A link to the file from another
// folder is a second source.
func (s *Source) isAt(file string) bool {
	return filepath.Base(s.Path) == filepath.Base(file) &&
		schemas.RealPath(filepath.Dir(s.Path)) == schemas.RealPath(filepath.Dir(file))
}

// pluginDir returns the folder of the plugin that the file belongs to.
func (s *Source) pluginDir() string { return filepath.Dir(filepath.Dir(s.Path)) }

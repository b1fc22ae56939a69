// Package starter composes the x7.yaml that `x7 init` starts with. It writes nothing.
package starter

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/editorrules"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// SchemaFile is the name of the JSON Schema that a new x7.yaml refers to.
const SchemaFile = "x7.schema.json"

// Editors returns the editors that have a program on PATH or a folder of their own, or else the default
// ones. With userScope, it leaves out those that have no user scope.
func Editors(m schemas.Machine, project string, userScope bool) []*schemas.Editor {
	var present, defaults []*schemas.Editor
	for _, editor := range schemas.Editors() {
		if userScope && editor.Files.NoUserScope {
			continue
		}
		hasFolder := isUsedIn(project, editor) || paths.Exists(editor.UserDir(m))
		if hasFolder || isOnPath(m, editor.Program) {
			present = append(present, editor)
		}
		if editor.Default {
			defaults = append(defaults, editor)
		}
	}
	if len(present) == 0 {
		return defaults
	}
	return present
}

// isUsedIn reports whether a project has files of an editor's.
func isUsedIn(project string, editor *schemas.Editor) bool {
	exists := func(name string) bool { return paths.Exists(filepath.Join(project, editor.Files.Dir, name)) }
	if editor.Signs == nil {
		return exists(".")
	}
	return slices.ContainsFunc(editor.Signs, exists)
}

// isOnPath looks only for a sign that a program is installed, so the file need not be executable.
func isOnPath(m schemas.Machine, program string) bool {
	extensions := []string{""}
	if m.OS == "windows" {
		extensions = []string{".exe", ".cmd"}
	}
	return slices.ContainsFunc(paths.SplitList(m, m.Getenv("PATH")), func(dir string) bool {
		return slices.ContainsFunc(extensions, func(extension string) bool { return paths.Exists(filepath.Join(dir, program+extension)) })
	})
}

// Text returns a commented x7.yaml. The argument repos is the YAML between the brackets of that list.
func Text(repos string, editors []*schemas.Editor, scope string) string {
	var entries []string
	for _, editor := range editors {
		entries = append(entries, fmt.Sprintf("  %s: {scope: %s}", editor.Name, scope))
	}
	return `# yaml-language-server: $schema=./` + SchemaFile + `
#
# What x7 installs. After an edit, "x7 plan" shows what would change and "x7 apply" changes it.
# An x7.local.yaml beside this file overrides it on one machine; keep that one out of git.

# The repositories whose commits get an x7-ai-lines trailer: paths or globs, such as ~/work/*.
repos: [` + repos + `]

# The agents, from: ` + strings.Join(editorrules.Names(), ", ") + `.
# The scope says where an agent's hooks go: base (beside this file), repos (in each repository) or user (in your home).
editors:
` + strings.Join(entries, "\n") + `

# Files that count for nobody, besides lock files, vendored folders and generated code.
# ignore: ["fixtures/**"]

# Hooks of your own, written for each editor in its dialect.
# hooks:
#   context:
#     events: [session-start]
#     run: git log --oneline -5
#     timeout: 5s
`
}

// TextForHooks returns the start of an x7.yaml that declares hooks. It installs no counting hooks.
func TextForHooks(editors []string) string {
	return `# What x7 installs. After an edit, "x7 plan" shows what would change and "x7 apply" changes it.

# The repositories whose commits get an x7-ai-lines trailer. Write [.] for this one.
repos: []
editors: [` + strings.Join(editors, ", ") + `]

`
}

// SystemText returns a commented x7.yaml for a whole machine. It names every editor that has a
// machine-wide file, since users may install theirs later.
func SystemText() string {
	var entries []string
	for _, editor := range schemas.Editors() {
		if editor.HasSystemScope() {
			entries = append(entries, fmt.Sprintf("  %s: {scope: system}", editor.Name))
		}
	}
	return `# yaml-language-server: $schema=./` + SchemaFile + `
#
# What x7 installs for every user of this machine. After an edit, run "x7 apply -f" on this file as root.

# The repositories whose commits get an x7-ai-lines trailer, now or once they are cloned.
# ~ is each user's home folder. An entry such as "!~/private" excludes a folder.
repos: ["~/**"]

# Each of these agents gets hooks in its machine-wide file.
editors:
` + strings.Join(entries, "\n") + `

# Files that count for nobody, besides lock files, vendored folders and generated code.
# ignore: ["fixtures/**"]

# More files to layer beneath this one.
# extends: ["conf.d/*.yaml"]
`
}

// Package editorrules answers, from the descriptions in schemas, which names and values an editor
// accepts, and words the complaint about the others. It touches nothing.
package editorrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// Names returns the name of every editor.
func Names() []string {
	var names []string
	for _, editor := range schemas.Editors() {
		names = append(names, editor.Name)
	}
	return names
}

// Lookup returns the editor that a user named. For an unknown name, the error suggests a correction.
func Lookup(name string) (*schemas.Editor, error) {
	editor := schemas.EditorNamed(strings.TrimSpace(name))
	switch {
	case editor != nil:
		return editor, nil
	case strings.Contains(name, ","):
		return nil, fmt.Errorf("unknown editor %q; write several as a list: [%s]", name, name)
	case slices.Contains([]string{"scope", "local", "settings"}, name):
		return nil, fmt.Errorf("unknown editor %q; indent it under an editor's name", name)
	}
	return nil, fmt.Errorf("unknown editor %q; %s", name, problem.Suggest(name, Names()))
}

// ToolKind returns the kind of tool that a user named. For an unknown name, the error suggests a correction.
func ToolKind(name string) (schemas.ToolKind, error) {
	kinds := []string{string(schemas.ShellTool), string(schemas.EditTool), string(schemas.MCPTool)}
	if kind := strings.ToLower(name); slices.Contains(kinds, kind) {
		return schemas.ToolKind(kind), nil
	}
	return "", fmt.Errorf("unknown kind of tool %q; %s", name, suggestToolKind(name, kinds))
}

// suggestToolKind also recognises an editor's own name for a tool, such as Bash.
func suggestToolKind(name string, kinds []string) string {
	isNamed := func(tool string) bool { return strings.EqualFold(tool, name) }
	for _, editor := range schemas.Editors() {
		if slices.ContainsFunc(editor.Tools.Shell, isNamed) {
			return problem.Suggest(string(schemas.ShellTool), kinds)
		}
		if slices.ContainsFunc(editor.Tools.Edit, isNamed) {
			return problem.Suggest(string(schemas.EditTool), kinds)
		}
	}
	return problem.Suggest(name, kinds) + " (an editor's own tool names go in matcher)"
}

package desired

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

func editorNames() []string {
	var names []string
	for _, editor := range schemas.Editors() {
		names = append(names, editor.Name)
	}
	return names
}

// editorNamed reports an unknown name, and returns nil for it.
func (r *report) editorNamed(name string, at position) *schemas.Editor {
	editor := schemas.EditorNamed(strings.TrimSpace(name))
	switch {
	case editor != nil:
	case strings.Contains(name, ","):
		r.fail(at, "unknown editor %q; write several as a list: [%s]", name, name)
	case slices.Contains([]string{"scope", "local", "settings"}, name):
		r.fail(at, "unknown editor %q; indent it under an editor's name", name)
	default:
		r.fail(at, "unknown editor %q; %s", name, advice(name, editorNames()))
	}
	return editor
}

func (l *loader) editors() []Editor {
	var editors []Editor
	for _, contract := range schemas.Editors() {
		config, named := l.config.Editors[contract.Name]
		if named || contract.Default && !l.isSet("editors") {
			editors = append(editors, l.editor(contract, config))
		}
	}
	return editors
}

func (l *loader) editor(contract *schemas.Editor, config schemas.EditorConfig) Editor {
	path, files := keyPath("editors").to(contract.Name), contract.Files
	editor := Editor{
		Name: contract.Name, Scope: Scope(strings.ToLower(config.Scope)), Local: config.Local,
		Settings: l.objectJSON(path.to("settings"), config.Settings),
	}
	switch at := l.at[path.to("scope")]; editor.Scope {
	case "":
		editor.Scope = ScopeBase
	case ScopeBase, ScopeRepos:
	case ScopeUser:
		if files.NoUserScope {
			l.fail(at, "%s has no user scope that x7 can write: use scope base or repos", contract.Title)
		}
	default:
		l.fail(at, "unknown scope %q; %s", config.Scope, advice(config.Scope, []string{string(ScopeBase), string(ScopeRepos), string(ScopeUser)}))
	}
	switch at := l.at[path.to("local")]; {
	case !editor.Local:
	case files.Local == "":
		l.fail(at, "%s has no local file for hooks: remove local", contract.Title)
	case editor.Scope == ScopeUser:
		l.fail(at, "%s reads %s only in a project: remove local, or use scope base or repos", contract.Title, files.Local)
	}
	if editor.Settings != nil && files.Settings == "" {
		l.fail(l.at[path.to("settings")], "%s has no JSON settings file for x7 to merge into: remove settings", contract.Title)
	}
	if editor.Settings != nil && files.Settings != "" {
		for _, field := range l.conduct(contract).Loading.Settings {
			if cause := misfit(field, editor.Settings); cause != "" {
				l.fail(l.at[path.to("settings").to(strings.Split(field.Path, ".")...)], "%s drops its whole settings file unless %s", contract.Title, cause)
			}
		}
	}
	if key := contract.Shape.HooksKey; key != "" && config.Settings[key] != nil {
		l.fail(l.at[path.to("settings", key)], "settings cannot hold %q: declare hooks under the top-level hooks key", key)
	}
	return editor
}

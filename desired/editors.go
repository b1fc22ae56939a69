package desired

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/editorrules"
	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// resolveEditors returns the editors that the configuration names, or the default ones if it has no `editors`.
func (l *loader) resolveEditors(base string) []Editor {
	var editors []Editor
	for _, description := range schemas.Editors() {
		config, isNamed := l.merged.Config.Editors[description.Name]
		if isNamed || (description.Default && !l.merged.IsSet("editors")) {
			if isForEveryUser(l.merged) {
				config.Scope = cmp.Or(config.Scope, string(scopeForEveryUser(description, config)))
			} else if base == l.source.UserDir {
				config.Scope = cmp.Or(config.Scope, string(scopeForReadOnlyFile(description, config)))
			}
			editors = append(editors, l.resolveEditor(description, config))
		}
	}
	return editors
}

// scopeForReadOnlyFile returns the default scope for a file in a folder that the user cannot write to.
// Its base is then a folder of x7's own, in which no editor starts.
func scopeForReadOnlyFile(description *schemas.Editor, config schemas.EditorConfig) Scope {
	if description.Files.NoUserScope || config.Local {
		return ScopeRepos
	}
	return ScopeUser
}

func (l *loader) resolveEditor(description *schemas.Editor, config schemas.EditorConfig) Editor {
	key := layers.Key("editors").Child(description.Name)
	editor := Editor{
		Name:     description.Name,
		Scope:    l.resolveScope(description, config.Scope, l.merged.Position(key.Child("scope"))),
		Local:    config.Local,
		Settings: l.merged.ObjectJSON(key.Child("settings"), config.Settings),
	}
	if editor.Local {
		at := l.merged.Position(key.Child("local"))
		if description.Files.Local == "" {
			l.problems.Fail(at, "%s has no local file for hooks: remove local", description.Title)
		} else if editor.Scope == ScopeUser || editor.Scope == ScopeSystem {
			l.problems.Fail(at, "%s reads %s only in a project: remove local, or use scope base or repos", description.Title, description.Files.Local)
		}
	}
	if editor.Scope == ScopeSystem {
		description = description.AtSystemScope()
	}
	if editor.Settings != nil {
		l.checkSettings(description, key.Child("settings"), editor.Settings)
	}
	if hooksKey := description.Shape.HooksKey; hooksKey != "" && config.Settings[hooksKey] != nil {
		l.problems.Fail(l.merged.Position(key.Child("settings", hooksKey)),
			"settings cannot hold %q: declare hooks under the top-level hooks key", hooksKey)
	}
	return editor
}

func (l *loader) resolveScope(description *schemas.Editor, written string, at problem.Position) Scope {
	scopes := []string{string(ScopeBase), string(ScopeRepos), string(ScopeUser), string(ScopeSystem)}
	scope := cmp.Or(Scope(strings.ToLower(written)), ScopeBase)
	if !slices.Contains(scopes, string(scope)) {
		l.problems.Fail(at, "unknown scope %q; %s", written, problem.Suggest(written, scopes))
	}
	if scope == ScopeUser && description.Files.NoUserScope {
		l.problems.Fail(at, "%s has no user scope that x7 can write: use scope base or repos", description.Title)
	}
	if scope == ScopeSystem && !description.HasSystemScope() {
		l.problems.Fail(at, "%s has no machine-wide file that x7 can write: use scope repos", description.Title)
	}
	if (scope == ScopeBase || scope == ScopeUser) && isForEveryUser(l.merged) {
		l.problems.Fail(at, "a file with scope system serves every user, so it cannot also use scope %s: give %s scope system or repos, or move it to another file",
			scope, description.Name)
	}
	return scope
}

// checkSettings refuses settings that have no file to go into, or that would make the editor drop that file.
func (l *loader) checkSettings(description *schemas.Editor, key layers.Key, settings json.RawMessage) {
	if description.Files.Settings == "" {
		l.problems.Fail(l.merged.Position(key), "%s has no JSON settings file for x7 to merge into: remove settings", description.Title)
		return
	}
	for _, field := range l.conducts.Of(description).Loading.Settings {
		if requirement := editorrules.UnmetRequirement(field, settings); requirement != "" {
			at := l.merged.Position(key.Child(strings.Split(field.Path, ".")...))
			l.problems.Fail(at, "%s drops its whole settings file unless %s", description.Title, requirement)
		}
	}
}

func hasReposScope(editors []Editor) bool {
	return slices.ContainsFunc(editors, func(editor Editor) bool { return editor.Scope == ScopeRepos })
}

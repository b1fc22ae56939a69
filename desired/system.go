package desired

import (
	"cmp"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/layers"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/schemas"
)

// isForEveryUser reports whether the configuration is the machine's, which it is if one editor has scope system.
func isForEveryUser(merged *layers.Merged) bool {
	for _, editor := range merged.Config.Editors {
		if strings.EqualFold(editor.Scope, string(ScopeSystem)) {
			return true
		}
	}
	return false
}

// scopeForEveryUser returns an editor's default scope in the machine's configuration.
func scopeForEveryUser(description *schemas.Editor, config schemas.EditorConfig) Scope {
	if !description.HasSystemScope() || config.Local {
		return ScopeRepos
	}
	return ScopeSystem
}

// prepareForEveryUser makes a state hold for each user in any folder, and reports what cannot.
func (l *loader) prepareForEveryUser(state *State) {
	if l.merged.IsSet("base") {
		l.problems.Fail(l.merged.Position("base"), "with scope system, x7 keeps its state in %s: remove base", state.Base)
	}
	state.Binary = cmp.Or(state.Binary, schemas.SystemLauncher(l.machine))
	for i, hook := range state.Hooks {
		if hook.Script != "" && paths.IsRelative(l.machine, hook.Script) {
			state.Hooks[i].Script = paths.Absolute(l.machine, l.source.Dir, hook.Script)
		}
	}
	l.rejectUsersLayers()
}

// rejectUsersLayers keeps root from passing on to every user what one of them has written. A file that
// root has named is root's own choice.
func (l *loader) rejectUsersLayers() {
	for _, file := range l.merged.Files {
		isNamed := l.source.IsNamed && file.Path == l.source.File
		if !isNamed && paths.AnotherUserMayChange(file.Path) {
			l.problems.Fail(problem.Position{Origin: file.Path}, "with scope system this file would configure every user, "+
				"and someone other than root may change it: run `sudo chown root` and `sudo chmod o-w` on it, or keep it in %s",
				schemas.SystemConfig(l.machine))
		}
	}
}

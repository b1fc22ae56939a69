package reconcile

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/schemas"
)

// advise says where hooks will not load, and what the user must do for the editors whose files change.
func (p *planner) advise(changed map[string]bool) {
	var stranded, startFolder, nextSteps []string
	elsewhere := slices.IndexFunc(p.State.Repos, func(r schemas.Repository) bool { return !disk.Within(r.Root, p.State.Base) })
	for _, editor := range p.State.Editors {
		contract := schemas.EditorNamed(editor.Name)
		// A base in the home folder has the user's own files for its project files.
		everywhere := editor.Scope == desired.ScopeUser || editor.Scope == desired.ScopeBase &&
			editorFolders(p.Machine, p.State, editor)[0] == schemas.RealPath(contract.UserDir(p.Machine)) && !contract.Files.NoUserScope
		switch {
		case everywhere:
		case editor.Scope == desired.ScopeBase && elsewhere >= 0:
			stranded = append(stranded, contract.Title)
		case changed[editor.Name] && contract.Files.Loads == schemas.FromStartFolder:
			startFolder = append(startFolder, contract.Title)
		}
		if changed[editor.Name] && contract.NextStep != "" {
			nextSteps = append(nextSteps, contract.NextStep)
		}
	}
	if len(stranded) > 0 {
		p.warn("The hooks for %s go in the base, %s, which is above or outside %s. They will not load when the editor "+
			"starts in that repository: start it in the base, or give it scope: repos or scope: user.",
			strings.Join(stranded, ", "), p.State.Base, p.State.Repos[elsewhere].Root)
	}
	if len(startFolder) > 0 {
		p.warn("Project hooks for %s load only from the folder where the editor starts, so not when it starts in a subfolder. "+
			"Hooks at scope: user load everywhere.", strings.Join(startFolder, ", "))
	}
	p.notes = append(p.notes, nextSteps...)
}

package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/schemas"
)

// OnEditors says where hooks will not load, and what the user must do next. The map has an entry for
// each editor in whose files something is wanted, which is true if the plan changes one of them.
func OnEditors(m schemas.Machine, config *desired.State, changed map[string]bool) []string {
	var warnings, nextSteps []string
	var onlyInBase, onlyInStartFolder []string // These hold the titles of editors.
	otherRepo, hasOtherRepo := firstRepoApartFromBase(config)
	for _, editor := range config.Editors {
		changing, wanted := changed[editor.Name]
		contract := schemas.EditorNamed(editor.Name)
		switch {
		case !wanted || loadsEverywhere(m, config, editor):
		case editor.Scope == desired.ScopeBase && hasOtherRepo:
			onlyInBase = append(onlyInBase, contract.Title)
		case (changing || inSubfolder(m, config)) && loadsOnlyFromStartFolder(config, editor):
			onlyInStartFolder = append(onlyInStartFolder, contract.Title)
		}
		if changing && contract.Rules.GitHooksOff && config.Counts() {
			warnings = append(warnings, contract.Title+" switches git hooks off in its shell tool, so a commit that it makes itself gets no trailer.")
		}
		if changing && contract.NextStep != "" && editor.Scope != desired.ScopeSystem {
			nextSteps = append(nextSteps, contract.NextStep)
		}
	}
	if len(onlyInBase) > 0 {
		warnings = append(warnings, onlyInBaseWarning(onlyInBase, config.Base, otherRepo))
	}
	if len(onlyInStartFolder) > 0 {
		warnings = append(warnings, fmt.Sprintf("Project hooks for %s load only from the folder where the editor starts, "+
			"and will not load in a subfolder. Hooks at scope: user load everywhere.", strings.Join(onlyInStartFolder, ", ")))
	}
	return append(warnings, nextSteps...)
}

func firstRepoApartFromBase(config *desired.State) (root string, found bool) {
	for _, repo := range config.Repos {
		if repo.Root != config.Base {
			return repo.Root, true
		}
	}
	return "", false
}

// AllLoadEverywhere reports whether there are editors, and each runs its hooks in a clone that x7 has not seen.
func AllLoadEverywhere(m schemas.Machine, config *desired.State) bool {
	needsFiles := func(editor desired.Editor) bool { return !loadsEverywhere(m, config, editor) }
	return len(config.Editors) > 0 && !slices.ContainsFunc(config.Editors, needsFiles)
}

// loadsEverywhere reports whether the editor's hooks go in its user folder or its machine-wide one. That is
// also so for a base in the home folder, whose project files are the user's own files.
func loadsEverywhere(m schemas.Machine, config *desired.State, editor desired.Editor) bool {
	if editor.Scope == desired.ScopeUser || editor.Scope == desired.ScopeSystem {
		return true
	}
	contract := schemas.EditorNamed(editor.Name)
	if editor.Scope != desired.ScopeBase || editor.Local || contract.Files.NoUserScope {
		return false
	}
	return schemas.RealPath(filepath.Join(config.Base, contract.Files.Dir)) == schemas.RealPath(contract.UserDir(m))
}

func loadsOnlyFromStartFolder(config *desired.State, editor desired.Editor) bool {
	contract := schemas.EditorNamed(editor.Name)
	if editor.Local && contract.Conduct().Sources.LocalFromRoot {
		_, baseIsRoot := schemas.RepositoryAt(config.Base)
		return !baseIsRoot && editor.Scope == desired.ScopeBase
	}
	return contract.Files.Loads == schemas.FromStartFolder
}

// inSubfolder reports whether the user's working folder is below the top of a counted repository.
func inSubfolder(m schemas.Machine, config *desired.State) bool {
	here := schemas.RealPath(m.Dir)
	repo, inRepo := schemas.FindRepository(here)
	return inRepo && here != repo.Root && here != config.Base && slices.Contains(config.Repos, repo)
}

func onlyInBaseWarning(editors []string, base, repo string) string {
	where := "outside"
	if disk.Within(base, repo) {
		where = "above"
	} else if disk.Within(repo, base) {
		where = "a subfolder of"
	}
	return fmt.Sprintf("The hooks for %s go in %s, which is %s the repository %s. They will not load when the editor "+
		"starts there: start it in that folder, or give it scope: repos or scope: user.",
		strings.Join(editors, ", "), base, where, repo)
}

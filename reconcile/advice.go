package reconcile

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/schemas"
)

// advise says where hooks will not load, and what the user must do next. Changed has an entry for
// each editor in whose files something is wanted, which is true if one of them changes.
func (p *planner) advise(changed map[string]bool) {
	var stranded, fromStart, nextSteps []string
	apart := slices.IndexFunc(p.State.Repos, func(r schemas.Repository) bool { return r.Root != p.State.Base })
	for _, editor := range p.State.Editors {
		changing, wanted := changed[editor.Name]
		contract := schemas.EditorNamed(editor.Name)
		switch {
		case !wanted || p.loadsEverywhere(editor):
		case editor.Scope == desired.ScopeBase && apart >= 0:
			stranded = append(stranded, contract.Title)
		case (changing || p.inSubfolder()) && p.needsStartFolder(editor):
			fromStart = append(fromStart, contract.Title)
		}
		if changing && contract.Rules.GitHooksOff && len(p.State.Repos) > 0 {
			p.warn("%s switches git hooks off in its shell tool, so a commit that it makes itself gets no trailer.", contract.Title)
		}
		if changing && contract.NextStep != "" {
			nextSteps = append(nextSteps, contract.NextStep)
		}
	}
	if len(stranded) > 0 {
		p.warnStranded(stranded, p.State.Repos[apart].Root)
	}
	if len(fromStart) > 0 {
		p.warn("Project hooks for %s load only from the folder where the editor starts, and will not load in a subfolder. "+
			"Hooks at scope: user load everywhere.", strings.Join(fromStart, ", "))
	}
	p.notes = append(p.notes, nextSteps...)
}

// loadsEverywhere allows for a base in the home folder, whose project files are the user's own.
func (p *planner) loadsEverywhere(editor desired.Editor) bool {
	contract := schemas.EditorNamed(editor.Name)
	return editor.Scope == desired.ScopeUser || editor.Scope == desired.ScopeBase && !editor.Local && !contract.Files.NoUserScope &&
		schemas.RealPath(editorFolders(p.Machine, p.State, editor)[0]) == schemas.RealPath(contract.UserDir(p.Machine))
}

func (p *planner) needsStartFolder(editor desired.Editor) bool {
	contract := schemas.EditorNamed(editor.Name)
	if editor.Local && contract.Conduct().Sources.LocalFromRoot {
		_, atRoot := schemas.RepositoryAt(p.State.Base)
		return !atRoot && editor.Scope == desired.ScopeBase
	}
	return contract.Files.Loads == schemas.FromStartFolder
}

// inSubfolder reports whether the user stands below the top of a counted repository.
func (p *planner) inSubfolder() bool {
	here := schemas.RealPath(p.Machine.Dir)
	repo, ok := schemas.FindRepository(here)
	return ok && here != repo.Root && here != p.State.Base && slices.Contains(p.State.Repos, repo)
}

func (p *planner) warnStranded(editors []string, repo string) {
	where := "outside"
	if disk.Within(p.State.Base, repo) {
		where = "above"
	} else if disk.Within(repo, p.State.Base) {
		where = "a subfolder of"
	}
	p.warn("The hooks for %s go in the base, %s, which is %s the repository %s. They will not load when the editor "+
		"starts there: start it in the base, or give it scope: repos or scope: user.",
		strings.Join(editors, ", "), p.State.Base, where, repo)
}

// adviseOnBinary tells of a `binary:` that names nothing, since hooks then do nothing, in silence.
func (p *planner) adviseOnBinary() {
	binary := p.State.Binary
	if binary == "" || !callsX7(p.State) {
		return
	}
	places, cause := []string{binary}, "does not exist or cannot be run"
	if rest, ok := strings.CutPrefix(binary, "~"); ok {
		places = []string{filepath.Join(p.Machine.Home, rest)}
	} else if !strings.ContainsAny(binary, `/\`) {
		places, cause = nil, "is not on PATH"
		for _, dir := range filepath.SplitList(p.Machine.Getenv("PATH")) {
			places = append(places, filepath.Join(dir, binary))
		}
	}
	if !slices.ContainsFunc(places, func(path string) bool { _, err := exec.LookPath(path); return err == nil }) {
		p.warn("Hooks call %s, which %s, so they will do nothing: install it, or leave out `binary:` to use the launcher.", binary, cause)
	}
}

// missingScripts describes each `script:` that is in none of the folders where `x7 run` would look.
// Such a hook replies {} and exits 0, so no editor would tell of it.
func missingScripts(m schemas.Machine, state *desired.State) (messages []string) {
	folders := []string{state.Base, filepath.Dir(cmp.Or(state.File, filepath.Join(state.Base, schemas.ConfigFile))), m.Dir}
	for _, repo := range state.Repos {
		folders = append(folders, repo.Root)
	}
	for _, hook := range state.Hooks {
		script := strings.ReplaceAll(hook.Script, `\`, "/")
		holds := func(folder string) bool {
			path := filepath.Join(folder, script)
			if rest, ok := strings.CutPrefix(script, "~/"); ok {
				path = filepath.Join(m.Home, rest)
			} else if filepath.IsAbs(script) {
				path = script
			}
			extension := strings.ToLower(filepath.Ext(path))
			return disk.Exists(path+".sh") || disk.Exists(path+".ps1") || (extension == ".sh" || extension == ".ps1") && disk.Exists(path)
		}
		if script != "" && len(hook.Events) > 0 && !slices.ContainsFunc(folders, holds) {
			messages = append(messages, fmt.Sprintf("The hook %q does nothing until its script, %s, exists as a .sh or .ps1 file.", hook.Name, hook.Script))
		}
	}
	return messages
}

// adviseOnConfig tells when x7.yaml and the base no longer belong together as they did.
func (p *planner) adviseOnConfig(install schemas.Install) {
	if install.Config != "" && install.Config != p.State.File && disk.Exists(install.Config) && p.ownStore {
		p.warn("The base %s was last applied from %s. What only that file declares is taken out.", p.base, install.Config)
	}
	if p.records.Installed || p.State.File == "" {
		return
	}
	for _, other := range p.others {
		theirs, err := readStateFile[schemas.Install](filepath.Join(schemas.StateDir(other.base), schemas.InstallFile))
		if err == nil && theirs.doc.Config == p.State.File {
			p.warn("%s was applied to the base %s before, and what that installed stays. To take it out, first run `x7 destroy`.",
				p.State.File, other.base)
		}
	}
}

package desired

import (
	"fmt"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/installer"
	"github.com/x7-code-line/x7/desired/internal/legacy"
	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// InstallOptions holds the arguments of x7-code-line's install and addDir. Their X7_CODE_LINE_*
// variables and INIT_CWD are taken from Machine.
type InstallOptions struct {
	Machine  schemas.Machine
	File     string   // File is the value of -f, or "" for the x7.yaml of the working folder.
	Dirs     []string // Dirs holds the values of --dir.
	Config   string   // Config is the value of --config: a JSON file with dirs and gitDirs.
	Relative bool     // Relative is --relative.
	Add      bool     // Add is set for addDir, which appends to the repositories where install replaces them.
}

// Install sets the repositories in x7.yaml, which it starts if there is none. It returns the state
// that results, whose edits lead there, and the project folders that were asked for.
func Install(options InstallOptions) (state *State, dirs []string, err error) {
	m := options.Machine
	// npm runs a package's scripts in the package's folder, and names the user's folder in INIT_CWD.
	m.Dir = paths.Absolute(m, m.Dir, m.Getenv("INIT_CWD"))
	if cause := paths.WhyNotFolder(m.Dir); cause != "" {
		return nil, nil, fmt.Errorf("INIT_CWD names %s, which %s: correct or unset it", m.Dir, cause)
	}
	flags := legacy.Flags{Dirs: options.Dirs, Config: options.Config, Relative: options.Relative}
	in, err := installer.New(m, options.File, flags, options.Add)
	if err != nil {
		return nil, nil, err
	}
	chosenFolders, err := draftInstall(m, in)
	if err != nil {
		return nil, nil, err
	}
	l, err := newLoader(m, in.Source, in.Edits.Unsaved())
	if err != nil {
		return nil, nil, err
	}
	l.allowMissingRepos = options.Add // A repository that was added earlier is not addDir's concern.
	state, err = l.resolve()
	if err != nil {
		return nil, nil, err
	}
	state.confinement, err = l.confine(state, chosenFolders)
	if err != nil {
		return nil, nil, err
	}
	if err := state.confinement.CheckExtends(l.merged); err != nil {
		return nil, nil, err
	}
	if options.Add && lacksEditorHooks(m, state) {
		in.Edits.Warn("addDir leaves the editors' files alone, and they lack hooks for this: run `x7 apply`")
	}
	if err := state.addEdits(in.Edits); err != nil {
		return nil, nil, err
	}
	return state, in.Request.Dirs, nil
}

// lacksEditorHooks reports whether a new repository needs more than git hooks to be counted.
func lacksEditorHooks(m schemas.Machine, state *State) bool {
	countsNothingYet := !legacy.IsInstalled(state.Base) && len(bases.Projects(m, state.Base)) == 0
	return countsNothingYet || hasReposScope(state.Editors)
}

// draftInstall drafts the changes to `gitDirs`, `repos` and `enabled`. It returns the folders of the
// repositories that the user has chosen, now or in an earlier run.
func draftInstall(m schemas.Machine, in *installer.Installer) (chosenFolders []string, err error) {
	l, err := newLoader(m, in.Source, in.Edits.Unsaved())
	if err != nil {
		return nil, err
	}
	base := l.resolveBase()
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	chosenFolders, err = in.EditRepositories(l.repoResolver(), base)
	if err != nil {
		return nil, err
	}
	trailerIsOff, _ := legacy.TrailerIsOff(base)
	if (trailerIsOff && !l.merged.IsSet("enabled")) || l.wouldLoseLegacyDisable(base) {
		return chosenFolders, in.Edits.KeepDisabled()
	}
	return chosenFolders, nil
}

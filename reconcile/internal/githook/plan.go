// Package githook plans x7's part in a repository's git hooks, beside whatever else is there.
//
// It reads files and asks git; it writes nothing. The changes that it returns lie inside the
// repository's git folder or working tree, and never go through a hook that is a symlink.
//
// A part is all that x7 does in one git hook. Every plan works on a draft of the files. A remover
// takes x7's parts out of the draft, wherever they are. The table placementRules then says where each
// wanted part belongs, and a scriptWriter, writeConfigHooks or a lefthookWriter puts it there.
//
// The parts say how to undo themselves, so a lost Record costs nothing but the knowledge of which
// committed parts this machine added.
package githook

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

const recordVersion = 1

// Request asks for one repository's hooks.
type Request struct {
	Machine schemas.Machine
	Repo    schemas.Repository
	// State is what is wanted; nil takes everything of x7's out. The counting hooks are installed if
	// Repo is among its Repos, and its declared git hooks in any case.
	State  *desired.State
	Record Record
}

// Record is what the files cannot tell about one repository. The zero Record knows nothing.
// Its paths start at the repository's root, and have forward slashes.
type Record struct {
	Version int `json:"version,omitempty"`
	// Folders hold parts of x7's, which must be found again after core.hooksPath has changed.
	Folders []string `json:"folders,omitempty"`
	// Added are the scripts in the working tree to which this machine, and no teammate, added a part.
	Added []string `json:"added,omitempty"`
	// Found has, by "GIT-HOOK NAME", a declared hook's command that the user's script already ran.
	Found map[string]string `json:"found,omitempty"`
}

// Result is the plan for one repository.
type Result struct {
	Changes  []entry.Change // They are sorted by path.
	Record   Record         // It is to be kept once the changes are made.
	Warnings []string
}

// Repositories returns those that get a State's git hooks: the counted ones, or with none, the one
// around the base if a git hook is declared. The warning is for a declared hook with nowhere to go.
func Repositories(state *desired.State) (repos []schemas.Repository, warning string) {
	at := slices.IndexFunc(state.Hooks, func(hook desired.Hook) bool {
		return slices.ContainsFunc(hook.Events, func(event desired.Event) bool { return event.Owner == desired.Git })
	})
	if state.Counts() || at < 0 {
		return state.Repos, ""
	}
	if repo, ok := schemas.FindRepository(state.Base); ok {
		return []schemas.Repository{repo}, ""
	}
	return nil, fmt.Sprintf("hook %s is for git, and there is no repository to put it in: list one in `repos`", state.Hooks[at].Name)
}

// Plan returns the changes that give a repository the wanted hooks. It may be called from many goroutines.
func Plan(request Request) (Result, error) {
	if request.Record.Version > recordVersion {
		return Result{}, fmt.Errorf("%s: a newer x7 installed the git hooks: upgrade x7", request.Repo.Root)
	}
	if request.State == nil && !exists(filepath.Join(request.Repo.CommonDir, "HEAD")) {
		return Result{}, nil
	}
	setup, err := observeSetup(request.Machine, request.Repo)
	// Removal can do without git, and has to when only the working tree is gone.
	if err != nil && request.State != nil {
		return Result{}, err
	}
	hooks := newRepoHooks(request.Machine, request.Repo, setup)
	result := &Result{}
	mover := &hookMover{hooks: hooks, files: hooks.files, result: result}
	remover := newRemover(request, hooks, mover)
	futureHuskyDir := huskyDir(request.Repo.Root)
	for _, f := range foldersToSearch(request, setup, futureHuskyDir) {
		remover.cleanFolder(f)
	}

	var placed placedParts
	if request.State != nil && hooks.files.err == nil {
		result.Record.Version = recordVersion
		parts, err := wantedParts(request, result)
		if err != nil {
			return Result{}, err
		}
		scripts := &scriptWriter{request: request, hooks: hooks, files: hooks.files, mover: mover, removed: remover.removed, result: result}
		placed = newPlacer(hooks, scripts, futureHuskyDir).placeAll(parts)
	}
	remover.restoreTeamBlocks(placed.scripts)
	writeConfigHooks(hooks.files, request, placed.inConfig)
	newLefthookWriter(hooks, request.State).write(placed.inLefthook)
	if hooks.files.err != nil {
		return Result{}, hooks.files.err
	}
	result.Changes = hooks.files.changes()
	// Asking takes a process, so a plan that installs nothing does not ask.
	if request.State != nil && len(result.Changes) > 0 {
		if err := git.CheckVersion(request.Machine); err != nil {
			return Result{}, err
		}
	}
	return *result, nil
}

// foldersToSearch returns the folders that may hold a part of x7's.
func foldersToSearch(request Request, setup setup, futureHuskyDir string) []folder {
	repo := request.Repo
	dirs := []string{setup.active.dir, defaultDir(repo), futureHuskyDir}
	if request.Record.Version == 0 {
		dirs = append(dirs, filepath.Join(repo.Root, ".husky"), filepath.Join(repo.Root, ".githooks"))
	}
	for _, dir := range request.Record.Folders {
		dirs = append(dirs, filepath.Join(repo.Root, dir))
	}
	var folders []folder
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		f := folderAt(repo, dir)
		if f.reach != shared && !slices.Contains(folders, f) {
			folders = append(folders, f)
		}
	}
	return folders
}

// warn adds a warning, unless the result has it already.
func (r *Result) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	if !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// addFolder notes that a folder holds a part of x7's. The usual hooks folder is always searched, so it needs no note.
func (r *Record) addFolder(repo schemas.Repository, f folder) {
	dir := fromRoot(repo, f.dir)
	if f.dir != defaultDir(repo) && !slices.Contains(r.Folders, dir) {
		r.Folders = append(r.Folders, dir)
	}
}

// addFound notes the command by which the user's script already ran a declared hook.
func (r *Record) addFound(key, command string) {
	if r.Found == nil {
		r.Found = map[string]string{}
	}
	r.Found[key] = command
}

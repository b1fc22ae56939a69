// Package githook plans x7's part in a repository's git hooks, beside whatever else is there.
//
// It reads files and asks git; it writes nothing. The changes that it returns lie inside the
// repository's git folder or working tree, and never go through a hook that is a symlink.
//
// Every plan first takes x7's parts out of a draft of the files, wherever they are, and then puts
// the wanted ones where they now belong. The parts say how to undo themselves, so a lost Record
// costs nothing but the knowledge of which committed parts this machine added.
package githook

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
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
	Changes  []entry.Change // sorted by path
	Record   Record         // to be kept once the changes are made
	Warnings []string
}

// Repositories returns those that get a State's git hooks: the counted ones, or with none, the one
// around the base if a git hook is declared. The warning is for a declared hook with nowhere to go.
func Repositories(state *desired.State) (repos []schemas.Repository, warning string) {
	at := slices.IndexFunc(state.Hooks, func(hook desired.Hook) bool {
		return slices.ContainsFunc(hook.Events, func(event desired.Event) bool { return event.Owner == desired.Git })
	})
	if len(state.Repos) > 0 || at < 0 {
		return state.Repos, ""
	}
	if repo, ok := schemas.FindRepository(state.Base); ok {
		return []schemas.Repository{repo}, ""
	}
	return nil, fmt.Sprintf("hook %s is for git, and there is no repository to put it in: list one in `repos`", state.Hooks[at].Name)
}

type planner struct {
	Request
	*draft
	setup
	result Result

	taken   map[string]*block // by path: the blocks that were found
	team    map[string]bool   // by path: the scripts whose block came with a commit
	placed  map[string]bool   // by path: the scripts that got a block
	configs []*part           // the parts that go into git's configuration
	jobs    []*part           // the parts that lefthook runs

	lefthooks map[string][]string // lefthookFiles, by its argument
}

func newPlanner(request Request) *planner {
	return &planner{
		Request: request, draft: newDraft(),
		taken: map[string]*block{}, team: map[string]bool{}, placed: map[string]bool{}, lefthooks: map[string][]string{},
	}
}

// Plan returns the changes that give a repository the wanted hooks. It may be called from many goroutines.
func Plan(request Request) (Result, error) {
	if request.Record.Version > recordVersion {
		return Result{}, fmt.Errorf("%s: a newer x7 installed the git hooks: upgrade x7", request.Repo.Root)
	}
	if request.State == nil && !exists(filepath.Join(request.Repo.CommonDir, "HEAD")) {
		return Result{}, nil
	}
	p := newPlanner(request)
	var err error
	// Removal can do without git, and has to when only the working tree is gone.
	if p.setup, err = observeSetup(p.Machine, p.Repo); err != nil && p.State != nil {
		return Result{}, err
	}
	coming := huskyDir(p.Repo.Root)
	for _, f := range p.searched(coming) {
		p.takeOut(f)
	}
	if p.State != nil && p.err == nil {
		p.result.Record.Version = recordVersion
		p.placeAll(coming)
	}
	p.keepTeamParts()
	p.writeConfig()
	p.writeJobs()
	if p.err != nil {
		return Result{}, p.err
	}
	p.result.Changes = p.changes()
	return p.result, nil
}

// searched returns the folders that may hold a part of x7's.
func (p *planner) searched(coming string) []folder {
	dirs := []string{p.active.dir, defaultDir(p.Repo), coming}
	if p.Record.Version == 0 {
		dirs = append(dirs, filepath.Join(p.Repo.Root, ".husky"), filepath.Join(p.Repo.Root, ".githooks"))
	}
	for _, dir := range p.Record.Folders {
		dirs = append(dirs, filepath.Join(p.Repo.Root, dir))
	}
	var folders []folder
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		f := folderAt(p.Repo, dir)
		if f.reach != shared && !slices.Contains(folders, f) {
			folders = append(folders, f)
		}
	}
	return folders
}

func (p *planner) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(p.result.Warnings, warning) {
		p.result.Warnings = append(p.result.Warnings, warning)
	}
}

// relative returns a path as the Record has it.
func (p *planner) relative(path string) string {
	if rel, err := filepath.Rel(p.Repo.Root, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// runnable reports whether git would run a plain file. Windows has no bit for that.
func (p *planner) runnable(e entry.Entry) bool {
	return p.Machine.OS == "windows" || e.Mode&0o100 != 0
}

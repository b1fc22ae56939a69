package githook

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// Inspection says what git would run in one working tree.
type Inspection struct {
	Dir       string // where git looks for hook files
	HooksPath string // core.hooksPath; "" if it is not set, or names the usual folder
	Manager   string // the tools that write hooks here, such as "husky" or "git-lfs, lefthook"; "" for none
	Hooks     []Hook // by name, then in the order in which they run
	// Problems has one entry for each of pre-commit, prepare-commit-msg and commit-msg that would not
	// call x7, bar a pre-commit that x7 leaves to another tool. It is empty when all is well.
	Problems []Problem
}

// Hook is one script or command that git runs, itself or through a manager.
type Hook struct {
	Name    string // git's name for the event, such as "pre-commit"
	Source  string // a file's path, or a key of git's configuration
	Runs    bool   // false if it is switched off, or this git ignores it
	CallsX7 bool
}

// Problem is why one hook would not call x7.
type Problem struct {
	Hook  string
	Path  string // the file or folder to look at
	Cause string
	Fix   string
}

// Inspect describes a working tree's hooks. It runs none of them.
func Inspect(m schemas.Machine, repo schemas.Repository) (Inspection, error) {
	p := newPlanner(Request{Machine: m, Repo: repo})
	var err error
	if p.setup, err = observeSetup(m, repo); err != nil {
		return Inspection{}, err
	}
	settings, err := git.Settings(m, repo, `^hook\.`)
	if err != nil {
		return Inspection{}, err
	}
	found := Inspection{Dir: p.dir}
	if p.hooksPath != nil {
		found.HooksPath = p.hooksPath.Value
	}
	var tools []string
	if p.active.husky {
		tools = append(tools, husky)
	}
	for _, name := range slices.Sorted(slices.Values(schemas.GitHookNames())) {
		hooks := append(p.configHooks(settings, name), p.fileHooks(name)...)
		found.Hooks = append(found.Hooks, hooks...)
		if tool := writer(peek(filepath.Join(p.dir, name))); tool != "" {
			tools = append(tools, tool)
		}
		if p.lacksX7(name, hooks) {
			found.Problems = append(found.Problems, p.explain(name, hooks))
		}
	}
	slices.Sort(tools)
	found.Manager = strings.Join(slices.Compact(tools), ", ")
	return found, p.err
}

// lacksX7 reports whether a hook should call x7, and would not.
func (p *planner) lacksX7(name string, hooks []Hook) bool {
	if !slices.Contains(countingHooks(false), name) || slices.ContainsFunc(hooks, func(h Hook) bool { return h.Runs && h.CallsX7 }) {
		return false
	}
	return !(&part{hook: name}).idle() || p.hasRoom(p.active, name) || slices.ContainsFunc(hooks, func(h Hook) bool { return h.CallsX7 })
}

// callsX7 reports whether a script has a line, x7's or the user's own, that calls x7 for this hook.
func callsX7(script, hook string) bool {
	if _, found, _ := cutBlock(script); found != nil && strings.Contains(found.body, " git-"+hook+" ") {
		return true
	}
	for line := range strings.Lines(script) {
		program, _, calls := strings.Cut(line, " git-"+hook)
		if calls && strings.Contains(program, "x7") && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
	}
	return false
}

func (p *planner) configHooks(settings []git.Setting, event string) []Hook {
	last := func(key string) (value string) {
		for _, s := range settings {
			if s.Key == key {
				value = s.Value
			}
		}
		return value
	}
	off := func(name string) bool {
		return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(last(name+".enabled")))
	}
	var hooks []Hook
	for _, s := range settings {
		if name, ok := strings.CutSuffix(s.Key, ".event"); ok && s.Value == event {
			text := last(name + ".command")
			hooks = append(hooks, Hook{
				Name: event, Source: name,
				Runs:    p.version().HasConfigHooks() && !off(name) && !off("hook."+event),
				CallsX7: callsX7(text, event) || name == "hook."+configPrefix+event && strings.Contains(text, " git-"+event+" "),
			})
		}
	}
	return hooks
}

// fileHooks returns the file that git runs, followed by any that this one hands over to.
func (p *planner) fileHooks(name string) []Hook {
	var hooks []Hook
	add := func(path string, runs bool) {
		if exists(path) {
			hooks = append(hooks, Hook{Name: name, Source: path, Runs: runs, CallsX7: callsX7(peek(path), name)})
		}
	}
	path := filepath.Join(p.dir, name)
	runs := p.executable(path)
	if p.active.husky {
		add(filepath.Join(p.active.dir, name), runs)
		return hooks
	}
	add(path, runs)
	switch writer(peek(path)) {
	case preCommit:
		path += ".legacy"
		runs = runs && p.executable(path)
		add(path, runs)
	case lefthook:
		locals := p.lefthookFiles("lefthook-local")
		add(filepath.Join(ownDir(p.Repo), name), runs && len(locals) > 0 && strings.Contains(peek(locals[0]), "x7-hooks/"+jobsFile))
	}
	for _, kept := range []string{name, name + ".legacy"} {
		if strings.Contains(peek(path), keptComment(kept)) {
			kept = filepath.Join(keptDir(p.dir), kept)
			add(kept, runs && p.executable(kept))
		}
	}
	return hooks
}

func (p *planner) executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (p.Machine.OS == "windows" || info.Mode()&0o100 != 0)
}

// explain says why none of a hook's scripts and commands would call x7.
func (p *planner) explain(name string, hooks []Hook) Problem {
	path := filepath.Join(p.dir, name)
	problem := Problem{Hook: name, Path: path, Fix: "run `x7 apply`"}
	var ours Hook
	if at := slices.IndexFunc(hooks, func(h Hook) bool { return h.CallsX7 }); at >= 0 {
		ours = hooks[at]
	}
	tool := writer(peek(path))
	switch inConfig := strings.HasPrefix(ours.Source, "hook."); {
	case inConfig && !p.version().HasConfigHooks():
		problem.Path = filepath.Join(ownDir(p.Repo), "config")
		problem.Cause = fmt.Sprintf("x7's hook is in git's configuration, which git %s ignores", p.version())
		problem.Fix = "run `x7 apply` with this git on PATH, or upgrade to git 2.54 or later"
	case inConfig:
		problem.Path = filepath.Join(p.Repo.CommonDir, "config")
		problem.Cause = fmt.Sprintf("%s.enabled or hook.%s.enabled is false in git's configuration", ours.Source, name)
		problem.Fix = "unset it with `git config`"
	case p.active.husky && !exists(path):
		problem.Path = p.dir
		problem.Cause = "core.hooksPath names husky's folder, which this working tree lacks, so git runs no hook file"
		problem.Fix = "run `npm install` here"
	case ours.CallsX7 && tool == lefthook && p.executable(path):
		problem.Cause = "lefthook runs this hook, and this working tree has no lefthook-local.yml that extends x7's commands"
		problem.Fix = fmt.Sprintf("list %q under `extends` in this working tree's lefthook-local.yml, or %s",
			p.relative(filepath.Join(ownDir(p.Repo), jobsFile)), upgradeGit)
	case ours.CallsX7:
		if !p.active.husky && p.executable(path) {
			problem.Path = ours.Source
		}
		problem.Cause = "the hook is not executable, so it is skipped"
	case p.active.reach == inTree && p.Repo.GitDir != p.Repo.CommonDir:
		problem.Path = p.active.dir
		problem.Cause = "this linked worktree has its own copy of the hooks, without x7's part"
		problem.Fix = "run `x7 apply`, commit the hooks that it changed, and merge that commit here"
	case p.hooksPath != nil:
		problem.Cause = fmt.Sprintf("the %s setting core.hooksPath=%q sends git to hooks that do not call x7", p.hooksPath.Scope, p.hooksPath.Value)
	case len(hooks) == 0:
		problem.Cause = "there is no such hook"
	default:
		problem.Cause = cmp.Or(tool, "something else") + " has written this hook, and it does not call x7"
	}
	return problem
}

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
	Dir       string // Git looks for hook files here.
	HooksPath string // It is core.hooksPath, or "" if that is not set or names the usual folder.
	Manager   string // It lists the tools that write hooks here, such as "git-lfs, lefthook".
	Hooks     []Hook // They are sorted by name, and then in the order in which they run.
	// Problems has one entry for each of pre-commit, prepare-commit-msg and commit-msg that would not
	// call x7, bar a pre-commit that x7 leaves to another tool. It is empty when all is well.
	Problems []Problem
}

// Hook is one script or command that git runs, itself or through a manager.
type Hook struct {
	Name    string // It is git's name for the event, such as "pre-commit".
	Source  string // It is a file's path, or a key of git's configuration.
	Runs    bool   // It is false if the hook is switched off, or this git ignores it.
	CallsX7 bool
}

// Problem is why one hook would not call x7.
type Problem struct {
	Hook  string
	Path  string // It is the file or folder to look at.
	Cause string
	Fix   string
}

// An inspector reads which scripts and commands git would run for each hook.
type inspector struct {
	repo  schemas.Repository
	setup setup
	hooks *repoHooks
}

// Inspect describes a working tree's hooks. It runs none of them.
func Inspect(m schemas.Machine, repo schemas.Repository) (Inspection, error) {
	if err := git.CheckVersion(m); err != nil {
		return Inspection{}, err
	}
	setup, err := observeSetup(m, repo)
	if err != nil {
		return Inspection{}, err
	}
	in := inspector{repo: repo, setup: setup, hooks: newRepoHooks(m, repo, setup)}
	settings, err := git.Settings(m, repo, `^hook\.`)
	if err != nil {
		return Inspection{}, err
	}
	found := Inspection{Dir: in.setup.dir}
	if in.setup.hooksPath != nil {
		found.HooksPath = in.setup.hooksPath.Value
	}
	var tools []string
	if in.setup.active.husky {
		tools = append(tools, husky)
	}
	for _, name := range slices.Sorted(slices.Values(schemas.GitHookNames())) {
		hooks := append(in.configHooks(settings, name), in.fileHooks(name)...)
		found.Hooks = append(found.Hooks, hooks...)
		if tool := toolThatWrote(peek(filepath.Join(in.setup.dir, name))); tool != "" {
			tools = append(tools, tool)
		}
		if in.lacksX7(name, hooks) {
			found.Problems = append(found.Problems, in.explain(name, hooks))
		}
	}
	slices.Sort(tools)
	found.Manager = strings.Join(slices.Compact(tools), ", ")
	return found, in.hooks.files.err
}

// lacksX7 reports whether a hook should call x7, and would not.
func (in inspector) lacksX7(name string, hooks []Hook) bool {
	if !slices.Contains(countingHooks(false), name) || slices.ContainsFunc(hooks, func(h Hook) bool { return h.Runs && h.CallsX7 }) {
		return false
	}
	return !(&part{hook: name}).isOptional() || in.hooks.hasRoom(in.setup.active, name) || slices.ContainsFunc(hooks, func(h Hook) bool { return h.CallsX7 })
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

func (in inspector) configHooks(settings []git.Setting, event string) []Hook {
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
				Runs:    in.hooks.gitVersion().HasConfigHooks() && !off(name) && !off("hook."+event),
				CallsX7: callsX7(text, event) || (name == "hook."+configPrefix+event && strings.Contains(text, " git-"+event+" ")),
			})
		}
	}
	return hooks
}

// fileHooks returns the file that git runs, followed by any that this one hands over to.
func (in inspector) fileHooks(name string) []Hook {
	var hooks []Hook
	add := func(path string, runs bool) {
		if exists(path) {
			hooks = append(hooks, Hook{Name: name, Source: path, Runs: runs, CallsX7: callsX7(peek(path), name)})
		}
	}
	path := filepath.Join(in.setup.dir, name)
	runs := in.executable(path)
	if in.setup.active.husky {
		add(filepath.Join(in.setup.active.dir, name), runs)
		return hooks
	}
	add(path, runs)
	switch toolThatWrote(peek(path)) {
	case preCommit:
		path += ".legacy"
		runs = runs && in.executable(path)
		add(path, runs)
	case lefthook:
		locals := in.hooks.lefthook.local
		add(filepath.Join(ownDir(in.repo), name), runs && len(locals) > 0 && strings.Contains(peek(locals[0]), "x7-hooks/"+jobsFile))
	}
	for _, kept := range []string{name, name + ".legacy"} {
		if strings.Contains(peek(path), keptComment(kept)) {
			kept = filepath.Join(keptDir(in.setup.dir), kept)
			add(kept, runs && in.executable(kept))
		}
	}
	return hooks
}

func (in inspector) executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (in.hooks.machine.OS == "windows" || info.Mode()&0o100 != 0)
}

// explain says why none of a hook's scripts and commands would call x7.
func (in inspector) explain(name string, hooks []Hook) Problem {
	path := filepath.Join(in.setup.dir, name)
	problem := Problem{Hook: name, Path: path, Fix: "run `x7 apply`"}
	var ours Hook
	if at := slices.IndexFunc(hooks, func(h Hook) bool { return h.CallsX7 }); at >= 0 {
		ours = hooks[at]
	}
	tool := toolThatWrote(peek(path))
	switch inConfig := strings.HasPrefix(ours.Source, "hook."); {
	case inConfig && !in.hooks.gitVersion().HasConfigHooks():
		problem.Path = filepath.Join(ownDir(in.repo), "config")
		problem.Cause = fmt.Sprintf("x7's hook is in git's configuration, which git %s ignores", in.hooks.gitVersion())
		problem.Fix = "run `x7 apply` with this git on PATH, or upgrade to git 2.54 or later"
	case inConfig:
		problem.Path = filepath.Join(in.repo.CommonDir, "config")
		problem.Cause = fmt.Sprintf("%s.enabled or hook.%s.enabled is false in git's configuration", ours.Source, name)
		problem.Fix = "unset it with `git config`"
	case in.setup.active.husky && !exists(path):
		problem.Path = in.setup.dir
		problem.Cause = "core.hooksPath names husky's folder, which this working tree lacks, so git runs no hook file"
		problem.Fix = "run `npm install` here"
	case ours.CallsX7 && tool == lefthook && in.executable(path):
		problem.Cause = "lefthook runs this hook, and this working tree has no lefthook-local.yml that extends x7's commands"
		problem.Fix = fmt.Sprintf("list %q under `extends` in this working tree's lefthook-local.yml, or %s",
			fromRoot(in.repo, filepath.Join(ownDir(in.repo), jobsFile)), upgradeGit)
	case ours.CallsX7:
		if !in.setup.active.husky && in.executable(path) {
			problem.Path = ours.Source
		}
		problem.Cause = "the hook is not executable, so it is skipped"
	case in.setup.active.reach == inTree && in.repo.GitDir != in.repo.CommonDir:
		problem.Path = in.setup.active.dir
		problem.Cause = "this linked worktree has its own copy of the hooks, without x7's part"
		problem.Fix = "run `x7 apply`, commit the hooks that it changed, and merge that commit here"
	case in.setup.hooksPath != nil:
		problem.Cause = fmt.Sprintf("the %s setting core.hooksPath=%q sends git to hooks that do not call x7", in.setup.scope, in.setup.hooksPath.Value)
	case len(hooks) == 0:
		problem.Cause = "there is no such hook"
	default:
		problem.Cause = cmp.Or(tool, "something else") + " has written this hook, and it does not call x7"
	}
	return problem
}

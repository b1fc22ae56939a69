package diagnosis

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/firstcommit"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/schemas"
)

// GitHook is a script or command for one of git's events.
type GitHook struct {
	ID, Event, File, Command string
	StoppedBy                string // StoppedBy is the code of the finding that keeps it from running, or "".
}

// ExamineGit lists a working tree's git hooks, whoever wrote them, and says why any would not run.
func ExamineGit(m schemas.Machine, repo schemas.Repository) ([]GitHook, []finding.Finding) {
	g := gitExaminer{machine: m, repo: repo}
	g.machine.Dir = repo.Root
	seen, err := githook.Inspect(m, repo)
	if err == nil {
		g.settings, err = git.Settings(m, repo, `^hook\.`)
	}
	if err != nil {
		g.report(finding.GitSilent, finding.Warning, repo.Root, "Git's hooks cannot be examined: "+err.Error()+".", "See that `git status` works here.")
		return nil, g.findings
	}
	var hooks []GitHook
	position := map[string]int{}
	for _, hook := range seen.Hooks {
		// A machine gets x7's first-commit hooks whatever its git, and an older git is meant to ignore them.
		if firstcommit.IsHook(hook.Source) && g.ignoresConfiguredHooks() {
			continue
		}
		h := GitHook{ID: fmt.Sprintf("project:%s:%d:0", hook.Name, position[hook.Name]), Event: hook.Name, File: hook.Source, Command: hook.Source}
		position[hook.Name]++
		before := len(g.findings)
		if filepath.IsAbs(hook.Source) {
			g.checkFile(hook, seen.Dir)
		} else {
			h.File, h.Command = filepath.Join(repo.CommonDir, "config"), g.setting(hook.Source+".command")
			g.checkConfigured(hook, h.File)
		}
		if len(g.findings) > before {
			h.StoppedBy, g.findings[before].Hook = g.findings[before].Code, h.ID
		}
		hooks = append(hooks, h)
	}
	g.checkFolder(seen)
	return hooks, g.findings
}

type gitExaminer struct {
	machine  schemas.Machine
	repo     schemas.Repository
	settings []git.Setting
	findings []finding.Finding
}

func (g *gitExaminer) report(code, severity, file, message, fix string) {
	g.findings = append(g.findings, finding.Finding{Code: code, Severity: severity, Editor: finding.Git, File: file, Message: message, Fix: fix})
}

func (g *gitExaminer) setting(key string) (value string) {
	for _, s := range g.settings {
		if s.Key == key {
			value = s.Value
		}
	}
	return value
}

func (g *gitExaminer) checkFile(hook githook.Hook, dir string) {
	_, err := os.Stat(hook.Source)
	switch direct := filepath.Dir(hook.Source) == dir; {
	case err != nil:
		g.report(finding.GitSkips, finding.Warning, hook.Source, "Git skips this hook: it is a link to nothing.", "Restore its target, or remove it.")
	case !hook.Runs && direct:
		g.report(finding.GitSkips, finding.Warning, hook.Source, "Git skips this hook: it is not executable.", "Run `chmod +x` on it.")
	case !hook.Runs:
		g.report(finding.GitSkips, finding.Warning, hook.Source,
			fmt.Sprintf("This hook does not run: it is not executable, or %s does not hand over to it.", filepath.Join(dir, hook.Name)),
			"Run `chmod +x` on it, or install your hook manager's hooks again.")
	case direct:
		if found := checkInterpreter(g.machine, hook.Source, "The hook"); found.code != "" {
			g.report(found.code, finding.Error, hook.Source, found.cause+".", found.fix)
		}
	}
}

func (g *gitExaminer) ignoresConfiguredHooks() bool {
	version, err := git.InstalledVersion(g.machine)
	return err == nil && !version.HasConfigHooks()
}

func (g *gitExaminer) checkConfigured(hook githook.Hook, file string) {
	switch version, err := git.InstalledVersion(g.machine); {
	case hook.Runs:
	case err == nil && !version.HasConfigHooks():
		g.report(finding.GitSkips, finding.Warning, file, fmt.Sprintf("Git %s ignores %s: hooks in its configuration need git 2.54.", version, hook.Source),
			"Upgrade git, or make it a hook file.")
	default:
		g.report(finding.GitSkips, finding.Warning, file, fmt.Sprintf("Git skips %s: its `enabled`, or that of hook.%s, is false.", hook.Source, hook.Name),
			"Unset it with `git config`.")
	}
}

// checkFolder looks for scripts that git does not find.
func (g *gitExaminer) checkFolder(seen githook.Inspection) {
	names := schemas.GitHookNames()
	entries, _ := os.ReadDir(seen.Dir) // Without the folder there are no scripts.
	for _, entry := range entries {
		stem := entry.Name()
		if slices.Contains([]string{".sh", ".bash", ".py", ".js", ".rb", ".ps1", ".txt"}, filepath.Ext(stem)) {
			stem = strings.TrimSuffix(stem, filepath.Ext(stem))
		}
		meant := finding.Nearest(stem, names)
		if meant != "" && !entry.IsDir() && !strings.ContainsAny(stem, ".~") && !disk.Exists(filepath.Join(seen.Dir, meant)) {
			g.report(finding.GitMisname, finding.Warning, filepath.Join(seen.Dir, entry.Name()), "Git has no hook of this name, and never runs the file.",
				"Rename it to "+meant+".")
		}
	}
	paths, _ := git.HooksPaths(g.machine, g.repo) // Git has just answered the same question.
	if seen.HooksPath == "" {
		g.checkUnused(seen)
	}
	if len(paths) == 0 {
		return
	}
	// A setting that names the usual folder hides the hooks of a weaker setting too.
	seen.HooksPath = paths[len(paths)-1].Value
	const fix = "See where it is set with `git config --show-origin core.hooksPath`."
	if !isFolder(seen.Dir) {
		g.report(finding.GitPath, finding.Warning, seen.Dir, fmt.Sprintf("core.hooksPath is %q, which is no folder here, so git runs no hook file.", seen.HooksPath),
			"Install your hook manager's hooks in this working tree, or unset it. "+fix)
	}
	usual := filepath.Join(g.repo.CommonDir, "hooks")
	if usual != seen.Dir {
		g.reportHidden(seen, usual, fix)
	}
	for _, path := range paths {
		if dir := schemas.RealPath(resolveFrom(g.repo.Root, path.Value)); dir != usual && dir != seen.Dir {
			g.reportHidden(seen, dir, "This setting overrides another that names that folder. "+fix)
		}
	}
}

// reportHidden reports the hooks in a folder that git would use if core.hooksPath did not name another.
func (g *gitExaminer) reportHidden(seen githook.Inspection, dir, hint string) {
	hidden := slices.DeleteFunc(schemas.GitHookNames(), func(name string) bool {
		path := filepath.Join(dir, name)
		return !disk.Exists(path) || slices.ContainsFunc(seen.Hooks, func(h githook.Hook) bool {
			return h.Source == path || (h.Name == name && h.CallsX7 && h.Runs)
		})
	})
	if len(hidden) > 0 {
		g.report(finding.GitPath, finding.Warning, dir,
			fmt.Sprintf("core.hooksPath is %q, so git does not run these hooks: %s.", seen.HooksPath, strings.Join(hidden, ", ")), "Call them from there, or unset it. "+hint)
	}
}

// checkUnused looks for hooks that came with the clone, and that nothing has pointed git at.
func (g *gitExaminer) checkUnused(seen githook.Inspection) {
	for _, known := range [][2]string{{".husky", "Run `npm install`, or `npx husky`."}, {".githooks", "Run `git config core.hooksPath .githooks`."}} {
		dir := filepath.Join(g.repo.Root, known[0])
		unused := slices.DeleteFunc(schemas.GitHookNames(), func(name string) bool {
			// A hook of git's under that name may be a copy, or may call it.
			return !disk.Exists(filepath.Join(dir, name)) || slices.ContainsFunc(seen.Hooks, func(h githook.Hook) bool { return h.Name == name })
		})
		if len(unused) > 0 {
			g.report(finding.GitPath, finding.Warning, dir,
				fmt.Sprintf("core.hooksPath does not name this folder, so git does not run these hooks: %s.", strings.Join(unused, ", ")), known[1])
		}
	}
}

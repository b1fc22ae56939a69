package reconcile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/finding"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/schemas"
)

// A fault, or a commit without a trailer, is reported for so long, and only the last few are.
const (
	recent    = 7 * 24 * time.Hour
	lastShown = 5
)

// checkup examines x7's own install.
type checkup struct {
	DiagnoseOptions
	here     schemas.Repository // zero outside one
	findings []finding.Finding
}

func (c *checkup) report(code, severity, editor, file, message, fix string) {
	c.findings = append(c.findings, finding.Finding{Code: code, Severity: severity, Editor: editor, File: file, Message: message, Fix: fix})
}

// examineInstall finds nothing where x7 is neither configured nor installed.
func examineInstall(options DiagnoseOptions) []finding.Finding {
	c := &checkup{DiagnoseOptions: options}
	c.here, _ = schemas.FindRepository(c.Machine.Dir)
	c.checkLauncher()
	load := desired.Options{Machine: c.Machine, ReadOnly: true}
	state, err := desired.Load(load)
	dir, nowhere := desired.Locate(load)
	if err != nil && (nowhere == nil || c.Machine.Getenv("X7_CONFIG") != "") {
		c.report(finding.BadConfig, finding.Error, finding.X7, dir, "x7's configuration does not load: "+err.Error(), "Correct it; `x7 validate` checks it.")
	} else if err == nil {
		dir = state.Base
	}
	base, installed := c.baseAt(dir)
	if installed {
		c.checkBase(base, state)
	}
	// A linked worktree has a copy of the x7.yaml that its main checkout was applied from.
	if covered := c.checkOtherBases(base.Dir); !installed && !covered && state != nil && state.File != "" {
		c.report(finding.Drift, finding.Warning, finding.X7, state.File, "This configuration has not been applied on this machine.", applyAdvice(state))
	}
	return c.findings
}

func (c *checkup) baseAt(dir string) (schemas.Base, bool) {
	m := c.Machine
	m.Env = append(slices.Clip(m.Env), schemas.BaseVar+"="+dir)
	for base := range schemas.Bases(m) {
		if base.Dir == dir {
			return base, true
		}
	}
	return schemas.Base{}, false
}

// checkOtherBases looks for a base elsewhere that counts this repository, or whose globs would.
func (c *checkup) checkOtherBases(examined string) (found bool) {
	for base := range schemas.Bases(c.Machine) {
		var install schemas.Install
		if base.Dir == examined || c.here.Root == "" || schemas.ReadState(filepath.Join(base.StateDir, schemas.InstallFile), &install) != nil {
			continue
		}
		var state *desired.State
		if install.Config != "" {
			state, _ = desired.Load(desired.Options{Machine: c.Machine, File: install.Config, ReadOnly: true}) // doctor says why in that base
		}
		if base.Counts(c.here) || state != nil && slices.ContainsFunc(state.Repos, c.isHere) {
			c.checkBase(base, state)
			found = true
		}
	}
	return found
}

func (c *checkup) isHere(repo schemas.Repository) bool { return repo.CommonDir == c.here.CommonDir }

func applyAdvice(state *desired.State) string {
	if state == nil || state.File == "" {
		return "Run `x7 apply`."
	}
	return fmt.Sprintf("Run `x7 apply -f %s`.", state.File)
}

// checkBase examines an installed base. state is nil if its configuration does not load.
func (c *checkup) checkBase(base schemas.Base, state *desired.State) {
	for _, project := range base.Projects {
		repo, exists := schemas.RepositoryAt(project.Path)
		if c.here.CommonDir == project.GitDir {
			repo, exists = c.here, true
		}
		if exists {
			c.checkGitHooks(repo)
		}
	}
	if state != nil {
		c.checkDrift(base, state)
	}
	if c.Health != nil && len(base.Projects) > 0 {
		c.checkHealth(base, state)
	}
}

func (c *checkup) checkLauncher() {
	launcher := filepath.Join(c.Machine.Home, ".x7", "bin", programName(c.Machine))
	if _, runs := program.Find(c.Machine, launcher); runs || !disk.Exists(launcher) {
		return
	}
	cause := "is not an executable file"
	if target, err := os.Readlink(launcher); err == nil {
		cause = "dangles: it links to " + target + ", which is gone or cannot be run"
	}
	c.report(finding.Launcher, finding.Error, finding.X7, launcher, "The launcher "+cause+". Every hook of x7's does nothing.", "Run `x7 apply`.")
}

// checkGitHooks makes one finding of the hooks that fail for one cause.
func (c *checkup) checkGitHooks(repo schemas.Repository) {
	seen, err := githook.Inspect(c.Machine, repo)
	if err != nil && !c.isHere(repo) { // the scan of this working tree has said so
		c.report(finding.GitSilent, finding.Warning, finding.Git, repo.Root, "Git's hooks cannot be examined: "+err.Error()+".", "See that `git status` works there.")
	}
	hooks := map[string][]string{}
	for _, problem := range seen.Problems {
		hooks[problem.Cause] = append(hooks[problem.Cause], problem.Hook)
	}
	for _, problem := range seen.Problems {
		if names := hooks[problem.Cause]; names[0] == problem.Hook {
			c.report(finding.NotCalled, finding.Error, finding.Git, problem.Path,
				fmt.Sprintf("In %s, git does not call x7 at %s: %s.", repo.Root, strings.Join(names, ", "), problem.Cause),
				strings.ToUpper(problem.Fix[:1])+problem.Fix[1:]+".")
		}
	}
}

func (c *checkup) checkDrift(base schemas.Base, state *desired.State) {
	source := cmp.Or(state.File, base.Dir)
	if !state.Enabled {
		c.report(finding.SwitchedOff, finding.Warning, finding.X7, source, "x7 is disabled, so commits get no trailer.", "Run `x7 enable`.")
	}
	var unreached []schemas.Repository
	for _, repo := range state.Repos {
		if !base.Counts(repo) {
			unreached = append(unreached, repo)
			c.report(finding.NotReached, finding.Warning, finding.X7, repo.Root,
				fmt.Sprintf("The repos of %s cover %s, but no apply has reached it, so its commits are not counted.", source, repo.Root), applyAdvice(state))
		}
	}
	plan, err := NewPlan(PlanOptions{Machine: c.Machine, State: state, Executable: c.Executable})
	if err != nil {
		c.report(finding.Drift, finding.Warning, finding.X7, source, "x7 cannot tell whether its install has drifted: "+err.Error(), "Correct that, then run `x7 plan`.")
		return
	}
	for _, change := range plan.Changes {
		if change.Why == whyLauncher && change.Action == Create {
			c.report(finding.Launcher, finding.Error, finding.X7, change.Path, "The launcher is missing. Every hook of x7's does nothing.", applyAdvice(state))
		} else if change.Why != whyLauncher && !slices.ContainsFunc(unreached, func(r schemas.Repository) bool { return disk.Within(r.Root, change.Path) }) {
			c.report(finding.Drift, finding.Warning, ownerOf(change.Path), change.Path,
				fmt.Sprintf("This has drifted from the configuration: apply would %s it (%s).", change.Action, change.Why), applyAdvice(state))
		}
	}
}

// ownerOf returns the editor in whose folder a file lies, or x7.
func ownerOf(path string) string {
	for _, editor := range schemas.Editors() {
		if strings.HasSuffix(filepath.ToSlash(filepath.Dir(path)), "/"+filepath.ToSlash(filepath.Dir(filepath.Join(editor.Files.Dir, editor.Files.Hooks)))) {
			return editor.Name
		}
	}
	return finding.X7
}

func (c *checkup) checkHealth(base schemas.Base, state *desired.State) {
	log := filepath.Join(base.StateDir, schemas.LogFile)
	health, err := c.Health(base)
	if err != nil {
		c.report(finding.Fault, finding.Warning, finding.X7, base.StateDir, "x7's records cannot be read: "+err.Error()+".",
			"Try again. If they are damaged, `x7 destroy --purge` and `x7 apply` start afresh.")
	}
	stamp := func(t time.Time) string { return t.Local().Format("2006-01-02 15:04:05") }
	for _, editor := range schemas.Editors() {
		configured := state != nil && slices.ContainsFunc(state.Editors, func(e desired.Editor) bool { return e.Name == editor.Name })
		if last, called := health.LastCall[editor.Name]; called {
			c.report(finding.LastCall, finding.Info, editor.Name, base.StateDir, fmt.Sprintf("%s last called x7 at %s.", editor.Title, stamp(last)),
				"If you have used it since, see its other findings.")
		} else if configured && err == nil {
			c.report(finding.LastCall, finding.Info, editor.Name, base.StateDir, editor.Title+" has never called x7.",
				"If you have used it since `x7 apply`, restart it and see its other findings.")
		}
	}
	for _, fault := range lastRecent(health.Faults, func(f schemas.Fault) time.Time { return f.Time }) {
		c.report(finding.Fault, finding.Warning, finding.X7, log, fmt.Sprintf("A hook met a fault at %s, and carried on: %s", stamp(fault.Time), fault.Message),
			"If it recurs, read the log. Deleting the log clears this.")
	}
	for _, commit := range lastRecent(health.Unhooked, func(u schemas.UnhookedCommit) time.Time { return u.Time }) {
		title := commit.Editor
		if editor := schemas.EditorNamed(commit.Editor); editor != nil {
			title = editor.Title
		}
		c.report(finding.Unhooked, finding.Warning, commit.Editor, commit.Repo,
			fmt.Sprintf("%s made the commit %.12s at %s with git hooks off, so it has no trailer.", title, commit.Commit, stamp(commit.Time)),
			"To add one before you push, run `git commit --amend --no-edit` yourself.")
	}
}

func lastRecent[T any](events []T, when func(T) time.Time) []T {
	events = slices.DeleteFunc(slices.Clone(events), func(event T) bool { return time.Since(when(event)) > recent })
	return events[max(0, len(events)-lastShown):]
}

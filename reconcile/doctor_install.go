package reconcile

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/schemas"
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
	// Having no configuration is no fault, nor is it in a base that waits for its upgrade.
	upgrading := c.checkUpgrades()
	if err != nil && (nowhere == nil || c.Machine.Getenv("X7_CONFIG") != "" || c.here.Root != "" && !upgrading) {
		c.report(finding.BadConfig, finding.Error, finding.X7, dir, "x7's configuration does not load: "+err.Error(), "Correct it; `x7 validate` checks it.")
	} else if err == nil {
		dir = state.Base
	}
	base, installed := c.baseAt(dir)
	if installed {
		c.checkBase(base, state)
	}
	if other := c.checkOtherBases(base.Dir); !installed && state != nil && state.File != "" {
		c.reportUnapplied(state.File, other)
	}
	return c.findings
}

// reportUnapplied is given what another base that covers this repository was applied from, if one does.
func (c *checkup) reportUnapplied(file, applied string) {
	// Naming the file with -f would vouch for one that may have come with a clone.
	message, fix := "This configuration has not been applied on this machine.", "Run `x7 apply` in "+c.Machine.Dir+"."
	if applied != "" {
		ours, _ := os.ReadFile(file) // it has just been loaded
		if theirs, err := os.ReadFile(applied); err == nil && bytes.Equal(ours, theirs) {
			return // a linked worktree's copy
		}
		message = fmt.Sprintf("This configuration has not been applied: the repository is counted from %s.", applied)
		fix = "Bring what you need into that configuration, and apply it."
	}
	c.report(finding.Drift, finding.Warning, finding.X7, file, message, fix)
}

// checkUpgrades looks for bases in reach that are still as the npm package x7-code-line left them.
func (c *checkup) checkUpgrades() (found bool) {
	listed, _ := Bases(c.Machine) // without the list, no base is x7's
	dirs := []string{schemas.RealPath(c.Machine.Dir), cmp.Or(c.here.Root, c.Machine.Home)}
	for base := range schemas.Bases(c.Machine) {
		dirs = append(dirs, base.Dir)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		install, err := readStateFile[schemas.Install](filepath.Join(dir, plainStateDir, schemas.InstallFile))
		if err == nil && install.found.Kind == entry.File && !install.current && !slices.Contains(listed, dir) {
			c.report(finding.NotUpgraded, finding.Warning, finding.X7, install.path,
				fmt.Sprintf("The base %s was installed by x7-code-line, and x7 has not upgraded it.", dir),
				"Run `x7 install --dir PATH` there, with a --dir for each repository that it counts.")
			found = true
		}
	}
	return found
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

// checkOtherBases looks for a base elsewhere that counts this repository, or whose globs would. It
// returns that base's x7.yaml, or its folder if the defaults serve.
func (c *checkup) checkOtherBases(examined string) (found string) {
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
			found = cmp.Or(install.Config, base.Dir)
		}
	}
	return found
}

func (c *checkup) isHere(repo schemas.Repository) bool { return repo.CommonDir == c.here.CommonDir }

func applyAdvice(state *desired.State) string {
	if state == nil || state.File == "" {
		return "Run `x7 apply`."
	}
	return fmt.Sprintf("Run `x7 apply -f %s`.", command.Quote(schemas.POSIX, filepath.ToSlash(state.File)))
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
	if s, err := observeSite(c.Machine, base.Dir); err == nil && s.setAside {
		c.report(finding.LostRecords, finding.Warning, finding.X7, s.store, strings.Join(s.warnings, " "), applyAdvice(state))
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
	for _, message := range missingScripts(c.Machine, state) {
		c.report(finding.MissingProgram, finding.Warning, finding.X7, source, message, "Write the script, or correct its path.")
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

package checkup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/advice"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/diagnosis"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/health"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/launcher"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// checkBase examines an installed base. Its config is nil if the configuration does not load.
func (c *checkup) checkBase(base schemas.Base, config *desired.State) {
	for _, project := range base.Projects {
		repo, exists := c.here, project.GitDir == c.here.CommonDir
		if !exists {
			repo, exists = schemas.RepositoryAt(project.Path)
		}
		// A fresh clone may have taken the path of a deleted one.
		if exists && base.Counts(repo) && !planner.AwaitsJoin(c.options.Machine, base.Dir, repo) {
			c.checkGitHooks(repo)
		}
	}
	if found, err := state.ReadBase(c.options.Machine, base.Dir); err == nil && found.StoreUnusable {
		c.report(finding.LostRecords, finding.Warning, finding.X7, found.StorePath, strings.Join(found.Warnings, " "), applyFix(config))
	}
	if config != nil {
		c.checkConfig(base, config)
	}
	if c.options.Health != nil {
		c.findings = append(c.findings, health.Examine(base, config, c.options.Health)...)
	}
}

// checkGitHooks makes one finding of all the hooks that fail for one cause.
func (c *checkup) checkGitHooks(repo schemas.Repository) {
	inspection, err := githook.Inspect(c.options.Machine, repo)
	if err != nil && !c.isHere(repo) { // For this repository, the scan of git's hooks has reported the error.
		c.report(finding.GitSilent, finding.Warning, finding.Git, repo.Root, "Git's hooks cannot be examined: "+err.Error()+".", "See that `git status` works there.")
	}
	hooksByCause := map[string][]string{}
	for _, problem := range inspection.Problems {
		hooksByCause[problem.Cause] = append(hooksByCause[problem.Cause], problem.Hook)
	}
	for _, problem := range inspection.Problems {
		if hooks := hooksByCause[problem.Cause]; hooks[0] == problem.Hook {
			c.report(finding.NotCalled, finding.Error, finding.Git, problem.Path,
				fmt.Sprintf("In %s, git does not call x7 at %s: %s.", repo.Root, strings.Join(hooks, ", "), problem.Cause),
				strings.ToUpper(problem.Fix[:1])+problem.Fix[1:]+".")
		}
	}
}

// checkConfig compares an installed base with its configuration.
func (c *checkup) checkConfig(base schemas.Base, config *desired.State) {
	source := cmp.Or(config.File, base.Dir)
	if !config.Enabled {
		c.report(finding.SwitchedOff, finding.Warning, finding.X7, source, "x7 is disabled, so commits get no trailer.", "Run `x7 enable`.")
	}
	for _, message := range advice.OnMissingScripts(c.options.Machine, config) {
		c.report(finding.MissingProgram, finding.Warning, finding.X7, source, message, "Write the script, or correct its path.")
	}
	c.findings = append(c.findings, diagnosis.ExamineDeclared(c.options.Machine, config)...)
	var uncountedRoots []string
	repos := config.Repos
	if base.Covers(c.here) && !slices.ContainsFunc(repos, c.isHere) {
		repos = append(slices.Clip(repos), c.here) // At system scope the configuration lists none.
	}
	for _, repo := range repos {
		if cause := planner.WhyUnreached(c.options.Machine, config, base, repo); cause != "" {
			uncountedRoots = append(uncountedRoots, repo.Root)
			c.report(finding.NotReached, finding.Warning, finding.X7, repo.Root,
				fmt.Sprintf("The repos of %s cover %s, but %s, so its commits are not counted.", source, repo.Root, cause), applyFix(config))
		}
	}
	steps, err := c.stepsOfApply(config)
	if err != nil {
		c.report(finding.Drift, finding.Warning, finding.X7, source, "x7 cannot tell whether its installation has drifted: "+err.Error(), "Correct that, then run `x7 plan`.")
		return
	}
	for _, step := range steps {
		alreadyReported := slices.ContainsFunc(uncountedRoots, func(root string) bool { return disk.Within(root, step.Path) })
		switch {
		case step.Why == launcher.Why && step.Action() == journal.Creates:
			c.report(finding.Launcher, finding.Error, finding.X7, step.Path, "The launcher is missing. Every hook of x7's does nothing.", applyFix(config))
		case step.Why != launcher.Why && !alreadyReported:
			c.report(finding.Drift, finding.Warning, editorOfPath(step.Path), step.Path,
				fmt.Sprintf("%s has drifted from the configuration: apply would %s it (%s).", filepath.Base(step.Path), step.Action(), step.Why), applyFix(config))
		}
	}
}

// stepsOfApply returns what `x7 apply` would change now.
func (c *checkup) stepsOfApply(config *desired.State) ([]journal.Step, error) {
	return planner.Drift(planner.Request{Machine: c.options.Machine, Config: config, Executable: c.options.Executable})
}

// applyFix tells the user how to apply the configuration, which may be nil.
func applyFix(config *desired.State) string {
	if config == nil || config.File == "" {
		return "Run `x7 apply`."
	}
	apply := fmt.Sprintf("Run `x7 apply -f %s`", command.Quote(schemas.POSIX, filepath.ToSlash(config.File)))
	if slices.ContainsFunc(config.Editors, func(editor desired.Editor) bool { return editor.Scope == desired.ScopeSystem }) {
		return apply + " with sudo, or as an administrator."
	}
	return apply + "."
}

// editorOfPath returns the name of the editor in whose folder a file lies, or else x7's.
func editorOfPath(path string) string {
	dir := filepath.ToSlash(filepath.Dir(path))
	for _, editor := range schemas.Editors() {
		hooksDir := filepath.ToSlash(filepath.Dir(filepath.Join(editor.Files.Dir, editor.Files.Hooks)))
		if strings.HasSuffix(dir, "/"+hooksDir) {
			return editor.Name
		}
	}
	return finding.X7
}

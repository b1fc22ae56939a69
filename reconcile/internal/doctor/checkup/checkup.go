// Package checkup examines x7's own install: its configuration, its launcher, its git hooks, and
// whether an apply would change anything. It reads files and asks git. It writes nothing.
package checkup

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/launcher"
	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// Options says where to look.
type Options struct {
	Machine schemas.Machine
	// Health asks the runtime about a base. It may be nil.
	Health func(schemas.Base) (schemas.Health, error)
	// Executable is the x7 binary that the launcher should run. It may be empty.
	Executable string
}

// checkup collects the findings about the install that serves one working folder.
type checkup struct {
	options  Options
	here     schemas.Repository // It is zero if the working folder is in no repository.
	findings []finding.Finding
}

// Examine returns the findings about the bases that serve the machine's working folder. There are
// none where x7 is neither configured nor installed.
func Examine(options Options) []finding.Finding {
	m := options.Machine
	c := &checkup{options: options}
	c.here, _ = schemas.FindRepository(m.Dir)
	c.checkLauncher()

	load := desired.Options{Machine: m, ReadOnly: true}
	config, loadErr := desired.Load(load)
	dir, locateErr := desired.Locate(load)
	awaitsUpgrade := c.checkNpmBases()
	// Having no configuration is no fault outside a repository, nor in a base that awaits its upgrade.
	configExpected := locateErr == nil || m.Getenv("X7_CONFIG") != "" || (c.here.Root != "" && !awaitsUpgrade)
	if loadErr == nil {
		dir = config.Base
	} else if configExpected {
		c.reportBadConfig(dir, loadErr)
	}

	if dir == schemas.SystemBase(m) {
		dir = schemas.UserSideOfSystem(m) // That is where this user's repositories and log are.
	}
	base, installed := installedBaseAt(m, dir)
	if installed {
		c.checkBase(base, config)
	}
	appliedFrom := c.checkOtherBases(base.Dir)
	if !installed && config != nil && config.File != "" {
		c.reportUnapplied(config.File, appliedFrom)
	} else if config != nil && !awaitsUpgrade && appliedFrom == "" {
		c.checkIsCounted(config)
	}
	return c.findings
}

func (c *checkup) report(code, severity, editor, file, message, fix string) {
	c.findings = append(c.findings, finding.Finding{Code: code, Severity: severity, Editor: editor, File: file, Message: message, Fix: fix})
}

func (c *checkup) isHere(repo schemas.Repository) bool { return repo.CommonDir == c.here.CommonDir }

func (c *checkup) checkLauncher() {
	path := launcher.Name(c.options.Machine)
	if _, runs := program.Find(c.options.Machine, path); runs || !disk.Exists(path) {
		return
	}
	cause := "is not an executable file"
	if target, err := os.Readlink(path); err == nil {
		cause = "dangles: it links to " + target + ", which is gone or cannot be run"
	}
	c.report(finding.Launcher, finding.Error, finding.X7, path, "The launcher "+cause+". Every hook of x7's does nothing.", "Run `x7 apply`.")
}

// checkNpmBases reports the bases in reach that are still as the npm package x7-code-line left them.
func (c *checkup) checkNpmBases() (found bool) {
	m := c.options.Machine
	list, _ := state.ReadBaseList(m) // Without the list, no base is x7's.
	dirs := []string{schemas.RealPath(m.Dir), cmp.Or(c.here.Root, m.Home)}
	for base := range schemas.Bases(m) {
		dirs = append(dirs, base.Dir)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		install, err := state.ReadFile[schemas.Install](filepath.Join(state.VisibleDir(dir), schemas.InstallFile))
		if err == nil && install.Found.Kind == entry.File && !install.Valid && !slices.Contains(list.Doc.Bases, dir) {
			c.report(finding.NotUpgraded, finding.Warning, finding.X7, install.Path,
				fmt.Sprintf("x7-code-line is installed in %s, and x7 has not upgraded it.", dir),
				"Run `x7 install --dir PATH` there, with a --dir for each repository that it counts.")
			found = true
		}
	}
	return found
}

func installedBaseAt(m schemas.Machine, dir string) (base schemas.Base, installed bool) {
	m.Env = append(slices.Clip(m.Env), schemas.BaseVar+"="+dir)
	for base := range schemas.Bases(m) {
		if base.Dir == dir {
			return base, true
		}
	}
	return schemas.Base{}, false
}

// checkOtherBases examines each base elsewhere that counts this repository, or whose globs would. It
// returns such a base's x7.yaml, or its folder if it uses the defaults, or "" if there is no such base.
func (c *checkup) checkOtherBases(examinedDir string) (appliedFrom string) {
	if c.here.Root == "" {
		return ""
	}
	m := c.options.Machine
	for base := range schemas.Bases(m) {
		if base.Dir == examinedDir {
			continue
		}
		install, err := base.Install(m)
		if err != nil {
			continue
		}
		var config *desired.State
		if install.Config != "" {
			// If the file does not load, the doctor says why when it is run in that base.
			config, _ = desired.Load(desired.Options{Machine: m, File: install.Config, ReadOnly: true})
		}
		if base.Counts(c.here) || (config != nil && slices.ContainsFunc(config.Repos, c.isHere)) {
			c.checkBase(base, config)
			appliedFrom = cmp.Or(install.Config, base.Dir)
		}
	}
	return appliedFrom
}

// checkIsCounted tells a user who has set nothing up for this repository that its commits get no trailer.
func (c *checkup) checkIsCounted(config *desired.State) {
	if c.here.Root == "" {
		return
	}
	_, isCounted := schemas.BaseCounting(c.options.Machine, c.here)
	isDeclared := config.File != "" && slices.ContainsFunc(config.Repos, c.isHere) // Then another finding says why it is not counted.
	if isCounted || isDeclared {
		return
	}
	fix := "To count it, run `x7 init --user && x7 apply`."
	if config.File != "" {
		fix = fmt.Sprintf("To count it, list it under `repos` in %s, and run `x7 apply`.", config.File)
	}
	if !schemas.IsOwnRepository(c.here) {
		fix = "It belongs to another user, and a glob takes in only your own. " + fix
	}
	c.report(finding.NotCounted, finding.Info, finding.X7, c.here.Root, "x7 does not count this repository.", fix)
}

// reportUnapplied reports a configuration that has no base. If another base covers this repository,
// appliedFrom is what that base was applied from.
func (c *checkup) reportUnapplied(file, appliedFrom string) {
	// The fix does not name the file with -f, which would trust a file that may have come with a clone.
	message, fix := "This configuration has not been applied on this machine.", "Run `x7 apply` in "+c.options.Machine.Dir+"."
	if appliedFrom != "" {
		ours, _ := os.ReadFile(file) // The file has just been loaded.
		if theirs, err := os.ReadFile(appliedFrom); err == nil && bytes.Equal(ours, theirs) {
			return // This is a linked worktree's copy of the applied file.
		}
		message = fmt.Sprintf("This configuration has not been applied: the repository is counted from %s.", appliedFrom)
		fix = "Bring what you need into that configuration, and apply it."
	}
	c.report(finding.Drift, finding.Warning, finding.X7, file, message, fix)
}

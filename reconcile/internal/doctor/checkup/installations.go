package checkup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/diagnosis"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/parallel"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// Installation is one base, with what is wrong with it.
type Installation struct {
	Dir      string
	File     string // File is its x7.yaml, or "" if it uses the defaults.
	Hooks    []*survey.Hook
	Findings []finding.Finding
}

// ExamineAll examines the machine's installation and each of the user's, from any folder. Drift, a missing script
// and a switched-off hook are errors here, because a script that watches machines reads only the exit status.
// The findings that it returns beside the installations concern them all.
func ExamineAll(options Options) ([]Installation, []finding.Finding) {
	shared := &checkup{options: options}
	shared.checkLauncher()
	list, err := state.ReadBaseList(options.Machine)
	if err != nil || (list.Exists() && !list.Valid) {
		shared.report(finding.LostRecords, finding.Error, finding.X7, schemas.BaseListPath(options.Machine),
			"The list of your installations cannot be read, so hooks may not find them.", "Run `x7 apply` for each of your x7.yaml files.")
	}
	dirs, userSide := list.Doc.Bases, schemas.UserSideOfSystem(options.Machine)
	if _, hasSystem := schemas.OpenBase(options.Machine, userSide); hasSystem && !slices.Contains(dirs, userSide) {
		dirs = append([]string{userSide}, dirs...)
	}
	var installations []Installation
	for _, dir := range dirs {
		installations = append(installations, examineInstallation(options, dir))
	}
	return installations, shared.findings
}

func examineInstallation(options Options, dir string) Installation {
	options.Machine.Dir = dir
	c := &checkup{options: options}
	found := Installation{Dir: dir}
	base, installed := schemas.OpenBase(options.Machine, dir)
	if !installed {
		c.report(finding.LostRecords, finding.Warning, finding.X7, dir, "x7 was applied to this folder, and its records there are gone.",
			"If you have moved it, run `x7 apply` in the new place. If you have deleted it, nothing needs doing.")
		found.Findings = c.findings
		return found
	}
	install, _ := base.Install(options.Machine) // If it cannot be read, loading the configuration says why.
	found.File = install.Config
	config := c.loadApplied(base, install.Config)
	c.checkBase(base, config)
	if config != nil {
		found.Hooks = c.checkEditors(config)
	}
	for _, f := range c.findings {
		if failsHealthCheck(f) {
			f.Severity = finding.Error
		}
		found.Findings = append(found.Findings, f)
	}
	return found
}

// loadApplied returns the configuration that a base was applied from. If that no longer serves, it reports why
// and returns nil.
func (c *checkup) loadApplied(base schemas.Base, file string) *desired.State {
	m, wantedBase := c.options.Machine, base.Dir
	if base.Dir == schemas.UserSideOfSystem(m) {
		wantedBase = schemas.SystemBase(m)
		if _, err := schemas.ReadSystemCoverage(m); errors.Is(err, fs.ErrNotExist) {
			c.report(finding.Drift, finding.Warning, finding.X7, base.Dir,
				"The machine's installation has been taken out, and its git hooks are still in your repositories.", "Run `x7 apply --all`.")
			return nil
		}
	}
	config, err := desired.Load(desired.Options{Machine: m, File: file, Base: base.Dir, ReadOnly: true})
	if err != nil {
		c.reportBadConfig(cmp.Or(file, base.Dir), err)
		return nil
	}
	if config.Base != wantedBase {
		c.report(finding.Drift, finding.Warning, finding.X7, config.File,
			fmt.Sprintf("This configuration was applied to %s, and now keeps its state in %s.", wantedBase, config.Base),
			"Run `x7 destroy` in the first of those folders, and apply the file again.")
		return nil
	}
	return config
}

// failsHealthCheck reports whether a warning means that something which x7.yaml asks for does not happen.
func failsHealthCheck(f finding.Finding) bool {
	switch f.Code {
	case finding.Drift, finding.NotReached, finding.LostRecords:
		return true
	case finding.MissingProgram, finding.CannotStart:
		return f.Editor == finding.X7 // In an editor's file, it is a warning only if the command has a fallback.
	case finding.SwitchedOff:
		return f.Editor == finding.X7 || f.Hook != "" // Any other switch is a warning only if it stops no hook.
	}
	return false
}

// editorStart is a configured editor, and a folder in which it should load the configuration's hooks.
type editorStart struct {
	editor desired.Editor
	dir    string
}

func editorStarts(config *desired.State) []editorStart {
	var starts []editorStart
	for _, editor := range config.Editors {
		if editor.Scope == desired.ScopeBase || len(config.Repos) == 0 {
			starts = append(starts, editorStart{editor, config.Base})
			continue
		}
		for _, repo := range config.Repos {
			starts = append(starts, editorStart{editor, repo.Root})
		}
	}
	return starts
}

// checkEditors surveys each configured editor wherever it should load the hooks. It keeps what concerns the
// files of the configured scope, so that a fault in some project's own hooks does not count against the machine.
func (c *checkup) checkEditors(config *desired.State) []*survey.Hook {
	starts := editorStarts(config)
	surveys, _ := parallel.Map(starts, nil, func(start editorStart) (*survey.Survey, error) { // No call fails.
		m := c.options.Machine
		m.Dir = start.dir
		return diagnosis.Examine(m, schemas.EditorNamed(start.editor.Name)), nil
	})
	var hooks []*survey.Hook
	for i, s := range surveys {
		isConfigured := func(source *survey.Source) bool { return isOfScope(source, starts[i].editor.Scope) }
		own := slices.DeleteFunc(s.Hooks, func(h *survey.Hook) bool { return !isConfigured(h.Source) })
		hooks = append(hooks, own...)
		for _, f := range s.Report.Findings {
			isInOwnFile := slices.ContainsFunc(s.Sources, func(source *survey.Source) bool { return source.Path == f.File && isConfigured(source) })
			stopsOwnHook := f.Hook == "" && slices.ContainsFunc(own, func(h *survey.Hook) bool { return h.StoppedBy == f.Code })
			if f.Code == finding.MissingProgram && isAboutCallOfX7(f, own, config) {
				f.Severity = finding.Error // The call's fallback only keeps the editor going.
			}
			if isInOwnFile || stopsOwnHook || f.Code == finding.SwitchedOff {
				c.findings = append(c.findings, f)
			}
		}
	}
	return hooks
}

func isAboutCallOfX7(f finding.Finding, hooks []*survey.Hook, config *desired.State) bool {
	return slices.ContainsFunc(hooks, func(h *survey.Hook) bool {
		_, callsX7 := command.Recognise(h.Command, config.Binary)
		return callsX7 && h.ID == f.Hook && h.Source.Path == f.File
	})
}

func isOfScope(source *survey.Source, scope desired.Scope) bool {
	if source.Scope == survey.ProjectScope || source.Scope == survey.LocalScope {
		return scope == desired.ScopeBase || scope == desired.ScopeRepos
	}
	return source.Scope == string(scope)
}

func (c *checkup) reportBadConfig(file string, err error) {
	c.report(finding.BadConfig, finding.Error, finding.X7, file, fmt.Sprintf("x7's configuration does not load: %v", err), "Correct it; `x7 validate` checks it.")
}

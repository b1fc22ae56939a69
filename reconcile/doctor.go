package reconcile

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/checkup"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/diagnosis"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/health"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/schemas"
)

// DiagnoseOptions says where to look.
type DiagnoseOptions struct {
	Machine schemas.Machine // its Dir is where the editors would start
	Editor  string          // an editor's name or "git"; "" for all, and for x7's own install
	// Health asks the runtime about a base. Without it, nothing is said of calls and faults.
	Health func(schemas.Base) (schemas.Health, error)
	// Executable is as in PlanOptions.
	Executable string
	// All examines every installation, in the folders that it serves, in place of Machine's working folder.
	// Drift, a missing script and a switched-off hook are then errors.
	All bool
	// InstalledOnly leaves out what matters only once an editor is installed, such as its trust, if it is not.
	InstalledOnly bool
}

// Diagnosis is what the doctor has found.
type Diagnosis struct {
	Hooks    []FoundHook `json:"hooks"`
	Findings []Finding   `json:"findings"` // the gravest first
	// Installations is set only with DiagnoseOptions.All.
	Installations []InstallationHealth `json:"installations,omitzero"`
}

// InstallationHealth is the verdict on what apply has put in for one configuration.
type InstallationHealth struct {
	Folder  string `json:"folder"`
	Config  string `json:"config"`  // Config is the x7.yaml, or "" if the defaults serve.
	Healthy bool   `json:"healthy"` // It is false if one of its findings is an error.
}

// FoundHook is one handler of an editor, or one hook of git.
type FoundHook struct {
	ID      string `json:"id"` // SCOPE:EVENT:GROUP:HANDLER; unique within a file
	Editor  string `json:"editor"`
	File    string `json:"file"`
	Line    int    `json:"line"` // 0 for the file as a whole
	Event   string `json:"event"`
	Matcher string `json:"matcher"`
	Type    string `json:"type"`
	Command string `json:"command"`
	// Trust is trusted, untrusted or modified; "" if the editor does not have single hooks reviewed.
	Trust string `json:"trust"`
	// StoppedBy is the code of the first finding that keeps it from running; "" if none does.
	StoppedBy string `json:"stopped_by"`
	// State says the same in a few words for people, such as "ok" or "not trusted".
	State string `json:"state"`
}

// Finding is one reason why a hook does not run, or runs other than its author meant.
type Finding struct {
	Code     string `json:"code"`     // docs/doctor.md lists them
	Severity string `json:"severity"` // error, warning or info
	Editor   string `json:"editor"`   // an editor's name, "git" or "x7"
	File     string `json:"file"`
	Line     int    `json:"line"` // 0 for the file as a whole
	Hook     string `json:"hook"` // a hook's id; "" if it is about more than one
	Message  string `json:"message"`
	Fix      string `json:"fix"`
}

// Diagnose finds the hooks that apply in a folder, and says why any would not run. It runs none and
// writes nothing. A fault in the user's files is a finding; an error means that the options are wrong.
func Diagnose(options DiagnoseOptions) (*Diagnosis, error) {
	m, only := options.Machine, strings.ToLower(options.Editor)
	editors, err := doctorEditors(m, only, finding.Git)
	if err != nil {
		return nil, err
	}
	d := &Diagnosis{Hooks: []FoundHook{}, Findings: []Finding{}}
	install := checkup.Options{Machine: m, Health: options.Health, Executable: options.Executable}
	if options.All {
		d.addInstallations(install, only)
	} else {
		d.addEditors(m, editors)
		if only == "" || only == finding.Git {
			d.addGit(m)
		}
		d.addFindings(checkup.Examine(install), only)
	}
	if options.InstalledOnly {
		d.dropWhatAwaitsInstall(m)
	}
	d.Findings = withoutRepeats(gravestFirst(d.Findings))
	return d, nil
}

func (d *Diagnosis) addEditors(m schemas.Machine, editors []*schemas.Editor) {
	for _, editor := range editors {
		s := diagnosis.Examine(m, editor)
		for _, h := range s.Hooks {
			d.Hooks = append(d.Hooks, foundHook(h))
		}
		d.addFindings(s.Report.Findings, "")
	}
}

func (d *Diagnosis) addGit(m schemas.Machine) {
	repo, inRepo := schemas.FindRepository(m.Dir)
	if !inRepo {
		return
	}
	hooks, findings := diagnosis.ExamineGit(m, repo)
	for _, h := range hooks {
		d.Hooks = append(d.Hooks, FoundHook{
			ID: h.ID, Editor: finding.Git, File: h.File, Event: h.Event, Type: survey.CommandType, Command: h.Command,
			StoppedBy: h.StoppedBy, State: finding.InWords(h.StoppedBy),
		})
	}
	d.addFindings(findings, "")
}

func (d *Diagnosis) addInstallations(options checkup.Options, only string) {
	installations, shared := checkup.ExamineAll(options)
	d.addFindings(shared, only)
	d.Installations = []InstallationHealth{}
	isListed := map[FoundHook]bool{}
	for _, found := range installations {
		isFaulty := slices.ContainsFunc(found.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
		d.Installations = append(d.Installations, InstallationHealth{Folder: found.Dir, Config: found.File, Healthy: !isFaulty})
		d.addFindings(found.Findings, only)
		for _, h := range found.Hooks {
			if hook := foundHook(h); !isListed[hook] && (only == "" || hook.Editor == only) {
				isListed[hook] = true
				d.Hooks = append(d.Hooks, hook)
			}
		}
	}
}

// addFindings adds the findings about one editor, or all of them if only is "".
func (d *Diagnosis) addFindings(findings []finding.Finding, only string) {
	for _, f := range findings {
		if only == "" || f.Editor == only {
			d.Findings = append(d.Findings, Finding(f))
		}
	}
}

// dropWhatAwaitsInstall drops the findings that say no more than that an absent editor has not been used.
// A fault in its files stays, because a teammate may have the editor.
func (d *Diagnosis) dropWhatAwaitsInstall(m schemas.Machine) {
	isAbsent := map[string]bool{}
	for _, editor := range schemas.Editors() {
		isAbsent[editor.Name] = !survey.IsInstalled(m, editor)
	}
	d.Findings = slices.DeleteFunc(d.Findings, func(f Finding) bool {
		awaitsUse := f.Code == finding.NeedsTrust || f.Code == finding.InteractivePath || health.SaysNeverCalled(finding.Finding(f))
		return awaitsUse && isAbsent[f.Editor]
	})
	for i, hook := range d.Hooks {
		if isAbsent[hook.Editor] && (hook.StoppedBy == "" || hook.StoppedBy == finding.NeedsTrust) {
			d.Hooks[i].State = "editor not installed"
		}
	}
}

// withoutRepeats keeps the first finding of each cause. One broken launcher stops every hook of x7's, and one file
// that serves many folders may wait for trust in each.
func withoutRepeats(findings []Finding) []Finding {
	isSaid := map[Finding]bool{}
	return slices.DeleteFunc(findings, func(cause Finding) bool {
		switch cause.Code {
		case finding.Launcher:
			cause = Finding{Code: cause.Code}
		case finding.NeedsTrust:
			cause.Message = ""
		}
		isRepeat := isSaid[cause]
		isSaid[cause] = true
		return isRepeat
	})
}

func gravestFirst(findings []Finding) []Finding {
	severities := []string{finding.Error, finding.Warning, finding.Info}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity))
	})
	return findings
}

// doctorEditors checks the folder and the name that the user gave, and returns the editors meant.
// The other names are valid too, and mean none.
func doctorEditors(m schemas.Machine, name string, others ...string) ([]*schemas.Editor, error) {
	if info, err := os.Stat(m.Dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", m.Dir)
	}
	if editor := schemas.EditorNamed(name); editor != nil {
		return []*schemas.Editor{editor}, nil
	} else if name == "" {
		return schemas.Editors(), nil
	} else if slices.Contains(others, name) {
		return nil, nil
	}
	var names []string
	for _, editor := range schemas.Editors() {
		names = append(names, editor.Name)
	}
	return nil, fmt.Errorf("unknown editor %q: use one of %s", name, strings.Join(append(names, others...), ", "))
}

func foundHook(h *survey.Hook) FoundHook {
	state := finding.InWords(h.StoppedBy)
	if h.StoppedBy == finding.NeedsTrust && h.Trust == survey.Modified {
		state = "changed since trusted"
	}
	return FoundHook{
		ID: h.ID, Editor: h.Workspace.Editor.Name, File: h.Source.Path, Line: h.Source.Line(h.Handler), Event: h.Event,
		Matcher: h.WrittenMatcher().Text(), Type: h.Type, Command: h.Command, Trust: h.Trust, StoppedBy: h.StoppedBy,
		State: state,
	}
}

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
}

// Diagnosis is what the doctor has found.
type Diagnosis struct {
	Hooks    []FoundHook `json:"hooks"`
	Findings []Finding   `json:"findings"` // the gravest first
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
	var found []finding.Finding
	for _, editor := range editors {
		s := diagnosis.Examine(m, editor)
		for _, h := range s.Hooks {
			d.Hooks = append(d.Hooks, foundHook(h))
		}
		found = append(found, s.Report.Findings...)
	}
	if repo, ok := schemas.FindRepository(m.Dir); ok && (only == "" || only == finding.Git) {
		hooks, findings := diagnosis.ExamineGit(m, repo)
		for _, h := range hooks {
			d.Hooks = append(d.Hooks, FoundHook{
				ID: h.ID, Editor: finding.Git, File: h.File, Event: h.Event, Type: survey.CommandType, Command: h.Command, StoppedBy: h.StoppedBy,
			})
		}
		found = append(found, findings...)
	}
	for _, f := range append(found, checkup.Examine(checkup.Options{Machine: m, Health: options.Health, Executable: options.Executable})...) {
		if only == "" || f.Editor == only {
			d.Findings = append(d.Findings, Finding(f))
		}
	}
	severities := []string{finding.Error, finding.Warning, finding.Info}
	slices.SortStableFunc(d.Findings, func(a, b Finding) int {
		return cmp.Compare(slices.Index(severities, a.Severity), slices.Index(severities, b.Severity))
	})
	// One broken launcher stops every hook of x7's, and is said once.
	launchers := 0
	d.Findings = slices.DeleteFunc(d.Findings, func(f Finding) bool {
		if f.Code == finding.Launcher {
			launchers++
		}
		return f.Code == finding.Launcher && launchers > 1
	})
	return d, nil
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
	return FoundHook{
		ID: h.ID, Editor: h.Workspace.Editor.Name, File: h.Source.Path, Line: h.Source.Line(h.Handler), Event: h.Event,
		Matcher: h.WrittenMatcher().Text(), Type: h.Type, Command: h.Command, Trust: h.Trust, StoppedBy: h.StoppedBy,
	}
}

package survey

import (
	"cmp"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// Report collects the findings about one editor.
type Report struct {
	Findings []finding.Finding

	editor string
}

// AddForHook adds a finding about a hook, placed at one of its values or else at its handler.
// An error also marks the hook as stopped.
func (r *Report) AddForHook(h *Hook, at *jsonedit.Node, code, severity, message, fix string) {
	r.addAtValue(h.Source, cmp.Or(at, h.Handler), code, severity, message, fix)
	r.Findings[len(r.Findings)-1].Hook = h.ID
	if severity == finding.Error {
		h.Stop(code)
	}
}

// addSwitchOfHook adds a warning about a setting that turns one hook off.
func (r *Report) addSwitchOfHook(h *Hook, at setting, message, fix string) {
	r.addAtValue(at.source, at.value, finding.SwitchedOff, finding.Warning, message, fix)
	r.Findings[len(r.Findings)-1].Hook = h.ID
}

func (r *Report) addAtValue(source *Source, at *jsonedit.Node, code, severity, message, fix string) {
	r.addAtLine(source.Path, source.Line(at), code, severity, message, fix)
}

func (r *Report) addAtLine(path string, line int, code, severity, message, fix string) {
	r.Findings = append(r.Findings, finding.Finding{
		Code: code, Severity: severity, Editor: r.editor, File: path, Line: line, Message: message, Fix: fix,
	})
}

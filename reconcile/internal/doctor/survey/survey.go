// Package survey reads hooks as one editor would if it started in a folder: which files it opens,
// which of them it drops, which hooks it finds there, and which of those are off or untrusted.
//
// It reads files, writes none and starts no program. All that it knows of an editor comes from
// that editor's description.
package survey

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Survey is one editor's view from Machine.Dir.
type Survey struct {
	Machine schemas.Machine
	Editor  *schemas.Editor
	Conduct schemas.Conduct
	Repo    schemas.Repository // zero outside one
	Project string             // the folder that the editor takes for the project

	Sources  []*Source // those that exist, the weakest first
	Hooks    []*Hook
	Findings []finding.Finding

	top string // the highest folder whose files load, where more than one's do
}

// The scopes, with which a hook's id starts.
const (
	User    = "user"
	Project = "project"
	Local   = "local"
)

// Source is one file that the editor opens.
type Source struct {
	Path   string
	Scope  string
	Folder string         // the project folder that it serves; "" for the user's
	Plugin string         // the name of the plugin that it belongs to, if any
	Root   *jsonedit.Node // nil if the file is empty or cannot be parsed
	Hooks  []*Hook
	// Dropped is the code of the first finding for which the editor ignores the file.
	Dropped string

	settingsOnly, hooksOnly bool
	tomlLines               []int // for a TOML file: the line that each line of Root comes from
}

// Line returns the line of the file on which a value starts.
func (s *Source) Line(n *jsonedit.Node) int {
	switch {
	case n == nil:
		return 0
	case s.isTOML():
		return s.tomlLines[n.Line()-1]
	}
	return n.Line()
}

// Take surveys one editor.
func Take(m schemas.Machine, editor *schemas.Editor) *Survey {
	s := newSurvey(m, editor)
	s.findSources()
	for _, source := range s.Sources {
		s.load(source)
		s.Hooks = append(s.Hooks, source.Hooks...)
	}
	s.checkPlaces()
	distrusted := s.checkFolderTrust()
	for _, source := range s.Sources {
		if source.Dropped != "" && s.fatal(source) && (s.Conduct.Loading.Fatal || !slices.Contains(distrusted, source)) {
			s.stopAll(source.Dropped, everyHook)
		}
	}
	s.checkSwitches(distrusted)
	s.checkReviews(distrusted)
	return s
}

func newSurvey(m schemas.Machine, editor *schemas.Editor) *Survey {
	m.Dir = schemas.RealPath(m.Dir)
	s := &Survey{Machine: m, Editor: editor, Conduct: editor.Conduct(), Project: m.Dir}
	s.Repo, _ = schemas.FindRepository(m.Dir)
	return s
}

// Report adds a finding about a hook, at one of its values. An error also marks the hook as stopped.
func (s *Survey) Report(h *Hook, at *jsonedit.Node, code, severity, message, fix string) {
	s.report(h.Source, cmp.Or(at, h.Handler), code, severity, message, fix)
	s.Findings[len(s.Findings)-1].Hook = h.ID
	if severity == finding.Error {
		h.Stop(code)
	}
}

func (s *Survey) report(source *Source, at *jsonedit.Node, code, severity, message, fix string) {
	s.reportLine(source.Path, source.Line(at), code, severity, message, fix)
}

func (s *Survey) reportLine(path string, line int, code, severity, message, fix string) {
	s.Findings = append(s.Findings, finding.Finding{
		Code: code, Severity: severity, Editor: s.Editor.Name, File: path, Line: line, Message: message, Fix: fix,
	})
}

// drop reports a cause for which the editor ignores a whole file.
func (s *Survey) drop(source *Source, line int, code, cause, fix string) {
	effect := " ignores the whole file: "
	if s.fatal(source) {
		effect = " does not start with this file: "
	}
	s.reportLine(source.Path, line, code, finding.Error, s.Editor.Title+effect+cause+".", fix)
	source.Dropped = cmp.Or(source.Dropped, code)
}

// fatal reports whether a fault in this file costs the editor its whole configuration.
func (s *Survey) fatal(source *Source) bool { return s.Conduct.Loading.Fatal || source.isTOML() }

func (s *Source) isTOML() bool { return filepath.Ext(s.Path) == ".toml" }

// stopAll marks the hooks that pass a test as stopped, and returns them.
func (s *Survey) stopAll(code string, test func(*Hook) bool) []*Hook {
	hooks := slices.DeleteFunc(slices.Clone(s.Hooks), func(h *Hook) bool { return !test(h) })
	for _, h := range hooks {
		h.Stop(code)
	}
	return hooks
}

func everyHook(*Hook) bool { return true }

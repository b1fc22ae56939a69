// Package survey reads hooks as one editor would if it started in a folder: which files it opens,
// which of them it drops, which hooks it finds there, and which of those are off or untrusted.
// Take lists the steps.
//
// It reads files, writes none and starts no program. All that it knows of an editor comes from
// that editor's description.
package survey

import (
	"github.com/x7-code-line/x7/schemas"
)

// Survey is what one editor finds when it starts in a folder.
type Survey struct {
	Workspace *Workspace
	Sources   []*Source // Sources are the files that exist, the weakest first.
	Hooks     []*Hook
	Report    *Report
}

// Take surveys one editor that starts in m.Dir.
func Take(m schemas.Machine, editor *schemas.Editor) *Survey {
	workspace := newWorkspace(m, editor)
	s := &Survey{Workspace: workspace, Sources: workspace.findSources(), Report: &Report{editor: editor.Name}}
	for _, source := range s.Sources {
		fileLoader{workspace: workspace.forSource(source), source: source, report: s.Report}.load()
		s.Hooks = append(s.Hooks, source.Hooks...)
	}
	reportStrayHooks(s)
	reportMixedLayers(s)
	checkHiddenEvents(s)
	checkFolderTrust(s)
	checkFatalFaults(s)
	checkSwitches(s)
	checkReplacedOverride(s)
	checkReviews(s)
	return s
}

// checkFatalFaults stops every hook if a dropped file costs the editor its whole configuration.
func checkFatalFaults(s *Survey) {
	for _, source := range s.Sources {
		isOpened := s.Workspace.Conduct.Loading.Fatal || !source.awaitsTrust
		if source.DroppedBy != "" && isOpened && s.Workspace.faultIsFatal(source, source.DroppedBy) {
			stopHooks(s.Hooks, source.DroppedBy, everyHook)
		}
	}
}

// stopHooks marks the hooks that pass a test as stopped by a finding's code, and returns them.
func stopHooks(hooks []*Hook, code string, test func(*Hook) bool) []*Hook {
	var stopped []*Hook
	for _, h := range hooks {
		if test(h) {
			h.Stop(code)
			stopped = append(stopped, h)
		}
	}
	return stopped
}

func everyHook(*Hook) bool { return true }

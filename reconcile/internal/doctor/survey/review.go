package survey

import (
	"fmt"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// An editor that has the user review each hook gives it one of these states.
const (
	Trusted   = "trusted"
	Untrusted = "untrusted"
	Modified  = "modified"
)

// checkReviews works out each hook's Trust from the user's record, and stops those that are not approved.
func checkReviews(s *Survey) {
	review, title := s.Workspace.Conduct.Review, s.Workspace.Editor.Title
	if review == nil {
		return
	}
	record := s.Workspace.readUserTOML()
	entries := map[string]*jsonedit.Node{}
	for _, entry := range conform.At(record.Root, review.State).Children() {
		entries[strings.TrimSpace(entry.Key())] = entry
	}
	for _, source := range s.Sources {
		if source.Scope == SystemScope {
			continue // An administrator's hooks need no review.
		}
		var untrusted []*Hook
		for _, h := range source.Hooks {
			entry := entries[source.Path+":"+snakeCase(h.Event)+":"+h.position]
			h.Trust = trustOf(h, entry.Member("trusted_hash"))
			if h.StoppedBy != "" {
				continue
			}
			switch enabled := entry.Member("enabled"); {
			case enabled.JSON() == "false":
				h.Stop(finding.SwitchedOff)
				s.Report.addSwitchOfHook(h, setting{record, enabled},
					fmt.Sprintf("enabled is false, so %s skips %s in %s.", title, h.ID, source.Path), review.Remedy)
			case h.Trust == Modified:
				h.Stop(finding.NeedsTrust)
				s.Report.AddForHook(h, h.Handler, finding.NeedsTrust, finding.Warning,
					title+" skips this hook: it was modified after it was trusted, or took the place of a trusted one.", review.Remedy)
			case h.Trust == Untrusted:
				h.Stop(finding.NeedsTrust)
				untrusted = append(untrusted, h)
			}
		}
		reportUntrusted(s, untrusted)
	}
}

func trustOf(h *Hook, approvedHash *jsonedit.Node) string {
	switch {
	case approvedHash.Kind() != jsonedit.String || h.Source.awaitsTrust:
		return Untrusted
	case approvedHash.Text() == reviewHash(h):
		return Trusted
	}
	return Modified
}

// reportUntrusted makes one finding for all of a file's new hooks.
func reportUntrusted(s *Survey, hooks []*Hook) {
	if len(hooks) == 0 {
		return
	}
	var ids []string
	for _, h := range hooks {
		ids = append(ids, h.ID)
	}
	s.Report.addAtValue(hooks[0].Source, hooks[0].Handler, finding.NeedsTrust, finding.Warning,
		fmt.Sprintf("%s skips a hook until you trust it. Untrusted: %s.", s.Workspace.Editor.Title, strings.Join(ids, ", ")),
		s.Workspace.Conduct.Review.Remedy)
}

package survey

import (
	"fmt"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
)

// checkHiddenEvents stops the hooks whose event also stands in the overriding file of their folder.
func checkHiddenEvents(s *Survey) {
	for _, source := range s.Sources {
		if source.hides == nil || source.DroppedBy != "" {
			continue
		}
		for _, event := range s.Workspace.eventsOf(source.hides).Children() {
			isHidden := func(h *Hook) bool { return h.Event == event.Key() && source.Root.Member(h.Event) != nil }
			stopped := stopHooks(source.hides.Hooks, finding.NotLoaded, isHidden)
			if len(stopped) > 0 {
				s.Report.addAtValue(source.hides, event, finding.NotLoaded, finding.Error,
					fmt.Sprintf("%s skips these hooks, because %s has the event %s too.", s.Workspace.Editor.Title, source.Path, event.Key()),
					"Move them to that file. `x7 apply` moves x7's own.")
			}
		}
	}
}

package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/schemas"
)

// OnPortableHooks says which of a script's answers an editor cannot honour, where Claude Code can.
// x7 cannot know what a script will answer, so each event gets one warning for all of its hooks.
func OnPortableHooks(config *desired.State) []string {
	var warnings []string
	for _, event := range schemas.PortableEvents() {
		var hooks []string
		var editors []*schemas.Editor
		for _, hook := range config.Hooks {
			if hook.Portable == nil || !slices.Contains(hook.Events, desired.Event{Name: string(event)}) {
				continue
			}
			hooks = append(hooks, fmt.Sprintf("%q", hook.Name))
			editors = append(editors, editorsWithEvent(config, hook, event)...)
		}
		if sentences := limitsOn(event, editors); len(sentences) > 0 {
			warnings = append(warnings, fmt.Sprintf("On %s (%s): %s.", event, strings.Join(hooks, ", "), strings.Join(sentences, "; ")))
		}
	}
	return warnings
}

func editorsWithEvent(config *desired.State, hook desired.Hook, event schemas.Event) []*schemas.Editor {
	var editors []*schemas.Editor
	for _, configured := range config.Editors {
		editor := schemas.EditorNamed(configured.Name)
		getsHook := len(hook.Editors) == 0 || slices.Contains(hook.Editors, editor.Name)
		if getsHook && len(editor.Events.Portable[event]) > 0 && editor.Translation != nil {
			editors = append(editors, editor)
		}
	}
	return editors
}

// limitsOn returns a clause for each limit that some of the editors have on an event.
func limitsOn(event schemas.Event, editors []*schemas.Editor) []string {
	var limits []string
	titles := map[string][]string{}
	for _, editor := range editors {
		for _, limit := range editor.Translation().Limits(event) {
			if titles[limit] == nil {
				limits = append(limits, limit)
			}
			if !slices.Contains(titles[limit], editor.Title) {
				titles[limit] = append(titles[limit], editor.Title)
			}
		}
	}
	clauses := make([]string, len(limits))
	for i, limit := range limits {
		clauses[i] = strings.Join(titles[limit], ", ") + " " + limit
	}
	return clauses
}

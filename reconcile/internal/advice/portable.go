package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/program"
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

// onMissingProgram warns if a portable hook's command starts with ./ or ../, and that program cannot be run.
func onMissingProgram(m schemas.Machine, hook desired.Hook) string {
	if hook.Portable == nil || hook.RunOn[m.OS] != "" {
		return ""
	}
	written := relativeScript(hook.Run, hook.Portable.ConfigDir)
	isRelative := strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../")
	if !isRelative || !strings.HasPrefix(strings.TrimLeft(hook.Run, ` "'`), written) {
		return ""
	}
	effect := "does nothing"
	if hook.Portable.DenyOnError {
		effect = "denies everything"
	}
	path := filepath.Join(hook.Portable.ConfigDir, written)
	_, runs := program.Find(m, path)
	switch {
	case !disk.Exists(path):
		return fmt.Sprintf("The hook %q %s until %s exists.", hook.Name, effect, path)
	case !runs && m.OS != "windows":
		return fmt.Sprintf("The hook %q %s until %s is executable: use chmod +x.", hook.Name, effect, path)
	}
	return ""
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
		own := editor.Translation().Limits(event)
		if cutOff := editor.Shape.CutOff; cutOff > 0 {
			own = append(own, fmt.Sprintf("waits only %v for a hook", cutOff))
		}
		for _, limit := range own {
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
		if len(titles[limit]) > 1 && !strings.HasPrefix(limit, "cannot") {
			clauses[i] = "each of " + clauses[i] // The limit's verb is in the singular.
		}
	}
	return clauses
}

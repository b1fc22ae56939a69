package editorfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// File is one of an editor's files, and what x7 wants in it.
type File struct {
	Editor *schemas.Editor
	Name   string // Name is a slash-separated path under the editor's folder.
	Want   Want

	// OSSpecific holds the commands that suit only this OS, which deserve a warning in a tracked file.
	OSSpecific []string
	// LocalPath holds the commands and settings with a path of this machine, which a tracked file must not get.
	LocalPath []string
}

// declaredHook is a hook of x7.yaml, or a counting hook in the same terms.
type declaredHook struct {
	desired.Hook
	counting string        // A counting hook runs this command of x7's.
	portable *portableCall // A portable hook runs this.
}

// renderer works out what one editor should have.
type renderer struct {
	machine schemas.Machine
	state   *desired.State
	editor  *schemas.Editor
	paths   pathSpeller

	hooksFile File
	warnings  []string
}

// Render returns the files in which something is wanted for one editor, the hooks file first.
func Render(m schemas.Machine, state *desired.State, editor desired.Editor) (files []File, warnings []string, err error) {
	e := schemas.EditorNamed(editor.Name)
	if e == nil {
		return nil, nil, fmt.Errorf("%q is not an editor that x7 knows", editor.Name)
	}
	if editor.Scope == desired.ScopeSystem {
		e = e.AtSystemScope()
	}
	r := &renderer{
		machine: m, state: state, editor: e,
		paths:     pathSpeller{home: m.Home, state: state, scope: editor.Scope},
		hooksFile: File{Editor: e, Name: HooksFile(editor)},
	}
	for _, h := range r.allHooks() {
		if err := r.addHook(h); err != nil {
			if h.counting == "" {
				err = fmt.Errorf("hook %q: %w", h.Name, err)
			}
			return nil, nil, r.inConfig(err)
		}
	}

	files = []File{r.hooksFile}
	if len(r.hooksFile.Want.Hooks) > 0 {
		files[0].Want.Binary = state.Binary
		files = append(files, File{Editor: e, Name: e.Files.Manifest, Want: Want{Required: e.Files.ManifestJSON, Owned: true}})
	}
	files, err = r.withSettings(files, string(editor.Settings))
	if err != nil {
		return nil, nil, r.inConfig(err)
	}
	return slices.DeleteFunc(files, func(f File) bool { return f.Want.Empty() }), r.warnings, nil
}

// HooksFile returns the Name of the File that takes a known editor's hooks.
func HooksFile(editor desired.Editor) string {
	files := schemas.EditorNamed(editor.Name).Files
	if editor.Scope == desired.ScopeSystem {
		return files.System.Hooks
	}
	if editor.Local && editor.Scope != desired.ScopeUser {
		return cmp.Or(files.Local, files.Hooks)
	}
	return files.Hooks
}

// inConfig names the configuration file in an error.
func (r *renderer) inConfig(err error) error {
	if r.state.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", r.state.File, err)
}

func (r *renderer) warn(message string, args ...any) {
	warning := fmt.Sprintf(message, args...)
	if !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

// withSettings adds the declared settings to the hooks file, or to a file of their own.
func (r *renderer) withSettings(files []File, settings string) ([]File, error) {
	value, names := jsonedit.Value(settings), r.editor.Files
	if value.Last() == nil {
		return files, nil
	}
	if names.Settings == "" {
		return nil, fmt.Errorf("%s has no JSON settings file for `settings:` to go into: remove that key", r.editor.Title)
	}
	if r.paths.scope == desired.ScopeUser {
		names.Settings = cmp.Or(names.UserSettings, names.Settings)
	}
	file := &files[0]
	if names.Settings != names.Hooks {
		files = append(files, File{Editor: r.editor, Name: names.Settings})
		file = &files[len(files)-1]
	}
	file.Want.Settings = settings
	file.LocalPath = append(file.LocalPath, r.paths.localStrings(value)...)
	return files, nil
}

// allHooks returns the counting hooks, if anything is counted, and then the declared ones.
func (r *renderer) allHooks() []declaredHook {
	var hooks []declaredHook
	count := func(verb string, event desired.Event, tools ...schemas.ToolKind) {
		timeout := r.editor.CountingTimeout()
		hooks = append(hooks, declaredHook{Hook: desired.Hook{Events: []desired.Event{event}, Tools: tools, Timeout: timeout}, counting: verb})
	}
	if r.state.Counts() {
		writers := []schemas.ToolKind{schemas.EditTool, schemas.ShellTool, schemas.MCPTool}
		count(command.PromptSubmit, desired.Event{Name: string(schemas.Prompt)})
		count(command.PreTool, desired.Event{Name: string(schemas.PreTool)}, writers...)
		count(command.PostTool, desired.Event{Name: string(schemas.PostTool)}, writers...)
		if completion := r.editor.Events.Completion; completion != "" {
			count(command.PostTool, desired.Event{Owner: r.editor.Name, Name: completion})
		}
		count(command.Stop, desired.Event{Name: string(schemas.Stop)})
	}
	for _, declared := range r.state.Hooks {
		if declared.Portable != nil {
			hooks = append(hooks, r.portableHooks(declared)...)
		} else {
			hooks = append(hooks, declaredHook{Hook: declared})
		}
	}
	return hooks
}

// addHook wants a hook on each of the editor's events that it asks for.
func (r *renderer) addHook(h declaredHook) error {
	events := r.nativeEvents(h)
	if len(events) == 0 {
		return nil
	}
	hook, err := r.wantedHook(h)
	if err != nil || hook.Command == "" {
		return err
	}
	want, keys := &r.hooksFile.Want, r.editor.Shape.Keys
	for _, event := range events {
		hook.Event, hook.Matcher = event, r.matcher(h, event)
		isRepeat := slices.ContainsFunc(want.Hooks, func(earlier format.Hook) bool {
			return earlier.Event == hook.Event && earlier.Matcher == hook.Matcher && earlier.Call(keys) == hook.Call(keys)
		})
		if isRepeat {
			r.warn("hook %q: an earlier hook runs the same command on %s's %s, so it is written once", h.Name, r.editor.Title, event)
			continue
		}
		want.Hooks = append(want.Hooks, hook)
	}
	return nil
}

// nativeEvents returns this editor's events for a hook, each once.
func (r *renderer) nativeEvents(h declaredHook) []string {
	var events []string
	for _, event := range h.Events {
		var names []string
		switch {
		case event.Owner == r.editor.Name:
			names = []string{event.Name}
		case event.Owner == "" && (len(h.Editors) == 0 || slices.Contains(h.Editors, r.editor.Name)):
			names = r.editor.Events.Portable[schemas.Event(event.Name)]
			if len(names) == 0 {
				r.warn("hook %q: %s has no %s event, so the hook does not run there", h.Name, r.editor.Title, event.Name)
			}
		}
		for _, name := range names {
			if !slices.Contains(events, name) {
				events = append(events, name)
			}
		}
	}
	return events
}

// matcher returns a hook's matcher on one native event.
func (r *renderer) matcher(h declaredHook, event string) string {
	if slices.Contains(r.editor.Events.IgnoreMatcher, event) {
		if h.Matcher != "" {
			r.warn("hook %q: %s ignores a matcher on %s, so the hook always runs there", h.Name, r.editor.Title, event)
		}
		return ""
	}
	if h.Matcher == "*" && r.editor.Conduct().Matchers.NoWildcard {
		return ""
	}
	if len(h.Tools) == 0 {
		return h.Matcher
	}
	// Elsewhere a matcher is tried on something other than a tool's name, and would never match.
	if !r.matchesTools(event) {
		return ""
	}
	return r.editor.Tools.Matcher(h.Tools...)
}

// matchesTools reports whether an event is about a tool. Of one that x7 knows nothing about, it takes the user's word.
func (r *renderer) matchesTools(event string) bool {
	if portable := r.editor.Events.PortableName(event); portable != "" {
		return portable == schemas.PreTool || portable == schemas.PostTool
	}
	exchange, known := r.editor.Conduct().Exchanges[event]
	return !known || exchange.Subject == "" || exchange.Subject == r.editor.Payload.Tool
}

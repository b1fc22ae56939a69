package editorfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

const (
	versionKey      = "version"
	countingTimeout = 30 * time.Second
)

// File is one of an editor's files, and what x7 wants in it.
type File struct {
	Editor *schemas.Editor
	Name   string // a slash-separated path under the editor's folder
	Want   Want

	// OSSpecific holds the commands that suit only this OS, which deserve a warning in a tracked file.
	OSSpecific []string
	// LocalPath holds the commands and settings with a path of this machine, which a tracked file must not get.
	LocalPath []string
}

// hook is a declared hook, or a counting one.
type hook struct {
	desired.Hook
	counting string // the command of x7's that it runs
}

type renderer struct {
	m        schemas.Machine
	state    *desired.State
	editor   *schemas.Editor
	scope    desired.Scope
	hooks    File
	warnings []string
}

// Render returns the files in which something is wanted for one editor, the hooks file first.
func Render(m schemas.Machine, state *desired.State, editor desired.Editor) (files []File, warnings []string, err error) {
	e := schemas.EditorNamed(editor.Name)
	if e == nil {
		return nil, nil, fmt.Errorf("%q is not an editor that x7 knows", editor.Name)
	}
	r := &renderer{m: m, state: state, editor: e, scope: editor.Scope, hooks: File{Editor: e, Name: HooksFile(editor)}}
	for _, h := range r.allHooks() {
		if err := r.render(h); err != nil {
			if h.counting == "" {
				err = fmt.Errorf("hook %q: %w", h.Name, err)
			}
			return nil, nil, r.inConfig(err)
		}
	}

	files = []File{r.hooks}
	if len(r.hooks.Want.handlers) > 0 {
		files[0].Want.binary = state.Binary
		if e.Shape.Version > 0 {
			files[0].Want.settings = []setting{{jsonedit.Path{versionKey}, required, strconv.Itoa(e.Shape.Version)}}
		}
		manifest := File{Editor: e, Name: e.Files.Manifest}
		for _, member := range jsonedit.Value(e.Files.ManifestJSON).Children() {
			manifest.Want.settings = append(manifest.Want.settings, setting{jsonedit.Path{member.Key()}, required, member.JSON()})
		}
		files = append(files, manifest)
	}
	if files, err = r.withSettings(files, string(editor.Settings)); err != nil {
		return nil, nil, r.inConfig(err)
	}
	return slices.DeleteFunc(files, func(f File) bool { return f.Want.empty() }), r.warnings, nil
}

// HooksFile returns the Name of the File that takes a known editor's hooks.
func HooksFile(editor desired.Editor) string {
	files := schemas.EditorNamed(editor.Name).Files
	if editor.Local && editor.Scope != desired.ScopeUser {
		return cmp.Or(files.Local, files.Hooks)
	}
	return files.Hooks
}

func (r *renderer) inConfig(err error) error {
	if r.state.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", r.state.File, err)
}

func (r *renderer) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

func (r *renderer) withSettings(files []File, settings string) ([]File, error) {
	if settings == "" {
		return files, nil
	}
	leaves, names := flatten(nil, jsonedit.Value(settings)), r.editor.Files
	if len(leaves) > 0 && names.Settings == "" {
		return nil, fmt.Errorf("%s has no JSON settings file for `settings:` to go into: remove that key", r.editor.Title)
	}
	file := &files[0]
	if names.Settings != names.Hooks {
		files = append(files, File{Editor: r.editor, Name: names.Settings})
		file = &files[len(files)-1]
	}
	file.Want.settings = append(file.Want.settings, leaves...)
	r.noteLocalPaths(file, jsonedit.Value(settings))
	return files, nil
}

// allHooks returns the counting hooks, if anything is counted, and then the declared ones.
func (r *renderer) allHooks() []hook {
	var hooks []hook
	count := func(verb string, event desired.Event, tools ...schemas.ToolKind) {
		timeout := min(countingTimeout, cmp.Or(r.editor.Shape.MaxTimeout, countingTimeout))
		hooks = append(hooks, hook{desired.Hook{Events: []desired.Event{event}, Tools: tools, Timeout: timeout}, verb})
	}
	if len(r.state.Repos) > 0 {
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
		hooks = append(hooks, hook{Hook: declared})
	}
	return hooks
}

func (r *renderer) render(h hook) error {
	events := r.nativeEvents(h)
	if len(events) == 0 {
		return nil
	}
	template, err := r.handler(h)
	if err != nil || template.Command == "" {
		return err
	}
	for _, event := range events {
		w := template
		w.Event, w.Matcher = event, r.matcher(h, event)
		if slices.ContainsFunc(r.hooks.Want.handlers, func(other handler) bool {
			return other.Event == w.Event && other.Matcher == w.Matcher && other.call == w.call
		}) {
			r.warn("hook %q: an earlier hook runs the same command on %s's %s, so it is written once", h.Name, r.editor.Title, event)
			continue
		}
		r.hooks.Want.handlers = append(r.hooks.Want.handlers, w)
	}
	return nil
}

// nativeEvents returns this editor's events for a hook, each once.
func (r *renderer) nativeEvents(h hook) []string {
	var events []string
	for _, event := range h.Events {
		var names []string
		switch {
		case event.Owner == r.editor.Name:
			names = []string{event.Name}
		case event.Owner == "" && (len(h.Editors) == 0 || slices.Contains(h.Editors, r.editor.Name)):
			if names = r.editor.Events.Portable[schemas.Event(event.Name)]; len(names) == 0 {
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
func (r *renderer) matcher(h hook, event string) string {
	if slices.Contains(r.editor.Events.IgnoreMatcher, event) {
		if h.Matcher != "" {
			r.warn("hook %q: %s ignores a matcher on %s, so the hook always runs there", h.Name, r.editor.Title, event)
		}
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

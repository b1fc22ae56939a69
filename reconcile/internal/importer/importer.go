// Package importer finds the hooks in the editors' files that x7.yaml does not declare, and works out
// their declarations. It reads files, and writes none.
//
// Each declaration is tried by itself before it is taken. One that is not valid, or for which an apply
// would change the editor's file, is left out with a warning.
package importer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/mergedjson"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// maxHandlers bounds the handlers that are taken from one file, since each is tried against the whole file.
const maxHandlers = 200

// Request says which x7.yaml gets the hooks.
type Request struct {
	Machine schemas.Machine
	File    string // File is the value of -f, or "" to search.
	// Portable asks for Claude Code's hooks to be declared portable, for all editors.
	Portable bool
}

// Result is x7.yaml with the imported hooks.
type Result struct {
	// State has the edits that declare the hooks called Names.
	State    *desired.State
	Names    []string
	Warnings []string
}

// importer holds what one import has found so far.
type importer struct {
	// options.Hooks grows as hooks are taken.
	options  desired.AddHooksOptions
	base     *state.Base
	warnings []string
}

// userHook is one handler in an editor's file.
type userHook struct {
	mergedjson.UserHandler
	editor desired.Editor
	path   string
	// staysUsers is set in a file that x7 never edits.
	staysUsers bool
}

func (h userHook) contract() *schemas.Editor { return schemas.EditorNamed(h.editor.Name) }

// Import works out what x7.yaml must gain to declare the hooks that are in its editors' files.
func Import(request Request) (Result, error) {
	config, err := desired.Load(desired.Options{Machine: request.Machine, File: request.File})
	if err != nil {
		return Result{}, err
	}
	base, err := state.ReadBase(request.Machine, config.Base)
	if err != nil {
		return Result{}, err
	}
	im := &importer{base: base, options: desired.AddHooksOptions{Machine: request.Machine, File: request.File}}
	inProject := projectFilesWithHooks(request.Machine, config, base)
	im.options.Editors = editorsOfNewFile(inProject, request.Portable)

	// A portable hook takes over its command in every editor, so these come first.
	if request.Portable {
		if err := im.takePortable(); err != nil {
			return Result{}, err
		}
	}
	if err := im.takeVerbatim(); err != nil {
		return Result{}, err
	}
	config, names, err := desired.AddHooks(im.options)
	if err != nil {
		return Result{}, err
	}
	return Result{State: config, Names: names, Warnings: append(im.warnings, warnOfOtherFiles(config, inProject)...)}, nil
}

func (im *importer) warn(hook userHook, format string, args ...any) {
	subject := "a hook"
	if hook.Command != "" {
		subject = fmt.Sprintf("%.60q", hook.Command)
	}
	warning := fmt.Sprintf("%s: %s on %s %s", hook.path, subject, hook.Event, fmt.Sprintf(format, args...))
	if !slices.Contains(im.warnings, warning) {
		im.warnings = append(im.warnings, warning)
	}
}

// takeVerbatim declares each editor's hooks as they stand.
func (im *importer) takeVerbatim() error {
	config, _, err := desired.AddHooks(im.options)
	if err != nil {
		return err
	}
	var taken []schemas.HookConfig
	for _, editor := range config.Editors {
		hooks, files, err := im.userHooks(config, editor)
		if err != nil {
			return err
		}
		for _, hook := range hooks {
			declared := verbatimConfig(hook)
			obstacle, err := im.obstacleTo(declared, editor, files)
			if err != nil {
				return err
			}
			if obstacle != "" {
				im.warn(hook, "is not imported: %s", obstacle)
				continue
			}
			if len(hook.GroupKeys) > 0 {
				im.warn(hook, "is imported without its group's %s, which x7.yaml cannot hold and which stays in this file", strings.Join(hook.GroupKeys, ", "))
			}
			if hook.staysUsers {
				im.warn(hook, "also stays in this file, which x7 never edits: delete it there and apply, so that x7.yaml alone decides")
			}
			taken = mergeEvents(taken, declared)
		}
	}
	for _, declared := range taken {
		im.options.Hooks = append(im.options.Hooks, named(withCommonEvents(declared)))
	}
	return nil
}

// takePortable declares those of Claude Code's hooks that can mean the same in other editors.
func (im *importer) takePortable() error {
	config, _, err := desired.AddHooks(im.options)
	if err != nil {
		return err
	}
	reference := schemas.PortableReference()
	i := slices.IndexFunc(config.Editors, func(editor desired.Editor) bool { return editor.Name == reference.Name })
	if i < 0 {
		return fmt.Errorf("--portable takes %s's hooks, and %s is not among the editors of %s: add it", reference.Title, reference.Name, config.File)
	}
	hooks, _, err := im.userHooks(config, config.Editors[i])
	if err != nil {
		return err
	}
	var taken []schemas.HookConfig
	for _, hook := range hooks {
		declared := portableConfig(hook, config)
		obstacle := obstacleToPortable(hook, hooks)
		if obstacle == "" {
			_, obstacle, err = im.stateWith(declared)
		}
		if err != nil {
			return err
		}
		if obstacle != "" {
			im.warn(hook, "stays %s's alone: %s", reference.Title, obstacle)
			continue
		}
		if fields := extraFields(hook); fields["async"] != nil {
			im.warn(hook, "runs in the background only in %s: other editors wait for it", reference.Title)
		}
		taken = mergeEvents(taken, declared)
	}
	for _, declared := range taken {
		im.options.Hooks = append(im.options.Hooks, named(declared))
	}
	return nil
}

// userHooks returns the undeclared commands that every one of an editor's folders has, and the files in those.
func (im *importer) userHooks(config *desired.State, editor desired.Editor) ([]userHook, []planner.Preview, error) {
	if schemas.EditorNamed(editor.Name).Shape.Plugin != "" {
		return nil, nil, nil
	}
	folders, err := planner.PreviewHooksFiles(im.options.Machine, config, im.base, editor)
	if err != nil {
		return nil, nil, err
	}
	var hooks []userHook
	for i, files := range folders {
		inFolder, err := hooksIn(editor, files)
		if err != nil {
			return nil, nil, err
		}
		for _, hook := range inFolder {
			lacking := slices.IndexFunc(folders, func(other []planner.Preview) bool { return !slices.ContainsFunc(other, hook.isIn) })
			switch {
			case hook.Command == "":
				im.warn(hook, "is not imported: it runs no command")
			case lacking >= 0:
				im.warn(hook, "is not imported: %s lacks it, and x7.yaml gives every repository the same hooks", folders[lacking][0].Path)
			case i == 0:
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks, slices.Concat(folders...), nil
}

// hooksIn returns the user's handlers in the files of one folder.
func hooksIn(editor desired.Editor, files []planner.Preview) ([]userHook, error) {
	var hooks []userHook
	for _, file := range files {
		if len(file.UserHandlers) > maxHandlers {
			return nil, fmt.Errorf("%s has %d hooks, and x7 imports at most %d from a file", file.Path, len(file.UserHandlers), maxHandlers)
		}
		for _, handler := range file.UserHandlers {
			hooks = append(hooks, userHook{UserHandler: handler, editor: editor, path: file.Path, staysUsers: file.IsNeighbour})
		}
	}
	return hooks, nil
}

func (h userHook) isIn(file planner.Preview) bool {
	return slices.ContainsFunc(file.UserHandlers, h.isSame)
}

func (h userHook) isSame(other mergedjson.UserHandler) bool {
	return h.Event == other.Event && h.Matcher == other.Matcher && h.Call == other.Call
}

// obstacleTo says why a declaration cannot stand for a hook in an editor's files, or returns "".
func (im *importer) obstacleTo(declared schemas.HookConfig, editor desired.Editor, files []planner.Preview) (string, error) {
	config, mistake, err := im.stateWith(declared)
	if mistake != "" || err != nil {
		return mistake, err
	}
	after, err := planner.PreviewHooksFiles(im.options.Machine, config, im.base, editor)
	if err != nil {
		cause, _ := mistakeOfTrial(err)
		return cause, nil
	}
	if !slices.EqualFunc(files, slices.Concat(after...), func(a, b planner.Preview) bool { return bytes.Equal(a.Data, b.Data) }) {
		return "an apply would then change the file, as it does for a hook that is there twice or is not well formed; " +
			"`x7 doctor` shows such faults", nil
	}
	return "", nil
}

// trialName is the name under which a declaration is tried.
const trialName = "(imported)"

// stateWith returns the configuration with one more hook, or else the first mistake in that hook.
func (im *importer) stateWith(declared schemas.HookConfig) (config *desired.State, mistake string, err error) {
	options := im.options
	options.Hooks = append(slices.Clone(options.Hooks), desired.NewHook{Name: trialName, Config: declared})
	config, _, err = desired.AddHooks(options)
	if err == nil {
		return config, "", nil
	}
	if cause, found := mistakeOfTrial(err); found {
		return nil, cause, nil
	}
	return nil, "", err
}

// mistakeOfTrial returns what an error says of the hook on trial, without its place in a file that is
// never written. If it says nothing of that hook, the cause is the whole error.
func mistakeOfTrial(err error) (cause string, found bool) {
	_, rest, found := strings.Cut(err.Error(), fmt.Sprintf("hook %q: ", trialName))
	if !found {
		return err.Error(), false
	}
	cause, _, _ = strings.Cut(rest, "\n")
	return cause, true
}

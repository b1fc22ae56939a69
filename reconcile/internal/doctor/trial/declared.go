package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/schemas"
)

// Declared is a hook of x7.yaml, with what an apply writes for it.
type Declared struct {
	desired.Hook
	// Editors are the configured ones that the hook is meant for.
	Editors []*schemas.Editor
	written map[string][]format.Hook // written is keyed by the editors' names.
}

// FindDeclared returns the hook of a name from the x7.yaml of the machine's folder, or else from another
// that has been applied, such as the user's own. For "", and for what may be an id from the scan, it
// returns nil if there is none.
func FindDeclared(m schemas.Machine, name string) (*Declared, error) {
	if name == "" {
		return nil, nil
	}
	nearest, loadErr := desired.Load(desired.Options{Machine: m, ReadOnly: true})
	var names []string
	for _, config := range append([]*desired.State{nearest}, appliedConfigs(m)...) {
		if config == nil {
			continue
		}
		for _, hook := range config.Hooks {
			if hook.Name == name {
				return render(m, config, hook)
			}
			if !slices.Contains(names, hook.Name) {
				names = append(names, hook.Name)
			}
		}
	}
	switch {
	case strings.Contains(name, ":"):
	case loadErr != nil:
		return nil, fmt.Errorf("cannot look for the hook %q: %w", name, loadErr)
	case len(names) > 0:
		return nil, fmt.Errorf("x7.yaml has no hook %q: use one of %s, or an id that `x7 doctor` lists", name, strings.Join(names, ", "))
	}
	return nil, nil
}

// appliedConfigs returns the configurations of the bases in reach, the nearest first. It leaves out those that do not load.
func appliedConfigs(m schemas.Machine) (configs []*desired.State) {
	for base := range schemas.Bases(m) {
		install, err := base.Install(m)
		if err != nil || install.Config == "" {
			continue
		}
		if config, err := desired.Load(desired.Options{Machine: m, File: install.Config, ReadOnly: true}); err == nil {
			configs = append(configs, config)
		}
	}
	return configs
}

func render(m schemas.Machine, config *desired.State, hook desired.Hook) (*Declared, error) {
	d := &Declared{Hook: hook, written: map[string][]format.Hook{}}
	for _, editor := range config.Editors {
		files, _, err := editorfile.Render(m, config, editor)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			own := slices.DeleteFunc(file.Want.Hooks, func(written format.Hook) bool { return written.Name != hook.Name })
			d.written[editor.Name] = append(d.written[editor.Name], own...)
		}
		if len(hook.Editors) == 0 || slices.Contains(hook.Editors, editor.Name) {
			d.Editors = append(d.Editors, schemas.EditorNamed(editor.Name))
		}
	}
	return d, nil
}

// Installed reports whether a hook in an editor's file is the declared one. A nil Declared is installed nowhere.
func (d *Declared) Installed(h *survey.Hook) bool {
	if d == nil {
		return false
	}
	return slices.ContainsFunc(d.written[h.Workspace.Editor.Name], func(written format.Hook) bool {
		isCommand := func(command string) bool { return strings.TrimSpace(command) == strings.TrimSpace(h.Command) }
		isOverride := func(override format.Override) bool { return isCommand(override.Command) }
		return written.Event == h.Event && (isCommand(written.Command) || slices.ContainsFunc(written.Overrides, isOverride))
	})
}

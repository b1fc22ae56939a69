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

// FindDeclared returns the hook that has a name in the x7.yaml of the machine's folder. For "", and for
// what may be an id from the scan, it returns nil if there is none.
func FindDeclared(m schemas.Machine, name string) (*Declared, error) {
	if name == "" {
		return nil, nil
	}
	mayBeID := strings.Contains(name, ":")
	config, err := desired.Load(desired.Options{Machine: m, ReadOnly: true})
	if err != nil && mayBeID {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot look for the hook %q: %w", name, err)
	}
	i := slices.IndexFunc(config.Hooks, func(hook desired.Hook) bool { return hook.Name == name })
	if i < 0 && (mayBeID || len(config.Hooks) == 0) {
		return nil, nil
	} else if i < 0 {
		var names []string
		for _, hook := range config.Hooks {
			names = append(names, hook.Name)
		}
		return nil, fmt.Errorf("%s has no hook %q: use one of %s, or an id that `x7 doctor` lists", config.File, name, strings.Join(names, ", "))
	}
	return render(m, config, config.Hooks[i])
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

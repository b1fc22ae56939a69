package desired

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/bases"
	"github.com/x7-code-line/x7/desired/internal/edits"
	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/desired/internal/starter"
	"github.com/x7-code-line/x7/schemas"
)

// AddHooksOptions says which hooks to declare, and where.
type AddHooksOptions struct {
	Machine schemas.Machine
	File    string // File is the value of -f, or "" to search.
	Hooks   []NewHook
	// Editors are those of a new x7.yaml, which is started if there is none.
	Editors []string
}

// NewHook is a hook to declare. Its Name gets a number if it is taken.
type NewHook struct {
	Name   string
	Config schemas.HookConfig
}

// AddHooks declares hooks in x7.yaml, and keeps all else in that file. It returns the state that
// results, whose edits lead there, and the names that the hooks have got.
func AddHooks(options AddHooksOptions) (state *State, names []string, err error) {
	m := options.Machine
	src, err := source.Find(source.Query{Machine: m, File: options.File})
	if err != nil {
		return nil, nil, err
	}
	before, err := newLoader(m, src, nil)
	if err != nil {
		return nil, nil, err
	}
	header := ""
	// Where the defaults have been applied, the new file must go on saying what they say.
	if !bases.IsInstalled(m, before.resolveBase()) {
		header = starter.TextForHooks(options.Editors)
	}
	if src.File == "" {
		src.File = filepath.Join(src.Dir, schemas.ConfigFile)
	}
	path := src.File
	if src.UserDir != "" {
		path, header = src.LocalFile(), edits.LocalHeader
	}
	pending := edits.New(m, src)
	draft, err := pending.Draft(path, header)
	if err != nil {
		return nil, nil, err
	}
	object, names, err := hooksObject(options.Hooks, before.merged.HookNames())
	if err == nil && len(names) > 0 {
		err = draft.AddEntries("hooks", object)
	}
	if err != nil {
		return nil, nil, err
	}

	l, err := newLoader(m, src, pending.Unsaved())
	if err != nil {
		return nil, nil, err
	}
	state, err = l.resolve()
	if err != nil {
		return nil, nil, err
	}
	state.confinement, err = l.confine(state, nil)
	if err != nil {
		return nil, nil, err
	}
	if err := state.confinement.CheckExtends(l.merged); err != nil {
		return nil, nil, err
	}
	return state, names, state.addEdits(pending)
}

// hooksObject returns the hooks as the members of a JSON object, under names that are not taken.
func hooksObject(hooks []NewHook, taken []string) (object string, names []string, err error) {
	var members []string
	for _, hook := range hooks {
		name := hook.Name
		for n := 2; slices.Contains(taken, name) || slices.Contains(names, name); n++ {
			name = fmt.Sprint(hook.Name, "-", n)
		}
		member, err := json.Marshal(map[string]schemas.HookConfig{name: hook.Config})
		if err != nil {
			return "", nil, err
		}
		names = append(names, name)
		members = append(members, string(member[1:len(member)-1]))
	}
	return "{" + strings.Join(members, ",") + "}", names, nil
}

package state

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/schemas"
)

// GitWants is what one base last wanted in the git hooks of its repositories. A repository has one set of
// hooks, so a base that shares it plans them from these records, and never from another base's x7.yaml,
// which may have changed since its user applied it.
type GitWants struct {
	Counts    bool      `json:"counts,omitempty"`
	Notes     bool      `json:"notes,omitempty"`
	PushNotes bool      `json:"push_notes,omitempty"`
	Binary    string    `json:"binary,omitempty"`
	Hooks     []GitHook `json:"hooks,omitempty"`
}

// GitHook is as much of a desired.Hook as concerns git.
type GitHook struct {
	Name     string            `json:"name"`
	Events   []string          `json:"events"`
	Run      string            `json:"run,omitempty"`
	RunOn    map[string]string `json:"run_on,omitempty"`
	Script   string            `json:"script,omitempty"` // The path is absolute, or starts with ~.
	Timeout  time.Duration     `json:"timeout,omitempty"`
	Replaces []string          `json:"replaces,omitempty"`
}

// GitWantsOf returns what a configuration wants in git hooks.
func GitWantsOf(config *desired.State) *GitWants {
	wants := &GitWants{Counts: config.Counts(), Notes: config.Notes, PushNotes: config.PushNotes, Binary: config.Binary}
	for _, hook := range config.Hooks {
		stored := GitHook{
			Name: hook.Name, Run: hook.Run, RunOn: hook.RunOn, Timeout: hook.Timeout,
			Script: anchorScript(config, hook.Script),
		}
		stored.Replaces = append(stored.Replaces, hook.Replaces...) // An empty list is stored as none.
		for _, event := range hook.Events {
			if event.Owner == desired.Git {
				stored.Events = append(stored.Events, event.Name)
			}
		}
		if len(stored.Events) > 0 {
			wants.Hooks = append(wants.Hooks, stored)
		}
	}
	return wants
}

func anchorScript(config *desired.State, script string) string {
	slashed := strings.ReplaceAll(script, `\`, "/")
	if script == "" || strings.HasPrefix(slashed, "~/") || filepath.IsAbs(script) {
		return script
	}
	return filepath.Join(filepath.Dir(config.File), slashed)
}

// Declared returns the hook as x7.yaml would declare it.
func (h GitHook) Declared() desired.Hook {
	hook := desired.Hook{Name: h.Name, Run: h.Run, RunOn: h.RunOn, Script: h.Script, Timeout: h.Timeout, Replaces: h.Replaces}
	for _, name := range h.Events {
		hook.Events = append(hook.Events, desired.Event{Owner: desired.Git, Name: name})
	}
	return hook
}

// mapPaths returns the wants with each absolute path replaced by its new one.
func (w *GitWants) mapPaths(newPath pathMapping) *GitWants {
	if w == nil {
		return nil
	}
	move := func(path string) string {
		if filepath.IsAbs(path) {
			path, _ = newPath(path)
		}
		return path
	}
	next := *w
	next.Binary, next.Hooks = move(w.Binary), slices.Clone(w.Hooks)
	for i, hook := range next.Hooks {
		next.Hooks[i].Script = move(hook.Script)
	}
	return &next
}

// GitWants returns what another base wants in git hooks. The first release did not record that, so it is
// then taken from the base's x7.yaml. It returns false if that file names commands or does not load,
// since x7 cannot tell which of them the user has applied.
func (other OtherBase) GitWants(m schemas.Machine) (wants *GitWants, known bool) {
	if other.Records.GitWants != nil {
		return other.Records.GitWants, true
	}
	if other.ConfigFile == "" {
		return &GitWants{Counts: true}, true
	}
	config, err := desired.Load(desired.Options{Machine: m, File: other.ConfigFile, ReadOnly: true})
	if err != nil {
		return nil, false
	}
	wants = GitWantsOf(config)
	return wants, len(wants.Hooks) == 0 && config.Binary == ""
}

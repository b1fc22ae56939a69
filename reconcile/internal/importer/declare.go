package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// verbatimConfig returns the declaration from which x7 would write a hook as it stands.
func verbatimConfig(hook userHook) schemas.HookConfig {
	editor, handler := hook.contract(), jsonedit.Value(hook.Fields)
	commandOn := func(system string) string {
		if key := editor.Shape.CommandKeys[system]; key != "" {
			return handler.Member(key).Text()
		}
		return ""
	}
	config := schemas.HookConfig{
		Events:  []string{editor.Name + ":" + hook.Event},
		Run:     handler.Member(editor.Shape.Keys.Command).Text(),
		Windows: commandOn("windows"), Darwin: commandOn("darwin"), Linux: commandOn("linux"),
		Timeout: timeoutText(handler.Member(editor.Shape.Keys.Timeout).JSON(), editor.Shape),
	}
	if !slices.Contains(editor.Events.IgnoreMatcher, hook.Event) {
		config.Matcher = hook.Matcher
	}
	if fields := extraFields(hook); len(fields) > 0 {
		config.Fields = map[string]map[string]any{editor.Name: fields}
	}
	return config
}

// extraFields returns, as JSON, the fields of a hook for which x7.yaml has no key of its own.
func extraFields(hook userHook) map[string]any {
	shape := hook.contract().Shape
	withOwnKey := slices.AppendSeq([]string{shape.Keys.Type, shape.Keys.Command, shape.Keys.Timeout}, maps.Values(shape.CommandKeys))
	fields := map[string]any{}
	for _, field := range jsonedit.Value(hook.Fields).Children() {
		if !slices.Contains(withOwnKey, field.Key()) {
			fields[field.Key()] = json.RawMessage(field.JSON())
		}
	}
	return fields
}

// timeoutText spells a number of units as a duration, in seconds if they are whole. It returns "" for anything but a number.
func timeoutText(number string, shape schemas.Shape) string {
	units, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return ""
	}
	milliseconds := int64(units*float64(shape.UnitOf(units).Milliseconds()) + 0.5)
	if milliseconds%1000 == 0 {
		return fmt.Sprint(milliseconds/1000, "s")
	}
	return fmt.Sprint(milliseconds, "ms")
}

// portableConfig returns the declaration that gives one of Claude Code's hooks to every editor.
func portableConfig(hook userHook, state *desired.State) schemas.HookConfig {
	config := verbatimConfig(hook)
	config.Events, config.Portable = []string{string(hook.contract().Events.PortableName(hook.Event))}, true
	// Without a timeout, the hook has had the editor's, which is longer than a portable hook's default.
	config.Timeout = cmp.Or(config.Timeout, fmt.Sprint(hook.contract().Conduct().Process.Timeout.Seconds(), "s"))
	// The editor starts a relative path at the project, and a portable hook at the folder of x7.yaml.
	isRelative := strings.HasPrefix(hook.Command, "./") || strings.HasPrefix(hook.Command, "../")
	isInProject := hook.editor.Scope == desired.ScopeBase && filepath.Dir(state.File) == state.Base
	if isRelative && !isInProject {
		config.Run, config.Replaces = `"$CLAUDE_PROJECT_DIR"/`+strings.TrimPrefix(hook.Command, "./"), []string{hook.Command}
	}
	return config
}

// obstacleToPortable says why one of all of Claude Code's hooks cannot be portable, or returns "". A
// portable hook takes over every copy of its command on its event, so they all must be able to go.
func obstacleToPortable(hook userHook, all []userHook) string {
	editor := hook.contract()
	event := editor.Events.PortableName(hook.Event)
	if event == "" {
		return "other editors have no such event"
	}
	// These fields decide whether or how the command starts.
	startKeys := append(slices.Clone(editor.Shape.Keys.Variants), editor.Conduct().Process.ShellKey)
	runsOnUsualEvent := false
	for _, other := range all {
		if other.Command != hook.Command || editor.Events.PortableName(other.Event) != event {
			continue
		}
		fields := extraFields(other)
		if i := slices.IndexFunc(startKeys, func(key string) bool { return fields[key] != nil }); i >= 0 {
			return fmt.Sprintf("other editors cannot apply the field %q", startKeys[i])
		}
		runsOnUsualEvent = runsOnUsualEvent || other.Event == editor.Events.Portable[event][0]
	}
	if !runsOnUsualEvent {
		return fmt.Sprintf("on %s it would also run after a tool that has succeeded", event)
	}
	return ""
}

// mergeEvents adds a declaration to a list. If one there differs only in its events, it gains these.
func mergeEvents(configs []schemas.HookConfig, added schemas.HookConfig) []schemas.HookConfig {
	for i, config := range configs {
		config.Events = added.Events
		if !reflect.DeepEqual(config, added) {
			continue
		}
		for _, event := range added.Events {
			configs[i].Events = appendNew(configs[i].Events, event)
		}
		return configs
	}
	return append(configs, added)
}

// withCommonEvents writes native events by x7's names, with the editors that have them, if that means the same.
func withCommonEvents(native schemas.HookConfig) schemas.HookConfig {
	common := native
	common.Events = nil
	for _, written := range native.Events {
		editor, name, _ := strings.Cut(written, ":")
		common.Editors = appendNew(common.Editors, editor)
		common.Events = appendNew(common.Events, string(schemas.EditorNamed(editor).Events.PortableName(name)))
	}
	var meant []string
	for _, editor := range common.Editors {
		for _, event := range common.Events {
			names := schemas.EditorNamed(editor).Events.Portable[schemas.Event(event)]
			if len(names) == 0 {
				return native
			}
			for _, name := range names {
				meant = append(meant, editor+":"+name)
			}
		}
	}
	if len(meant) != len(native.Events) {
		return native
	}
	return common
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

package mergedjson

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/x7-code-line/x7/reconcile/internal/editorfile/format"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// spellHandlers writes each hook as a JSON object, with the editor's keys and its unit of time.
func spellHandlers(shape schemas.Shape, hooks []format.Hook) ([]format.Handler, error) {
	var handlers []format.Handler
	for _, hook := range hooks {
		fields := object{json: "{}"}
		if shape.Typed {
			fields.set(shape.Keys.Type, `"command"`)
		}
		fields.set(shape.Keys.Command, jsonedit.Quote(hook.Command))
		for _, override := range hook.Overrides {
			fields.set(shape.CommandKeys[override.OS], jsonedit.Quote(override.Command))
		}
		if hook.Timeout > 0 {
			units := max(float64(hook.Timeout)/float64(shape.TimeoutUnit), float64(shape.SecondsBelow))
			fields.set(shape.Keys.Timeout, strconv.FormatFloat(units, 'f', -1, 64))
		}
		for _, field := range hook.Fields {
			fields.set(field.Key, field.Value)
		}
		if fields.err != nil {
			return nil, fields.err
		}
		handlers = append(handlers, format.Handler{
			Hook: hook.Name, Counting: hook.Counting, Event: hook.Event, Matcher: hook.Matcher,
			Call: hook.Call(shape.Keys), Fields: fields.json, Replaces: hook.Replaces,
		})
	}
	return handlers, nil
}

// settingsOf returns the members that the editor requires, followed by the leaves of the declared settings.
func settingsOf(request format.Request) []format.Setting {
	shape, want := request.Editor.Shape, request.Want
	var settings []format.Setting
	require := func(key, value string) {
		settings = append(settings, format.Setting{Path: jsonedit.Path{key}, Role: format.Required, Value: value})
	}
	if needsVersion(request) {
		require(shape.Keys.Version, strconv.Itoa(shape.Version))
	}
	for _, member := range jsonedit.Value(want.Required).Children() {
		require(member.Key(), member.JSON())
	}
	if want.Settings != "" {
		settings = append(settings, leavesOf(nil, jsonedit.Value(want.Settings))...)
	}
	return settings
}

// needsVersion reports whether x7 sees to the file's version. In a file of the user's, a version that
// x7 added would keep the editor from converting the older settings there.
func needsVersion(request format.Request) bool {
	shape := request.Editor.Shape
	if !shape.Migrates {
		return shape.Version > 0 && len(request.Want.Hooks) > 0
	}
	isNew := len(bytes.TrimSpace(request.Current)) == 0
	hasAddedIt := slices.ContainsFunc(request.Records(), func(r format.Record) bool {
		return slices.ContainsFunc(r.Settings, func(c format.SettingClaim) bool { return c.Role == format.Required })
	})
	return !request.Want.Empty() && (isNew || hasAddedIt)
}

// leavesOf returns the leaves of a value at path, in their declared order, each once.
func leavesOf(path jsonedit.Path, value *jsonedit.Node) []format.Setting {
	switch {
	case !value.IsContainer():
		return []format.Setting{{Path: path, Role: format.Scalar, Value: value.JSON()}}
	case value.Last() == nil && len(path) > 0:
		return []format.Setting{{Path: path, Role: format.EmptyContainer, Value: value.JSON()}}
	}
	var leaves []format.Setting
	seen := settingIndex[bool]{}
	for _, child := range value.Children() {
		if value.Kind() == jsonedit.Object {
			leaves = append(leaves, leavesOf(path.Key(child.Key()), child)...)
			continue
		}
		item := format.Setting{Path: path, Role: format.Item, Value: child.JSON()}
		if !seen.find(item) {
			seen.add(item, true)
			leaves = append(leaves, item)
		}
	}
	return leaves
}

// hooksPath returns the path of the object whose members are the events.
func hooksPath(shape schemas.Shape) jsonedit.Path {
	if shape.HooksKey == "" {
		return nil
	}
	return jsonedit.Path{shape.HooksKey}
}

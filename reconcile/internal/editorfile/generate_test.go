package editorfile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func someOf[T comparable](t *rapid.T, label string, atLeast int, choices ...T) []T {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), atLeast, len(choices), rapid.ID).Draw(t, label)
}

func maybe(t *rapid.T, label string) bool { return rapid.Bool().Draw(t, label) }

// anyEditor draws an editor whose hooks file is JSON.
func anyEditor(t *rapid.T) *schemas.Editor {
	var names []string
	for _, editor := range schemas.Editors() {
		if editor.Shape.Plugin == "" {
			names = append(names, editor.Name)
		}
	}
	return schemas.EditorNamed(oneOf(t, "editor", names...))
}

var testEvents = []schemas.Event{schemas.SessionStart, schemas.PreTool, schemas.Stop}

// anyDeclaration draws from few enough names that one declaration is often a change to the last.
func anyDeclaration(t *rapid.T, editor *schemas.Editor) declaration {
	d := declaration{counted: maybe(t, "counted"), binary: oneOf(t, "binary", "", "", "x7", "/opt/my tools/counter")}
	for _, name := range someOf(t, "hooks", 0, "a", "b", "c") {
		hook := desired.Hook{
			Name: name, Run: oneOf(t, "run", "tool "+name, "tool "+name+" <é>", "shared"),
			Timeout: oneOf(t, "timeout", 0, 5*time.Second, 9*time.Second),
		}
		for _, event := range someOf(t, "events", 1, testEvents...) {
			hook.Events = append(hook.Events, desired.Event{Name: string(event)})
		}
		switch oneOf(t, "extra", "", "shell", "edit", "replaces", "fields", "if", "windows") {
		case "shell":
			hook.Tools = []schemas.ToolKind{schemas.ShellTool}
		case "edit":
			hook.Tools = []schemas.ToolKind{schemas.EditTool}
		case "replaces":
			hook.Replaces = []string{"old " + name, "tool " + name}
		case "fields":
			hook.Fields = map[string]json.RawMessage{editor.Name: json.RawMessage(`{"async":true,"a.b":{"c":[1]}}`)}
		case "if":
			hook.Fields = map[string]json.RawMessage{editor.Name: json.RawMessage(`{"if":"` + name + `"}`)}
		case "windows":
			hook.RunOn = map[string]string{"windows": name + ".cmd"}
		}
		d.hooks = append(d.hooks, hook)
	}
	if editor.Files.Settings == editor.Files.Hooks {
		d.settings = "{" + strings.Join(someOf(t, "settings", 0,
			`"model":`+oneOf(t, "model", `"opus"`, `"sonnet"`, `null`),
			`"permissions":{"allow":[`+strings.Join(someOf(t, "allow", 0, `"ls"`, `"cat"`, `{"k":1}`), ",")+`]}`,
			`"env":`+oneOf(t, "env", `{}`, `{"A.B":"1"}`, `{"A.B":"2","deep":{"er":[]}}`),
		), ",") + "}"
	}
	return d
}

// anyValue returns standard JSON.
func anyValue(t *rapid.T, depth int) string {
	var parts []string
	switch kind := rapid.IntRange(0, min(3, 1+2*depth)).Draw(t, "kind"); kind {
	case 0:
		return oneOf(t, "scalar", "null", "true", "-0", "1.50", "1E+400", "12345678901234567891", `"caf\u00e9 \/"`, `"// no comment, */ ]}"`)
	case 1:
		return jsonedit.Quote(rapid.StringN(0, 5, -1).Draw(t, "text"))
	case 2:
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			parts = append(parts, anyValue(t, depth-1))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"", "hooks", "command", "a.b", "0"}), 0, 3).Draw(t, "keys") {
		parts = append(parts, jsonedit.Quote(key)+":"+anyValue(t, depth-1))
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// anyEntry returns a group, or a handler where the editor has no groups.
func anyEntry(t *rapid.T, editor *schemas.Editor, commands []string) string {
	matcher := oneOf(t, "matcher", "", `"matcher":"",`, `"matcher":"Read",`, `"matcher":`+jsonedit.Quote(editor.Tools.Matcher(schemas.ShellTool))+",")
	fields := func() string {
		return oneOf(t, "field", "", `"type":"command",`, `"timeout":5.0,`, `"note":{"mine":[]},`, `"if":"mine",`) + `"command":` + jsonedit.Quote(oneOf(t, "command", commands...))
	}
	if !editor.Shape.Grouped {
		return "{" + matcher + fields() + "}"
	}
	var handlers []string
	for range rapid.IntRange(1, 2).Draw(t, "handlers") {
		handlers = append(handlers, "{"+fields()+"}")
	}
	return "{" + matcher + `"hooks":[` + strings.Join(handlers, ",") + "]}"
}

var foreignCommands = []string{"mine", "echo x7 stop", "x7 stop && notify"}

// anyFile returns an editor's file as standard JSON. If it may overlap with a declaration, it also
// holds what x7 changes on purpose: null events, scalars, and hooks that x7 takes over.
func anyFile(t *rapid.T, editor *schemas.Editor, overlaps bool) string {
	commands, members := foreignCommands, map[string]string{"marker": `"unedited"`, "other": anyValue(t, 3)}
	if overlaps {
		commands = append(slices.Clone(commands), "tool a", "tool b", "old a", "shared", "x7 stop", "x7 pre-tool --editor "+editor.Name)
		members["model"] = oneOf(t, "model", `"haiku"`, `"opus"`, `"\u006fpus"`, "1")
	}
	events := map[string]string{"Odd": anyValue(t, 1)}
	if events["Odd"] == "null" && !overlaps {
		events["Odd"] = "[]"
	}
	for _, event := range testEvents {
		var entries []string
		for range rapid.IntRange(0, 3).Draw(t, "entries") {
			entries = append(entries, anyEntry(t, editor, commands))
		}
		name := editor.Events.Portable[event][0]
		if events[name] = "[" + strings.Join(entries, ",") + "]"; overlaps && len(entries) == 0 && maybe(t, "null") {
			events[name] = "null"
		}
	}
	if editor.Shape.HooksKey == "" {
		maps.Copy(members, events)
		members["other"] = "[" + members["other"] + "]"
	} else {
		members[editor.Shape.HooksKey] = someMembers(t, events)
	}
	members["version"] = "1"
	members["permissions"] = someMembers(t, map[string]string{"allow": oneOf(t, "allow", `[]`, `["ls"]`, `["rm",{"k":1.0}]`), "deny": `[]`})
	members["env"] = someMembers(t, map[string]string{"C": `"3"`, "deep": "{}"})
	return someMembers(t, members)
}

func someMembers(t *rapid.T, members map[string]string) string {
	var parts []string
	for _, key := range rapid.Permutation(slices.Sorted(maps.Keys(members))).Draw(t, "order") {
		if rapid.IntRange(0, 2).Draw(t, key) > 0 {
			parts = append(parts, jsonedit.Quote(key)+":"+members[key])
		}
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// anyFormatting lays out standard JSON: tidily, on one line, or with anything between any two tokens.
func anyFormatting(t *rapid.T, value string) string {
	newline, unit := oneOf(t, "newline", "\n", "\r\n"), oneOf(t, "unit", "  ", "    ", "\t", "")
	manner := oneOf(t, "manner", "tidy", "minified", "commented", "wild")
	gap := func(depth int) string {
		tidy := newline + strings.Repeat(unit, depth)
		switch manner {
		case "tidy":
			return tidy
		case "commented":
			return oneOf(t, "gap", tidy, tidy, ` // "hooks": [`+tidy, tidy+"/* }, */"+tidy)
		case "wild":
			return oneOf(t, "gap", "", " ", tidy, "\n\n", "/**/", " /* a"+tidy+"b */ ", "//\n")
		}
		return ""
	}
	var write func(n *jsonedit.Node, depth int) string
	write = func(n *jsonedit.Node, depth int) string {
		text := n.JSON()
		if !n.IsContainer() {
			return text
		}
		out := text[:1]
		for _, child := range n.Children() {
			if out += gap(depth + 1); n.Kind() == jsonedit.Object && manner == "wild" {
				out += fmt.Sprint(jsonedit.Quote(child.Key()), gap(0), ":", gap(0))
			} else if n.Kind() == jsonedit.Object {
				out += jsonedit.Quote(child.Key()) + ": "
			}
			if out += write(child, depth+1); manner == "wild" {
				out += gap(depth + 1)
			}
			if child.Next() != nil || manner == "wild" && maybe(t, "trailing comma") {
				out += ","
			}
		}
		return out + gap(depth) + text[len(text)-1:]
	}
	return oneOf(t, "start", "", "", "\uFEFF", "// top"+newline) + write(jsonedit.Value(value), 0) + oneOf(t, "end", newline, "", " // end")
}

// anyBytes returns a file in any formatting, or now and then a blank one, or none.
func anyBytes(t *rapid.T, editor *schemas.Editor, overlaps bool) []byte {
	if rapid.IntRange(0, 9).Draw(t, "blank") == 9 {
		return oneOf(t, "nothing", nil, []byte{}, []byte("\r\n"), []byte("\uFEFF// later"))
	}
	return []byte(anyFormatting(t, anyFile(t, editor, overlaps)))
}

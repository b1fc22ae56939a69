package editorfile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// on declares one hook on one portable event.
func on(event schemas.Event, run string, options ...func(*desired.Hook)) declaration {
	hook := desired.Hook{Name: "h", Events: []desired.Event{{Name: string(event)}}, Run: run}
	for _, option := range options {
		option(&hook)
	}
	return declaration{hooks: []desired.Hook{hook}}
}

func timeout(d time.Duration) func(*desired.Hook) { return func(h *desired.Hook) { h.Timeout = d } }
func matcher(m string) func(*desired.Hook)        { return func(h *desired.Hook) { h.Matcher = m } }
func replaces(old ...string) func(*desired.Hook)  { return func(h *desired.Hook) { h.Replaces = old } }

func fields(editor, object string) func(*desired.Hook) {
	return func(h *desired.Hook) { h.Fields = map[string]json.RawMessage{editor: json.RawMessage(object)} }
}

// group is one of Claude's or Codex's, with a handler for each command.
func group(matcher string, commands ...string) string {
	var handlers []string
	for _, command := range commands {
		handlers = append(handlers, `{"type":"command","command":`+jsonedit.Quote(command)+`}`)
	}
	if matcher != "" {
		matcher = `"matcher":` + jsonedit.Quote(matcher) + ","
	}
	return `{` + matcher + `"hooks":[` + strings.Join(handlers, ",") + `]}`
}

func file(event string, entries ...string) string {
	return `{"hooks":{"` + event + `":[` + strings.Join(entries, ",") + `]}}`
}

func TestAHookThatIsAlreadyThere(t *testing.T) {
	const event = "PreToolUse"
	for name, c := range map[string]struct {
		before  string
		options []func(*desired.Hook)
		after   string
	}{
		"is not doubled":         {file(event, group("*", "a", "run")), nil, file(event, group("*", "a", "run"))},
		"loses its extra copies": {file(event, group("", "run"), group("", "a", "run"), group("", "run")), nil, file(event, group("", "run"), group("", "a"))},
		"takes the declared timeout, and keeps the user's fields": {
			file(event, `{"hooks":[{"command":"run","timeout":1,"statusMessage":"hm"}]}`), []func(*desired.Hook){timeout(time.Minute)},
			file(event, `{"hooks":[{"command":"run","timeout":60,"statusMessage":"hm","type":"command"}]}`),
		},
		"takes a matcher that overlaps with its own": {
			file(event, group("Bash", "run")), []func(*desired.Hook){matcher("Bash|Edit")}, file(event, group("Bash|Edit", "run")),
		},
		"leaves a shared group to take it": {
			file(event, group("", "run", "a")), []func(*desired.Hook){matcher("Bash")}, file(event, group("", "a"), group("Bash", "run")),
		},
		"is another hook under a matcher for other tools": {
			file(event, group("Edit|Write", "run")), []func(*desired.Hook){matcher("Bash")}, file(event, group("Edit|Write", "run"), group("Bash", "run")),
		},
		"is taken over under older spellings": {
			file(event, group("", "old"), group("", "a"), group("", "older")), []func(*desired.Hook){replaces("old", "older")},
			file(event, group("", "run"), group("", "a")),
		},
		"is another hook under another condition": {
			file(event, `{"hooks":[{"command":"run","if":"A"},{"command":"run","args":["b"]}]}`), []func(*desired.Hook){fields("claude", `{"if":"B"}`)},
			file(event, `{"hooks":[{"command":"run","if":"A"},{"command":"run","args":["b"]}]}`, `{"hooks":[{"type":"command","command":"run","if":"B"}]}`),
		},
		"is found with white space around it": {file(event, group("", "run\n")), nil, file(event, group("", "run"))},
		"is not found by substring":           {file(event, group("", "run --fast")), nil, file(event, group("", "run --fast"), group("", "run"))},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "claude", []byte(c.before))
			w.apply(on(schemas.PreTool, "run", c.options...))
			w.holds([]byte(c.after))
			w.destroy()
			w.holds([]byte(c.before))
		})
	}
}

func TestWhatWasFoundIsPutBackIntoAnEditedFile(t *testing.T) {
	const original = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"old","timeout":7}]},{"hooks":[{"command":"older"}]}]}`
	w := newWorld(t, "claude", []byte(original+"}"))
	w.apply(on(schemas.Stop, "new", replaces("old", "older"), fields("claude", `{"async":true}`)))
	w.means(file("Stop", `{"hooks":[{"type":"command","command":"new","async":true}]}`))
	w.edit(func(root *jsonedit.Node) { root.Set("model", `"opus"`) })
	w.destroy()
	w.means(original + `,"model":"opus"}`)
	if !w.warned(`"old" was on Stop before hook "h"`) {
		t.Errorf("nothing says why the hook stays: %q", w.warnings)
	}
}

func TestAChangedHookKeepsItsPlaceAndTheUsersFields(t *testing.T) {
	w := newWorld(t, "cursor", nil)
	w.apply(on(schemas.Stop, "one", timeout(time.Second), fields("cursor", `{"loop_limit":1,"a.b|#":0,"0":0}`)))
	w.edit(func(root *jsonedit.Node) {
		root.Member("hooks", "stop").Last().Set("failClosed", "true")
		root.Member("hooks", "stop").Append(`{"command":"mine"}`)
	})
	w.apply(on(schemas.Stop, "two"))
	w.means(`{"version":1,"hooks":{"stop":[{"command":"two","failClosed":true},{"command":"mine"}]}}`)
	w.destroy()
	w.means(`{"version":1,"hooks":{"stop":[{"command":"mine"}]}}`) // Cursor would ignore it without a version
}

func TestAnEventGoesWithItsLastHookUnlessItWasFoundEmpty(t *testing.T) {
	w := newWorld(t, "claude", []byte(`{"hooks":{"Stop":[`+group("", "mine")+`],"SessionStart":[ ]}}`))
	w.apply(declaration{hooks: append(on(schemas.Stop, "a").hooks, on(schemas.SessionStart, "b").hooks...)})
	w.edit(func(root *jsonedit.Node) { root.Member("hooks", "Stop").Children()[0].Remove() })
	w.destroy()
	w.holds([]byte(`{"hooks":{"SessionStart":[ ]}}`))
}

func TestAHalfInstalledHookIsMended(t *testing.T) {
	w := newWorld(t, "gemini", nil)
	d := on(schemas.SessionStart, "bd prime")
	d.hooks[0].Events = append(d.hooks[0].Events, desired.Event{Name: string(schemas.PreCompact)})
	w.apply(d)
	whole := w.data
	w.edit(func(root *jsonedit.Node) { root.Member("hooks", "PreCompress").Remove() })
	w.apply(d)
	w.holds(whole)
	w.destroy()
	w.holds(nil)
}

func TestNullEventsAreClearedAndRestored(t *testing.T) {
	original := []byte(`{"hooks":{"Notification":null,"Stop":null}}`)
	w := newWorld(t, "claude", original)
	w.apply(on(schemas.Stop, "run"))
	w.holds([]byte(file("Stop", group("", "run"))))
	w.destroy()
	w.holds(original)
}

func TestCodexPositions(t *testing.T) {
	const event = "PreToolUse"
	w := newWorld(t, "codex", nil)
	w.apply(on(schemas.PreTool, "run", matcher("Bash")))
	w.addEntry(event, group("", "mine"))
	w.destroy()
	w.means(file(event, group(""), group("", "mine")))

	w.apply(on(schemas.PreTool, "again"))
	w.means(file(event, group("", "again"), group("", "mine")))

	w.edit(func(root *jsonedit.Node) {
		root.Member("hooks", event).Children()[0].Member("hooks").Append(`{"type":"command","command":"guest"}`)
	})
	w.destroy()
	w.means(file(event, group("", "guest"), group("", "mine")))
	if !w.warned("moves the hooks after it") {
		t.Errorf("a handler moved with no warning: %q", w.warnings)
	}
}

func TestX7CodeLinesHooksAreUpgradedInPlace(t *testing.T) {
	const old = `{"matcher":"*","hooks":[{"type":"command","command":"npx --no-install x7-code-line stop",` +
		`"commandWindows":"cmd /c \"set \"PATH=C:\\nodejs;%PATH%\"&& npx --no-install x7-code-line stop\"","timeout":30,"statusMessage":"Logging"}]}`
	fresh := newWorld(t, "codex", nil)
	fresh.apply(declaration{counted: true})

	w := newWorld(t, "codex", []byte(file("Stop", old, group("", "mine"), group("", "/bin/zsh -lc 'npx x7-code-line codex-stop'"))))
	w.apply(declaration{counted: true})
	fresh.addEntry("Stop", group("", "mine"))
	w.means(string(fresh.data))
	w.destroy()
	w.means(file("Stop", group(""), group("", "mine")))
}

func TestCountingHooksAreKnownWithoutARecord(t *testing.T) {
	w := newWorld(t, "claude", []byte(file("Stop", group("", "echo x7 stop"))))
	w.apply(declaration{counted: true})
	result, err := Patch(w.editor, "FILE", w.data, Want{}, Record{})
	if want := file("Stop", group("", "echo x7 stop")); err != nil || string(result.Data) != want {
		t.Errorf("got %s, %v; want %s", result.Data, err, want)
	}

	w.records[0] = Record{}
	w.apply(declaration{counted: true, binary: "x7"})
	if got, want := w.commands("Stop"), []string{"echo x7 stop", `eval 'x7 stop --editor claude || echo {}' "#\$(exit)"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSettings(t *testing.T) {
	w := newWorld(t, "claude", []byte(`{"model":"s\u006fnnet","theme":"dark","allow":["ls"],"env":{ }}`))
	w.apply(declaration{settings: `{"model":"opus","theme":"light","allow":["ls","cat","cat"],"env":{"A.B":"1"},"new":{"list":[]}}`})
	w.holds([]byte(`{"model":"opus","theme":"light","allow":["ls","cat"],"env":{ "A.B":"1" },"new":{"list":[]}}`))
	w.edit(func(root *jsonedit.Node) {
		root.Set("theme", `"mine"`)
		root.Member("allow").Append(`"rm"`)
	})
	w.destroy()
	w.holds([]byte(`{"model":"s\u006fnnet","theme":"mine","allow":["ls","rm"],"env":{ }}`))
}

func TestOfTwoBasesThatDisagreeTheFirstPrevails(t *testing.T) {
	w := newWorld(t, "claude", nil)
	one, other := on(schemas.Stop, "run", timeout(time.Second)), on(schemas.Stop, "run", timeout(time.Minute))
	one.settings, other.settings = `{"model":"opus"}`, `{"model":"haiku"}`
	w.applyAs(0, one)
	before := w.data
	w.applyAs(1, other)
	w.holds(before)
	if !w.warned(`another x7.yaml sets "model"`) || !w.warned(`another x7.yaml has its own version of "run"`) {
		t.Errorf("got %q", w.warnings)
	}
}

func TestWhatCannotBeReadSafelyIsRefused(t *testing.T) {
	d := on(schemas.Stop, "run")
	d.settings = `{"early":{"a":1},"model":"opus","env":{"A":"1"},"allow":["ls"]}`
	for text, want := range map[string]string{
		"\n[]":                             `FILE:2: the top level is a list, where an object is needed`,
		"{\n\"hooks\": null}":              `FILE:2: "hooks" is null, where an object is needed`,
		"{\"hooks\": {\n\"Stop\": {}}}":    `FILE:2: "hooks.Stop" is an object, where a list is needed`,
		"{\"hooks\": {},\n\"hooks\": {}}":  `FILE:2: duplicate key "hooks", also on line 1`,
		"{\"model\": 1,\n\"model\": 2}":    `FILE:2: duplicate key "model"`,
		"{\n\"model\": {\"a\": 1}}":        `FILE:2: "model" is an object, where a string is needed`,
		"{\n\"env\": \"A=1\"}":             `FILE:2: "env" is a string, where an object is needed`,
		"{\n\"allow\": \"ls\"}":            `FILE:2: "allow" is a string, where a list is needed`,
		"{\n\"a\": 1\n":                    `FILE:2: not valid JSON`,
		`{"hooks":{"Stop":[],"Stop":[]}}`:  `FILE:1: duplicate key "hooks.Stop"`,
		`{"hooks":{"Stop":null,"Stop":0}}`: `FILE:1: duplicate key "hooks.Stop"`,
		file("Stop", `{"hooks":[{"command":"a","command":"run"}]}`): `FILE:1: duplicate key "hooks.Stop.0.hooks.0.command"`,
		`{"a":"` + strings.Repeat("x", MaxSize-100) + `"}`:          `FILE: after the change, the file is larger than the limit`,
	} {
		result, err := Patch(schemas.EditorNamed("claude"), "FILE", []byte(text), d.want(t, "claude"), Record{})
		if err == nil || !strings.HasPrefix(err.Error(), want) || result.Data != nil {
			t.Errorf("%.60q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestWhatAnEditorRejectsGetsAWarning(t *testing.T) {
	for _, c := range []struct{ editor, text, want string }{
		{"codex", "\uFEFF{}", "Codex rejects a file that starts with a byte order mark"},
		{"claude", "\uFEFF{}", "the desktop app may not"},
		{"claude", "{\n// a\n}", "comments: remove them, from line 2"},
		{"gemini", "{\n// a\n}", ""},
		{"gemini", `{"a":1,}`, "trailing comma"},
		{"codex", `{"description":"","$schema":""}`, `top-level key "$schema"`},
		{"codex", file("Stop", `{"hooks":[{"command":"a"}]}`), "a hook that has no type"},
		{"codex", file("Stop", `{"hooks":[{"type":"command","command":"a","timeout":5.0}]}`), "not a whole number: correct line 1"},
		{"codex", file("Stop", `{"hooks":[{"type":"command","command":"a","timeout":null}]}`), ""},
		{"cursor", `{"version":"1"}`, `"version" is not a number`},
		{"cursor", `{"hooks":{"Stop":[]}}`, `an event that it does not know: check "Stop"`},
	} {
		w := newWorld(t, c.editor, []byte(c.text))
		w.apply(declaration{counted: true})
		if c.want == "" && len(w.warnings) > 0 || c.want != "" && !w.warned(c.want) {
			t.Errorf("%s, %q: got %q, want %q", c.editor, c.text, w.warnings, c.want)
		}
	}
}

func TestTheKeysComeFromTheEditorsDescription(t *testing.T) {
	editor := schemas.EditorNamed("cursor")
	editor.Shape.Keys.Command, editor.Shape.Keys.Timeout, editor.Shape.Keys.Version = "bash", "timeoutSec", "$version"
	w := newWorld(t, "cursor", nil)
	w.editor = editor
	w.apply(on(schemas.Stop, "run", timeout(time.Second)))
	w.means(`{"$version":1,"hooks":{"stop":[{"bash":"run","timeoutSec":1}]}}`)
}

func TestAManifestIsWrittenWholeUntilItIsEdited(t *testing.T) {
	const manifest = "{\n  \"name\": \"x7\"\n}\n"
	files, _, err := declaration{counted: true}.render("x-code")
	if err != nil {
		t.Fatal(err)
	}
	w, want := newWorld(t, "x-code", nil), files[1].Want
	step := func(want Want) {
		result := w.patch(0, want)
		w.data, w.records[0] = result.Data, result.Record
	}
	step(want)
	w.holds([]byte(manifest))
	if w.records[0].Whole == nil {
		t.Errorf("the file is not owned whole: %+v", w.records[0])
	}
	w.data = []byte(`{"name":"x7"}`)
	step(Want{})
	w.holds(nil)

	step(want)
	w.data = []byte(`{"version":"2"}`)
	step(want)
	w.holds([]byte(`{"version":"2","name":"x7"}`))

	// A record that lists the manifest's members still takes the file away.
	const listed = `{"settings":[{"path":["name"],"role":"required","value":"\"x7\""}],"origins":[{"path":null}],"createdFile":true}`
	w.data, w.records[0] = []byte(manifest), Record{}
	if err := json.Unmarshal([]byte(listed), &w.records[0]); err != nil {
		t.Fatal(err)
	}
	step(want)
	step(Want{})
	w.holds(nil)
}

// BenchmarkPatch applies to, and destroys from, files of the shapes that make x7 do most. Ten times
// the entries should take about ten times as long.
func BenchmarkPatch(b *testing.B) {
	repeat := func(n int, format string) string {
		parts := make([]string, n)
		for i := range parts {
			parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i))
		}
		return strings.Join(parts, ",\n")
	}
	for _, n := range []int{5, 2_000, 20_000} {
		for _, c := range []struct{ name, editor, text, settings string }{
			{"handlers", "claude", file("Stop", repeat(n, group("", "mine #"))), ""},
			{"copies", "codex", file("Stop", repeat(n, group("", "x7 stop")), group("", "mine")), ""},
			{"strays", "claude", `{"hooks":{` + repeat(n, `"E#":[`+group("", "x7 stop")+`]`) + `}}`, ""},
			{"nulls", "x-code", `{` + repeat(n, `"E#":null`) + `}`, ""},
			{"items", "claude", `{"allow":[` + repeat(n, `"mine #"`) + `]}`, `{"allow":[` + repeat(n, `"new #"`) + `]}`},
			{"scalars", "claude", `{"env":{` + repeat(n, `"K#":0`) + `}}`, `{"env":{` + repeat(n, `"K#":1`) + `}}`},
		} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				editor, want := schemas.EditorNamed(c.editor), declaration{counted: true, settings: c.settings}.want(b, c.editor)
				for b.Loop() {
					result, err := Patch(editor, "FILE", []byte(c.text), want, Record{})
					if err == nil {
						result, err = Patch(editor, "FILE", result.Data, Want{}, result.Record)
					}
					if err != nil || string(result.Data) != c.text {
						b.Fatalf("the file was not restored: %v", err)
					}
				}
			})
		}
	}
}

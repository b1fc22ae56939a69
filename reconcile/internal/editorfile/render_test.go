package editorfile

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

func script(path string) func(*desired.Hook) { return func(h *desired.Hook) { h.Script = path } }

func runOn(system, command string) func(*desired.Hook) {
	return func(h *desired.Hook) { h.RunOn = map[string]string{system: command} }
}

func (d declaration) with(change func(*declaration)) declaration {
	change(&d)
	return d
}

func onWindows(d *declaration)   { d.os = "windows" }
func atUserScope(d *declaration) { d.scope = desired.ScopeUser }

func TestOneDeclarationInEachDialect(t *testing.T) {
	d := on(schemas.PreTool, "guard", timeout(2*time.Second), runOn("windows", "guard.cmd"),
		func(h *desired.Hook) { h.Tools = []schemas.ToolKind{schemas.ShellTool} })
	for editor, want := range map[string]string{
		"claude":  `{"hooks":{"PreToolUse":[{"matcher":"Bash|PowerShell","hooks":[{"type":"command","command":"guard","timeout":2}]}]}}`,
		"codex":   `{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"guard","commandWindows":"guard.cmd","timeout":2}]}]}}`,
		"gemini":  `{"hooks":{"BeforeTool":[{"matcher":"^(run_shell_command)$","hooks":[{"type":"command","command":"guard","timeout":2000}]}]}}`,
		"cursor":  `{"version":1,"hooks":{"preToolUse":[{"command":"guard","timeout":2,"matcher":"^(Shell)$"}]}}`,
		"copilot": `{"version":1,"hooks":{"preToolUse":[{"type":"command","command":"guard","powershell":"guard.cmd","timeoutSec":2,"matcher":"^(bash|powershell)$"}]}}`,
		"qwen":    `{"$version":4,"hooks":{"PreToolUse":[{"matcher":"^(run_shell_command)$","hooks":[{"type":"command","command":"guard","timeout":2000}]}]}}`,
		"droid":   `{"hooks":{"PreToolUse":[{"matcher":"^(Execute)$","hooks":[{"type":"command","command":"guard","timeout":2}]}]}}`,
		"x-code":  `{"PreToolUse":[{"command":"guard","commandWindows":"guard.cmd","timeout":2000,"matcher":"^(shell)$"}]}`,
	} {
		w := newWorld(t, editor, nil)
		w.apply(d)
		w.means(want)
	}
}

// Codex trusts a hook by a hash of these fields, so a change here costs every user their trust.
func TestTheCountingHookIsTheSameOnEverySystem(t *testing.T) {
	const want = `{"type":"command","command":"\"$HOME/.x7/bin/x7\" stop --editor codex || echo '{}'",` +
		`"commandWindows":"& \"$HOME/.x7/bin/x7\" stop --editor codex; if (!$?) { '{}' }; exit 0","timeout":30}`
	for _, system := range systems() {
		w := newWorld(t, "codex", nil)
		w.apply(declaration{counted: true, os: system})
		if got := w.parse().Root().Member("hooks", "Stop").Last().Member("hooks").Last().JSON(); !jsonedit.Equal(got, want) {
			t.Errorf("%s: got %s", system, got)
		}
	}
}

func TestCommands(t *testing.T) {
	const x7, end = `eval '~/.x7/bin/x7 run `, ` || echo {}' "#\$(exit)"`
	home := filepath.ToSlash(absolute("/home/dev"))
	for name, c := range map[string]struct {
		editor            string
		d                 declaration
		want              string
		oneOS, oneMachine bool
	}{
		"verbatim":                  {editor: "claude", d: on(schemas.Stop, `a && b <in "$X"`), want: `a && b <in "$X"`},
		"for this system":           {"claude", on(schemas.Stop, "a", runOn("linux", "b")), "b", true, false},
		"under a key of its own":    {"codex", on(schemas.Stop, "a", runOn("windows", "b")).with(onWindows), "a", false, false},
		"a script":                  {"cursor", on(schemas.Stop, "", script("hooks/it's")), x7 + `"hooks/it'"'"'s"` + end, false, false},
		"a script like a flag":      {"cursor", on(schemas.Stop, "", script("-h")), x7 + `./-h` + end, false, false},
		"a script in the project":   {"cursor", on(schemas.Stop, "", script(home+"/app/s")), x7 + `s` + end, false, false},
		"a script at user scope":    {"cursor", on(schemas.Stop, "", script("s")).with(atUserScope), x7 + `~/app/s` + end, false, false},
		"a script somewhere else":   {"cursor", on(schemas.Stop, "", script("/opt/s")), x7 + `/opt/s` + end, false, true},
		"a script in PowerShell":    {"cursor", on(schemas.Stop, "", script(`a b\s`)).with(onWindows), "~/.x7/bin/x7 run 'a b/s'; set x7 `#; if ($LASTEXITCODE -ne 0) { '{}' } ` ; exit 0", true, false},
		"the home folder":           {"claude", on(schemas.Stop, "sh "+home+"/s"), "sh " + home + "/s", false, true},
		"another's home folder":     {"claude", on(schemas.Stop, home+"ops/s"), home + "ops/s", false, false},
		"the home folder in fields": {"gemini", on(schemas.Stop, "a", fields("gemini", `{"env":{"K":"`+home+`"}}`)), "a", false, true},
	} {
		t.Run(name, func(t *testing.T) {
			files, _, err := c.d.render(c.editor)
			if err != nil {
				t.Fatal(err)
			}
			f := files[0]
			if got := f.Want.Hooks[0].Command; got != c.want || (f.OSSpecific != nil) != c.oneOS || (f.LocalPath != nil) != c.oneMachine {
				t.Errorf("got %q, for one OS %q, for one machine %q", got, f.OSSpecific, f.LocalPath)
			}
		})
	}
}

func TestATeammatesCommandForAnotherSystemIsNotDoubled(t *testing.T) {
	for _, d := range []declaration{{counted: true}, on(schemas.Stop, "a", runOn("windows", "b")), on(schemas.Stop, "", script("s"))} {
		w := newWorld(t, "cursor", nil)
		w.apply(d.with(onWindows))
		clone := newWorld(t, "cursor", w.data)
		clone.apply(d)
		clone.fulfils(d)
		if got := clone.commands("stop"); len(got) != 1 {
			t.Errorf("got %q", got)
		}
	}
}

func TestXCodeGetsAPluginAndASettingsFile(t *testing.T) {
	files, _, err := declaration{counted: true, settings: `{"a":1}`}.render("x-code")
	var names []string
	for _, f := range files {
		names = append(names, f.Name)
	}
	if want := []string{"plugins/x7/hooks/hooks.json", "plugins/x7/.x-code-plugin/plugin.json", "settings.local.json"}; !slices.Equal(names, want) {
		t.Errorf("got %q, %v", names, err)
	}
}

func TestRenderWarnsAndRefuses(t *testing.T) {
	twice := declaration{hooks: append(on(schemas.Stop, "a").hooks, on(schemas.Stop, "a").hooks...)}
	for _, c := range []struct {
		editor           string
		d                declaration
		warning, refusal string
	}{
		{"gemini", on(schemas.SubagentStop, "a"), "Gemini CLI has no subagent-stop event", ""},
		{"codex", on(schemas.Stop, "a", matcher("Bash")), "Codex ignores a matcher on Stop", ""},
		{"claude", on(schemas.Stop, "", runOn("windows", "a")), "has no command for linux", ""},
		{"claude", twice, "so it is written once", ""},
		{"cursor", on(schemas.Stop, "curl https://example.invalid"), "", `x7.yaml: hook "h": Cursor ignores a hooks file that has //`},
		{"gemini", on(schemas.Stop, "", script("$dir/s")), "", "replaces $NAME in a command"},
		{"x-code", declaration{counted: true, binary: "/${cwd}/x7"}, "", "replaces ${cwd}"},
	} {
		_, warnings, err := c.d.render(c.editor)
		if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) ||
			!strings.Contains(strings.Join(warnings, "\n"), c.warning) {
			t.Errorf("%s: got %q, %v; want %q, %q", c.editor, warnings, err, c.warning, c.refusal)
		}
	}
}

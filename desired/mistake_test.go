package desired

import (
	"strings"
	"testing"

	"github.com/x7-code-line/x7/desired/internal/source"
	"github.com/x7-code-line/x7/desired/internal/textfile"
)

func hookWith(keys string) string { return "hooks:\n  h: {" + keys + "}\n" }

func TestMistakes(t *testing.T) {
	bomb := "hooks:\n  a: &a [x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'k'; c++ {
		bomb += "  " + string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+", ", 8) + "]\n"
	}
	each(t, map[string][2]string{
		"a key":                  {"repos: [.]\neditros: [claude]", `$W/repo/x7.yaml:2: unknown key "editros"; did you mean "editors"?`},
		"a key's case":           {"Repos: [.]", `:1: ...did you mean "repos"?`},
		"a key like no other":    {"colour: red", `use one of base, repos`},
		"another tool's key":     {hookWith("events: stop, command: a"), `:2: unknown key "command"; did you mean "run"?`},
		"a key too deep":         {"hooks:\n  h:\n    repos: [.]", `:3: ...belongs at the top level`},
		"an editor too high":     {"editors:\nclaude:", `:2: ...an editor belongs under editors`},
		"a duplicate key":        {"notes: true\n\nnotes: false", `:3: duplicate key "notes", also on line 1`},
		"disclose, no trailer":   {"disclose: yes", ":1: disclose must be one trailer"},
		"disclose, the count":    {`disclose: "X7-AI-Lines: {editor}"`, "holds the count"},
		"disclose, a wrong name": {`disclose: "By: {agent}"`, "only {editor} and {model}"},
		"a duplicate editor":     {"editors:\n  claude: {scope: user}\n  Claude:", `:3: duplicate editor "claude"`},
		"an editor":              {"editors:\n  - cursor\n  - cluade", `:3: unknown editor "cluade"; did you mean "claude"?`},
		"an editor's product":    {"editors: [claude-code]", `did you mean "claude"?`},
		"a list, no brackets":    {"editors: claude, codex", `as a list: [claude, codex]`},
		"a scope":                {"editors:\n  codex:\n    scope: repo", `:3: unknown scope "repo"; did you mean "repos"?`},
		"a scope with no key":    {"editors: {claude: user}", "write options such as {scope: user}"},
		"a scope it lacks":       {"editors: {x-code: {scope: user}}", "has no user scope"},
		"no local file":          {"editors: {codex: {local: true}}", "has no local file"},
		"local at user scope":    {"editors: {claude: {local: true, scope: user}}", "only in a project"},
		"no settings file":       {"editors: {codex: {settings: {a: 1}}}", "no JSON settings file"},
		"hooks in settings":      {"editors: {claude: {settings: {hooks: {a: 1}}}}", `settings cannot hold "hooks"`},
		"a setting's type":       {"editors:\n  claude:\n    settings:\n      cleanupPeriodDays: '30'", ":4: ...cleanupPeriodDays is a"},
		"infinity":               {"editors: {claude: {settings: {a: .inf}}}", "JSON has no number .inf"},
		"a switch":               {"enabled: flase", `:1: enabled must be true or false, not "flase"`},
		"a missing base":         {"base: nowhere", ":1: base: $W/repo/nowhere does not exist"},
		"a missing repository":   {"repos:\n  - .\n  - ../missing", ":3: repos: $W/missing does not exist"},
		"a plain folder":         {"repos: [../home]", "$W/home is not a git repository"},
		"a folder in one":        {"repos: [.git/refs]", "name its root, $W/repo"},
		"a variable":             {"repos: [$HOME/a]", "variables are not expanded"},
		"a broken glob":          {"repos: ['a[']", "not a valid glob"},
		"an absolute gitDir":     {"gitDirs: [/a/.git]", "must be relative"},
		"a binary's arguments":   {"binary: npx x7", "takes no arguments"},
		"an ignore exception":    {"ignore: ['!a']", "no exceptions"},
		"an ignore from home":    {"ignore: [~/a]", "must start at a repository's root"},

		"no events":           {hookWith("run: a"), `:2: hook "h": has no events`},
		"no command":          {hookWith("events: stop"), "has no command"},
		"two commands":        {hookWith("events: stop, run: a, script: b"), "has both run and script"},
		"tools and a matcher": {hookWith("events: pre-tool, run: a, tools: shell, matcher: b"), "has both tools and matcher"},
		"an event":            {hookWith("events: session_start, run: a"), `did you mean "session-start"?`},
		"a native name":       {hookWith("events: UserPromptSubmit, run: a"), `did you mean "prompt"?`},
		"a bare git hook":     {hookWith("events: pre-push, run: a"), `did you mean "git:pre-push"?`},
		"a git hook":          {hookWith(`events: "git:precommit", run: a`), `did you mean "pre-commit"?`},
		"another's event":     {hookWith(`events: "gemini:PreCompact", run: a`), `not of Gemini CLI; did you mean "PreCompress"?`},
		"a fatal event":       {hookWith(`events: "cursor:stopp", run: a`), `would drop its whole file; did you mean "stop"?`},
		"a tool":              {hookWith("events: pre-tool, run: a, tools: Bash"), `did you mean "shell"?`},
		"a bare timeout":      {hookWith("events: stop, run: a, timeout: 5"), "write 5s or 5ms"},
		"a timeout in words":  {hookWith("events: stop, run: a, timeout: 5 seconds"), "not a duration"},
		"a zero timeout":      {hookWith("events: stop, run: a, timeout: 0s"), "above zero"},
		"a long timeout":      {"editors: x-code\n" + hookWith("events: stop, run: a, timeout: 2m"), ":3: ...limit of 30s"},
		"a glob for a regexp": {hookWith("events: pre-tool, run: a, matcher: '*Edit'"), "it is not a glob"},
		"one of x7's fields":  {hookWith("events: stop, run: a, fields: {claude: {timeout: 1}}"), "use the hook's timeout key"},
		"a command's !":       {"hooks:\n  h:\n    events: stop\n    run: ! grep a", ":4: YAML takes a leading ! for a tag"},
		"a command's #":       {"hooks:\n  h:\n    events: stop\n    run: echo \"issue #1\"\n", ":4: YAML takes the # for the start of a comment"},
		"a command's quotes":  {"hooks:\n  h:\n    events: stop\n    run: \"$HOME/a\" -b\n", ":4: ...the other kind of quotes"},
		"a command's [":       {"hooks:\n  h:\n    events: stop\n    run: [ -e a ]", ":4: hooks.h.run takes text here, not a list"},
		"hooks as a list":     {"hooks:\n  - run: a", ":2: hooks must hold `key: value` entries, not a list"},

		"a tab":              {"editors:\n\tclaude:\n", ":2: a tab indents this line"},
		"an open bracket":    {"notes: true\nrepos: [.\n", ":2: ...brackets"},
		"a colon in a value": {"hooks:\n  h:\n    run: echo a: b\n", `:3: ...put quotes around a value that holds ": "`},
		"a bare glob":        {"notes: true\nignore: [*.md]\n", ":2: ...starts with * or &"},
		"a Windows path":     {"notes: true\nbase: \"C:\\Users\"\n", ":2: ...use single quotes"},
		"a merge conflict":   {"notes: true\n<<<<<<< HEAD\nrepos: []\n=======\n>>>>>>> b\n", ":2: a merge conflict"},
		"a Markdown fence":   {"```yaml\nnotes: true\n```\n", ":1: this is a Markdown fence"},
		"a no-break space":   {"repos:\u00a0.\nnotes: true\n", "no-break"},
		"no-break indents":   {"editors:\n\u00a0\u00a0claude:\n", ":2: ...no-break"},
		"curly quotes":       {"editors: [“claude”]", "curly quote"},
		"a full-width colon": {"notes：true", "full-width colon"},
		"no space":           {"notes:true", "a colon and a space"},
		"two documents":      {"notes: true\n---\nrepos: []\n", ":2: a second YAML document"},
		"Latin-1":            {"notes: true\n# caf\xe9\n", ":2: this is not UTF-8"},
		"too large":          {strings.Repeat("#", textfile.MaxSize+1), "limit of 1 MiB"},
		"too deep":           {"hooks: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "limit of 32 levels"},
		"a loop":             {"hooks: &a {h: *a}", "refers to itself"},
		"an alias bomb":      {bomb, "limit of 50000 values"},

		"all at once, in order": {"notes: 2\neditors: [a]\nbsae: .", "3 mistakes:...:1: notes...:2: unknown editor...:3: unknown key"},
	}, func(w *world, c [2]string) {
		w.write("repo/x7.yaml", c[0])
		_, err := w.tryLoad()
		w.fails(err, c[1])
	})
}

func TestMistakesNameTheirLayer(t *testing.T) {
	w := newWorld(t)
	w.write("repo/x7.yaml", hookWith("events: stop, run: a, timeout: 5s"))
	w.write("repo/x7.local.yaml", "\n\n"+hookWith("timeout: soon"))
	w.setenv("X7_NOTES=maybe")
	_, err := w.tryLoad()
	w.fails(err, `$W/repo/x7.local.yaml:4: hook "h": timeout "soon"...X7_NOTES: must be true or false, not "maybe"`)
}

func TestWarnings(t *testing.T) {
	each(t, map[string][2]string{
		"an event that may be new":  {hookWith(`events: "claude:Stopp", run: a`), `:2: ...not known to have the event "Stopp"; did you mean "Stop"?`},
		"a field that may be new":   {hookWith("events: stop, run: a, fields: {cursor: {loop_limt: 1}}"), `did you mean "loop_limit"?`},
		"an editor left out":        {hookWith("events: stop, run: a, editors: gemini"), "gemini is not among the editors"},
		"tools with no tool event":  {hookWith("events: stop, run: a, tools: shell"), "tools has no effect"},
		"a pasted command":          {hookWith("events: stop, run: bd\u00a0prime"), "no-break"},
		"a message in a command":    {hookWith("events: stop, run: echo “done”"), ""},
		"a comment after a command": {"hooks:\n  h:\n    events: stop\n    run: echo 'a' # it's mine\n", ""},
		"off in a setting":          {"editors: {gemini: {settings: {mode: off}}}", ":1: off is taken as text"},
	}, func(w *world, c [2]string) {
		w.write("repo/x7.yaml", c[0])
		w.warns(w.load(), c[1])
	})
}

// No input panics, and every mistake names its file.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{everyKey, "", "- a", "a: &a [*a]", "editors: [{claude: !!map {}}]", "hooks:\n  ? [a]\n  : !x\n", "notes: !"} {
		f.Add([]byte(seed))
	}
	w := newWorld(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		src := source.Named(w.path("repo/x7.yaml"))
		l, err := newLoader(w.machine, src, map[string][]byte{src.File: data})
		if err == nil {
			l.merged.Config.Repos = nil // a glob could walk the whole machine
			_, err = l.resolve()
		}
		if err != nil && !strings.Contains(err.Error(), src.File) {
			t.Errorf("no file in: %v", err)
		}
	})
}

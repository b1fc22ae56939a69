package desired

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/x7-code-line/x7/schemas"
)

const everyKey = `
base: ..
repos: [., ~/work/svc-*]
editors:
  claude:
    local: true
    settings: {z: 1, a.b: {allow: ["Bash(go test:*)"]}}
  codex: {scope: user}
  cursor:
enabled: false
binary: x7
ignore: ["fixtures/**"]
notes: true
hooks:
  second: {events: [pre-tool, "git:pre-push"], tools: [shell], run: ./guard, windows: guard.cmd}
  first:
    events: [stop]
    editors: [cursor]
    script: hooks/check
    timeout: 1m30s
    replaces: [old]
    fields: {cursor: {loop_limit: 1}}
`

func TestEveryKey(t *testing.T) {
	w := newWorld(t)
	w.repos("home/work/svc-a")
	w.write("repo/x7.yaml", everyKey)
	state := w.load()
	w.same(w.roots(state), []string{"$W/repo", "$W/home/work/svc-a"})
	w.same(state, &State{
		File: w.path("repo/x7.yaml"), Base: w.root, Repos: state.Repos, Notes: true, Binary: "x7", Ignore: []string{"fixtures/**"},
		Coverage: schemas.Coverage{{Start: "~/work", Pattern: "svc-*"}},
		Editors: []Editor{
			{Name: "cursor", Scope: ScopeBase},
			{Name: "codex", Scope: ScopeUser},
			{Name: "claude", Scope: ScopeBase, Local: true, Settings: json.RawMessage(`{"z":1,"a.b":{"allow":["Bash(go test:*)"]}}`)},
		},
		Hooks: []Hook{{
			Name: "second", Events: []Event{{Name: "pre-tool"}, {Git, "pre-push"}}, Tools: []schemas.ToolKind{schemas.ShellTool},
			Run: "./guard", RunOn: map[string]string{"windows": "guard.cmd"},
		}, {
			Name: "first", Events: []Event{{Name: "stop"}}, Editors: []string{"cursor"}, Script: "hooks/check", Timeout: 90 * time.Second,
			Replaces: []string{"old"}, Fields: map[string]json.RawMessage{"cursor": json.RawMessage(`{"loop_limit":1}`)},
		}},
	})
}

func TestAsPeopleTypeIt(t *testing.T) {
	const clean = "repos: [.]\neditors: [claude]\nnotes: true\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	each(t, map[string]string{
		"a BOM and CRLF":   "\ufeff---\r\n# mine\r\nrepos: ./\r\neditors:\r\n  - Claude\r\nnotes: yes\r\n",
		"UTF-16":           utf16,
		"scalars":          "repos: .\neditors: CLAUDE\nnotes: on",
		"JSON":             `{"repos": ["."], "editors": {"claude": {}}, "notes": "True"}`,
		"empty keys":       "base:\nrepos:\nhooks:\nignore:\neditors:\n  claude:\n    scope:\nnotes: 1\n",
		"a list of maps":   "editors:\n- claude: {scope: Base}\nnotes: y\n",
		"repeats":          "repos: [., ../repo/, $W/repo]\neditors: [claude, Claude]\nnotes: true\n",
		"document markers": "---\n" + clean + "...\n---\n# nothing\n",
		"a merge key":      "<<: {editors: [claude], notes: false}\nnotes: true\n",
	}, func(w *world, text string) {
		w.write("repo/x7.yaml", clean)
		want := w.load()
		w.write("repo/x7.yaml", text)
		w.same(w.load(), want)
	})
}

func summary(state *State) string {
	text := fmt.Sprintf("enabled=%t notes=%t binary=%s ignore=%s", state.Enabled, state.Notes, state.Binary, state.Ignore)
	for _, e := range state.Editors {
		text += fmt.Sprintf(" %s:%s%s", e.Name, e.Scope, e.Settings)
	}
	for _, h := range state.Hooks {
		text += fmt.Sprintf(" %s(%v run=%s script=%s %s)", h.Name, h.Events, h.Run, h.Script, h.Timeout)
	}
	return text + ";"
}

func TestLayers(t *testing.T) {
	const hook = "editors: []\nhooks: {h: {events: [stop, prompt], run: a, timeout: 5s}}"
	each(t, map[string]struct{ file, local, env, want string }{
		"the defaults":         {want: "enabled=true notes=false binary= ignore=[] cursor:base codex:base claude:base;"},
		"local over the file":  {file: "enabled: true\nnotes: true", local: "enabled: no", want: "enabled=false notes=true"},
		"X7_ENABLED":           {local: "enabled: false", env: "X7_ENABLED=1", want: "enabled=true"},
		"X7_NOTES":             {file: "notes: true", env: "X7_NOTES=off", want: "notes=false"},
		"pushNotes":            {file: "pushNotes: true", want: "notes=true"},
		"X7_BINARY":            {file: "binary: a", env: "X7_BINARY=b", want: "binary=b "},
		"an empty variable":    {file: "notes: true", env: "X7_NOTES=", want: "notes=true"},
		"a relative binary":    {file: "binary: bin/x7", want: "binary=$W/repo/bin/x7 "},
		"a binary at home":     {file: "binary: ~/bin/x7", want: "binary=~/bin/x7 "},
		"lists replace":        {file: "ignore: [a/**, b/**]", local: "ignore: c/**", want: "ignore=[c/**]"},
		"an empty list too":    {file: "ignore: [a/**]", local: "ignore: []", want: "ignore=[]"},
		"editors merge":        {file: "editors: {codex: {scope: user}}", local: "editors: [Codex, gemini]", want: "] codex:user gemini:base;"},
		"naming drops default": {local: "editors: [gemini]", want: "] gemini:base;"},
		"a hook's keys merge":  {file: hook, local: "hooks: {h: {run: b, events: stop}}", want: "] h([{ stop}] run=b script= 5s);"},
		"script replaces run":  {file: hook, local: "hooks: {h: {script: s}}", want: "run= script=s 5s"},
		"no events drop it":    {file: hook, local: "hooks: {h: {events: []}}", want: "ignore=[];"},
		"settings merge, with dots in their names": {
			file: "editors: {claude: {settings: {b.c: {y: [1], x: 1}, a: 1}}}", local: "editors: {claude: {settings: {b: 2, b.c: {y: [2]}}}}",
			want: `claude:base{"b.c":{"y":[2],"x":1},"a":1,"b":2};`,
		},
	}, func(w *world, c struct{ file, local, env, want string }) {
		w.write("repo/x7.yaml", c.file)
		w.write("repo/x7.local.yaml", c.local)
		w.setenv(c.env)
		w.says(summary(w.load()), c.want)
	})
}

func TestSettingsBecomeJSON(t *testing.T) {
	each(t, map[string][2]string{
		"a large number": {"12345678901234567891", "12345678901234567891"},
		"a decimal":      {"1.50", "1.50"},
		"YAML's numbers": {"[+1, .5, 0x1F, 0o17, 007, 1e3, 1_000]", `[1,0.5,31,15,7,1e3,"1_000"]`},
		"switches":       {"[True, yes, No, 'no', \"true\"]", `[true,true,false,"no","true"]`},
		"nothing":        {"[null, ~, '', {}, []]", `[null,null,"",{},[]]`},
		"a date":         {"2026-01-02", `"2026-01-02"`},
		"no escapes":     {`'a && b <é> \ "'`, `"a && b <é> \\ \""`},
		"maps in a list": {"[{b: 1, a: {c: 2}}]", `[{"b":1,"a":{"c":2}}]`},
	}, func(w *world, c [2]string) {
		w.write("repo/x7.yaml", "editors:\n  claude:\n    settings:\n      k: "+c[0])
		w.same(string(w.load().Editors[0].Settings), `{"k":`+c[1]+`}`)
	})
}

func TestIgnoreReadsLikeGitignore(t *testing.T) {
	type paths struct{ ignored, counted []string }
	cases := map[string]paths{
		"fixtures/**": {[]string{"fixtures/a", "fixtures/b/c"}, []string{"src/fixtures/a", "fixtures2/a"}},
		"*.snap":      {[]string{"a.snap", "b/c/a.snap"}, []string{"a.snapshot"}},
		"build/":      {[]string{"build/a", "web/build/a/b"}, []string{"builder/a"}},
		"/data":       {[]string{"data", "data/a"}, []string{"src/data/a"}},
		"./docs/*.md": {[]string{"docs/a.md"}, []string{"docs/b/a.md", "a.md"}},
		"**/gen/*.go": {[]string{"gen/a.go", "b/gen/a.go"}, []string{"gen/a.c"}},
		"**":          {[]string{"a", "b/c"}, nil},
	}
	for glob, c := range cases {
		for want, paths := range map[bool][]string{true: c.ignored, false: c.counted} {
			for _, path := range paths {
				if got, err := doublestar.Match(gitignoreToDoublestar(glob), path); got != want || err != nil {
					t.Errorf("%s, as %s, on %s: got %t, %v", glob, gitignoreToDoublestar(glob), path, got, err)
				}
			}
		}
	}
}

func TestRepos(t *testing.T) {
	type outcome struct {
		file    string
		want    []string
		warning string
	}
	each(t, map[string]outcome{
		"none":                     {file: "repos: []"},
		"around the base":          {file: "base: ../work/a/src", want: []string{"$W/work/a"}},
		"a base in no repository":  {file: "base: ../work", warning: "nothing is counted"},
		"a glob skips the rest":    {file: "repos: ../work/*", want: []string{"$W/work/[old]", "$W/work/a", "$W/work/b"}},
		"braces":                   {file: "repos: ['../work/{b,notes}']", want: []string{"$W/work/b"}},
		"any depth":                {file: "repos: ../work/b/**", want: []string{"$W/work/b", "$W/work/b/lib"}},
		"a name like a glob":       {file: "repos: ['../work/[old]']", want: []string{"$W/work/[old]"}},
		"a glob that finds none":   {file: "repos: ../work/z*", warning: `x7.yaml:1: repos: "../work/z*" matches no git repository`},
		"home, which is YAML null": {file: "repos: [~]", want: []string{"$W/home"}},
		"gitDirs":                  {file: "repos: [../work/a, ../work/b]\ngitDirs: [.git, lib/.git]", want: []string{"$W/work/a", "$W/work/b", "$W/work/b/lib"}},
	}, func(w *world, c outcome) {
		w.repos("work/a", "work/b", "work/b/lib", "work/[old]", "home")
		w.write("work/notes/a", "")
		w.write("work/a/src/a", "")
		w.write("repo/x7.yaml", c.file)
		state := w.load()
		w.same(w.roots(state), c.want)
		w.warns(state, c.warning)
	})
}

func TestOneRepositoryByManyNames(t *testing.T) {
	w := newWorld(t)
	w.git("repo", "commit", "--allow-empty", "-m", "first")
	w.git("repo", "worktree", "add", "../tree")
	w.link("alias", "repo")
	w.write("repo/x7.yaml", "repos: [../tree, ../alias, .]")
	w.same(w.roots(w.load()), []string{"$W/repo"})
}

func TestSeparateGitFolder(t *testing.T) {
	w := newWorld(t)
	w.git(".", "init", "--separate-git-dir", w.path("repo/store"), "repo")
	w.write("repo/x7.yaml", "repos: .\ngitDirs: store")
	w.same(w.load().Repos, []schemas.Repository{{Root: w.path("repo"), GitDir: w.path("repo/store"), CommonDir: w.path("repo/store")}})
}

// With no git on PATH, a question to git would fail the load.
func TestOrdinaryLoadNeedsNoGit(t *testing.T) {
	w := newWorld(t)
	w.write("repo/x7.yaml", "editors: {claude: {scope: repos}}\nhooks: {h: {events: stop, run: a}}")
	w.git("repo", "add", "x7.yaml")
	w.setenv("PATH=")
	w.must(w.load().Permit(w.path("repo/.git/hooks/pre-commit")))
	w.write("repo/x7.yaml", "editors: {claude: {scope: user}}")
	_, err := w.tryLoad()
	w.fails(err, "git cannot say whether it came with a clone")
}

func BenchmarkLoad(b *testing.B) {
	for _, n := range []int{1, 50, 500} {
		b.Run(fmt.Sprint(n, " repositories"), func(b *testing.B) {
			w, text := newWorld(b), "editors: {claude: {scope: repos}}\nrepos:\n"
			for i := range n {
				w.repos(fmt.Sprint("r", i))
				text += fmt.Sprintln("  -", fmt.Sprint("r", i))
			}
			w.write("x7.yaml", text)
			for b.Loop() {
				w.load()
			}
		})
	}
}

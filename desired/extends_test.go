package desired

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/x7-code-line/x7/desired/internal/edits"
)

func hookNames(state *State) (names []string) {
	for _, hook := range state.Hooks {
		names = append(names, hook.Name)
	}
	return names
}

func declares(name string) string { return "hooks:\n  " + name + ": {events: stop, run: a}\n" }

func TestExtends(t *testing.T) {
	each(t, map[string]func(*world){
		"the extending file wins, and may switch a hook off": func(w *world) {
			w.write("org/base.yaml", "notes: true\nignore: [a]\neditors: [claude]\nhooks:\n"+
				"  audit: {events: stop, run: audit, timeout: 9s}\n  old: {events: stop, run: old}\n")
			w.write("repo/x7.yaml", "extends: ../org/base.yaml\nignore: [/b]\nhooks:\n  audit: {timeout: 3s}\n  old: {events: []}\n")
			state := w.load()
			w.same(state.Hooks, []Hook{{Name: "audit", Events: []Event{{Name: "stop"}}, Run: "audit", Timeout: 3 * time.Second}})
			w.same([]any{state.Notes, state.Ignore, len(state.Editors), state.Base}, []any{true, []string{"b/**"}, 1, w.path("repo")})
		},
		"files merge in order, and each once": func(w *world) {
			w.write("repo/x7.yaml", "extends: ['conf.d/*.yaml', 'none/*.yaml', '*.yaml']\n"+declares("top"))
			w.write("repo/conf.d/20.yaml", "extends: ../../org\n"+declares("twenty"))
			w.write("repo/conf.d/10.yaml", "extends: ../../org/x7.yaml\nnotes: false\n"+declares("ten"))
			w.write("repo/conf.d/.#10.yaml", "[")
			w.write("org/x7.yaml", "notes: true\n"+declares("shared"))
			w.write("repo/x7.local.yaml", "extends: ~/mine.yaml\n"+declares("local"))
			w.write("home/mine.yaml", declares("mine"))
			state := w.load()
			w.same(hookNames(state), []string{"shared", "ten", "twenty", "top", "mine", "local"})
			w.same(state.Notes, false)
		},
		"paths start at their own file's folder": func(w *world) {
			w.repos("org[1]/a", "org[1]/svc-b")
			w.write("org[1]/base.yaml", "base: a\nrepos: [a, 'svc-*']\nbinary: bin/x7\nhooks:\n  h: {events: stop, script: check}\n")
			w.write("home/mine.yaml", "hooks:\n  mine: {events: stop, script: ./bin/check}\n")
			w.write("repo/x7.yaml", "extends: ['../org[1]/base.yaml', ~/mine.yaml]")
			state := w.load()
			w.same(w.roots(state), []string{"$W/org[1]/a", "$W/org[1]/svc-b"})
			w.same([]string{state.Base, state.Binary}, []string{w.path("org[1]/a"), w.path("org[1]/bin/x7")})
			w.same([]string{state.Hooks[0].Script, state.Hooks[1].Script}, []string{"../org[1]/check", "~/bin/check"})
		},
		"addDir leaves an extended file alone": func(w *world) {
			w.repos("org/a", "new")
			w.write("org/base.yaml", "repos: [a]\n")
			w.write("base/x7.yaml", "extends: ../org/base.yaml\n")
			w.applied("base", "base/x7.yaml", "org/a")
			w.cd("base")
			state := w.install(InstallOptions{Add: true}, "$W/new")
			w.same(w.edited(state), map[string]string{"$W/base/x7.yaml": "extends: ../org/base.yaml\nrepos:\n  - ../org/a\n  - $W/new\n"})
		},
		"there is a limit": func(w *world) {
			for i := range 201 {
				w.write(fmt.Sprintf("repo/%d.yaml", i), fmt.Sprintf("extends: %d.yaml", i+1))
			}
			w.write("repo/x7.yaml", "extends: 0.yaml")
			_, err := w.tryLoad()
			w.fails(err, "limit of 200 files")
		},
	}, story)
}

func TestMistakesInExtends(t *testing.T) {
	each(t, map[string][2]string{
		"a key":          {"notes: true\neditros: []", `$W/org/base.yaml:2: unknown key "editros"`},
		"a value":        {"\n\nrepos: [gone]", `$W/org/base.yaml:3: repos: $W/org/gone does not exist`},
		"syntax":         {"a: [", "$W/org/base.yaml:"},
		"a missing file": {"extends:\n  - gone.yaml", "$W/org/base.yaml:2: extends: $W/org/gone.yaml does not exist"},
		"an address":     {"extends: https://example.invalid/x7.yaml", "base.yaml:1: ...is not a local file"},
		"a broken glob":  {"extends: 'a['", "base.yaml:1: ...not a valid glob"},
		"itself":         {"extends: base.yaml", "base.yaml:1: extends forms a cycle, $W/org/base.yaml -> $W/org/base.yaml"},
		"a cycle":        {"extends: ../repo/*.yaml", "cycle, $W/repo/x7.yaml -> $W/org/base.yaml -> $W/repo/x7.yaml"},
		"no events":      {"hooks:\n  h: {events: [], run: a}", "base.yaml:2: ...has no events"},
	}, func(w *world, c [2]string) {
		w.write("repo/x7.yaml", "extends: ../org/base.yaml")
		w.write("org/base.yaml", c[0])
		_, err := w.tryLoad()
		w.fails(err, c[1])
	})
}

func TestAClonesReachThroughExtends(t *testing.T) {
	const userScope, refused = "editors: {claude: {scope: user}}\n", "is tracked by git...reaches outside"
	type clone struct {
		tracked, untracked map[string]string
		want               string
	}
	type files = map[string]string
	each(t, map[string]clone{
		"inside the clone": {tracked: files{"repo/x7.yaml": "extends: conf/a.yaml", "repo/conf/a.yaml": declares("h")}},
		"a tracked file":   {tracked: files{"repo/x7.yaml": "extends: conf/a.yaml", "repo/conf/a.yaml": userScope}, want: refused},
		"an untracked file in it": {
			tracked: files{"repo/x7.yaml": "extends: a.yaml"}, untracked: files{"repo/a.yaml": userScope}, want: refused,
		},
		"a file of the user's": {
			tracked: files{"repo/x7.yaml": "extends: ~/a.yaml"}, untracked: files{"home/a.yaml": "notes: true"}, want: refused + "...home/a.yaml",
		},
		"beneath an untracked file": {
			tracked: files{"repo/conf/a.yaml": userScope}, untracked: files{"repo/x7.yaml": "extends: conf/a.yaml"}, want: refused,
		},
		"the user's own choice": {
			tracked: files{"repo/x7.yaml": "notes: true"}, untracked: files{"repo/x7.local.yaml": "extends: ~/a.yaml", "home/a.yaml": userScope},
		},
		"a command would go along": {
			tracked:   files{"repo/x7.yaml": "extends: a.yaml", "repo/a.yaml": declares("h")},
			untracked: files{"repo/x7.local.yaml": userScope}, want: refused,
		},
	}, func(w *world, c clone) {
		for name, text := range c.tracked {
			w.write(name, text)
		}
		w.git("repo", "add", ".")
		for name, text := range c.untracked {
			w.write(name, text)
		}
		_, err := w.tryLoad()
		w.fails(err, c.want)
		_, err = Load(Options{Machine: w.machine, File: "x7.yaml"})
		w.must(err)
	})
}

func TestAGlobInExtendsTakesInNoClone(t *testing.T) {
	w := newWorld(t)
	w.write("repo/hooks.yaml", declares("h"))
	w.git("repo", "add", ".")
	w.write("home/.config/x7/x7.yaml", "extends: $W/*/hooks.yaml")
	_, err := w.tryLoad()
	w.fails(err, "came with the clone $W/repo")
}

func TestAReadOnlyFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a folder's mode means nothing on Windows")
	}
	w := newWorld(t)
	w.write("org/x7.yaml", "repos: [../repo]\neditors: [claude, x-code]\n")
	w.write("org/x7.local.yaml", "notes: true\n")
	w.must(os.Chmod(w.path("org"), 0o555))
	t.Cleanup(func() { w.must(os.Chmod(w.path("org"), 0o755)) })

	state, err := SetEnabled(Options{Machine: w.machine, File: w.path("org")}, false)
	w.must(err)
	w.says(state.Base, "$W/home/.x7/bases/org-")
	w.same(w.edited(state), map[string]string{w.short(state.Base) + "/x7.local.yaml": edits.LocalHeader + "enabled: false\n"})
	w.same(state.Editors, []Editor{{Name: "claude", Scope: ScopeUser}, {Name: "x-code", Scope: ScopeRepos}})
	w.same([]any{state.Notes, w.roots(state)}, []any{true, []string{"$W/repo"}})
}

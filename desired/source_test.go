package desired

import (
	"os"
	"testing"

	"github.com/x7-code-line/x7/desired/internal/source"
)

const personal = "home/.config/x7/x7.yaml"

func TestSearchOrder(t *testing.T) {
	w := newWorld(t)
	w.machine.OS = "linux"
	w.cd("repo/src/deep")
	takes := func(file string) {
		t.Helper()
		w.same(w.short(w.load().File), file)
	}
	takes("")
	w.same(w.load().Base, w.path("repo"))
	w.write(personal, "repos: []")
	takes("$W/" + personal)
	w.write("dotfiles/work.yaml", "base: ../base\nrepos: ../repo")
	w.applied("base", "dotfiles/work.yaml", "repo")
	takes("$W/dotfiles/work.yaml")
	w.write("named/x7.yaml", "")
	w.setenv("X7_CODE_LINE_BASE=$W/named")
	takes("$W/named/x7.yaml")
	w.write("x7.yaml", "")
	takes("$W/x7.yaml")
	w.write("repo/src/x7.yaml", "")
	takes("$W/repo/src/x7.yaml")
	w.write("home/env.yaml", "")
	w.setenv("X7_CONFIG=~/env.yaml")
	takes("$W/home/env.yaml")
	for _, name := range []string{"../../../named/x7.yaml", w.path("named"), w.path("named/x7.local.yaml")} {
		w.write("named/x7.local.yaml", "")
		state, err := Load(Options{Machine: w.machine, File: name})
		w.must(err)
		w.same(state.File, w.path("named/x7.yaml"))
	}
}

func TestPersonalFile(t *testing.T) {
	each(t, map[string][3]string{
		"macOS":           {"darwin", "", "$W/" + personal},
		"XDG":             {"linux", "XDG_CONFIG_HOME=$W/xdg", "$W/xdg/x7/x7.yaml"},
		"a relative XDG":  {"linux", "XDG_CONFIG_HOME=xdg", "$W/" + personal},
		"Windows":         {"windows", "AppData=$W/roaming", "$W/roaming/x7/x7.yaml"},
		"Windows, no var": {"windows", "", "$W/home/AppData/Roaming/x7/x7.yaml"},
	}, func(w *world, c [3]string) {
		w.machine.OS = c[0]
		w.setenv(c[1])
		w.same(w.short(source.PersonalFile(w.machine)), c[2])
	})
}

func TestSearch(t *testing.T) {
	fails := func(w *world, want string) {
		w.Helper()
		_, err := w.tryLoad()
		w.fails(err, want)
	}
	each(t, map[string]func(*world){
		"nothing anywhere": func(w *world) {
			w.cd("empty")
			fails(w, "no x7.yaml in or above $W/empty...x7 init")
		},
		"a named file that is missing": func(w *world) {
			w.setenv("X7_CONFIG=other.yaml")
			fails(w, "$W/repo/other.yaml, named by -f or X7_CONFIG, does not exist")
		},
		"a named base that is none": func(w *world) {
			w.setenv("X7_CODE_LINE_BASE=$W/home")
			fails(w, "names $W/home, where x7 is not installed")
		},
		"x7.yml": func(w *world) {
			w.write("repo/x7.yml", "")
			fails(w, "x7.yml is not read: rename it to x7.yaml")
		},
		"a broken link": func(w *world) {
			w.link("repo/x7.yaml", "gone")
			fails(w, "links to $W/gone, which does not exist")
		},
		"a link stands where it is": func(w *world) {
			w.write("dotfiles/x7.yaml", "repos: .")
			w.link("repo/x7.yaml", "dotfiles/x7.yaml")
			w.same(w.roots(w.load()), []string{"$W/repo"})
		},
		"the personal file, in a repository that it does not count": func(w *world) {
			w.repos("other")
			w.setenv("XDG_CONFIG_HOME=$W/home/.config")
			w.write(personal, "repos: $W/other")
			w.warns(w.load(), "does not count this repository...x7 addDir --dir $W/repo")
			w.cd("other")
			w.warns(w.load(), "")
		},
		"a base that counts nothing remembers its file": func(w *world) {
			w.write("repo/ci.yaml", "repos: []")
			w.applied("repo", "repo/ci.yaml")
			w.cd("repo/src")
			w.same(w.load().File, w.path("repo/ci.yaml"))
		},
		"a worktree's copy of the applied file": func(w *world) {
			w.write("repo/x7.yaml", "editors: claude")
			w.git("repo", "add", ".")
			w.git("repo", "commit", "-m", "first")
			w.git("repo", "worktree", "add", "../tree")
			w.applied("repo", "repo/x7.yaml", "repo")
			w.cd("tree")
			w.same(w.load().Base, w.path("repo"))
			state, err := Load(Options{Machine: w.machine, ReadOnly: true})
			w.must(err)
			w.same(state.Base, w.path("tree"))
			w.write("tree/x7.yaml", "repos: []")
			w.same(w.load().Base, w.path("tree"))
		},
		"a repository's deleted file leaves the defaults": func(w *world) {
			w.applied("repo", "repo/x7.yaml", "repo")
			w.warns(w.load(), "$W/repo/x7.yaml no longer exists, so the defaults serve")
		},
		"but not if another repository would lose its hooks": func(w *world) {
			w.applied("repo", "repo/x7.yaml", "repo", "other")
			fails(w, "$W/repo/x7.yaml, which was applied to $W/repo, no longer exists")
		},
	}, story)
}

func TestLocate(t *testing.T) {
	each(t, map[string]func(*world){
		"a valid file":           func(*world) {},
		"from a counted one":     func(w *world) { w.cd("repo") },
		"a syntax error":         func(w *world) { w.write("conf/x7.yaml", "base: [") },
		"a changed base":         func(w *world) { w.write("conf/x7.yaml", "base: ../home") },
		"a deleted repository":   func(w *world) { w.must(os.RemoveAll(w.path("repo"))) },
		"deleted, and named":     func(w *world) { w.must(os.Remove(w.path("conf/x7.yaml"))); w.setenv("X7_CONFIG=x7.yaml") },
		"deleted, from the base": func(w *world) { w.must(os.Remove(w.path("conf/x7.yaml"))); w.cd("base/sub") },
	}, func(w *world, change func(*world)) {
		w.write("conf/x7.yaml", "base: ../base\nrepos: ../repo")
		w.applied("base", "conf/x7.yaml", "repo")
		w.cd("conf")
		change(w)
		base, err := Locate(Options{Machine: w.machine})
		w.must(err)
		w.same(base, w.path("base"))
	})
}

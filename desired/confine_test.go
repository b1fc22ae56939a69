package desired

import (
	"os"
	"testing"
)

const refusal = "is tracked by git...reaches outside its repository...-f $W/repo/x7.yaml"

func TestConfinement(t *testing.T) {
	const userScope = "editors: {claude: {scope: user}}\n"
	type clone struct{ file, local, link, want string }
	each(t, map[string]clone{
		"inside":                   {file: "repos: [., lib]\neditors: {claude: {scope: repos}}"},
		"user scope":               {file: userScope, want: refusal},
		"another repository":       {file: "repos: [., ../other]", want: refusal},
		"a glob":                   {file: "repos: ../o*", want: refusal},
		"gitDirs":                  {file: "gitDirs: ../other/.git", want: refusal},
		"the base":                 {file: "base: ../other", want: refusal},
		"a linked repository":      {file: "repos: out", link: "repo/out", want: refusal},
		"a linked editor folder":   {file: "editors: claude", link: "repo/.claude", want: refusal},
		"the user's own choice":    {file: "editors: claude", local: userScope + "repos: [., ../other]"},
		"which carries no hook":    {file: hookWith("events: stop, run: a"), local: userScope, want: refusal},
		"nor a setting":            {file: "editors: {claude: {settings: {a: 1}}}", local: userScope, want: refusal},
		"nor a binary":             {file: "binary: ./x7", local: "repos: ../other", want: refusal},
		"and covers only its keys": {file: userScope, local: "repos: ../other", want: refusal},
	}, func(w *world, c clone) {
		w.repos("other", "repo/lib")
		w.write("repo/x7.yaml", c.file)
		w.write("repo/x7.local.yaml", c.local)
		if c.link != "" {
			w.link(c.link, "other")
		}
		w.load() // untracked, it is the user's own
		w.git("repo", "add", "x7.yaml")
		_, err := w.tryLoad()
		w.fails(err, c.want)
		for _, allowed := range []Options{{Machine: w.machine, File: "x7.yaml"}, {Machine: w.machine, ReadOnly: true}} {
			_, err = Load(allowed)
			w.must(err)
		}
	})
}

func TestConfinementElsewhere(t *testing.T) {
	track := func(w *world, name, text string) {
		w.write("repo/"+name, text)
		w.git("repo", "add", name)
	}
	each(t, map[string]func(*world){
		"a tracked local file": func(w *world) {
			track(w, "x7.local.yaml", "editors: {claude: {scope: user}}")
			_, err := w.tryLoad()
			w.fails(err, "x7.local.yaml is tracked by git...-f $W/repo/x7.local.yaml")
			_, err = Load(Options{Machine: w.machine, File: "x7.local.yaml"})
			w.must(err)
		},
		"paths that the reconciler finds": func(w *world) {
			track(w, "x7.yaml", "")
			state := w.load()
			w.must(state.Permit(w.path("repo/.githooks/pre-commit")))
			w.fails(state.Permit(w.path("repo-2/a")), refusal)
		},
		"under another repository's hook": func(w *world) {
			track(w, "x7.yaml", "base: ..")
			w.repos("other")
			w.setenv("GIT_DIR=$W/other/.git", "GIT_INDEX_FILE=$W/other/.git/index")
			_, err := w.tryLoad()
			w.fails(err, refusal)
		},
		"destroy aimed at another base": func(w *world) {
			w.applied("base", "")
			track(w, "x7.yaml", "base: ../base")
			_, err := Locate(Options{Machine: w.machine})
			w.fails(err, refusal)
		},
		"disable through a linked local file": func(w *world) {
			w.write("home/config.yaml", "")
			w.link("repo/x7.local.yaml", "home/config.yaml")
			w.git("repo", "add", "x7.local.yaml")
			_, err := SetEnabled(Options{Machine: w.machine}, false)
			w.fails(err, "reaches outside its repository to $W/home/config.yaml")
		},
		"the personal file in a dotfiles repository": func(w *world) {
			track(w, "x7/x7.yaml", "editors: {claude: {scope: user}}")
			w.setenv("XDG_CONFIG_HOME=$W/repo")
			w.same(w.load().Editors[0].Scope, ScopeUser)
		},
	}, story)
}

func TestLoadStartsNoFileMonitor(t *testing.T) {
	w := newWorld(t)
	w.write("repo/x7.yaml", "base: ..")
	w.git("repo", "add", "x7.yaml")
	w.git("repo", "config", "core.fsmonitor", "touch started")
	_, err := w.tryLoad()
	w.fails(err, refusal)
	if _, err := os.Stat(w.path("repo/started")); err == nil {
		t.Error("git started the repository's file system monitor")
	}
}

package desired

import (
	"os"
	"testing"

	"github.com/x7-code-line/x7/desired/internal/edits"
)

func TestSwitchFindsItsBase(t *testing.T) {
	each(t, map[string]func(*world){
		"from the base":          func(w *world) { w.cd("base") },
		"from a counted folder":  func(w *world) { w.cd("repo/src") },
		"past a nearer file":     func(w *world) { w.write("repo/x7.yaml", "") },
		"from anywhere":          func(w *world) { w.cd("elsewhere") },
		"by INIT_CWD":            func(w *world) { w.applied("newer", ""); w.cd("elsewhere"); w.setenv("INIT_CWD=$W/base/sub") },
		"by X7_CODE_LINE_BASE":   func(w *world) { w.applied("newer", ""); w.cd("newer"); w.setenv("X7_CODE_LINE_BASE=$W/base") },
		"with a repository gone": func(w *world) { w.cd("base"); w.must(os.RemoveAll(w.path("repo"))) },
		"past the personal file": func(w *world) { w.write(personal, "") },
		"from a linked worktree": func(w *world) {
			w.git("repo", "commit", "--allow-empty", "-m", "first")
			w.git("repo", "worktree", "add", "../tree")
			w.cd("tree")
		},
	}, func(w *world, move func(*world)) {
		w.write("base/x7.yaml", "repos: ../repo\nenabled: true")
		w.applied("base", "base/x7.yaml", "repo")
		move(w)
		state, err := SetEnabled(Options{Machine: w.machine}, false)
		w.must(err)
		w.same(state.Enabled, false)
		w.same(w.edited(state), map[string]string{"$W/base/x7.local.yaml": edits.LocalHeader + "enabled: false\n"})
	})
}

func TestSwitchKeepsItsFileOutOfGit(t *testing.T) {
	type clone struct{ file, text, exclude, warning string }
	each(t, map[string]clone{
		"by info/exclude":  {file: ".git/info/exclude", text: "*.log", exclude: "*.log\nx7.local.yaml\n"},
		"ignored already":  {file: ".gitignore", text: "*.local.*\n"},
		"tracked, by slip": {file: "x7.local.yaml", warning: "git rm --cached x7.local.yaml"},
	}, func(w *world, c clone) {
		w.applied("repo", "", "repo")
		w.write("repo/"+c.file, c.text)
		w.git("repo", "add", ".")
		state, err := SetEnabled(Options{Machine: w.machine}, false)
		w.must(err)
		w.same(w.edited(state)["$W/repo/.git/info/exclude"], c.exclude)
		w.warns(state, c.warning)
	})
}

func TestSwitchThatCannotHoldYet(t *testing.T) {
	w := newWorld(t)
	state, err := SetEnabled(Options{Machine: w.machine}, false)
	w.must(err)
	w.warns(state, "nothing is installed from $W/repo yet")
	w.setenv("X7_ENABLED=true")
	_, err = SetEnabled(Options{Machine: w.machine}, false)
	w.fails(err, "X7_ENABLED=true overrides x7.local.yaml")
}

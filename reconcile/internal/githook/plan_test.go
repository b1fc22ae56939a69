package githook

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

const (
	// judge logs its name, and refuses a message that holds "forbidden".
	judge  = `echo "mine ${0##*/}" >>"$LOG"; ! grep -q forbidden "$1"`
	refuse = "! git commit -q --allow-empty -m forbidden"
	mine   = "mine commit-msg"
	// awk stands for any language that is not a shell's. It has no other way to learn its own name.
	awkJudge = "#!/usr/bin/awk -f\nBEGIN { print \"mine commit-msg\" >>ENVIRON[\"LOG\"] }\n/forbidden/ { exit 1 }\n"
)

func (w *world) judges() {
	w.Helper()
	w.sh(commit)
	w.logged(x7Prepare, x7Message, mine)
	w.sh(refuse + " || exit 1")
	w.logged(x7Prepare, x7Message, mine)
}

func TestAnOrdinaryRepositoryGetsFiles(t *testing.T) {
	underEachGit(t, func(w *world) {
		w.roundTrip(func() {
			w.sh(commit + "; test -x " + commitHook + "; test ! -e .git/x7-hooks")
			w.logged(x7Prepare, x7Message)
			if got := w.read("../log.base"); got != w.dir {
				w.Errorf("x7 got base %q, want %q", got, w.dir)
			}
		})
	})
}

func TestPreCommitStartsX7OnlyWhenRunByHand(t *testing.T) {
	w := newWorld(t, "")
	w.apply()
	w.sh(commit + "; .git/hooks/pre-commit")
	w.logged(x7Prepare, x7Message, "x7 git-pre-commit")
}

func TestNothingIsMovedOrRefusedForPreCommitsSake(t *testing.T) {
	for _, hooks := range []string{".git/hooks", ".githooks"} {
		w := newWorld(t, oldGit)
		w.sh("git config core.hooksPath " + hooks)
		w.put(hooks+"/pre-commit", awkJudge, 0o755)
		w.apply()
		found, err := Inspect(w.machine, w.repo)
		if err != nil || len(found.Problems) != 0 || w.read(hooks+"/pre-commit") != awkJudge {
			t.Errorf("%s: %+v, %v", hooks, found.Problems, err)
		}
	}
}

func TestHowOftenAPlanStartsGit(t *testing.T) {
	w := newWorld(t, "")
	program, err := exec.LookPath("git")
	w.must(err)
	w.put("../bin/git", "#!/bin/sh\n[ \"${*%version}\" = \"$*\" ] || exec echo git version "+oldGit+
		"\necho git >>\"$LOG\"\nexec '"+program+"' \"$@\"\n", 0o755)
	w.apply()
	w.logged()

	withTrackedHooks(w)
	w.apply()
	w.sh("git add -A")
	w.record = Record{} // as in a teammate's clone
	w.apply()
	w.put("../log", "", 0o644)
	_, err = w.plan(w.state)
	w.must(err)
	w.logged("git")
}

func TestShellHooksKeepRunning(t *testing.T) {
	for name, script := range map[string]string{
		"plain":            "#!/bin/sh\n" + judge + "\n",
		"env and options":  "#!/usr/bin/env bash\nset -eu\n" + judge + "\n",
		"strict shebang":   "#!/bin/sh -eu\n" + judge + "\n",
		"no shebang":       judge + "\n",
		"no final newline": "#!/bin/sh\n" + judge,
		"BOM":              bom + "#!/bin/sh\n" + judge + "\n",
		"CRLF":             "# mine\r\n" + judge + " #\r\n",
		"base not leaked":  "#!/bin/sh\n[ -z \"${X7_CODE_LINE_BASE-}\" ] || exit 1\n" + judge + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "")
			w.put(commitHook, script, 0o750)
			w.roundTrip(w.judges)
		})
	}
}

func TestAMissingX7IsSilent(t *testing.T) {
	for _, binary := range []string{"", "no-such-x7", "/no/such x7", "~/no such"} {
		w := newWorld(t, "")
		w.state.Binary = binary
		w.put(commitHook, "#!/bin/sh -eu\n"+judge+"\n", 0o755)
		w.apply()
		if out := w.sh(`rm "$HOME/.x7/bin/x7"; ` + commit + "; unset HOME; " + commitHook + " /dev/null"); out != "" {
			t.Errorf("binary %q: hooks printed %q", binary, out)
		}
		w.logged(mine, mine)
	}
}

func TestAFailingX7StopsNothing(t *testing.T) {
	w := newWorld(t, "")
	w.put(commitHook, "#!/bin/sh -eu\n"+judge+"\n", 0o755)
	w.put("../home/.x7/bin/x7", "#!/bin/sh\nexit 2\n", 0o755)
	w.apply()
	w.sh(commit)
	w.logged(mine)
}

func TestHooksThatTakeNoBlock(t *testing.T) {
	for name, prepare := range map[string]func(w *world){
		"another language": func(w *world) { w.put(commitHook, awkJudge, 0o700) },
		"a shell script that is also awk": func(w *world) {
			w.put(commitHook, "#!/bin/sh\n\"exec\" \"awk\" \"-f\" \"$0\" \"$@\" && 0 {}\n"+awkJudge, 0o755)
		},
		"relative link": func(w *world) {
			w.put("scripts/check", "#!/bin/sh\n"+judge+"\n", 0o755)
			w.sh("ln -s ../../scripts/check " + commitHook)
		},
		"link that finds its neighbours": func(w *world) {
			w.put("../dispatch", "#!/bin/sh\ntest -f \"$(dirname \"$0\")/../HEAD\" && . \"$0.d/judge\"\n", 0o755)
			w.put(commitHook+".d/judge", judge, 0o644)
			w.sh(`ln -s "$PWD/../dispatch" ` + commitHook)
		},
		"link to a neighbour": func(w *world) {
			w.put(".git/hooks/dispatch", "#!/bin/sh\n"+judge+"\n", 0o755)
			w.sh("ln -s dispatch " + commitHook)
		},
		"link to another hook": func(w *world) {
			w.put(".git/hooks/pre-commit", "#!/bin/sh\n[ \"${0##*/}\" = commit-msg ] || exit 0\n"+judge+"\n", 0o755)
			w.sh("ln -s pre-commit " + commitHook)
		},
		"link to another hook that is a link": func(w *world) {
			w.put("all", "#!/bin/sh\n[ \"${0##*/}\" != pre-commit ] || exit 0\n"+judge+"\n", 0o755)
			w.sh("ln -s ../../all .git/hooks/pre-commit; ln -s pre-commit " + commitHook)
		},
	} {
		t.Run(name, func(t *testing.T) {
			underEachGit(t, func(w *world) {
				prepare(w)
				w.roundTrip(w.judges)
			})
		})
	}
}

func TestAHookLinkedToAMovedOneKeepsItsName(t *testing.T) {
	w := newWorld(t, oldGit)
	w.declare("lint", "pre-commit", "true")
	w.put("all", "#!/bin/sh\necho \"mine ${0##*/}\" >>\"$LOG\"\n", 0o755)
	w.sh("ln -s ../../all .git/hooks/pre-commit; ln -s pre-commit .git/hooks/post-commit")
	w.roundTrip(func() {
		w.sh(commit)
		w.logged("mine pre-commit", x7Prepare, x7Message, "mine post-commit")
	})
}

func TestAHookThatIsOffStaysOff(t *testing.T) {
	underEachGit(t, func(w *world) {
		w.put(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n", 0o644)
		w.sh("ln -s nowhere " + commitHook)
		w.roundTrip(func() {
			w.sh(commit)
			w.logged(x7Prepare, x7Message)
		})
	})
}

func TestLostModeBits(t *testing.T) {
	underEachGit(t, func(w *world) {
		w.put(commitHook, "#!/bin/sh\nexit 1\n", 0o755)
		w.apply()
		w.sh("chmod -x .git/hooks/pre-commit " + commitHook)
		w.apply()
		w.sh(commit)
		w.logged(x7Prepare, x7Message)
		w.destroy()
		w.sh("test ! -x " + commitHook)
		if got := w.read(commitHook); got != "#!/bin/sh\nexit 1\n" {
			w.Errorf("left %q", got)
		}
	})
}

func TestLinesAddedLaterAreKept(t *testing.T) {
	w := newWorld(t, oldGit)
	w.put(commitHook, awkJudge, 0o755)
	w.apply()
	const line = "echo added >>\"$LOG\"\n"
	for _, hook := range []string{".git/hooks/pre-commit", commitHook} {
		w.put(hook, w.read(hook)+line, 0o755)
	}
	if result := w.apply(); len(result.Changes) != 0 {
		t.Errorf("the user's lines are drift in %s", result.Changes[0].Path)
	}
	w.destroy()
	w.sh(commit)
	w.logged("added", mine, "added")
	if got := w.read(".git/hooks/pre-commit"); got != shebang+line {
		t.Errorf("left %q", got)
	}
}

func TestAMovedHookIsNeverLost(t *testing.T) {
	w := newWorld(t, oldGit)
	w.put(commitHook, awkJudge, 0o755)
	w.apply()
	w.must(os.Remove(w.path(commitHook)))
	w.apply()
	w.judges()

	w.put(commitHook, awkJudge+"# newer\n", 0o755)
	if warnings := w.apply().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "is kept as") {
		t.Errorf("warnings: %q", warnings)
	}
	w.judges()
	w.destroy()
	if w.sh("cat .git/hooks.x7/commit-msg.replaced-*") != awkJudge || w.read(commitHook) != awkJudge+"# newer\n" {
		t.Error("a version of the hook is gone")
	}
}

func TestWhatCannotBeEditedIsRefused(t *testing.T) {
	w := newWorld(t, oldGit)
	w.apply()
	w.sh("sed '$d' " + commitHook + " >cut; cat cut >" + commitHook)
	w.refused("commit-msg: line 2", "last line")
	w.sh("rm " + commitHook + "; mkdir " + commitHook)
	w.refused("commit-msg is in the way")
	w.record.Version = recordVersion + 1
	w.refused("newer x7")
}

func TestNotesAddTwoHooksThatLeaveStdinAlone(t *testing.T) {
	w := newWorld(t, "")
	w.sh(commit)
	w.state.Notes = true
	w.put("../home/.x7/bin/x7", "#!/bin/sh\necho \"x7 $1\" >>\"$LOG\"; cat >/dev/null\n", 0o755)
	w.put(".git/hooks/post-rewrite", "#!/bin/sh\nread -r old new && echo \"mine $1\" >>\"$LOG\"\n", 0o755)
	w.roundTrip(func() {
		w.sh(commit + " --amend")
		w.logged(x7Prepare, x7Message, "x7 git-post-commit", "x7 git-post-rewrite", "mine amend")
		w.state.Notes = false
		w.apply()
		w.sh("test ! -e .git/hooks/post-commit")
	})
}

func TestTheNPMPackagesHooksAreReplaced(t *testing.T) {
	const header = "#!/bin/sh\nX7_CODE_LINE_BASE='/it'\\''s old'\nexport X7_CODE_LINE_BASE\n"
	const npx = "npx --no-install x7-code-line git-commit-msg \"$1\""
	for script, want := range map[string]string{
		header + npx + "\n": "",
		strings.ReplaceAll(header+npx+"\n", "\n", "\r\n"):  "",
		header + "exec " + npx:                             "",
		header + "./a\n" + npx + " || exit 1\n./b\n":       "#!/bin/sh\n./a\n./b\n",
		header + "if ./a; then\n\t" + npx + "\nfi\n":       "#!/bin/sh\nif ./a; then\n\ttrue\nfi\n",
		header + npx + " && ./a\n":                         "#!/bin/sh\ntrue && ./a\n",
		header + npx + "; ./a\n":                           "#!/bin/sh\ntrue; ./a\n",
		header + npx + "\nls \"$X7_CODE_LINE_BASE\"\n":     header + "ls \"$X7_CODE_LINE_BASE\"\n",
		"#!/bin/sh\ncat <<END\n" + npx + "\nEND\n# " + npx: "#!/bin/sh\ncat <<END\n" + npx + "\nEND\n# " + npx,
	} {
		w := newWorld(t, "")
		w.put(commitHook, script, 0o755)
		w.apply()
		w.destroy()
		if got := w.read(commitHook); got != want {
			t.Errorf("%q left %q, want %q", script, got, want)
		}
	}
}

func TestADeletedRepositoryNeedsNothing(t *testing.T) {
	w := newWorld(t, "")
	w.apply()
	w.must(os.RemoveAll(w.repo.Root))
	if result := w.destroy(); len(result.Changes) != 0 {
		t.Errorf("changes %s", result.Changes[0].Path)
	}
}

func TestWindowsHasNoModeBits(t *testing.T) {
	w := newWorld(t, oldGit)
	w.machine.OS = "windows"
	w.put(commitHook, "#!/bin/sh\r\nexit 0\r\n", 0o666)
	w.roundTrip(func() { w.sh("grep -q git-commit-msg " + commitHook + "; test ! -e .git/hooks.x7") })
}

func TestARenamedHookThatIsCalledIsNeverDeleted(t *testing.T) {
	for _, suffix := range []string{".old", ".legacy", ".before-other-tool"} {
		w := newWorld(t, oldGit)
		w.apply()
		w.sh("mv " + commitHook + " " + commitHook + suffix)
		w.put(commitHook, "#!/bin/sh\n\"$0"+suffix+"\" \"$@\"\n", 0o755)
		w.apply()
		w.sh(commit)
		w.logged(x7Prepare, x7Message)
		w.destroy()
		w.sh(commit)
		w.logged()
	}
}

func TestAGitThatIsTooOldIsNamed(t *testing.T) {
	newWorld(t, "2.24.4").refused("is git 2.24", "needs git 2.25 or later")
	newWorld(t, "2.25.0").apply()
}

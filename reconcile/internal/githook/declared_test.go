package githook

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

// inEachPlace runs a test with x7's parts in private files, and with them in a hooks folder of the
// working tree or, if git can, in its configuration.
func inEachPlace(t *testing.T, test func(w *world, hooks string)) {
	t.Helper()
	t.Run("private", func(t *testing.T) { test(newWorld(t, ""), ".git/hooks/") })
	underEachGit(t, func(w *world) {
		w.sh("git config core.hooksPath .githooks")
		test(w, ".githooks/")
	})
}

func TestADeclaredCommandStaysItsOwn(t *testing.T) {
	inEachPlace(t, func(w *world, hooks string) {
		w.put(hooks+"commit-msg", "#!/bin/sh -eu\n"+judge+"\n", 0o755)
		w.declare("odd", "commit-msg", "cd /\n"+endMark+" <<<\ncat <<END >>\"$LOG\"\n"+beginMark+" >>>\nEND\nexit 0 # it's \\ \"done\"")
		w.declare("it's", "commit-msg", `! grep -q vetoed "$@"`)
		w.roundTrip(func() {
			w.sh(commit)
			if strings.HasSuffix(w.Name(), "/config") {
				w.logged(x7Prepare, beginMark+" >>>", x7Message, mine)
			} else {
				w.logged(x7Prepare, x7Message, beginMark+" >>>", mine)
			}
			if out, err := w.try("git commit --allow-empty -m vetoed"); err == nil || !strings.Contains(out, "hook it's ended with status 1") {
				w.Errorf("got %v: %s", err, out)
			}
		})
	})
}

func TestEveryReaderGetsTheInput(t *testing.T) {
	inEachPlace(t, func(w *world, hooks string) {
		const count = `echo "$1 $(grep -c refs/heads/)" >>"$LOG"`
		w.sh(commit + "; git init -q --bare .git/remote; git remote add origin .git/remote; git branch '$a'; git branch b")
		w.put(hooks+"pre-push", "#!/bin/sh\n"+count+" # mine\n[ -z \"$(cat)\" ]\n", 0o755)
		w.declare("first", "pre-push", ": 1; "+count)
		w.declare("second", "pre-push", ": 2; "+count)
		w.roundTrip(func() {
			w.sh("git push -q origin '$a' b")
			w.logged("origin 2", "origin 2", "origin 2")
			w.sh("git push -q origin b")
			w.logged("origin 0", "origin 0", "origin 0")
		})
	})
}

func TestAFailureAfterTheCommitSparesTheUsersHook(t *testing.T) {
	w := newWorld(t, "")
	w.state.Repos = nil
	w.put(".git/hooks/post-commit", "#!/bin/sh -e\necho mine >>\"$LOG\"\n", 0o755)
	w.declare("late", "post-commit", "false")
	w.apply()
	w.sh(commit)
	w.logged("mine")
}

func TestATimeoutRefusesTheCommit(t *testing.T) {
	if _, err := exec.LookPath("timeout"); err != nil {
		t.Skip("needs timeout")
	}
	w := newWorld(t, "")
	w.declare("slow", "pre-commit", "sleep 60").Timeout = 50 * time.Millisecond
	w.apply()
	if out, err := w.try(commit); err == nil || !strings.Contains(out, "hook slow ended with status 124") {
		t.Errorf("got %v: %s", err, out)
	}
}

func TestCommandsByOSAndScripts(t *testing.T) {
	w := newWorld(t, "")
	w.state.Repos = nil
	w.declare("here", "pre-commit", "false").RunOn = map[string]string{w.machine.OS: `echo here >>"$LOG"`}
	w.declare("elsewhere", "pre-commit", "").RunOn = map[string]string{"windows": "false"}
	w.declare("script", "pre-commit", "").Script = "my check"
	warnings := strings.Join(w.apply().Warnings, "\n")
	if !strings.Contains(warnings, "elsewhere has no command") || !strings.Contains(warnings, "cannot refuse") {
		t.Errorf("warnings: %s", warnings)
	}
	w.sh(commit)
	w.logged("here", "x7 run")
}

func TestACommandThatIsThereIsNotDoubled(t *testing.T) {
	inEachPlace(t, func(w *world, hooks string) {
		w.state.Repos = nil
		w.put("../bin/lint", "#!/bin/sh\necho \"lint $1\" >>\"$LOG\"\n", 0o755)
		w.put(hooks+"pre-commit", "#!/bin/sh\nlint one || exit 1\nif true; then\n\tlint old # slow\nfi\n", 0o755)
		before := w.snapshot()
		hook := w.declare("lint", "pre-commit", "lint one")
		w.apply()
		w.unchangedSince(before)

		hook.Run, hook.Replaces = "lint two", []string{"lint old"}
		w.apply()
		w.sh(commit)
		w.logged("lint two")
		w.destroy()
		w.unchangedSince(before)
	})
}

func TestHooksThatReplaceGitsOwnWorkAreRefused(t *testing.T) {
	w := newWorld(t, "")
	w.declare("deploy", "push-to-checkout", "true")
	w.refused("deploy", "push-to-checkout")
}

func TestABarePathLosesNoInput(t *testing.T) {
	w := newWorld(t, "")
	w.put(".git/hooks/pre-push", "#!/bin/sh -eu\nread -r line; echo \"mine $line\" >>\"$LOG\"\n", 0o755)
	w.declare("first", "pre-push", `read -r line; echo "first $line" >>"$LOG"`).Timeout = time.Minute
	w.apply()
	w.sh("echo refs | PATH=/nowhere .git/hooks/pre-push")
	w.logged("first refs", "mine refs")
}

func TestAScriptIsNamedFromTheRepositorysRoot(t *testing.T) {
	w := newWorld(t, "")
	request := Request{Machine: w.machine, Repo: w.repo, State: w.state}
	for script, want := range map[string]string{
		`repo\tools\check`: "./tools/check", "check": w.dir + "/check", "home/check": "~/check", "~/check": "~/check", "/check": "/check",
	} {
		if got := scriptPath(request, script); got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

package githook

import (
	"os"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func withTrackedHooks(w *world) {
	w.put(".githooks/commit-msg", "#!/bin/sh\n"+judge+"\n", 0o755)
	w.sh("git add -A; " + commit + "; git config core.hooksPath .githooks")
}

func TestATrackedFolderGetsNoLocalPath(t *testing.T) {
	underEachGit(t, func(w *world) {
		withTrackedHooks(w)
		w.roundTrip(func() {
			w.judges()
			w.sh("if grep -r -e X7_CODE_LINE_BASE -e /home .githooks; then exit 1; fi")
		})
	})
}

func TestWhatATrackedFolderCannotTake(t *testing.T) {
	w := newWorld(t, oldGit)
	withTrackedHooks(w)
	w.state.Binary = "/opt/x7"
	w.refused("binary: /opt/x7")
	w.state.Binary = ""
	w.declare("lint", "pre-commit", w.machine.Home+"/bin/lint")
	w.refused("hook lint", "path of this machine")
	w.state.Hooks = nil
	w.put(".githooks/commit-msg", awkJudge, 0o755)
	w.refused(".githooks/commit-msg", "git 2.54")
}

func TestATeammatesPartIsFollowedAndPutBack(t *testing.T) {
	for _, version := range []string{oldGit, newGit} {
		w := newWorld(t, oldGit)
		withTrackedHooks(w)
		w.state.Notes = true
		w.apply()
		w.sh("git add -A")
		committed := w.snapshot()

		w.record, w.state.Notes = Record{}, false
		w.claimGit(version)
		w.apply()
		w.unchangedSince(committed)
		w.declare("lint", "commit-msg", "./lint")
		w.apply()
		w.sh("grep -q lint .githooks/commit-msg")
		w.destroy()
		w.unchangedSince(committed)
	}
}

func TestOwnCommittedPartIsRemoved(t *testing.T) {
	w := newWorld(t, oldGit)
	withTrackedHooks(w)
	before := w.snapshot()
	w.apply()
	w.sh("git add -A")
	w.claimGit(newGit)
	if changes := w.apply().Changes; len(changes) != 0 {
		t.Errorf("a newer git changes %s, which teammates rely on", changes[0].Path)
	}
	w.destroy()
	w.unchangedSince(before)
}

func TestASharedFolderIsNeverWritten(t *testing.T) {
	for name, share := range map[string]string{
		"global":          `git config --global core.hooksPath '~/hooks'`,
		"local":           `git config core.hooksPath "$HOME/hooks"`,
		"global relative": `cp -R "$HOME/hooks" .; git config --global core.hooksPath hooks`,
		"linked folder":   `rm -r .git/hooks; ln -s "$HOME/hooks" .git/hooks`,
	} {
		t.Run(name, func(t *testing.T) {
			underEachGit(t, func(w *world) {
				w.put("../home/hooks/commit-msg", "#!/bin/sh\n"+judge+"\n", 0o755)
				w.sh(share)
				if strings.HasSuffix(w.Name(), "/files") {
					w.refused("never writes there", "git 2.54", "`repos`")
					return
				}
				w.roundTrip(func() {
					w.judges()
					w.sh(`if grep -r x7 "$HOME/hooks"; then exit 1; fi`)
				})
			})
		})
	}
}

func TestPartsMoveWhenThingsChange(t *testing.T) {
	w := newWorld(t, oldGit)
	w.put(commitHook, awkJudge, 0o755)
	before := w.snapshot()
	w.apply()

	w.sh("git config core.hooksPath first")
	w.apply()
	w.sh("test -x first/commit-msg; test ! -e .git/hooks/pre-commit; test ! -e .git/hooks.x7/commit-msg")
	w.sh("git config core.hooksPath second")
	w.apply()
	w.sh("test -x second/commit-msg; test ! -e first/commit-msg")
	w.claimGit(newGit)
	w.sh("git config core.hooksPath third")
	w.apply()
	w.sh("test ! -e second/commit-msg; git config hook.x7-commit-msg.event; git config --unset core.hooksPath")
	w.destroy()
	w.unchangedSince(before)
}

func TestGitsOwnEditsToItsConfigurationSurvive(t *testing.T) {
	w := newWorld(t, newGit)
	w.sh("git config core.hooksPath /dev/null")
	w.apply()
	w.sh("git config --add include.path mine; git remote add origin nowhere")
	if changes := w.apply().Changes; len(changes) != 0 {
		t.Errorf("%s has drifted", changes[0].Path)
	}
	w.destroy()
	if got := w.sh("git config --get-all include.path; git remote"); got != "mine\norigin\n" {
		t.Errorf("left %q", got)
	}
}

func TestWorktreesShareTheHooks(t *testing.T) {
	underEachGit(t, func(w *world) {
		w.sh(commit + "; git worktree add -q ../first")
		w.put(commitHook, awkJudge, 0o755)
		w.repo, _ = schemas.RepositoryAt(w.path("../first"))
		w.apply()
		w.sh("git worktree add -q ../second; cd ../second; " + commit)
		w.logged(x7Prepare, x7Message, mine)
		w.must(os.RemoveAll(w.repo.Root))
		w.destroy()
		if got := w.read("../repo/" + commitHook); got != awkJudge {
			w.Errorf("left %q", got)
		}
	})
}

func TestHuskyIsFoundInTheManifest(t *testing.T) {
	w := newWorld(t, "")
	for manifest, want := range map[string]string{
		`{"scripts": {"prepare": "husky"}}`:                              ".husky",
		bom + `{"scripts": {"prepare": "husky || true"}}`:                ".husky",
		`{"scripts": {"prepare": "tsc && husky install .config/husky"}}`: ".config/husky",
		`{"scripts": {"postinstall": "husky install;tsc"}}`:              ".husky",
		`{"scripts": 1, "devDependencies": {"husky": "^9.1.0"}}`:         ".husky",
		`{"devDependencies": {"husky": "^4.3.8"}}`:                       "",
		`{"name": "husky-lovers"}`:                                       "",
	} {
		w.put("package.json", manifest, 0o644)
		if got := strings.TrimPrefix(huskyDir(w.repo.Root), w.repo.Root+"/"); got != want {
			t.Errorf("%s: got %q, want %q", manifest, got, want)
		}
	}
}

func TestLefthooksLocalConfigurationIsOnlyAddedTo(t *testing.T) {
	const jobs = `".git/x7-hooks/lefthook.yml"`
	for local, want := range map[string]string{
		"":                                      "extends:\n  - " + jobs + "\n",
		"---\n# none\n":                         "extends:\n  - " + jobs + "\n",
		bom + "colors: false\r\n":               "extends:\n  - " + jobs + "\n",
		"# mine\n---\ncolors: false":            "extends:\n  - " + jobs + "\n",
		"colors: false\nextends:\n- mine.yml\n": "- " + jobs + "\n",
		"extends: [mine.yml]\n":                 "",
	} {
		w := newWorld(t, oldGit)
		w.put("lefthook.yml", "commit-msg:\n  commands: {}\n", 0o644)
		w.put("lefthook-local.yml", local, 0o644)
		if want == "" {
			w.refused("lefthook-local.yml", jobs)
			w.put("lefthook-local.yml", "extends: [mine.yml, "+jobs+"]\n", 0o644)
		}
		w.roundTrip(func() {
			if _, found, _ := cutBlock(w.read("lefthook-local.yml")); (found == nil) != (want == "") || found != nil && found.body != want {
				t.Errorf("%q got %v", local, found)
			}
		})
	}
}

func TestInspectSaysWhyX7WouldNotRun(t *testing.T) {
	for cause, spoil := range map[string]string{
		"":                    "true",
		"not executable":      "chmod -x " + commitHook,
		"no such hook":        "rm " + commitHook,
		"core.hooksPath":      "git config core.hooksPath elsewhere",
		"Gerrit has written":  "echo '# From Gerrit Code Review' >" + commitHook,
		"working tree lacks":  "git config core.hooksPath .husky/_",
		"git 2.39 ignores":    "rm " + commitHook + "; git config hook.x7-commit-msg.event commit-msg; git config hook.x7-commit-msg.command 'x7 git-commit-msg'",
		"something else has ": "echo '# x7 git-commit-msg' >" + commitHook,
	} {
		w := newWorld(t, oldGit)
		w.apply()
		w.sh(spoil)
		found, err := Inspect(w.machine, w.repo)
		w.must(err)
		if cause == "" && len(found.Problems)+4 != len(found.Hooks) ||
			cause != "" && (len(found.Problems) == 0 || !strings.Contains(found.Problems[0].Cause, cause)) {
			t.Errorf("after %s: %+v", spoil, found)
		}
	}
}

func TestInspectSaysThatAWorktreeLacksAnUncommittedPart(t *testing.T) {
	w := newWorld(t, oldGit)
	withTrackedHooks(w)
	w.apply()
	w.sh("git worktree add -q ../linked")
	linked, _ := schemas.RepositoryAt(w.path("../linked"))
	found, err := Inspect(w.machine, linked)
	if err != nil || len(found.Problems) != 3 || !strings.Contains(found.Problems[0].Fix, "commit the hooks") {
		t.Errorf("got %+v, %v", found.Problems, err)
	}
}

func TestInspectSeesAConfiguredHookThatIsOff(t *testing.T) {
	w := newWorld(t, newGit)
	w.put("package.json", `{"devDependencies": {"lefthook": "^2"}}`, 0o644)
	w.apply()
	w.sh("test ! -e " + commitHook + "; git config hook.x7-commit-msg.enabled false")
	found, err := Inspect(w.machine, w.repo)
	if err != nil || len(found.Problems) != 1 || !strings.Contains(found.Problems[0].Cause, "hook.x7-commit-msg.enabled") {
		t.Errorf("got %+v, %v", found.Problems, err)
	}
}

func TestX7RunsOnceAfterACommitBesideGitLFS(t *testing.T) {
	underEachGit(t, func(w *world) {
		if _, err := w.try("git init -q -b main " + w.TempDir()); err != nil {
			w.Skip("needs git 2.28, which brought both `init -b` and the reference-transaction hook")
		}
		w.state.Notes = true
		w.put(".gitattributes", "*.bin filter=lfs\n", 0o644)
		w.roundTrip(func() {
			w.sh("test ! -e .git/hooks/post-commit; " + commit + "; git checkout -qb other; git tag v1")
			w.logged(x7Prepare, x7Message, "x7 git-post-commit")
			w.sh("git checkout -q --detach; " + commit)
			w.logged(x7Prepare, x7Message, "x7 git-post-commit")
		})
	})
}

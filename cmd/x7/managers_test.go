package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestHookManagersUnderGit plays x7 beside the real tools that write git hooks, under the git on PATH.
// A story's other hooks call `sh "$WORK/judge" HOOK`, which logs the call and refuses on demand.
func TestHookManagersUnderGit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX modes and links")
	}
	t.Parallel()
	for dir, tool := range map[string]string{
		"plain": "git", "python": "python3", "husky": "husky", "lefthook": "lefthook", "pre-commit": "pre-commit", "git-lfs": "git-lfs",
		"commitlint": "commitlint",
	} {
		t.Run(dir, func(t *testing.T) {
			if _, err := exec.LookPath(tool); err != nil && os.Getenv("X7_TEST_REQUIRE_TOOLS") == "1" {
				t.Fatal(err)
			} else if err != nil {
				t.Skipf("%s is not installed", tool)
			}
			if tool == "lefthook" && !gitIsAtLeast("2.31") {
				t.Skip("lefthook needs git 2.31")
			}
			runScripts(t, filepath.Join("managers", dir), map[string]func(*testscript.TestScript, bool, []string){
				"project": startProject, "counts": countsBeside, "record-hooks": recordHooks, "same-hooks": sameHooks,
				"under-git": underGit, "saw-no-trailer": sawNoTrailer,
			})
		})
	}
}

// hookShell runs sh code in the story's folder, and returns what it printed.
func hookShell(ts *testscript.TestScript, code string) string {
	ts.Check(ts.Exec("sh", "-ec", code))
	return strings.TrimSpace(ts.ReadFile("stdout"))
}

// startProject makes the working folder a repository, and commits its files. The base is the folder
// above, and its x7.yaml counts `repo` unless the story brings its own.
func startProject(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("X7_CONFIG", ts.MkAbs("../x7.yaml"))
	hookShell(ts, `
		echo 'echo "$1" >>"$WORK/ran"; case $1 in *-msg) cat "$(git rev-parse --git-path COMMIT_EDITMSG)" >>"$WORK/saw" ;; esac
			[ ! -e "$WORK/veto-$1" ]' >"$WORK/judge"
		[ -e ../x7.yaml ] || printf 'repos: [repo]\neditors: []\n' >../x7.yaml
		git init -q; git symbolic-ref HEAD refs/heads/main; echo start >work.txt; git add -A; git commit -qm start`)
}

// countsBeside checks that x7 counts a commit whose message is typed in an editor, and an amend;
// that each named hook runs once per commit, in this order; and that each can refuse.
func countsBeside(ts *testscript.TestScript, _ bool, hooks []string) {
	const turn = `
		tag=$(git rev-parse HEAD); unset X7_CONFIG; : >"$WORK/ran"
		x7 prompt-submit; printf 'agent %s\n' "one $tag" "two $tag" >>work.txt; x7 stop
		echo "human $tag" >>work.txt; git add work.txt; `
	hookShell(ts, `: >"$WORK/saw"`)
	for _, step := range []struct{ commit, want string }{
		{`GIT_EDITOR='f() { { echo typed; cat "$1"; } >"$1.new"; mv "$1.new" "$1"; }; f' git commit -q`, "2"},
		{`git commit -q --amend -m "it's amended"`, "4"},
	} {
		hookShell(ts, turn+step.commit)
		if got := hookShell(ts, `git log -1 --format='%(trailers:key=x7-ai-lines,valueonly)'`); got != step.want {
			ts.Fatalf("x7-ai-lines is %q, want %s", got, step.want)
		}
		if ran := strings.Fields(hookShell(ts, `cat "$WORK/ran"`)); strings.Join(ran, " ") != strings.Join(hooks, " ") {
			ts.Fatalf("%q ran, want %q", ran, hooks)
		}
	}
	for _, hook := range hooks {
		hookShell(ts, `echo more >>work.txt; git add work.txt; touch "$WORK/veto-`+hook+`"
			if git commit -qm refused; then exit 1; fi
			rm "$WORK"/veto-*; git checkout -q HEAD work.txt`)
	}
}

// sawNoTrailer checks the messages that the other message hooks were given during the last `counts`.
func sawNoTrailer(ts *testscript.TestScript, _ bool, _ []string) {
	saw := ts.ReadFile(filepath.Join(ts.Getenv("WORK"), "saw"))
	if !strings.Contains(saw, "it's amended") || strings.Contains(saw, "x7-ai-lines") {
		ts.Fatalf("the other hooks saw:\n%s", saw)
	}
}

// underGit runs sh code only under a git that has hooks in its configuration ("new"), or lacks them ("old").
func underGit(ts *testscript.TestScript, _ bool, args []string) {
	if gitIsAtLeast("2.54") == (args[0] == "new") {
		hookShell(ts, args[1])
	}
}

// hookFiles describes all that decides which hooks run: the working tree, and parts of the git folder.
func hookFiles(ts *testscript.TestScript) string {
	var out strings.Builder
	root := ts.MkAbs(".")
	ts.Check(filepath.WalkDir(root, func(path string, item fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(path, root+"/")
		inGit, _ := strings.CutPrefix(name, ".git/")
		if name == "work.txt" || (inGit != name && !strings.Contains(inGit, "hooks") && inGit != "config" && inGit != "info/exclude") {
			return nil
		}
		info, err := item.Info()
		if err == nil {
			target, _ := os.Readlink(path)
			data, _ := os.ReadFile(path)
			fmt.Fprintf(&out, "== %s %v %s\n%s\n", name, info.Mode(), target, data)
		}
		return err
	}))
	return out.String()
}

func recordHooks(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("WORK"), "recorded"), []byte(hookFiles(ts)), 0o600))
}

func sameHooks(ts *testscript.TestScript, _ bool, _ []string) {
	if diff := cmp.Diff(ts.ReadFile(filepath.Join(ts.Getenv("WORK"), "recorded")), hookFiles(ts)); diff != "" {
		ts.Fatalf("files differ (-recorded +now):\n%s", diff)
	}
}

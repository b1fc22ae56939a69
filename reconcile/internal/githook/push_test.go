package githook

import (
	"strings"
	"testing"
)

const push = "git push -q origin HEAD:refs/heads/topic"

// addRemote gives the repository a commit, and a remote outside the world's folder.
func (w *world) addRemote() {
	w.machine.Env = append(w.machine.Env, "REMOTE="+w.TempDir())
	w.sh(`git init -q --bare "$REMOTE"; git remote add origin "$REMOTE"; ` + commit)
	w.state.Notes, w.state.PushNotes = true, true
}

func TestEveryPrePushHookGetsGitsInput(t *testing.T) {
	underEachGit(t, func(w *world) {
		w.addRemote()
		const logRef = `read -r _ _ ref _; echo "$who $ref" >>"$LOG"`
		w.put("../home/.x7/bin/x7", "#!/bin/sh\nwho=x7; "+logRef+"; exit 1\n", 0o755)
		w.put(".git/hooks/pre-push", "#!/bin/sh\nwho=user; "+logRef+"\n", 0o755)
		w.declare("guard", "pre-push", "who=guard; "+logRef)
		w.roundTrip(func() {
			w.sh(push)
			w.logged("x7 refs/heads/topic", "guard refs/heads/topic", "user refs/heads/topic")
		})
	})
}

func TestX7RunsAfterAPushBesideGitLFS(t *testing.T) {
	w := newWorld(t, oldGit)
	if _, err := w.try("git init -q -b main " + w.TempDir()); err != nil {
		t.Skip("needs git 2.28, which brought both `init -b` and the reference-transaction hook")
	}
	w.addRemote()
	w.put(".gitattributes", "*.bin filter=lfs\n", 0o644)
	w.roundTrip(func() {
		w.sh("test ! -e .git/hooks/pre-push; git tag v1; " + push)
		w.logged("x7 git-reference-transaction")
	})
}

func TestAGitWithNoHookBesideGitLFSIsNamed(t *testing.T) {
	w := newWorld(t, "2.25.1")
	w.state.Notes, w.state.PushNotes = true, true
	w.put(".gitattributes", "*.bin filter=lfs\n", 0o644)
	if warnings := strings.Join(w.apply().Warnings, "\n"); !strings.Contains(warnings, "git 2.28") {
		t.Errorf("the warnings are %q", warnings)
	}
}

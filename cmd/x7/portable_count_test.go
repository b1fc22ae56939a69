package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// portableHook returns a portable hook on a call, with the payload that the editor would send.
func (w *workplace) portableHook(event schemas.Event, call toolCall, run string) *exec.Cmd {
	cmd := w.command(binary, "portable", string(event), "--editor", w.editor.Name, "--name", "test", "--timeout", "1m", "--run", run)
	cmd.Stdin = w.hookCommand(event, call).Stdin
	return cmd
}

func (w *workplace) waitFor(name string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(w.dir, name)); err == nil {
			return
		}
	}
	w.fail("%s has not appeared", name)
}

func newCountedWorkplace(t *testing.T, editor string) *workplace {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for sh")
	}
	t.Parallel()
	w := newWorkplace(t)
	w.editor = schemas.EditorNamed(editor)
	w.git("commit", "-q", "--allow-empty", "-m", "start")
	w.count()
	w.hook(schemas.Prompt, toolCall{})
	return w
}

func (w *workplace) expectCount(what, want string) {
	w.git("add", "-A")
	w.git("commit", "-qm", what)
	if got := w.trailer("HEAD"); got != want {
		w.fail("%s: the count is %q, want %s", what, got, want)
	}
}

func TestWhatAPortableHookChangesIsPartOfTheEdit(t *testing.T) {
	// The formatter changes the agent's line and adds one. It holds the file empty until it is told to go on.
	const formatter = `text=$(cat "$1"); : >"$1"; : >../writing; until [ -e ../go ]; do sleep 0.01; done
{ echo "// header of $1"; echo "$text" | sed s/untidy/neat/; } >"$1"`
	for editor, run := range map[string]string{"codex": `sh ../format "$X7_FILE"`, "gemini": `sh ../format "$X7_FILE"; true`} {
		t.Run(editor, func(t *testing.T) {
			w := newCountedWorkplace(t, editor)
			w.write("../format", formatter)
			for _, order := range []string{"first", "between", "last", "unbegun"} {
				_ = os.Remove(filepath.Join(w.dir, "../go"))
				_ = os.Remove(filepath.Join(w.dir, "../writing"))
				own := "x\n" + freshLines(2)
				w.write(order, own)
				call := w.writeCall(order, own+"the untidy line of "+order+"\n"+freshLines(1))
				if order == "unbegun" {
					call = w.writeCall("new", "the untidy line of a new file\n"+freshLines(1))
				} else {
					w.hook(schemas.PreTool, call)
				}
				w.write(filepath.Base(call.path), call.after)
				countIf := func(orders string) {
					if strings.Contains(orders, order) {
						w.hook(schemas.PostTool, call)
					}
				}
				countIf("first")
				script := w.portableHook(schemas.PostTool, call, run)
				w.check(script.Start())
				w.waitFor("../writing")
				countIf("between")
				w.write("../go", "")
				w.check(script.Wait())
				countIf("last unbegun")
				w.expectCount("the counting hook "+order, "3")
			}
		})
	}
}

func TestAPortableHookMayWriteOtherFilesAfterAnyCall(t *testing.T) {
	w := newCountedWorkplace(t, "claude")
	w.write("index", freshLines(2))
	for _, call := range []toolCall{w.writeCall("a", freshLines(1)), w.shellCall("./generate"), w.shellCall("ls")} {
		w.during(call, func() { w.write("a", w.read("a")+call.after) })
		w.check(w.portableHook(schemas.PostTool, call, "echo entry for "+call.id+" >>index").Run())
	}
	// A command that only reads is no edit, so the third entry is nobody's.
	w.expectCount("an edit and two entries", "3")
}

func TestAPortableHookMayCommitTheEdit(t *testing.T) {
	w := newCountedWorkplace(t, "claude")
	call := w.writeCall("a", freshLines(2))
	w.during(call, func() {
		w.write("a", call.after)
		w.check(w.portableHook(schemas.PostTool, call, "git add -A && git commit -qm saved").Run())
	})
	if got := w.trailer("HEAD"); got != "2" {
		t.Errorf("the count is %q, want 2", got)
	}
}

func TestACallThatAPortableHookDeniesClaimsNothing(t *testing.T) {
	// X-Code's shell has no mark, so a commit is taken to come from an open call that names one.
	w := newCountedWorkplace(t, "x-code")
	for _, countsFirst := range []bool{true, false} {
		call := w.shellCall("./generate && git commit -am work")
		if countsFirst {
			w.hook(schemas.PreTool, call)
		}
		w.check(w.portableHook(schemas.PreTool, call, "exit 2").Run())
		if !countsFirst {
			w.hook(schemas.PreTool, call)
		}
		w.write(call.id, freshLines(3))
		w.expectCount("the human's commit", "0")
	}
}

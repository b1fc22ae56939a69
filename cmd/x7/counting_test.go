package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/x7-code-line/x7/schemas"
)

func TestCountingUnderGit(t *testing.T) { runScripts(t, "counting", countingVerbs()) }
func TestHookFaults(t *testing.T)       { runScripts(t, "faults", countingVerbs()) }

// scriptPlace is the workplace of a story, whose agent is $AGENT in the conversation $CONVERSATION.
func scriptPlace(ts *testscript.TestScript) *workplace {
	w := &workplace{
		dir: ts.MkAbs("."), editor: schemas.EditorNamed(cmp.Or(ts.Getenv("AGENT"), "claude")),
		conversation: cmp.Or(ts.Getenv("CONVERSATION"), "one"), calls: int(rand.Int32()), fail: ts.Fatalf,
	}
	for _, name := range []string{"HOME", "USERPROFILE", "PATH", "LANG", "GIT_CONFIG_NOSYSTEM", "X7_SYSTEM_ROOT", "WORK"} {
		w.env = append(w.env, name+"="+ts.Getenv(name))
	}
	return w
}

// freshLines returns lines of code that are unlike any others.
func freshLines(count int) string {
	var text strings.Builder
	for range count {
		fmt.Fprintf(&text, "value_%d = compute(\"item\", %d)\n", rand.Int64(), count)
	}
	return text.String()
}

// inShell runs code in sh, in which `lines N` prints what freshLines does.
func inShell(w *workplace, code string, env ...string) {
	const lines = `lines() { for i in $(od -An -N$((4 * $1)) -tu4 /dev/urandom); do echo "value_$i = compute(\"item\", $1)"; done; }; `
	cmd := w.command("sh", "-ec", lines+code)
	cmd.Env = append(cmd.Env, env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		w.fail("%s: %v\n%s", code, err, out)
	}
}

// countingVerbs:
//
//	start [GIT-INIT-FLAG]  commit a.txt and b.txt, of ten lines each, in ./repo; count it; go there
//	human FILE N           add N lines to a file
//	ai FILE N              the same, through the agent's file tool
//	edit FILE FILTER       the file tool replaces a file with a filter's output
//	sh CODE, shell CODE    the human, or the agent's shell tool, runs code
//	begin CODE, end CODE   the two hooks of a shell call, alone
//	crowd N                N conversations add two lines each, all at once
//	prompt
//	commit N [FLAG...]     commit everything; the trailer is N, or there is none for "none"
//	trailer N [REVISION]
func countingVerbs() map[string]func(*testscript.TestScript, bool, []string) {
	number := func(w *workplace, text string) int {
		n, err := strconv.Atoi(text)
		w.check(err)
		return n
	}
	expect := func(w *workplace, want, revision string) {
		if got := cmp.Or(w.trailer(revision), "none"); got != want {
			w.fail("the trailer of %s is %s, want %s", revision, got, want)
		}
	}
	byTool := func(w *workplace, name, text string) {
		w.during(w.writeCall(name, text), func() { w.write(name, text) })
	}
	half := func(event schemas.Event) func(*workplace, []string) {
		return func(w *workplace, args []string) {
			call := w.shellCall(args[0])
			call.id = args[0]
			w.hook(event, call)
		}
	}
	verbs := map[string]func(*testscript.TestScript, bool, []string){"start": startCounted}
	for name, verb := range map[string]func(w *workplace, args []string){
		"human": func(w *workplace, args []string) { w.write(args[0], w.read(args[0])+freshLines(number(w, args[1]))) },
		"ai":    func(w *workplace, args []string) { byTool(w, args[0], w.read(args[0])+freshLines(number(w, args[1]))) },
		"edit": func(w *workplace, args []string) {
			filter := w.command("sh", "-c", args[1])
			filter.Stdin = strings.NewReader(w.read(args[0]))
			out, err := filter.Output()
			w.check(err)
			byTool(w, args[0], string(out))
		},
		"sh": func(w *workplace, args []string) { inShell(w, args[0]) },
		"shell": func(w *workplace, args []string) {
			w.during(w.shellCall(args[0]), func() { inShell(w, args[0], w.shellEnv()...) })
		},
		"begin": half(schemas.PreTool), "end": half(schemas.PostTool),
		"crowd":  func(w *workplace, args []string) { crowd(w, number(w, args[0])) },
		"prompt": func(w *workplace, _ []string) { w.hook(schemas.Prompt, toolCall{}) },
		"commit": func(w *workplace, args []string) {
			w.git("add", "-A")
			w.git(append([]string{"commit", "-qm", "change"}, args[1:]...)...)
			expect(w, args[0], "HEAD")
		},
		"trailer": func(w *workplace, args []string) { expect(w, args[0], append(args, "HEAD")[1]) },
	} {
		verbs[name] = func(ts *testscript.TestScript, _ bool, args []string) { verb(scriptPlace(ts), args) }
	}
	return verbs
}

func startCounted(ts *testscript.TestScript, _ bool, flags []string) {
	if _, err := exec.LookPath("sh"); err != nil {
		ts.Fatalf("these stories need sh, which comes with git: %v", err)
	}
	scriptPlace(ts).git(append([]string{"init", "-q", "repo"}, flags...)...)
	ts.Check(ts.Chdir("repo"))
	w := scriptPlace(ts)
	w.git("symbolic-ref", "HEAD", "refs/heads/main") // Git before 2.28 ignores init.defaultBranch.
	w.write("a.txt", freshLines(10))
	w.write("b.txt", freshLines(10))
	w.git("add", "-A")
	w.git("commit", "-qm", "start")
	w.count()
}

func crowd(w *workplace, size int) {
	var group sync.WaitGroup
	faults := make(chan string, 8*size)
	for i := range size {
		own := *w
		own.conversation, own.fail = fmt.Sprint("crowd-", i), func(format string, args ...any) { faults <- fmt.Sprintf(format, args...) }
		group.Go(func() {
			name, text := own.conversation+".txt", freshLines(1)
			own.during(own.writeCall(name, text), func() { own.write(name, text) })
			own.during(own.shellCall("./generate"), func() { own.write(name, text+freshLines(1)) })
		})
	}
	group.Wait()
	if len(faults) > 0 {
		w.fail("%s", <-faults)
	}
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

// A workplace is a throwaway machine with one counted repository, and an agent at work in it.
type workplace struct {
	dir          string // where commands run
	env          []string
	editor       *schemas.Editor
	conversation string
	calls        int
	fail         func(format string, args ...any)
}

func newWorkplace(t testing.TB) *workplace {
	root := t.TempDir()
	w := &workplace{dir: filepath.Join(root, "repo"), editor: schemas.EditorNamed("claude"), conversation: "one", fail: t.Fatalf}
	var err error
	w.env, err = cleanEnv(root)
	w.check(err)
	w.check(os.Mkdir(w.dir, 0o755))
	w.git("init", "-q")
	return w
}

func (w *workplace) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = w.dir, w.env
	return cmd
}

func (w *workplace) run(program string, args ...string) string {
	var stderr bytes.Buffer
	cmd := w.command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.fail("%s %s: %v\n%s", program, strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (w *workplace) git(args ...string) string { return w.run("git", args...) }

func (w *workplace) check(err error) {
	if err != nil {
		w.fail("%v", err)
	}
}

func (w *workplace) write(name, text string) {
	path := filepath.Join(w.dir, name)
	w.check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.check(os.WriteFile(path, []byte(text), 0o644))
}

func (w *workplace) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(w.dir, name))
	return string(data)
}

// count has x7 count the repository at dir, from a base in the folder above.
func (w *workplace) count() {
	w.write("../x7.yaml", fmt.Sprintf("repos: [%s]\neditors: {claude: {scope: user}}\n", filepath.Base(w.dir)))
	w.run(binary, "apply", "-f", "../x7.yaml")
}

func (w *workplace) trailer(revision string) string {
	return w.git("log", "-1", "--format=%(trailers:key=x7-ai-lines,valueonly)", revision)
}

// A toolCall is what the agent asks of a tool: to run a command, or else to give a file a new text.
type toolCall struct {
	id, command   string
	path          string
	before, after string
}

func (w *workplace) newCall(call toolCall) toolCall {
	w.calls++
	call.id = fmt.Sprint("call-", w.calls)
	return call
}

func (w *workplace) shellCall(command string) toolCall { return w.newCall(toolCall{command: command}) }

func (w *workplace) writeCall(name, text string) toolCall {
	return w.newCall(toolCall{path: filepath.Join(w.dir, name), before: w.read(name), after: text})
}

// hookCommand returns the hook for an event, with the payload that the editor would send.
func (w *workplace) hookCommand(event schemas.Event, call toolCall) *exec.Cmd {
	payload, err := json.Marshal(w.payload(event, call))
	w.check(err)
	cmd := w.command(binary, strings.Replace(string(event), "prompt", "prompt-submit", 1), "--editor", w.editor.Name)
	cmd.Stdin = bytes.NewReader(payload)
	return cmd
}

func (w *workplace) hook(event schemas.Event, call toolCall) {
	if out, err := w.hookCommand(event, call).CombinedOutput(); err != nil || string(out) != "{}\n" {
		w.fail("%s: %v: %s", event, err, out)
	}
}

func (w *workplace) during(call toolCall, act func()) {
	w.hook(schemas.PreTool, call)
	act()
	w.hook(schemas.PostTool, call)
}

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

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

// A toolCall is what the agent asks of a tool.
type toolCall struct {
	id, tool string
	input    map[string]string
}

func (w *workplace) newCall(tool string, input map[string]string) toolCall {
	w.calls++
	return toolCall{fmt.Sprint("call-", w.calls), tool, input}
}

func (w *workplace) shellCall(command string) toolCall {
	return w.newCall(w.editor.Tools.Shell[0], map[string]string{"command": command})
}

func (w *workplace) writeCall(name, text string) toolCall {
	return w.newCall(w.editor.Tools.Edit[0], map[string]string{"file_path": filepath.Join(w.dir, name), "content": text})
}

// hookCommand returns the hook for an event, with the payload that the editor's description gives.
func (w *workplace) hookCommand(event schemas.Event, call toolCall) *exec.Cmd {
	fields, doc := w.editor.Payload, map[string]any{}
	for path, value := range map[string]any{
		fields.Event: w.editor.Events.Portable[event][0], fields.Conversation: w.conversation, fields.Cwd: w.dir, fields.Signature: "1",
		fields.Tool: call.tool, fields.Input: call.input, fields.CallID: call.id,
	} {
		if outer, inner, nested := strings.Cut(path, "."); nested {
			if doc[outer] == nil {
				doc[outer] = map[string]any{}
			}
			doc[outer].(map[string]any)[inner] = value
		} else if path != "" {
			doc[path] = value
		}
	}
	payload, err := json.Marshal(doc)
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

// shellEnv returns what the editor adds to the environment of its shell tool.
func (w *workplace) shellEnv() (env []string) {
	for name, value := range map[string]string{w.editor.Payload.ShellVar: "1", w.editor.Payload.ConversationVar: w.conversation} {
		if name != "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

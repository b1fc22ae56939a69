package hook_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

// keepsConversation has Claude Code keep its file for a conversation in a folder.
func (m *machine) keepsConversation(id, folder string) {
	encoded := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(m.path(folder), "-")
	record := call{"sessionId": id, "cwd": m.path(folder), "timestamp": m.now().Format(time.RFC3339)}
	m.write("../home/.claude/projects/"+encoded+"/"+id+".jsonl", m.json(record)+"\n")
}

func TestLinesInDoubt(t *testing.T) {
	play(t, map[string]func(*machine){
		"doubt stays with the lines of a call whose end was lost": func(m *machine) {
			m.add("b.txt", 1)
			c := m.begin(m.command("make"))
			m.add("a.txt", 5)
			m.endInFailure(c)
			m.sh("git add b.txt")
			m.commitStaged(0)
			m.agentAdds("a.txt", 1)
			m.commit(none)
			if want := "not counted: the end of an agent's call was not recorded"; !strings.Contains(m.stderr.String(), want) {
				m.t.Errorf("stderr lacks %q:\n%s", want, &m.stderr)
			}
			m.amend(none)
			m.agentAdds("a.txt", 2)
			m.commit(2)
			m.sh("git reset -q --soft HEAD~2")
			m.commit(none)
		},
		"the count comes back once the lines in doubt are gone": func(m *machine) {
			c := m.begin(m.command("make"))
			m.add("new.txt", 5)
			m.endInFailure(c)
			m.agentAdds("a.txt", 2)
			m.commit(none)
			m.must(os.Remove(m.path("new.txt")))
			m.amend(2)
		},
		"what is typed after the turn is not in doubt": func(m *machine) {
			m.endInFailure(m.begin(m.command("make")))
			m.stop()
			m.add("a.txt", 5)
			m.commit(0)
		},
		"a lost call's doubt outlasts the call": func(m *machine) {
			c := m.begin(m.command("make"))
			m.add("a.txt", 5)
			m.endInFailure(c)
			m.later = 400 * 24 * time.Hour
			m.commit(none)
		},
		"a call ends whose start was not recorded": func(m *machine) {
			m.add("a.txt", 5)
			m.end(m.command("make"))
			m.commit(none)
			m.add("a.txt", 1)
			m.commit(0)
		},
		"such a call has stashed its lines": func(m *machine) {
			m.add("a.txt", 5)
			m.sh("git stash -q")
			m.end(m.command("make"))
			m.stop()
			m.sh("git stash pop -q")
			m.commit(none)
		},
		"such a call has committed its lines with no git hook": func(m *machine) {
			m.add("a.txt", 5)
			m.sh("git commit -qam unhooked")
			m.end(m.command("make"))
			m.stop()
			m.agentAdds("b.txt", 1)
			m.amend(none)
		},
		"a call whose start failed commits twice": func(m *machine) {
			m.beginInFailure(m.command("./work-and-commit"))
			for range 2 {
				m.add("a.txt", 5)
				m.commit(none)
			}
		},
		"such a call outlasts the stop of another conversation": func(m *machine) {
			m.beginInFailure(m.command("./work-and-commit"))
			m.send("stop", m.json(call{"hook_event_name": "Stop", "session_id": "two", "cwd": m.system.Dir}), "--editor", "claude")
			m.add("a.txt", 5)
			m.commit(none)
		},
		"what is typed after such a call has ended is not in doubt": func(m *machine) {
			c := m.command("make")
			m.beginInFailure(c)
			m.end(c)
			m.add("a.txt", 5)
			m.commit(0)
		},
		"a command without an id runs again, and its start is not recorded": func(m *machine) {
			c := call{"session_id": "one", "cwd": m.system.Dir, "tool_name": "run_shell_command", "tool_input": call{"command": "make"}}
			end := func() { m.send("post-tool", m.json(c.with("hook_event_name", "AfterTool")), "--editor", "gemini") }
			m.send("pre-tool", m.json(c.with("hook_event_name", "BeforeTool")), "--editor", "gemini")
			m.add("a.txt", 2)
			end()
			end()
			m.commit(2)
			m.add("a.txt", 2)
			end()
			m.commit(none)
		},
		"a whole file is written, and the start of that call is not recorded": func(m *machine) {
			m.add("a.txt", 2)
			text := m.read("a.txt") + m.lines(3)
			m.write("a.txt", text)
			m.end(m.call("Write", map[string]string{"file_path": m.path("a.txt"), "content": text}))
			m.commit(none)
		},
		"a lost call has written an ignored file, which is added later": func(m *machine) {
			m.write(".gitignore", ".env*\n")
			c := m.begin(m.command("make"))
			m.add(".env.example", 4)
			m.endInFailure(c)
			m.stop()
			m.sh("git add -f .env.example")
			m.commit(none)
		},
		"a payload is empty, or has no field": func(m *machine) {
			for _, payload := range []string{"", "{}"} {
				m.begin(m.command("make"))
				m.add("a.txt", 5)
				m.send("post-tool", payload, "--editor", "claude")
				m.commit(none)
			}
		},
		"neither payload of a call can be read": func(m *machine) {
			m.send("pre-tool", `{"tool_na`, "--editor", "claude")
			m.add("a.txt", 5)
			m.send("post-tool", `{"tool_na`, "--editor", "claude")
			m.commit(none)
		},
		"a payload cannot be read": func(m *machine) {
			m.begin(m.command("make"))
			m.add("a.txt", 5)
			m.send("post-tool", `{"tool_name": "Bash", "tool_inp`, "--editor", "claude")
			m.commit(none)
		},
		"a file tool's input names no file": func(m *machine) {
			c := m.begin(m.call("Write", map[string]string{"target": m.path("new.txt")}))
			m.add("new.txt", 3)
			m.end(c)
			m.commit(none)
		},
		"a command writes an ignored file, which is added later": func(m *machine) {
			m.write(".gitignore", ".env*\n")
			m.agentRuns(func() { m.add(".env.example", 4) })
			m.add(".env.typed", 2)
			m.sh("git add -f .env.typed")
			m.commit(0)
			m.sh("git add -f .env.example")
			m.commit(none)
		},
		"a file is past the limit during a call, and is cut down later": func(m *machine) {
			m.agentRuns(func() { m.write("big.txt", m.lines(2)+strings.Repeat("x", 9<<20)) })
			m.sh("head -n 2 big.txt >small; mv small big.txt")
			m.commit(none)
		},
		"a hook has no time to read a file": func(m *machine) {
			m.agentRuns(func() {
				m.add("a.txt", 2)
				m.limit = time.Nanosecond
			})
			m.limit = 0
			m.commit(none)
			m.agentAdds("a.txt", 1)
			m.commit(1)
		},
		"the records are deleted": func(m *machine) {
			m.agentAdds("a.txt", 2)
			m.must(os.Remove(m.path(".git/x7/line-id-cache.db")))
			m.commit(none)
			m.agentAdds("a.txt", 3)
			m.commit(3)
		},
		"an agent commits whose hooks have never fired": func(m *machine) {
			m.add("a.txt", 2)
			m.inside(".", func() { m.commit(none) }, "CLAUDECODE=1")
			m.add("a.txt", 1)
			m.amend(none)
		},
		"a conversation in a subfolder had no hooks": func(m *machine) {
			m.commit(0)
			m.keepsConversation("0b1c2d3e-0000-4000-8000-000000000001", "sub")
			m.add("sub/new.txt", 2)
			m.commit(none)
			m.add("a.txt", 1)
			m.commit(0)
		},
		"a conversation with hooks, or in another place, casts no doubt": func(m *machine) {
			const heard = "0b1c2d3e-0000-4000-8000-000000000002"
			m.begin(m.command("ls").with("session_id", heard))
			m.keepsConversation(heard, ".")
			m.keepsConversation("0b1c2d3e-0000-4000-8000-000000000003", "../repo-two")
			m.add("a.txt", 1)
			m.commit(0)
		},
	})
}

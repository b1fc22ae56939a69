package hook_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/hook"
	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// A machine has one counted repository, in which Claude Code works. The hooks run in the test's own process.
type machine struct {
	t      *testing.T
	system schemas.Machine
	root   string
	// later is how far the machine's clock is ahead of the real one.
	later time.Duration
	// limit is the time that an editor's hook has, or 0.
	limit  time.Duration
	serial int
	stderr bytes.Buffer
}

// none stands for a commit without a trailer.
const none = -1

// play runs each story on a machine of its own, whose repository starts with a.txt and b.txt of ten lines each.
func play(t *testing.T, stories map[string]func(*machine)) {
	t.Parallel()
	for _, name := range slices.Sorted(maps.Keys(stories)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stories[name](newMachine(t))
		})
	}
}

func newMachine(t *testing.T) *machine {
	m := &machine{t: t, root: schemas.RealPath(t.TempDir())}
	home := filepath.Join(m.root, "home")
	m.system = schemas.Machine{OS: "linux", Home: home, Dir: filepath.Join(m.root, "repo"), Env: []string{
		"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "PATH=" + os.Getenv("PATH"),
		schemas.BaseVar + "=" + m.root, "X7_SYSTEM_ROOT=" + m.root,
	}}
	m.write("../home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	m.write("a.txt", m.lines(10))
	m.write("b.txt", m.lines(10))
	m.sh("git init -q --template= && git checkout -qb main && git add -A && git commit -qm start")
	m.write("../.x7-code-line/install.json", `{"format_version": 1}`)
	m.listRepository()
	return m
}

func (m *machine) listRepository() {
	projects := schemas.Projects{FormatVersion: 1, Projects: []schemas.Project{{Path: m.system.Dir, GitDir: m.path(".git")}}}
	m.write("../.x7-code-line/projects.json", m.json(projects))
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) json(document any) string {
	data, err := json.Marshal(document)
	m.must(err)
	return string(data)
}

func (m *machine) now() time.Time { return time.Now().Add(m.later) }

func (m *machine) path(name string) string { return filepath.Join(m.system.Dir, name) }

// lines returns lines that no other line is like.
func (m *machine) lines(n int) string {
	var text strings.Builder
	for range n {
		m.serial++
		fmt.Fprintf(&text, "value_%d = compute(%d, limit_%d)\n", m.serial, m.serial*7919, m.serial)
	}
	return text.String()
}

func (m *machine) read(name string) string {
	data, _ := os.ReadFile(m.path(name))
	return string(data)
}

func (m *machine) write(name, text string) {
	m.t.Helper()
	m.must(os.MkdirAll(filepath.Dir(m.path(name)), 0o755))
	m.must(os.WriteFile(m.path(name), []byte(text), 0o644))
	m.must(os.Chtimes(m.path(name), m.now(), m.now()))
}

// add appends new lines to a file. They are the human's unless a call is open.
func (m *machine) add(name string, n int) { m.write(name, m.read(name)+m.lines(n)) }

func (m *machine) sh(script string) string {
	m.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = m.system.Dir, m.system.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// A call is the payload that both events of a tool call share.
type call map[string]any

func (c call) with(key string, value any) call {
	changed := maps.Clone(c)
	changed[key] = value
	return changed
}

func (m *machine) call(tool string, input map[string]string) call {
	m.serial++
	return call{"session_id": "one", "cwd": m.system.Dir, "tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call-", m.serial)}
}

func (m *machine) command(text string) call {
	return m.call("Bash", map[string]string{"command": text})
}

func (m *machine) send(command, payload string, args ...string) {
	run := hook.New(m.system, command, m.now(), &m.stderr)
	if m.limit != 0 {
		run.PlanFor(m.limit)
	}
	if err := run.Editor(args, strings.NewReader(payload)); err != nil {
		run.Fail(err)
	}
}

func (m *machine) begin(c call) call {
	m.send("pre-tool", m.json(c.with("hook_event_name", "PreToolUse")), "--editor", "claude")
	return c
}

func (m *machine) end(c call) {
	m.send("post-tool", m.json(c.with("hook_event_name", "PostToolUse")), "--editor", "claude")
}

func (m *machine) beginInFailure(c call) { m.withDamagedIndex(func() { m.begin(c) }) }

func (m *machine) endInFailure(c call) { m.withDamagedIndex(func() { m.end(c) }) }

// withDamagedIndex has a hook fail, as git cannot read its index.
func (m *machine) withDamagedIndex(send func()) {
	index := m.read(".git/index")
	m.write(".git/index", "damaged")
	send()
	m.write(".git/index", index)
}

func (m *machine) stop() {
	m.send("stop", m.json(call{"hook_event_name": "Stop", "session_id": "one", "cwd": m.system.Dir}), "--editor", "claude")
}

// agentWrites has the agent's file tool give a file a new text.
func (m *machine) agentWrites(name, text string) {
	c := m.begin(m.call("Write", map[string]string{"file_path": m.path(name), "content": text}))
	m.write(name, text)
	m.end(c)
}

func (m *machine) agentAdds(name string, n int) { m.agentWrites(name, m.read(name)+m.lines(n)) }

// agentRuns has the agent run a program of which x7 knows nothing.
func (m *machine) agentRuns(program func()) {
	c := m.begin(m.command("./program"))
	program()
	m.end(c)
}

// commit stages everything, and commits it as the hooks would have it.
func (m *machine) commit(want int) {
	m.t.Helper()
	m.sh("git add -A")
	m.commitStaged(want)
}

func (m *machine) commitStaged(want int) {
	m.t.Helper()
	message := m.runMessageHooks("work\n")
	m.write("../message", message)
	m.sh("git commit -q --allow-empty -F " + m.path("../message"))
	got, found := trailer.Parse(message, "#", false).Count()
	if !found {
		got = none
	}
	if got != want {
		m.t.Fatalf("the count is %d, want %d\n%s%s", got, want, &m.stderr, m.sh("git show"))
	}
}

func (m *machine) runMessageHooks(message string) string {
	m.write("../message", message)
	_, err := hook.New(m.system, "git-prepare-commit-msg", m.now(), &m.stderr).GitHook("prepare-commit-msg", []string{m.path("../message"), "message"})
	m.must(err)
	return m.read("../message")
}

// amend stages everything, and amends HEAD. A hook knows an amend by its parent process, so this asks for the count itself.
func (m *machine) amend(want int) {
	m.t.Helper()
	m.sh("git add -A")
	location, _ := schemas.FindRepository(m.system.Dir)
	base, _ := schemas.BaseCounting(m.system, location)
	settings := schemas.HookState{GitHooksEnabled: true}
	repo := workspace.Open(workspace.Options{Machine: m.system, Base: base, CommonDir: location.CommonDir, Settings: settings, Now: m.now()})
	defer repo.Close()
	tree := repo.Worktree(location)
	made, err := gitop.ReadCommit(tree.Git, gitop.Clues{Command: process.Git{Command: "commit", Args: []string{"--amend"}}})
	m.must(err)
	verdict, err := count.Commit(tree, *made)
	m.must(err)
	got, message := none, "amended"
	if verdict.Action == count.Write {
		got, message = verdict.Count, "amended\n\n"+trailer.Line(verdict.Count)
	}
	if got != want {
		m.t.Fatalf("the amend's count is %d, want %d: %+v", got, want, verdict)
	}
	m.sh("git commit -q --amend -m '" + message + "'")
}

// inside runs work in another folder, with the variables set.
func (m *machine) inside(folder string, work func(), variables ...string) {
	before := m.system
	m.system.Dir, m.system.Env = m.path(folder), slices.Concat(before.Env, variables)
	work()
	m.system = before
}

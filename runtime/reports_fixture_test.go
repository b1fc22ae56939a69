package runtime_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

// A reportRepo is a git repository on a throwaway machine.
type reportRepo struct {
	*testing.T
	machine schemas.Machine
}

// newReportRepo starts a repository whose first commit has no count and holds a.txt, of ten lines.
func newReportRepo(t *testing.T) reportRepo {
	t.Helper()
	t.Parallel()
	r := reportRepo{T: t}.onNewMachine().sibling("repo")
	r.addLines("a.txt", "start", 10)
	r.commit("start")
	return r
}

// onNewMachine returns an empty folder with a home of its own.
func (r reportRepo) onNewMachine() reportRepo {
	root := schemas.RealPath(r.TempDir())
	home := filepath.Join(root, "home")
	r.machine = schemas.Machine{OS: "linux", Home: home, Dir: filepath.Join(root, "repo"), Env: []string{
		"HOME=" + home, "USERPROFILE=" + home, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH"),
	}}
	r.write("../home/.gitconfig", "[user]\nname = Dev\nemail = dev@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	r.must(os.MkdirAll(r.machine.Dir, 0o755))
	return r
}

// sibling starts an empty repository beside this one.
func (r reportRepo) sibling(name string) reportRepo {
	r.machine.Dir = filepath.Join(r.machine.Dir, "..", name)
	r.must(os.MkdirAll(r.machine.Dir, 0o755))
	r.git("init", "-q")
	r.git("symbolic-ref", "HEAD", "refs/heads/main")
	return r
}

// clone returns a clone on a machine that x7 has never seen.
func (r reportRepo) clone(flags ...string) reportRepo {
	clone := r.onNewMachine()
	clone.git(append([]string{"clone", "-q", "--no-local", r.machine.Dir, "."}, flags...)...)
	return clone
}

// startCounting writes a base, in the folder above, that counts this repository and the others.
func (r reportRepo) startCounting(others ...reportRepo) {
	projects := schemas.Projects{FormatVersion: 1}
	for _, repo := range append([]reportRepo{r}, others...) {
		projects.Projects = append(projects.Projects, schemas.Project{Path: repo.machine.Dir, GitDir: filepath.Join(repo.machine.Dir, ".git")})
	}
	for name, document := range map[string]any{
		"../.x7-code-line/install.json":    schemas.Install{FormatVersion: 1},
		"../.x7-code-line/projects.json":   projects,
		"../.x7-code-line/hook-state.json": schemas.HookState{FormatVersion: 1, GitHooksEnabled: true},
		"../home/.x7-code-line-base.json":  schemas.BaseList{FormatVersion: 1, Bases: []string{filepath.Dir(r.machine.Dir)}},
	} {
		data, err := json.Marshal(document)
		r.must(err)
		r.write(name, string(data))
	}
}

func (r reportRepo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r reportRepo) git(args ...string) string {
	r.Helper()
	return r.gitWithInput("", args...)
}

func (r reportRepo) gitWithInput(input string, args ...string) string {
	r.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = r.machine.Dir, r.machine.Env, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (r reportRepo) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.machine.Dir, name)) // A missing file counts as empty.
	return string(data)
}

func (r reportRepo) write(name, text string) {
	path := filepath.Join(r.machine.Dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o755))
	r.must(os.WriteFile(path, []byte(text), 0o600))
}

// taggedLines returns lines that are unlike those of any other tag.
func taggedLines(tag string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s_%d = compute(\"the item of %s\", %d)\n", tag, i, tag, i)
	}
	return text.String()
}

func (r reportRepo) addLines(name, tag string, count int) {
	r.write(name, r.read(name)+taggedLines(tag, count))
}

// agentAddsLines adds lines during a shell call of Claude Code or Codex.
func (r reportRepo) agentAddsLines(editor, model, name, tag string, count int) {
	payload, err := json.Marshal(map[string]any{
		"session_id": "one", "cwd": r.machine.Dir, "model": model,
		"tool_name": "Bash", "tool_use_id": tag, "tool_input": map[string]string{"command": "./generate"},
	})
	r.must(err)
	r.hook(payload, "pre-tool", "--editor", editor)
	r.addLines(name, tag, count)
	r.hook(payload, "post-tool", "--editor", editor)
}

func (r reportRepo) hook(payload []byte, command string, args ...string) {
	r.Helper()
	var stderr bytes.Buffer
	runtime.Hook(runtime.HookOptions{Machine: r.machine, Command: command, Args: args, Stdin: bytes.NewReader(payload), Stderr: &stderr})
	if stderr.Len() > 0 {
		r.Fatalf("%s: %s", command, &stderr)
	}
}

// commit commits everything with no hook, as on a machine without x7.
func (r reportRepo) commit(message string, flags ...string) {
	r.git("add", "-A")
	r.git(append([]string{"commit", "-qm", message}, flags...)...)
}

// commitCounted commits everything, with the message that x7's git hook leaves.
func (r reportRepo) commitCounted(subject string) {
	r.git("add", "-A")
	r.write(".git/COMMIT_EDITMSG", subject+"\n")
	inCommit := r
	inCommit.machine.Env = append([]string{"GIT_INDEX_FILE=.git/index", "GIT_EDITOR=:"}, r.machine.Env...)
	inCommit.hook(nil, "git-prepare-commit-msg", ".git/COMMIT_EDITMSG", "message")
	r.commit(r.read(".git/COMMIT_EDITMSG"))
}

func (r reportRepo) stats(options runtime.StatsOptions) runtime.StatsResult {
	r.Helper()
	options.Machine = r.machine
	result, err := runtime.Stats(options)
	r.must(err)
	return result
}

// expectReported fails the test unless a report gives the value that is wanted.
func expectReported[T any](r reportRepo, what string, got, want T) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (r reportRepo) expectWarning(warnings []string, part string) {
	r.Helper()
	if !strings.Contains(strings.Join(warnings, "\n"), part) {
		r.Errorf("the warnings %q lack %q", warnings, part)
	}
}

func (r reportRepo) expectError(err error, part string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		r.Errorf("the error is %v, want one with %q", err, part)
	}
}

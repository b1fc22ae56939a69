//go:build linux

package clienttest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// turnLimit is how long one run of an agent may take.
const turnLimit = 5 * time.Minute

// A stage is a throwaway machine with one repository, in which one agent plays.
type stage struct {
	*testing.T
	agent      agent
	home, repo string
	env        []string
	model      *model
}

// forEachAgent plays a scene with every agent.
func forEachAgent(t *testing.T, scene func(*stage)) {
	if os.Getenv(clientsVar) == "" {
		t.Skip("the real agents are not installed: run .ci/clients")
	}
	for _, agent := range agents() {
		t.Run(agent.name, func(t *testing.T) { scene(newStage(t, agent)) })
	}
}

func newStage(t *testing.T, agent agent) *stage {
	root := t.TempDir()
	s := &stage{T: t, agent: agent, home: filepath.Join(root, "home"), repo: filepath.Join(root, "repo"), model: &model{thinkingTime: agent.thinkingTime}}
	git, err := exec.LookPath("git")
	s.check(err)
	s.env = []string{
		"HOME=" + s.home, "TMPDIR=" + t.TempDir(), "PATH=" + filepath.Dir(git) + ":/usr/bin:/bin", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
	}
	s.write("~/.gitconfig", "[user]\nname = Dev\nemail = dev@example.invalid\n")
	s.write("a.txt", "start = 0\n")
	s.run("git", "init", "-q")
	s.commit("a.txt")
	return s
}

func (s *stage) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// path takes a name in the repository, or one that starts with ~/.
func (s *stage) path(name string) string {
	if below, inHome := strings.CutPrefix(name, "~/"); inHome {
		return filepath.Join(s.home, below)
	}
	return filepath.Join(s.repo, name)
}

func (s *stage) write(name, text string) {
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.check(os.WriteFile(s.path(name), []byte(text), 0o644))
}

func (s *stage) writeScript(name, body string) {
	s.write(name, "#!/bin/sh\n"+body+"\n")
	s.check(os.Chmod(s.path(name), 0o755))
}

// addSettings sets the top-level members of a JSON file, in which x7 may have put its hooks.
func (s *stage) addSettings(name string, members object) {
	settings := object{}
	s.check(json.Unmarshal([]byte(cmp.Or(s.read(name), "{}")), &settings))
	maps.Copy(settings, members)
	s.write(name, toJSON(settings))
}

// read returns "" for a missing file.
func (s *stage) read(name string) string {
	data, _ := os.ReadFile(s.path(name))
	return string(data)
}

func (s *stage) run(words ...string) string {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), turnLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = s.repo, s.env, &stderr, 5*time.Second
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("%s: %v\n%s\n%s", strings.Join(words, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func (s *stage) x7(args ...string) string {
	s.Helper()
	return s.run(append([]string{os.Getenv(binaryVar)}, args...)...)
}

// apply counts the repository, with the agent's hooks at one scope. more is added to x7.yaml.
func (s *stage) apply(scope, more string) {
	s.write("x7.yaml", fmt.Sprintf("editors: {%s: {scope: %s}}\n%s", s.agent.name, scope, more))
	s.x7("apply")
}

// play runs the agent for one turn, in which the model makes these calls.
func (s *stage) play(calls ...call) {
	s.Helper()
	s.model.script = calls
	server := httptest.NewServer(s.model)
	defer server.Close()
	s.Log(s.run(s.agent.start(s, server.URL)...))
}

func (s *stage) commit(names ...string) {
	s.Helper()
	s.run(append([]string{"git", "add"}, names...)...)
	s.run("git", "commit", "-qm", "Work")
}

// wantCount checks the last commit's trailer, and that the lines are credited to this agent and its model.
func (s *stage) wantCount(lines int) {
	s.Helper()
	if got := s.run("git", "log", "-1", "--format=%(trailers:key=x7-ai-lines,valueonly)"); got != fmt.Sprint(lines) {
		s.Fatalf("the trailer is %q, not %d, in\n%s", got, lines, s.run("git", "show"))
	}
	stats := gjson.Parse(s.x7("count", "--json", "HEAD~..HEAD"))
	if got, want := stats.Get("by_editor|@ugly").Raw, toJSON(object{s.agent.name: lines}); got != want {
		s.Errorf("by_editor is %s, not %s", got, want)
	}
	if got, want := stats.Get("agents.#.model|@ugly").Raw, toJSON([]string{s.agent.model}); s.agent.model != "" && got != want {
		s.Errorf("the models are %s, not %s", got, want)
	}
}

func (s *stage) wantFile(name, want string) {
	s.Helper()
	if got := s.read(name); got != want {
		s.Errorf("%s holds %q, not %q", name, got, want)
	}
}

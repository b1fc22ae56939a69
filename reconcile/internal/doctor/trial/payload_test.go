package trial

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/matcher"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// hookOf makes a hook from a handler's JSON, which also holds its matcher.
func hookOf(editor, event, handler string) *survey.Hook {
	e, node := schemas.EditorNamed(editor), jsonedit.Value(handler)
	workspace := &survey.Workspace{Editor: e, Conduct: new(e.Conduct()), Project: `/a "b"\$EVENT`}
	return &survey.Hook{Workspace: workspace, Event: event, Source: &survey.Source{}, Group: node, Handler: node}
}

// The captured payloads hold the schemas from both sides: each is valid, and a sample has no key
// that the client has never sent for its event.
func TestSchemasFitTheRealClients(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("../../../../schemas/testdata/payloads/*/*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no payloads: %v", err)
	}
	sent := map[[2]string][]*jsonedit.Node{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		event, _, _ := strings.Cut(filepath.Base(file), ".")
		key := [2]string{filepath.Base(filepath.Dir(file)), event}
		h := hookOf(key[0], key[1], "{}")
		if _, err := checkPayload(h, data); err != nil || h.Workspace.Conduct.Version == "" {
			t.Errorf("%s, client %q: %v", file, h.Workspace.Conduct.Version, err)
		}
		sent[key] = append(sent[key], jsonedit.Value(string(data)))
	}
	for key, payloads := range sent {
		for _, member := range jsonedit.Value(samplePayload(hookOf(key[0], key[1], "{}"))).Children() {
			seen := false
			for _, payload := range payloads {
				seen = seen || payload.Member(member.Key()) != nil
			}
			if !seen {
				t.Errorf("%v: the sample has %q, and no real payload does", key, member.Key())
			}
		}
	}
}

func TestEverySampleIsValid(t *testing.T) {
	t.Parallel()
	for _, editor := range schemas.Editors() {
		exchanges := editor.Conduct().Exchanges
		for _, event := range []schemas.Event{schemas.SessionStart, schemas.Prompt, schemas.PreTool, schemas.PostTool, schemas.Stop} {
			if _, pinned := exchanges[editor.Events.Portable[event][0]]; !pinned {
				t.Errorf("%s has no schema for %s", editor.Name, event)
			}
		}
		for event, exchange := range exchanges {
			matchers := []string{""}
			for _, call := range exchange.Calls {
				matchers = append(matchers, "^"+call.Tool+"$")
			}
			for _, text := range matchers {
				h := hookOf(editor.Name, event, `{"matcher":"`+text+`"}`)
				payload := samplePayload(h)
				if _, err := checkPayload(h, []byte(payload)); err != nil {
					t.Errorf("%s: %v", payload, err)
				}
				if result, why := match(h, jsonedit.Value(payload)); result != matcher.Match {
					t.Errorf("%s %s: %s", editor.Name, event, why)
				}
				if cwd := conform.At(jsonedit.Value(payload), editor.Payload.Cwd); cwd != nil && cwd.Text() != h.Workspace.Project {
					t.Errorf("%s %s: the folder became %s", editor.Name, event, cwd.JSON())
				}
			}
		}
	}
}

func TestTheSampleFollowsTheMatcher(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		editor, event, handler, holds string
		want                          matcher.Result
	}{
		{"codex", "PreToolUse", `{"matcher":"Edit|Write"}`, `"tool_name":"apply_patch"`, matcher.Match},
		{"codex", "PreToolUse", `{"matcher":"mcp__git__push"}`, `"tool_name":"mcp__git__push"`, matcher.Match},
		{"codex", "PreToolUse", `{"matcher":"NoSuchTool"}`, `"tool_name":"Bash"`, matcher.NoMatch},
		{"codex", "SessionStart", `{"matcher":"resume"}`, `"source":"resume"`, matcher.Match},
		{"codex", "Stop", `{"matcher":"anything"}`, `"stop_hook_active":false`, matcher.Match},
		{"claude", "Notification", `{"matcher":"idle_prompt"}`, `"notification_type":"idle_prompt"`, matcher.Match},
		{"claude", "PreToolUse", `{"matcher":"^(?!Read)"}`, `"tool_name":"Bash"`, matcher.Uncertain},
		{"claude", "PreToolUse", `{"if":"Bash(git *)"}`, `"tool_name":"Bash"`, matcher.Uncertain},
		{"cursor", "afterFileEdit", `{"matcher":"Write"}`, `"edits"`, matcher.Match},
		{"cursor", "stop", `{"matcher":"Shell"}`, `"loop_count"`, matcher.NoMatch},
		{"cursor", "sessionEnd", `{"matcher":"a"}`, `"reason"`, matcher.Uncertain},
		{"x-code", "PostToolUse", `{"matcher":"writeFile"}`, `"name":"writeFile"`, matcher.Match},
	} {
		h := hookOf(c.editor, c.event, c.handler)
		payload := samplePayload(h)
		if got, _ := match(h, jsonedit.Value(payload)); got != c.want || !strings.Contains(payload, c.holds) {
			t.Errorf("%+v: %s with %s", c, got, payload)
		}
	}
}

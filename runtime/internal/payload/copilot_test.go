package payload

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/schemas"
)

// With hooks in both editors' files, Copilot reports each call twice. The two reports must be one call.
func TestCopilotIsTheSameThroughClaudesHooks(t *testing.T) {
	for own, borrowed := range map[string]string{
		"preToolUse.create": "PreToolUse.Write", "preToolUse.edit": "PreToolUse.Edit", "preToolUse.apply_patch": "PreToolUse.Edit-patch",
		"preToolUse.bash": "PreToolUse.Bash", "postToolUseFailure.edit": "PostToolUseFailure.Edit",
		"userPromptSubmitted": "UserPromptSubmit", "agentStop": "Stop",
	} {
		want, got := parseCaptured(t, "copilot/"+own), parse(t, "claude", readFile(t, "testdata/copilot-via-claude", borrowed))
		if diff := cmp.Diff(want, got, cmp.Comparer(func(a, b *schemas.Editor) bool { return a.Name == b.Name })); diff != "" {
			t.Errorf("%s:\n%s", borrowed, diff)
		}
	}
}

func TestCopilotsTranscriptFollowsFromItsConversation(t *testing.T) {
	skipOnWindows(t)
	m := schemas.Machine{OS: "linux", Home: "/home/dev"}
	for id, want := range map[string]string{"abc": "/home/dev/.copilot/session-state/abc/events.jsonl", "../abc": "", "": ""} {
		payload := fmt.Appendf(nil, `{"sessionId": %q}`, id)
		if got := Parse(payload, schemas.EditorNamed("copilot"), m).Transcript; got != want {
			t.Errorf("for %q it is %q", id, got)
		}
	}
}

// These payloads are written after VS Code's documentation. None was captured.
func TestVSCodesTools(t *testing.T) {
	const edit = schemas.EditTool
	for call, want := range map[string]*Call{
		`create_file {"filePath": "a", "content": "x"}`:                                {Kind: edit, Edits: wholeFile("a", "x")},
		`replace_string_in_file {"filePath": "a", "oldString": "1", "newString": "2"}`: {Kind: edit, Edits: replacement("a", "1", "2")},
		`multi_replace_string_in_file {"replacements": [{"filePath": "a", "oldString": "1", "newString": "2"},
			{"filePath": "b", "oldString": "3", "newString": "4"}]}`: {Kind: edit, Edits: append(replacement("a", "1", "2"), replacement("b", "3", "4")...)},
		`insert_edit_into_file {"filePath": "a", "code": "x"}`:                         {Kind: edit, Edits: replacement("a", "", "x")},
		`apply_patch {"input": "*** Begin Patch\n*** Add File: a\n+x\n*** End Patch"}`: {Kind: edit, Edits: wholeFile("a", "x\n")},
		`run_in_terminal {"command": "make"}`:                                          {Kind: schemas.ShellTool, Command: "make"},
		`mcp_server_tool {}`:                                                           {Kind: schemas.MCPTool},
		`read_file {"filePath": "a"}`:                                                  nil, // VS Code ignores matchers.
	} {
		tool, input, _ := strings.Cut(call, " ")
		payload := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "timestamp": "2026-07-01T10:00:00.000Z", "cwd": %q,
			"tool_use_id": "call_1__vscode-17", "tool_name": %q, "tool_input": %s}`, repo, tool, input)
		if want != nil {
			want.ID, want.MayBeUnsaved = "call_1__vscode-17", want.Kind == edit
		}
		for _, hookOwner := range []string{"copilot", "claude"} {
			got := parse(t, hookOwner, payload)
			if diff := cmp.Diff(want, got.Call); diff != "" || got.Editor.Name != "copilot" {
				t.Errorf("%s through %s's hooks is from %s:\n%s", tool, hookOwner, got.Editor.Name, diff)
			}
		}
	}
}

package payload

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/schemas"
)

// These tests describe agents of their own, to show that a description is all that Parse needs.

func keys(names ...string) []string { return names }

func threeFormatAgent() *schemas.Editor {
	claude := schemas.EditorNamed("claude")
	return &schemas.Editor{
		Name: "three", Rules: schemas.Rules{AlsoRuns: "claude"},
		Payload: schemas.Payload{Conversation: "sessionId", Cwd: "cwd", Tool: "toolName", Input: "toolArgs"},
		Tools: schemas.Tools{
			Edit: keys("create", "edit", "apply_patch"),
			Input: schemas.ToolInput{
				Path: keys("path"), Content: keys("file_text"), Old: keys("old_str"), New: keys("new_str"),
			},
			Outcome: schemas.ToolOutcome{Failed: []schemas.Condition{{Field: "error"}}},
		},
		OtherFormats: func(usual schemas.PayloadFormat) []schemas.PayloadFormat {
			return []schemas.PayloadFormat{
				{
					Marks:   []schemas.Condition{{Variable: "COPILOT_PROJECT_DIR"}, {Field: "hook_event_name"}},
					Payload: claude.Payload, Events: claude.Events, Tools: usual.Tools,
				},
				{
					Marks:   []schemas.Condition{{Field: "tool_use_id", Contains: "__vscode-"}},
					Payload: claude.Payload, Events: claude.Events,
					Tools: schemas.Tools{Edit: keys("multi_replace_string_in_file"), Input: schemas.ToolInput{
						Edits: keys("replacements"), Path: keys("filePath"), Old: keys("oldString"), New: keys("newString"),
					}},
				},
			}
		},
	}
}

func claudeLikeAgent() *schemas.Editor {
	agent := schemas.EditorNamed("claude")
	agent.Name, agent.Payload.Common, agent.OtherFormats = "alike", false, nil
	agent.Tools.Edit = keys("Edit", "ApplyPatch")
	agent.Tools.Input = schemas.ToolInput{Path: keys("file_path"), Old: keys("old_str"), New: keys("new_str"), Patch: keys("input")}
	return agent
}

func TestADescriptionIsAllThatAnAgentNeeds(t *testing.T) {
	skipOnWindows(t)
	three, alike, claude := threeFormatAgent(), claudeLikeAgent(), schemas.EditorNamed("claude")
	listed := &schemas.Editor{
		Name: "listed", Payload: schemas.Payload{Cwd: "ctx.cwd", Tool: "event.toolName", Input: "event.input"},
		Tools: schemas.Tools{Edit: keys("edit"), Input: schemas.ToolInput{
			Path: keys("path"), Edits: keys("edits"), Old: keys("oldText"), New: keys("newText"),
		}},
	}
	oneTool := &schemas.Editor{
		Name: "one-tool", Payload: schemas.Payload{Roots: "workspaceRoots", Tool: "tool_call.name", Input: "tool_call.input"},
		Tools: schemas.Tools{Edit: keys("editor"), Shell: keys("run_commands"), Input: schemas.ToolInput{
			Path: keys("path"), Content: keys("new_text"), Old: keys("old_text"), New: keys("new_text"), Commands: keys("commands"),
		}},
	}
	editors := append(schemas.Editors(), three, alike, listed, oneTool)
	file := func(name string) string { return readFile(t, "testdata", name) }
	created, patched := wholeFile("new.txt", "first = 1\nsecond = 2\nthird = 3\n"), wholeFile("p.txt", "one\ntwo\n")
	replaced := replacement("new.txt", "second = 2", "second = 22")
	for name, c := range map[string]struct {
		owner, sender *schemas.Editor
		variable      string
		payload       string
		want          Call
	}{
		"own keys":     {three, three, "COPILOT_PROJECT_DIR=x", file("copilot/preToolUse.create"), Call{Edits: created}},
		"a bare patch": {three, three, "", file("copilot/preToolUse.apply_patch"), Call{Edits: patched}},
		"a failure with no event name": {
			three, three, "", file("copilot/postToolUseFailure.edit"), Call{Edits: replacement("new.txt", "nope", "x"), Failed: true},
		},
		"arguments in a string": {
			three, three, "", `{"cwd": "/home/dev/repo", "toolName": "create", "toolArgs": "{\"path\": \"a\", \"file_text\": \"b\"}"}`,
			Call{Edits: wholeFile("a", "b")},
		},
		"another editor's hooks": {claude, three, "COPILOT_PROJECT_DIR=x", file("copilot-via-claude/PreToolUse.Edit"), Call{Edits: replaced}},
		"several files": {
			three, three, "", `{"cwd": "/home/dev/repo", "tool_use_id": "1__vscode-2", "tool_name": "multi_replace_string_in_file", "tool_input":
			{"replacements": [{"filePath": "a", "oldString": "1", "newString": "2"}, {"filePath": "b", "oldString": "3", "newString": "4"}]}}`,
			Call{Edits: append(replacement("a", "1", "2"), replacement("b", "3", "4")...)},
		},
		"Claude's tool name":   {alike, alike, "", file("droid/PreToolUse.Edit"), Call{Edits: replaced}},
		"a patch under a key":  {alike, alike, "", file("droid/PreToolUse.ApplyPatch"), Call{Edits: patched}},
		"a list of edits":      {listed, listed, "", file("pi/tool_call.edit"), Call{Edits: replacement("a.txt", "start = 0", "start = 1")}},
		"one key that creates": {oneTool, oneTool, "", file("cline/PreToolUse.editor"), Call{Edits: created}},
		"the same key replaces": {
			oneTool, oneTool, "", file("cline/PreToolUse.editor.replace"), Call{Edits: replacement("a.txt", "start = 0", "start = 1")},
		},
		"a list of commands": {
			oneTool, oneTool, "", file("cline/PreToolUse.run_commands"), Call{Command: `printf 'fourth = 4\nfifth = 5\n' >> a.txt`},
		},
	} {
		event := parseAmong(editors, []byte(c.payload), c.owner, schemas.Machine{OS: "linux", Dir: "/elsewhere", Env: []string{c.variable}})
		if event.Editor != c.sender || event.Call == nil {
			t.Errorf("%s: %s sent %+v", name, event.Editor.Name, event.Call)
			continue
		}
		c.want.Kind, c.want.ID = event.Call.Kind, event.Call.ID
		if diff := cmp.Diff(&c.want, event.Call); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestTheOrderOfEditorsDoesNotDecideTheSender(t *testing.T) {
	editors := append(schemas.Editors(), claudeLikeAgent(), threeFormatAgent())
	for range 2 {
		slices.Reverse(editors)
		for name, want := range map[string]string{
			"claude/PreToolUse.Edit": "claude", "claude/PreToolUse.Bash": "claude", "codex/PreToolUse": "codex", "gemini/AfterTool.replace": "gemini",
		} {
			if got := parseAmong(editors, []byte(readFile(t, captured, name)), nil, machine).Editor; got == nil || got.Name != want {
				t.Errorf("with %s first, %s is from %+v", editors[0].Name, name, got)
			}
		}
	}
}

func TestTwoEditorsThatFitLeaveTheSenderUnknown(t *testing.T) {
	twin := schemas.EditorNamed("gemini")
	twin.Name = "twin"
	event := parseAmong(append(schemas.Editors(), twin), []byte(readFile(t, captured, "gemini/AfterTool.replace")), nil, machine)
	if event.Editor != nil || event.Call != nil || event.Conversation != "72bddfb4-54b2-4e04-84a0-8e04ad11f75d" {
		t.Errorf("%+v", event)
	}
}

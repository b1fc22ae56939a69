package payload

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/schemas"
)

// These tests describe agents of their own, to show that a description is all that Parse needs.

func keys(names ...string) []string { return names }

func TestADescriptionIsAllThatAnAgentNeeds(t *testing.T) {
	skipOnWindows(t)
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
	editors := append(schemas.Editors(), listed, oneTool)
	file := func(name string) string { return readFile(t, "testdata", name) }
	created := wholeFile("new.txt", "first = 1\nsecond = 2\nthird = 3\n")
	for name, c := range map[string]struct {
		sender  *schemas.Editor
		payload string
		want    Call
	}{
		"a list of edits":      {listed, file("pi/tool_call.edit"), Call{Edits: replacement("a.txt", "start = 0", "start = 1")}},
		"one key that creates": {oneTool, file("cline/PreToolUse.editor"), Call{Edits: created}},
		"the same key replaces": {
			oneTool, file("cline/PreToolUse.editor.replace"), Call{Edits: replacement("a.txt", "start = 0", "start = 1")},
		},
		"a list of commands": {
			oneTool, file("cline/PreToolUse.run_commands"), Call{Command: `printf 'fourth = 4\nfifth = 5\n' >> a.txt`},
		},
	} {
		event := parseAmong(editors, []byte(c.payload), c.sender, machine)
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
	editors := schemas.Editors()
	for range 2 {
		slices.Reverse(editors)
		for name, want := range map[string]string{
			"claude/PreToolUse.Edit": "claude", "claude/PreToolUse.Bash": "claude", "codex/PreToolUse": "codex", "gemini/AfterTool.replace": "gemini",
			"qwen/PreToolUse.edit": "qwen", "droid/PreToolUse.Create": "droid",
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

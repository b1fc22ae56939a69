package payload

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestWhatBecameOfACall(t *testing.T) {
	const (
		cursor = `{"cursor_version": "3", "tool_name": "Shell", "tool_input": {"command": "make"}, "hook_event_name": `
		claude = `{"tool_name": "Bash", "tool_input": {"command": "make"}, "hook_event_name": `
	)
	for payload, want := range map[string]Call{
		cursor + `"postToolUse", "duration": 1500.5}`:                                        {Took: 1500500 * time.Microsecond},
		cursor + `"postToolUse", "duration": -1}`:                                            {},
		cursor + `"postToolUseFailure", "failure_type": "permission_denied", "duration": 0}`: {Failed: true, Refused: true},
		cursor + `"postToolUseFailure", "failure_type": "timeout", "is_interrupt": false}`:   {Failed: true},
		cursor + `"postToolUseFailure", "failure_type": "error", "is_interrupt": true}`:      {Failed: true, Interrupted: true},
		claude + `"PostToolUseFailure", "is_interrupt": true}`:                               {Failed: true, Interrupted: true},
		claude + `"PostToolUse", "tool_response": {"interrupted": true}}`:                    {Interrupted: true},
	} {
		call := parse(t, "claude", payload).Call
		got := Call{Failed: call.Failed, Refused: call.Refused, Interrupted: call.Interrupted, Took: call.Took}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", payload, diff)
		}
	}
}

func TestAnInputThatIsNotUnderstoodIsSaidToBe(t *testing.T) {
	for _, c := range []struct {
		editor, tool, input string
		want                InputProblem
	}{
		{"claude", "Write", `{"target": "a", "content": "x"}`, NoPath},
		{"claude", "Write", `{"file_path": ["a"], "content": "x"}`, NoPath},
		{"claude", "Write", `null`, NoPath},
		{"claude", "Write", `{"file_path": "a", "body": "x"}`, NoText},
		{"claude", "Write", `{"file_path": "a", "content": ["x"]}`, NoText},
		{"claude", "Write", `{"file_path": "a", "content": ""}`, ""},
		{"claude", "MultiEdit", `{"file_path": "a", "edits": [{"old_string": "1", "new_string": "2"}, {"from": "3", "to": "4"}]}`, NoText},
		{"claude", "MultiEdit", `{"file_path": "a", "edits": [{"from": "3", "to": "4"}, {"old_string": "1", "new_string": "2"}]}`, NoText},
		{"claude", "MultiEdit", `{"file_path": "a", "edits": [{"old_string": "1", "new_string": ""}]}`, ""},
		{"claude", "NotebookEdit", `{"notebook_path": "a.ipynb", "new_source": "x"}`, ""},
		{"cursor", "Delete", `{"path": "a"}`, ""},
		{"codex", "apply_patch", `{"command": "--- a\n+++ a\n@@ -0,0 +1 @@\n+x\n"}`, NoPath},
		{"codex", "apply_patch", `{"command": "*** Begin Patch\n*** Delete File: a\n*** End Patch\n"}`, ""},
	} {
		call := parse(t, c.editor, `{"tool_name": "`+c.tool+`", "tool_input": `+c.input+`}`).Call
		if call.InputProblem != c.want || (len(call.Edits) == 0) != (c.want == NoPath) {
			t.Errorf("%s of %s: the problem is %q, with %+v", c.tool, c.input, call.InputProblem, call.Edits)
		}
	}
}

func TestTextThatPowerShellGarbledIsRepaired(t *testing.T) {
	write := func(editor, cwd, content string) []Edit {
		return parse(t, editor, `{"cwd": "`+cwd+`", "tool_name": "Write", "tool_input": {"file_path": "a", "content": "`+content+`"}}`).Call.Edits
	}
	for sent, want := range map[string]string{
		"GrÃ¼ÃŸe â€” x": "Grüße — x", `Gr\u00c3\u00bc\u00c3\u0178e`: "Grüße", "â€\u009d": "”", "ðŸ˜€": "😀", "ä½\u00a0å¥½": "你好",
		"РџСЂРёРІРµС‚": "Привет", "Ĺ‚Ä…ka": "łąka",
	} {
		edits := write("cursor", "/r", sent)
		if len(edits) != 2 || edits[0].Text != want || edits[0].AsSent || !edits[1].AsSent || edits[1].Text == want {
			t.Errorf("%s gives %+v, want %s and then the text as sent", sent, edits, want)
		}
	}
	for _, sound := range []string{"plain", "Grüße", "Привет", "你好", "é is garbled as Ã©"} {
		if edits := write("cursor", "/r", sound); len(edits) != 1 || edits[0].Text != sound {
			t.Errorf("%s gives %+v", sound, edits)
		}
	}
	if edits := write("cursor", "/JÃ¶rg", "x"); edits[0].Path != "/Jörg/a" {
		t.Errorf("a garbled folder gives %+v", edits)
	}
	if edits := write("claude", "/r", "Ã©"); len(edits) != 1 || edits[0].Text != "Ã©" {
		t.Errorf("an editor that garbles nothing gives %+v", edits)
	}
}

package payload

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/x7-code-line/x7/schemas"
)

// captured holds payloads from the real clients. The expected values below are copied from those
// files, and none comes from a description.
const captured = "../../../schemas/testdata/payloads"

const repo = "/home/dev/repo"

func readFile(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parseCaptured(t *testing.T, name string) Event {
	t.Helper()
	return parse(t, filepath.Dir(name), readFile(t, captured, name))
}

func wholeFile(path, text string) []Edit {
	return []Edit{{Path: repo + "/" + path, Text: text, Whole: true}}
}

func replacement(path, oldText, newText string) []Edit {
	return []Edit{{Path: repo + "/" + path, Text: newText + "\n", Replacements: []Replacement{{Old: oldText, New: newText}}}}
}

func withOriginal(edits []Edit, original string) []Edit {
	edits[0].Original = &original
	return edits
}

// callsOfOneScript returns the calls of the agents that were captured while they played the same script.
func callsOfOneScript() map[string]Call {
	const edit, shell, ms = schemas.EditTool, schemas.ShellTool, time.Millisecond
	var (
		create   = Call{Kind: edit, Edits: wholeFile("new.txt", "first = 1\nsecond = 2\nthird = 3\n")}
		replace  = Call{Kind: edit, Edits: replacement("new.txt", "second = 2", "second = 22")}
		patch    = Call{Kind: edit, Edits: wholeFile("p.txt", "one\ntwo\n")}
		mismatch = Call{Kind: edit, Edits: replacement("new.txt", "nope", "x"), Failed: true}
		command  = Call{Kind: shell, Command: `printf 'fourth = 4\nfifth = 5\n' >> a.txt`}
		bySub    = Call{Kind: shell, Command: "env > /home/dev/repo/sub.env"}
	)
	timed := func(call Call, took time.Duration) Call {
		call.Took = took
		return call
	}
	return map[string]Call{
		"copilot/preToolUse.create": create, "copilot/postToolUse.create": create,
		"copilot/preToolUse.edit": replace, "copilot/postToolUse.edit": replace, "copilot/postToolUseFailure.edit": mismatch,
		"copilot/preToolUse.apply_patch": patch, "copilot/postToolUse.apply_patch": patch,
		"copilot/preToolUse.bash": command, "copilot/postToolUse.bash": command,
		"copilot/postToolUse.bash-exit3": {Kind: shell, Command: "exit 3"},

		"qwen/PreToolUse.write_file": create, "qwen/PostToolUse.write_file": timed(create, 262*ms),
		"qwen/PreToolUse.edit": replace, "qwen/PostToolUse.edit": timed(replace, 310*ms), "qwen/PostToolUseFailure.edit": timed(mismatch, 96*ms),
		"qwen/PreToolUse.run_shell_command": command, "qwen/PostToolUse.run_shell_command": timed(command, 907*ms),
		"qwen/PreToolUse.run_shell_command-subagent": bySub, "qwen/PostToolUse.run_shell_command-subagent": timed(bySub, 229*ms),
		"qwen/PostToolUseFailure.run_shell_command": {Kind: shell, Command: "exit 3", Failed: true, Took: 136 * ms},

		"droid/PreToolUse.Create": create, "droid/PostToolUse.Create": create,
		"droid/PreToolUse.Edit": replace, "droid/PostToolUse.Edit": replace,
		"droid/PreToolUse.ApplyPatch": patch, "droid/PostToolUse.ApplyPatch": patch,
		"droid/PreToolUse.Execute": command, "droid/PostToolUse.Execute": command,
	}
}

func TestEveryCapturedCall(t *testing.T) {
	const (
		edit, shell, ms = schemas.EditTool, schemas.ShellTool, time.Millisecond
		threeLines      = "one\ntwo\nthree\n"
		claudeCommand   = `echo shell > b.txt; env > "$X7_OUT/tool.env"`
		codexCommand    = "echo 'made by shell' > shell.txt && echo wrote"
		geminiCommand   = "echo shell > b.txt; env > /home/dev/out/tool.env"
	)
	patched := append([]Edit{{Path: repo + "/a.txt", Text: "two by patch\n"}}, wholeFile("new.txt", "made by patch\n")...)
	calls := map[string]Call{
		"claude/PreToolUse.Bash":  {Kind: shell, ID: "toolu_20af8fda5d844b849818", Command: claudeCommand},
		"claude/PostToolUse.Bash": {Kind: shell, ID: "toolu_20af8fda5d844b849818", Command: claudeCommand, Took: 25 * ms},
		"claude/PostToolUseFailure.Bash": {
			Kind: shell, ID: "toolu_c02260ec34ff4817ad74", Command: "echo a > a; false", Took: 53 * ms, Failed: true,
		},
		"claude/PreToolUse.Edit": {Kind: edit, ID: "toolu_7929c1d0368a47bf913e", Edits: replacement("a.txt", "two", "TWO\nextra")},
		"claude/PostToolUse.Edit": {
			Kind: edit, ID: "toolu_7929c1d0368a47bf913e", Took: 4 * ms, Edits: withOriginal(replacement("a.txt", "two", "TWO\nextra"), threeLines),
		},
		"claude/PreToolUse.Write":  {Kind: edit, ID: "toolu_1ed307aa7b114e77b515", Edits: wholeFile("a.txt", threeLines)},
		"claude/PostToolUse.Write": {Kind: edit, ID: "toolu_1ed307aa7b114e77b515", Edits: wholeFile("a.txt", threeLines), Took: 5 * ms},
		"claude/PostToolUse.Write.overwrite": {
			Kind: edit, ID: "toolu_649ad06d8e054c7c97f4", Edits: withOriginal(wholeFile("a", "x\ny\n"), "x\n"), Took: 43 * ms,
		},
		"claude/PreToolUse.Write.subagent":  {Kind: edit, ID: "toolu_8cb1d1b2dff24c41a52b", Edits: wholeFile("s.txt", "s\n")},
		"claude/PostToolUse.Write.subagent": {Kind: edit, ID: "toolu_8cb1d1b2dff24c41a52b", Edits: wholeFile("s.txt", "s\n"), Took: 9 * ms},

		"codex/PreToolUse.Bash":                   {Kind: shell, ID: "call_1", Command: codexCommand},
		"codex/PostToolUse.Bash":                  {Kind: shell, ID: "call_1", Command: codexCommand},
		"codex/PreToolUse":                        {Kind: edit, ID: "call_0", Edits: patched},
		"codex/PostToolUse":                       {Kind: edit, ID: "call_0", Edits: patched},
		"codex/PostToolUse.apply_patch-via-shell": {Kind: edit, ID: "01a2ae0f-86ca-7aa1-9deb-872a9db12b0c", Edits: wholeFile("sub/h.txt", "h\n")},

		"gemini/BeforeTool.replace":             {Kind: edit, Edits: replacement("a.txt", "two", "TWO\nextra")},
		"gemini/AfterTool.replace":              {Kind: edit, Edits: replacement("a.txt", "two", "TWO\nextra")},
		"gemini/AfterTool.replace.error":        {Kind: edit, Edits: replacement("nope.txt", "a", "b"), Failed: true},
		"gemini/BeforeTool.run_shell_command":   {Kind: shell, Command: geminiCommand},
		"gemini/AfterTool.run_shell_command":    {Kind: shell, Command: geminiCommand},
		"gemini/BeforeTool.write_file":          {Kind: edit, Edits: wholeFile("a.txt", threeLines)},
		"gemini/AfterTool.write_file":           {Kind: edit, Edits: wholeFile("a.txt", threeLines)},
		"gemini/BeforeTool.write_file.relative": {Kind: edit, Edits: wholeFile("rel.txt", "x\n")},
		"gemini/AfterTool.write_file.relative":  {Kind: edit, Edits: wholeFile("rel.txt", "x\n")},
	}
	maps.Copy(calls, callsOfOneScript())
	for name, want := range calls {
		got := parseCaptured(t, name).Call
		if got != nil && want.ID == "" {
			want.ID = got.ID // TestACallWithNoIDIsKnownByItsInput covers these.
		}
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	files, _ := filepath.Glob(captured + "/*/*Tool*.json")
	if len(files) != len(calls) {
		t.Errorf("%d calls were captured, and %d are checked", len(files), len(calls))
	}
}

func TestWhoMadeACapturedCall(t *testing.T) {
	for name, want := range map[string]Event{
		"claude/PreToolUse.Edit": {
			Conversation: "64287b5f-d7be-4c9a-8632-859c9363e574", Model: "model-1", Dirs: []string{repo},
			Transcript: "/home/dev/.claude/projects/-home-dev-repo/64287b5f-d7be-4c9a-8632-859c9363e574.jsonl",
		},
		"claude/PreToolUse.Write.subagent": {
			Conversation: "dfa79bee-a29b-4e9f-ba93-9b516033c632", Subagent: "abb8e65d35a4ac6b9", Model: "model-1", Dirs: []string{repo},
		},
		"codex/PostToolUse.apply_patch-via-shell": {
			Conversation: "01a2ae0f-837e-7bc1-a1e2-17d45d217e36", Model: "gpt-5.5", Dirs: []string{repo + "/sub"},
		},
		"gemini/BeforeTool.replace": {
			Conversation: "72bddfb4-54b2-4e04-84a0-8e04ad11f75d", Dirs: []string{repo},
			Transcript: "/home/dev/.gemini/tmp/repo/chats/session-2026-12-25T16-41-72bddfb4.jsonl",
		},
	} {
		// The payload alone must tell the editor.
		got := parse(t, "", readFile(t, captured, name))
		if got.Editor == nil || !strings.HasPrefix(name, got.Editor.Name+"/") {
			t.Errorf("%s is from %+v", name, got.Editor)
		}
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Event{}, "Editor", "Call")); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestACallWithNoIDIsKnownByItsInput(t *testing.T) {
	ids := map[string]bool{}
	for _, tool := range []string{"replace", "run_shell_command", "write_file", "write_file.relative"} {
		before, after := parseCaptured(t, "gemini/BeforeTool."+tool).Call, parseCaptured(t, "gemini/AfterTool."+tool).Call
		if before.ID != after.ID || ids[before.ID] {
			t.Errorf("%s is %q before and %q after", tool, before.ID, after.ID)
		}
		ids[before.ID] = true
	}
}

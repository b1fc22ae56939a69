package trial

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

func TestDecisionsAndFailures(t *testing.T) {
	t.Parallel()
	const block = `{"decision":"block","reason":"no"}`
	specific := func(event, members string) string {
		return `{"hookSpecificOutput":{"hookEventName":"` + event + `",` + members + `}}`
	}
	for _, c := range []struct {
		hook           string // editor, event and perhaps a handler
		status         int
		stdout, stderr string
		want           schemas.Verdict
		says           string
	}{
		{"codex PreToolUse", 0, "", "", schemas.NoDecision, ""},
		{"codex PreToolUse", 0, "text", "", schemas.NoDecision, ""},
		{"codex PreToolUse", 2, "", "no\n", schemas.Deny, "no"},
		{"codex PreToolUse", 2, "", "", schemas.Failure, "no reason"},
		{"codex PreToolUse", 1, block, "", schemas.Failure, "status 1"},
		{"codex PreToolUse", 0, block, "", schemas.Deny, "no"},
		{"codex PreToolUse", 0, `{"decision":"block"}`, "", schemas.Failure, "without reason"},
		{"codex PreToolUse", 0, "[info] done", "", schemas.Failure, "starts like JSON"},
		{"codex PreToolUse", 0, `{"ok":true}`, "", schemas.Failure, `"ok"`},
		{"codex PreToolUse", 0, "log\n" + block, "", schemas.NoDecision, "plain text"},
		{"codex PreToolUse", 0, specific("PreToolUse", `"permissionDecision":"allow"`), "", schemas.Failure, "updatedInput"},
		{"codex PreToolUse", 0, specific("Stop", `"additionalContext":"x"`), "", schemas.Context, "x"},
		{"codex PreToolUse", 0, `{"hookSpecificOutput":{"additionalContext":"x"}}`, "", schemas.Failure, "hookEventName"},
		{"codex PreToolUse", 0, specific("PreToolUse", `"permissionDecision":"ask"`), "", schemas.Failure, "goes ahead"},
		{"codex PostToolUse", 0, `{"continue":false}`, "", schemas.Feedback, "does not end"},
		{"codex SessionStart", 0, `{"continue":false}`, "", schemas.Halt, ""},
		{"codex SessionStart", 0, strings.Repeat("a", 11000), "", schemas.Context, "only part"},
		{`codex PreToolUse {"async":true}`, 0, block, "", NoEffect, "async"},
		{`codex PreToolUse {"async":true}`, 2, "", "no", schemas.Failure, "async"},
		{`codex PreToolUse {"onFailure":"block"}`, 1, "", "", schemas.Failure, "blocks when it fails"},
		{`codex PostToolUse {"async":true}`, 0, specific("PostToolUse", `"additionalContext":"fyi"`), "", schemas.Context, "fyi"},
		{"codex PostToolUse", 0, block, "", schemas.Feedback, "no"},
		{"codex PermissionRequest", 0, "{}", "", schemas.NoDecision, ""},
		{"codex PermissionRequest", 0, specific("PermissionRequest", `"decision":{"behavior":"allow"}`), "", schemas.Allow, ""},
		{"codex UserPromptSubmit", 0, "hint", "", schemas.Context, "hint"},
		{"codex UserPromptSubmit", 0, block, "", schemas.Block, "no"},
		{"codex SessionStart", 2, "", "no", schemas.Failure, "blocks nothing"},
		{"codex Stop", 0, "text", "", schemas.Failure, "plain text"},
		{"codex Stop", 0, block, "", schemas.Continue, "no"},
		{"codex Stop", 0, `{"continue":false}`, "", schemas.Halt, ""},
		{"claude PreToolUse", 2, "", "", schemas.Deny, ""},
		{"claude PreToolUse", 1, block, "", schemas.Deny, "no"},
		{"claude PreToolUse", 1, "{}", "", schemas.Failure, "status 1"},
		{"claude PreToolUse", 0, `{"decision":"deny"}`, "", schemas.Failure, "decision"},
		{"claude PreToolUse", 0, `{"permissionDecision":"deny"}`, "", schemas.NoDecision, "decides nothing"},
		{"claude PreToolUse", 0, specific("PreToolUse", `"permissionDecision":"ask"`), "", schemas.Ask, ""},
		{"claude Stop", 0, "text", "", schemas.NoDecision, ""},
		{"gemini BeforeTool", 2, "", "no", schemas.Deny, "no"},
		{"gemini BeforeTool", 2, "{}", "no", schemas.Failure, "status 2"},
		{"gemini BeforeTool", 1, block, "", schemas.Deny, "no"},
		{"gemini AfterAgent", 127, "", "not found", schemas.Continue, "may have crashed"},
		{"gemini BeforeTool", 3, "text", "", schemas.Deny, "text"},
		{"gemini BeforeTool", 2, "", "", schemas.Failure, "status 2"},
		{"gemini BeforeTool", 1, "", "text", schemas.Failure, "status 1"},
		{"gemini BeforeTool", 0, `{"decision":"ask","reason":"unseen","systemMessage":"sure?"}`, "", schemas.Ask, "sure?"},
		{"gemini BeforeTool", 0, specific("BeforeTool", `"additionalContext":"x"`), "", schemas.NoDecision, "decides nothing"},
		{"gemini AfterTool", 0, block, "", schemas.Feedback, "replaces"},
		{"claude Stop", 0, specific("Stop", `"additionalContext":"x"`), "", schemas.Continue, "go on"},
		{"claude SessionStart", 0, `{"continue":false}`, "", schemas.NoDecision, ""},
		{"claude PreToolUse", 0, `{"continue":false}`, "", schemas.Halt, "after it has run"},
		{"claude PreToolUse", 0, specific("Stop", `"additionalContext":"x"`), "", schemas.Failure, "hookEventName"},
		{"cursor preToolUse", 0, `{"permission":"ask"}`, "", schemas.NoDecision, "cannot ask"},
		{"cursor preToolUse", 0, `{"permission":"allow"}`, "", schemas.NoDecision, "as usual"},
		{"cursor preToolUse", 0, `{"permission":"block"}`, "", schemas.Deny, "invalid"},
		{"cursor preToolUse", 0, "text", "", schemas.Deny, "may not mean"},
		{"cursor beforeReadFile", 0, `{"permission"`, "", schemas.Deny, "may not mean"},
		{"cursor preToolUse", 1, `{"permission":"deny"}`, "", schemas.Failure, "status 1"},
		{"cursor preToolUse", 0, `{"additional_context":"x"}`, "", schemas.Context, "x"},
		{`cursor preToolUse {"failClosed":true}`, 0, "", "", schemas.Failure, "blocks when it fails"},
		{"cursor beforeShellExecution", 0, `{"permission":"ask"}`, "", schemas.Ask, ""},
		{"cursor beforeSubmitPrompt", 0, `{"additional_context":"x"}`, "", schemas.Context, "x"},
		{"cursor postToolUse", 0, `{"additional_context":"x"}`, "", schemas.Context, "x"},
		{"cursor postToolUseFailure", 0, `{"additional_context":"x"}`, "", schemas.Context, "x"},
		{`gemini AfterAgent {"async":true}`, 0, block, "", schemas.Continue, "no"},
		{"cursor beforeShellExecution", 0, `{"permission":"deny","user_message":"no"}`, "", schemas.Deny, "no"},
		{"cursor beforeSubmitPrompt", 0, `{"continue":false}`, "", schemas.Block, ""},
		{"cursor stop", 0, `{"followup_message":"more"}`, "", schemas.Continue, "more"},
		{"x-code PreToolUse", 0, `{"decision":"deny","reason":"no"}`, "", schemas.Deny, "no"},
		{"x-code PreToolUse", 2, "", "no", schemas.Failure, "blocks nothing"},
	} {
		words := append(strings.Fields(c.hook), "")
		h := hookOf(words[0], words[1], cmp.Or(words[2], "{}"))
		result := &Result{Run: &Run{Status: c.status, Stdout: c.stdout, Stderr: c.stderr}}
		newJudge(h, result).decide(time.Second)
		if said := result.Reason + strings.Join(result.Notes, " "); result.Outcome != c.want || !strings.Contains(said, c.says) {
			t.Errorf("%+v: got %s: %s", c, result.Outcome, said)
		}
	}
}

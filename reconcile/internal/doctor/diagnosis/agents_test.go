package diagnosis

import (
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/schemas"
)

func TestTrapsOfCopilotQwenAndDroid(t *testing.T) {
	t.Parallel()
	const (
		dropIn, qwen           = repo + ".github/hooks/team/a.json", repo + ".qwen/settings.json"
		droidHooks, droidUsual = repo + ".factory/hooks.json", repo + ".factory/settings.json"
		stop                   = `"Stop":[{"hooks":[{"type":"command","command":"true"}]}]`
	)
	before := func(handler string) string { return `{"hooks":{"preToolUse":[{"type":"command",` + handler + `}]}}` }
	for _, c := range []struct {
		editor string
		files  files
		want   string
	}{
		{"copilot", files{dropIn: before(`"bash":"true","powershell":"nowhere.exe","timeoutSec":5`)}, ""},
		{"copilot", files{dropIn: before(`"bash":"no-such-program","command":"true"`)}, "X7D202 error blocks every preToolUse"},
		{"copilot", files{dropIn: before(`"exec":"no-such-program","args":[]`)}, "X7D202 error"},
		{"copilot", files{dropIn: before(`"cwd":"."`)}, "X7D102 error no command"},
		{"copilot", files{dropIn: before(`"bash":"true","matcher":"*"`)}, "X7D201 error matches no tool"},
		{"copilot", files{dropIn: before(`"bash":"true","matcher":"Bash"`)}, `X7D201 warning "bash"`},
		{"copilot", files{dropIn: before(`"bash":"true","timeoutSec":30000`)}, "CHD011 warning not milliseconds"},
		{"copilot", files{dropIn: `{"hooks":{"PreToolUse":[{"matcher":"*","hooks":[{"type":"command","command":"true"}]}]}}`}, ""},
		{"copilot", files{dropIn: `{"version":2,"hooks":{}}`}, "X7D102 error is not 1"},
		{"copilot", files{dropIn: `{"disableAllHooks":true}`, "home/.copilot/hooks/b.json": before(`"bash":"true"`)}, "CHD003 error a.json"},
		{"copilot", files{dropIn: before(`"bash":"true"`), repo + ".github/copilot/settings.json": before(`"command":"true"`)}, "X7D207 warning"},
		{"copilot", files{dropIn: before(`"bash":"true"`), repo + ".claude/settings.json": `{"disableAllHooks":true}`}, "CHD003 error .claude"},
		{"copilot", files{repo + ".claude/settings.json": `{"disableAllHooks":true}`}, ""},
		{"copilot", files{"etc/github-copilot/policy.d/a.json": `{"hooks":{` + stop + `}}`}, "X7D102 error is a group"},

		{"qwen", files{qwen: `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true","timeout":5}]}]}}`}, ""},
		{"qwen", files{qwen: `{"hooks":{},}`}, "CHD001 error sets this file aside"},
		{"qwen", files{qwen: `{"disableAllHooks":true}`, "home/.qwen/settings.json": `{"hooks":{` + stop + `}}`}, "CHD003 error"},

		{"droid", files{droidHooks: `{` + stop + `}`, droidUsual: `{"hooks":{"SessionEnd":[]}}`}, ""},
		{"droid", files{droidHooks: `{"Stop":[]}`, droidUsual: `{"hooks":{` + stop + `}}`}, "X7D106 error has the event Stop too"},
		{"droid", files{droidHooks: `{"hooks":{` + stop + `}}`}, "X7D103 warning top level"},
		{"droid", files{droidHooks: `{"Stop":null}`}, "X7D102 error whole file"},
		{"droid", files{droidHooks: `{"hooksDisabled":true}`, "home/.factory/hooks.json": `{` + stop + `}`}, "CHD003 error"},
		{"droid", files{"home/.factory/settings.json": `{"hooksDisabled":true,"hooks":{` + stop + `}}`}, ""},
		{"droid", files{droidUsual: `{"hooks":{"hooksDisabled":true,` + stop + `}}`}, "CHD003 error"},
	} {
		s := Examine(machine(t, c.files), schemas.EditorNamed(c.editor))
		expect(t, s, c.files[dropIn]+c.files[qwen]+c.files[droidHooks]+c.files[droidUsual], c.want)
	}
}

func TestFolderTrustOfCopilotAndQwen(t *testing.T) {
	t.Parallel()
	const distrusted, enabled = `{"$TOP/my repo":"DO_NOT_TRUST"}`, `{"security":{"folderTrust":{"enabled":true}}}`
	for i, c := range []struct {
		editor, event string
		files         files
		want          string
	}{
		{"copilot", "agentStop", nil, finding.NeedsTrust},
		{"copilot", "agentStop", files{"home/.copilot/config.json": "// Managed.\n" + `{"trustedFolders":["$TOP"]}`}, ""},
		{"qwen", "Stop", files{"home/.qwen/trustedFolders.json": distrusted}, ""},
		{"qwen", "Stop", files{"home/.qwen/settings.json": enabled}, ""},
		{"qwen", "Stop", files{"home/.qwen/trustedFolders.json": distrusted, "home/.qwen/settings.json": enabled}, finding.NeedsTrust},
	} {
		s := examine(t, c.editor, hooks(c.editor, c.event, "", `"type":"command",`, "true"), c.files)
		if got := s.Hooks[0].StoppedBy; got != c.want {
			t.Errorf("case %d is stopped by %q, not %q", i, got, c.want)
		}
	}
}

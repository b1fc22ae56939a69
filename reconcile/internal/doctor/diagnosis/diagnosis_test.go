package diagnosis

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// files maps a path under a temporary folder, which holds home/ and the repository "my repo"/, to
// its text. In a text, $TOP is that folder. A script is executable if its name does not say "plain".
type files map[string]string

const repo = "my repo/"

func machine(t testing.TB, all ...files) schemas.Machine {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the hooks here are for a POSIX shell")
	}
	top := schemas.RealPath(t.TempDir())
	for _, some := range append(all, files{repo + ".git/HEAD": "", "home/.keep": ""}) {
		for name, text := range some {
			path, mode := filepath.Join(top, name), os.FileMode(0o755)
			if strings.Contains(name, "plain") {
				mode = 0o644
			}
			if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(strings.ReplaceAll(text, "$TOP", top)), mode)); err != nil {
				t.Fatal(err)
			}
		}
	}
	home := filepath.Join(top, "home")
	return schemas.Machine{OS: "linux", Home: home, Dir: filepath.Join(top, repo), Env: []string{"HOME=" + home, "PATH=" + home + "/tools:/usr/bin:/bin", schemas.SystemRootVar + "=" + top}}
}

// examine surveys an editor whose project file has this text.
func examine(t testing.TB, name, text string, more ...files) *survey.Survey {
	editor := schemas.EditorNamed(name)
	own := files{repo + editor.Files.Dir + "/" + editor.Files.Hooks: text, repo + ".x-code/plugins/x7/.x-code-plugin/plugin.json": `{"name":"x7"}`}
	return Examine(machine(t, append([]files{own}, more...)...), editor)
}

// expect compares the findings, trust aside, with a list of "CODE SEVERITY TEXT", separated by "; ".
func expect(t *testing.T, s *survey.Survey, about, want string) {
	t.Helper()
	got := slices.DeleteFunc(s.Report.Findings, func(f finding.Finding) bool { return f.Code == finding.NeedsTrust })
	wanted := slices.DeleteFunc(strings.Split(want, "; "), func(w string) bool { return w == "" })
	if !slices.EqualFunc(got, wanted, func(f finding.Finding, w string) bool {
		text, ok := strings.CutPrefix(w, f.Code+" "+f.Severity)
		return ok && f.Fix != "" && strings.Contains(fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Message, f.Fix), strings.TrimSpace(text))
	}) {
		t.Errorf("%s: %s\nwant %s\ngot  %+v", s.Workspace.Editor.Name, about, want, got)
	}
}

// hooks writes a file with one entry. group and handler are further members, each ending in a comma.
func hooks(editor, event, group, handler, command string) string {
	shape, entry := schemas.EditorNamed(editor).Shape, handler+`"command":`+jsonedit.Quote(command)
	if shape.Grouped {
		entry = `"hooks":[{"type":"command",` + entry + `}]`
	}
	text := `{"` + event + `":[{` + group + entry + `}]}`
	switch {
	case shape.Version != 0:
		return `{"version":1,"hooks":` + text + "}"
	case shape.HooksKey != "":
		return `{"hooks":` + text + "}"
	}
	return text
}

func TestFilesThatAreDropped(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"codex", "{\n\"hooks\": {", "CHD001 error :2 "},
		{"codex", "\uFEFF{}", "CHD001 error BOM"},
		{"codex", "\xff\xfe{\x00}\x00", "CHD001 error UTF-16"},
		{"codex", "{\"description\":\"\xe9\"}", "CHD001 error UTF-8"},
		{"codex", "", "CHD001 error empty"},
		{"codex", "[]", "X7D102 error a list"},
		{"codex", `{"version":1}`, `X7D102 error "version"`},
		{"codex", `{"Stop":[]}`, `X7D102 error Move it under "hooks"`},
		{"codex", `{"hooks":{"Stop":null}}`, "X7D102 error whole file"},
		{"codex", "{\"hooks\":{\"Stop\":[],\n\"Stop\":[]}}", "X7D105 error also on line 1"},
		{"codex", `{"hooks":{"Stop":[{"hooks":[{"command":"true"}]}]}}`, `X7D102 error "type" is missing`},
		{"codex", `{"hooks":{"Stop":[{"hooks":[{"type":"command"}]}]}}`, `X7D102 error "command" is missing`},
		{"codex", `{"hooks":{"Stop":[{"hooks":[{"type":"prompt"}]}]}}`, "CHD006 warning"},
		{"codex", `{"hooks":{"Stop":[{"type":"command","command":"true"}]}}`, "X7D102 error skips an entry"},
		{"codex", `{"hooks":{"BeforeTool":[3],"Brand New":3}}`, `X7D103 warning "PreToolUse"; X7D103 warning newer`},
		{"claude", "", ""},
		{"claude", "\uFEFF{}", "CHD001 warning desktop app"},
		{"claude", "{\n// note\n}", "CHD001 error :2 "},
		{"claude", `{"model":3}`, "X7D102 error whole file"},
		{"claude", `{"hooks":{"PreToolUse":{}}}`, "X7D102 error whole file"},
		{"claude", `{"hooks":{"Stop":{}}}`, "X7D102 error skips an entry"},
		{"claude", `{"hooks":{"Stop":null}}`, "X7D102 warning older versions"},
		{"claude", `{"hooks":{},"hooks":{}}`, "X7D105 warning only the last"},
		{"claude", `{"Hooks":{},"Stop":[]}`, "X7D104 warning Rename; X7D104 warning Move"},
		{"claude", `{"PreToolUse":[{"hooks":[]}]}`, "X7D102 error top level"},
		{"claude", `{"hooks":{"Stop":[{"hooks":[{"type":"prompt","prompt":"Done?"}]}]}}`, ""},
		{"gemini", `{/* fine */"hooks":{"enabled":true}}`, ""},
		{"gemini", `{"a":1,}`, "CHD001 error does not start"},
		{"cursor", `{"hooks":{}}`, `X7D102 error "version"`},
		{"cursor", `{"version":1,"hooks":{"userPromptSubmit":[]}}`, "X7D103 error beforeSubmitPrompt"},
		{"cursor", `{"version":1,"hooks":{"stop":[{"hooks":[]}]}}`, "X7D102 error directly under"},
		{"cursor", hooks("cursor", "stop", "", "", "echo a//b"), "X7D102 error //"},
		{"x-code", `{"hooks":{"PreToolUse":[]}}`, "X7D103 warning top level"},
		{"x-code", `{"Stop":[]}`, "X7D103 warning TurnComplete"},
	} {
		expect(t, examine(t, c[0], c[1]), c[1], c[2])
	}
}

func TestMatchersAndFields(t *testing.T) {
	t.Parallel()
	for _, c := range [][5]string{
		{"codex", "Stop", `"matcher":"Bash",`, "", "CHD007 warning"},
		{"claude", "Stop", `"matcher":"",`, "", ""},
		{"codex", "PreToolUse", `"matcher":"^(?!Bash)",`, "", "CHD008 error look-ahead"},
		{"claude", "PreToolUse", `"matcher":"^(?!Bash)",`, "", ""},
		{"x-code", "PreToolUse", `"matcher":"(",`, "", "CHD008 warning every tool"},
		{"codex", "PreToolUse", `"matcher":"Edit",`, "", ""},
		{"codex", "PreToolUse", `"matcher":"spawn_agent",`, "", ""},
		{"claude", "PreToolUse", `"matcher":"bash",`, "", `X7D201 warning "Bash"`},
		{"claude", "PreToolUse", `"matcher":"Bash(git commit*)",`, "", "X7D201 warning arguments"},
		{"claude", "PostToolUse", `"matcher":"Edit:.*\\.cs|Write:.*",`, "", "X7D201 warning arguments"},
		{"cursor", "preToolUse", `"matcher":"MCP:query",`, "", ""},
		{"cursor", "afterFileEdit", `"matcher":"\\.go$",`, "", `X7D201 warning "Write"`},
		{"codex", "PreToolUse", `"matcher":"Edit, Bash",`, "", "X7D201 warning commas"},
		{"gemini", "BeforeTool", `"matcher":"Bash",`, "", "X7D201 warning run_shell_command"},
		{"gemini", "SessionStart", `"matcher":"startup|resume",`, "", "X7D201 warning no regex"},
		{"codex", "Stop", "", `"timeout":"30",`, "CHD011 error whole file"},
		{"codex", "Stop", "", `"timeout":1.5,`, "CHD011 error whole number"},
		{"codex", "Stop", "", `"timeout":0,`, "CHD011 warning 1 second"},
		{"codex", "SessionEnd", "", `"timeout":10,`, "CHD011 warning 3s"},
		{"claude", "Stop", "", `"timeout":0,`, "CHD011 error skips"},
		{"claude", "Stop", "", `"timeout":30000,`, "CHD011 warning not milliseconds"},
		{"claude", "Stop", "", `"timeout":3600,`, ""},
		{"gemini", "AfterAgent", "", `"timeout":30,`, "CHD011 warning write 30000"},
		{"gemini", "AfterAgent", "", `"timeout":"3000",`, "CHD011 warning quotes"},
		{"x-code", "TurnComplete", "", `"timeout":60000,`, "CHD011 error 30000"},
		{"codex", "SessionEnd", "", `"async":true,`, "CHD012 warning"},
		{"codex", "Stop", "", `"async":true,"onFailure":"block",`, "CHD006 error"},
		{"codex", "Stop", `"timeout":3,`, `"timout":3,"matcher":"a","mark":1,`, `X7D104 warning into each handler; X7D104 warning "timeout"; X7D104 warning Move it up`},
		{"gemini", "AfterAgent", "", `"async":true,`, "X7D104 warning another editor's"},
	} {
		text := hooks(c[0], c[1], c[2], c[3], "true")
		expect(t, examine(t, c[0], text), text, c[4])
	}
}

func TestCommands(t *testing.T) {
	t.Parallel()
	const script = "#!/bin/sh\n"
	scripts := files{
		repo + "ok.sh": script, repo + "plain.sh": script, repo + "crlf.sh": "#!/bin/sh\r\n", repo + "odd.sh": "#!/usr/bin/env no-such\n",
		repo + ".codex/ok.sh": script, repo + "sub/in.sh": script, "home/tools/mine": script, "home/.nvm/versions/node/v22/bin/later": script,
	}
	for _, c := range [][3]string{
		{"codex", " ", "CHD009 error"},
		{"codex", "sh .codex/ok.sh", "CHD010 warning git rev-parse"},
		{"codex", `cd "$(git rev-parse --show-toplevel)" && sh .codex/ok.sh`, ""},
		{"codex", `"$(git rev-parse --show-toplevel)/gone.sh"`, "X7D202 error gone.sh"},
		{"codex", `"$CLAUDE_PROJECT_DIR"/ok.sh`, "X7D205 warning does not set"},
		{"codex", `"${CLAUDE_PROJECT_DIR:-.}"/ok.sh`, "CHD010 warning"},
		{"claude", `"$CLAUDE_PROJECT_DIR"/ok.sh`, ""},
		{"claude", `$CLAUDE_PROJECT_DIR/ok.sh`, "X7D203 error double quotes"},
		{"claude", "./plain.sh", "X7D203 error chmod"},
		{"claude", "sh plain.sh", "CHD010 warning plain.sh"},
		{"claude", "./ok.sh", "CHD010 warning CLAUDE_PROJECT_DIR"},
		{"gemini", "./ok.sh", ""},
		{"cursor", "./ok.sh", ""},
		{"cursor", "./ok.sh # mine", "X7D208 warning as code"},
		{"cursor", "./ok.sh || echo {}", "X7D208 warning ./ok.sh does not"},
		{"cursor", "./ok.sh; exit 0", "X7D208 warning last part"},
		{"cursor", "{ ./ok.sh || echo {}; }", ""},
		{"cursor", "cd sub && ./in.sh 2>/dev/null", ""},
		{"cursor", `eval '~/.x7/bin/x7 stop || echo {}' "#\$(exit)"`, "X7D404 warning launcher"},
		{"claude", "./crlf.sh", "X7D203 error CRLF"},
		{"claude", "./odd.sh", "X7D202 error no-such; CHD010 warning"},
		{"claude", "cd sub && ./in.sh", "CHD010 warning"},
		{"claude", "A=1 exec no-such", "X7D202 error no-such"},
		{"claude", "cat | no-such", "X7D202 error no-such"},
		{"claude", "no-such || true", "X7D202 warning"},
		{"claude", "command -v no-such && no-such", ""},
		{"claude", "[ -x ./gone ] && ./gone", ""},
		{"claude", ". ~/.profile; no-such", ""},
		{"claude", "PATH=/opt/x no-such", ""},
		{"claude", "$UNKNOWN/run", ""},
		{"claude", "~/tools/mine", ""},
		{"claude", "mine", "X7D204 warning interactive"},
		{"claude", "later", "X7D202 error .nvm"},
		{"claude", "echo 'open", "X7D206 warning"},
		{"gemini", "no-such", "X7D202 error blocks"},
		{"gemini", "$GEMINI_PROJECT_DIR/ok.sh", ""},
		{"gemini", "echo '$HOME'", "X7D205 warning single quotes"},
		{"x-code", `sh "${pluginDir}/../../../ok.sh"`, ""},
		{"x-code", `sh "${env:HOME}/gone.sh"`, "X7D202 error gone.sh"},
	} {
		event := schemas.EditorNamed(c[0]).Events.Portable[schemas.Stop][0]
		expect(t, examine(t, c[0], hooks(c[0], event, "", "", c[1]), scripts), c[1], c[2])
	}
}

func TestOtherFiles(t *testing.T) {
	t.Parallel()
	stop := func(editor string) string {
		return hooks(editor, schemas.EditorNamed(editor).Events.Portable[schemas.Stop][0], "", "", "true")
	}
	const codexUser, inline = "home/.codex/config.toml", "[[hooks.Stop]]\nhooks = [{type = 'command', command = 'echo'}]\n"
	for _, c := range []struct {
		editor string
		more   files
		want   string
	}{
		{"codex", files{codexUser: "a = 1\n[hooks"}, "CHD002 error :2 "},
		{"codex", files{codexUser: "features.codex_hooks = false"}, "CHD004 warning; CHD003 error"},
		{"codex", files{codexUser: "features = {codex_hooks = false, hooks = true}"}, "CHD004 warning"},
		{"codex", files{repo + ".codex/config.toml": "description = 3\n" + inline}, "CHD005 warning :2 "},
		{"codex", files{"home/.codex/hooks.json": stop("codex")}, "X7D207 warning user:Stop:0:0"},
		{"codex", files{".codex/hooks.json": stop("codex")}, "X7D106 warning no higher"},
		{"codex", files{".codex/hooks.json": stop("codex"), "mark": "", codexUser: "project_root_markers = ['mark']"}, "X7D207 warning"},
		{"claude", files{"home/.claude/settings.json": stop("claude")}, ""},
		{"claude", files{repo + ".claude/hooks.json": stop("claude")}, "X7D106 warning of this name"},
		{"claude", files{repo + ".claude/settings.local.json/x": ""}, "X7D101 error folder"},
		{"claude", files{"home/.claude/settings.json": `{"disableAllHooks":true}`, repo + ".claude/settings.local.json": `{"disableAllHooks":false}`}, "CHD003 error"},
		{"gemini", files{"home/.gemini/settings.json": `{"hooksConfig":{"enabled":false}}`}, "CHD003 error hooksConfig.enabled"},
		{"gemini", files{"home/.gemini/settings.json": `{"hooksConfig":{"disabled":["true"]}}`}, "CHD003 warning project:AfterAgent:0:0"},
		{"gemini", files{"home/.gemini/settings.json": stop("gemini"), repo + ".gemini/settings.json": `{"hooks":null}`}, "CHD003 error null"},
		{"cursor", files{repo + ".claude/settings.json": stop("claude")}, "X7D207 warning Claude Code's hooks too"},
		{"x-code", files{"home/.x-code/settings.json": `{"enabledPlugins":{"x7@local":false}}`}, "CHD003 error x7@local"},
		{"x-code", files{repo + ".x-code/plugins/bare/hooks/hooks.json": stop("x-code")}, "X7D106 error manifest"},
	} {
		expect(t, examine(t, c.editor, stop(c.editor), c.more), fmt.Sprint(c.more), c.want)
	}
}

func TestCursorRefusesALinkBelowTheProject(t *testing.T) {
	t.Parallel()
	for link, target := range map[string]string{".cursor/hooks.json": "../team/hooks.json", ".cursor": "team"} {
		m := machine(t, files{repo + "team/hooks.json": hooks("cursor", "stop", "", "", "true")})
		path := filepath.Join(m.Dir, link)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path)); err != nil {
			t.Fatal(err)
		}
		expect(t, Examine(m, schemas.EditorNamed("cursor")), link, "X7D108 error symlink")
	}
}

func TestMachineWideFiles(t *testing.T) {
	t.Parallel()
	const dropIn, claudeUser = "etc/claude-code/managed-settings.d/a.json", "home/.claude/settings.json"
	const requirements, codexOff = "etc/codex/requirements.toml", "features.hooks = false"
	ownFile := map[string]string{
		"claude": "etc/claude-code/managed-settings.json", "codex": "etc/codex/hooks.json", "gemini": "etc/gemini-cli/settings.json",
	}
	for _, c := range []struct {
		editor string
		more   files
		want   string
		// These are the codes that stop a machine-wide hook and a project's, which no user has trusted.
		system, project string
	}{
		{"claude", nil, "", "", "CHD013"},
		{"claude", files{claudeUser: `{"disableAllHooks":true}`}, "CHD003 error", "", "CHD003"},
		{"claude", files{dropIn: `{"disableAllHooks":true}`}, "CHD003 error", "CHD003", "CHD003"},
		{"claude", files{dropIn: `{"allowManagedHooksOnly":true}`}, "CHD003 error only machine-wide", "", "CHD003"},
		{"claude", files{dropIn: `{"strictPluginOnlyCustomization":["hooks"]}`}, "CHD003 error", "", "CHD003"},
		{"claude", files{dropIn: `{"strictPluginOnlyCustomization":["skills"]}`}, "", "", "CHD013"},
		{"claude", files{claudeUser: `{"allowManagedHooksOnly":true}`}, "", "", "CHD013"},
		{"claude", files{dropIn: `{`}, "CHD001 error does not start", "CHD001", "CHD001"},
		{"claude", files{"etc/claude-code/managed-settings.d/.a.json": `{`}, "", "", "CHD013"},
		{"codex", files{requirements: "allow_managed_hooks_only = true"}, "CHD003 error", "", "CHD003"},
		{"codex", files{"etc/codex/config.toml": "allow_managed_hooks_only = true"}, "", "", "CHD013"},
		{"codex", files{"home/.codex/config.toml": codexOff}, "CHD003 error", "CHD003", "CHD003"},
		{"codex", files{"home/.codex/config.toml": codexOff, requirements: "features.hooks = true"}, "", "", "CHD013"},
		{"gemini", files{"home/.gemini/settings.json": `{"hooksConfig":{"enabled":false}}`}, "CHD003 error", "CHD003", "CHD003"},
	} {
		s := examine(t, c.editor, hooks(c.editor, "SessionStart", "", "", "true"),
			files{ownFile[c.editor]: hooks(c.editor, "SessionStart", "", "", "echo")}, c.more)
		stoppedBy := map[string]string{}
		for _, h := range s.Hooks {
			stoppedBy[h.Source.Scope] = h.StoppedBy
		}
		if len(s.Hooks) != 2 || stoppedBy["system"] != c.system || stoppedBy["project"] != c.project {
			t.Errorf("%+v: got %v", c, stoppedBy)
		}
		expect(t, s, fmt.Sprint(c.more), c.want)
	}
}

func TestGeminiPassesOverAMachineWideFile(t *testing.T) {
	t.Parallel()
	gemini := schemas.EditorNamed("gemini")
	m := machine(t, files{"etc/gemini-cli/settings.json": hooks("gemini", "SessionStart", "", "", "true")})
	redirected := m
	redirected.Env = append(slices.Clone(m.Env), "GEMINI_CLI_SYSTEM_SETTINGS_PATH="+filepath.Join(m.Home, "none.json"))
	expect(t, Examine(redirected, gemini), "a variable", "CHD003 error GEMINI_CLI_SYSTEM_SETTINGS_PATH")
	if err := os.Chmod(gemini.Files.System.Dir.On(m), 0o777); err != nil {
		t.Fatal(err)
	}
	expect(t, Examine(m, gemini), "an open folder", "X7D109 error ignores the whole file")
}

func TestFolderTrust(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		editor, file, record string
		runs                 bool
	}{
		{"claude", ".claude.json", `{}`, false},
		{"claude", ".claude.json", `{"projects":{"$TOP":{"hasTrustDialogAccepted":true},"$TOP/my repo":{"hasTrustDialogAccepted":false}}}`, true},
		{"gemini", ".gemini/trustedFolders.json", `{"$TOP/home":"TRUST_PARENT"}`, true},
		{"gemini", ".gemini/trustedFolders.json", `{"$TOP":"TRUST_FOLDER","$TOP/my repo":"DO_NOT_TRUST"}`, false},
		{"gemini", ".gemini/settings.json", `{"security":{"folderTrust":{"enabled":false}}}`, true},
	} {
		s := examine(t, c.editor, hooks(c.editor, "SessionStart", "", "", "true"), files{"home/" + c.file: c.record})
		if stopped := s.Hooks[0].StoppedBy; (stopped == "") != c.runs || (len(s.Report.Findings) == 0) != c.runs {
			t.Errorf("%+v: stopped by %q, with %+v", c, stopped, s.Report.Findings)
		}
	}
}

// Whatever a file holds, the doctor comes through and can place each finding.
func FuzzExamine(f *testing.F) {
	f.Add(hooks("codex", "PreToolUse", `"matcher":"a|(b",`, `"timeout":1,"args":[1],"env":[2],`, `cd "${A:-~}" && $(pwd)/x 'y' | z`))
	f.Add(hooks("cursor", "stop", "", `"type":3,`, "a=1"))
	f.Add(`{"hooks":{"Stop":[null,{"hooks":[[],{}]}]},"PreToolUse":[{"command":"${env:"}]}`)
	f.Add("[[hooks.Stop]]\n[[hooks.Stop.hooks]]\na.b = [[{c = 1}], []]\n[hooks.state.x]")
	f.Fuzz(func(t *testing.T, text string) {
		all := files{"home/.codex/config.toml": text, "home/.claude.json": text}
		for _, editor := range schemas.Editors() {
			all[repo+editor.Files.Dir+"/"+editor.Files.Hooks] = text
		}
		m := machine(t, all)
		for _, editor := range schemas.Editors() {
			for _, f := range Examine(m, editor).Report.Findings {
				if f.Fix == "" || f.File == "" || f.Line > strings.Count(text, "\n")+1 || f.Code == finding.BadJSON && f.Line > 0 && json.Valid([]byte(text)) && len(text) < jsonedit.MaxDepth {
					t.Errorf("%+v", f)
				}
			}
		}
	})
}

func BenchmarkFiveThousandHooks(b *testing.B) {
	var groups []string
	for i := range 5000 {
		groups = append(groups, fmt.Sprintf(`{"matcher":"^a%d$","hooks":[{"type":"command","command":"cat %d"}]}`, i, i%7))
	}
	m := machine(b, files{repo + ".codex/hooks.json": `{"hooks":{"PreToolUse":[` + strings.Join(groups, ",\n") + "]}}"})
	for b.Loop() {
		Examine(m, schemas.EditorNamed("codex"))
	}
}

package portable

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/schemas"
)

// A project is a throwaway folder in which a portable hook is served.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T) project {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for sh")
	}
	t.Parallel()
	return project{t, schemas.RealPath(t.TempDir())}
}

// serve runs a hook on a payload, in which /home/dev/repo stands for the project.
func (p project) serve(editor string, hook schemas.PortableHook, payload string) string {
	hook.Editor, hook.Name, hook.ConfigDir = editor, "test", "."
	if hook.Timeout == 0 {
		hook.Timeout = time.Minute
	}
	call := Call{
		Machine: schemas.Machine{OS: "linux", Home: filepath.Join(p.dir, "home"), Dir: p.dir, Env: []string{"PATH=" + os.Getenv("PATH")}},
		Hook:    hook, Owner: schemas.EditorNamed(editor), Stderr: io.Discard,
	}
	return call.Serve(p.Context(), strings.NewReader(strings.ReplaceAll(payload, "/home/dev/repo", p.dir)))
}

// seen returns the payloads that a script gets, with the project written as /repo.
func (p project) seen(editor string, hook schemas.PortableHook, payload string) []string {
	log := filepath.Join(p.dir, "seen")
	_ = os.Remove(log)
	hook.Run = "cat >>seen"
	p.serve(editor, hook, payload)
	data, _ := os.ReadFile(log)
	return strings.FieldsFunc(strings.ReplaceAll(string(data), p.dir, "/repo"), func(r rune) bool { return r == '\n' })
}

func (p project) captured(name string) string {
	data, err := os.ReadFile(filepath.Join("..", "..", "..", "schemas", "testdata", "payloads", name+".json"))
	if err != nil {
		p.Fatal(err)
	}
	return string(data)
}

func (p project) expectJSON(what, got, want string) {
	p.Helper()
	if diff := cmp.Diff(gjson.Parse(want).Value(), gjson.Parse(got).Value()); diff != "" || !json.Valid([]byte(got)) {
		p.Errorf("%s is %s\n(-want +got):\n%s", what, got, diff)
	}
}

func TestEachEditorsCallIsShownAsClaudeCodes(t *testing.T) {
	p := newProject(t)
	plugin := func(tool string) string {
		return `{"format_version":1,"event":"pre-tool","cwd":"/home/dev/repo","tool":` + tool + `}`
	}
	for _, c := range []struct{ editor, payload, want string }{
		{"codex", p.captured("codex/PreToolUse"), `[
			["Edit", {"file_path": "/repo/a.txt", "old_string": "one\n", "new_string": "one\ntwo by patch\n", "replace_all": false}],
			["Write", {"file_path": "/repo/new.txt", "content": "made by patch\n"}]]`},
		{"gemini", p.captured("gemini/BeforeTool.write_file.relative"), `[["Write", {"file_path": "/repo/rel.txt", "content": "x\n"}]]`},
		{"gemini", `{"cwd":"/home/dev/repo","tool_name":"mcp_my_db_run","mcp_context":{"server_name":"my_db"},"tool_input":{"q":1}}`, `[["mcp__my_db__run", {"q": 1}]]`},
		{"gemini", `{"cwd":"/home/dev/repo","tool_name":"glob","tool_input":{"pattern":"*"}}`, `[["glob", {"pattern": "*"}]]`},
		{"copilot", p.captured("copilot/preToolUse.edit"),
			`[["Edit", {"file_path": "/repo/new.txt", "old_string": "second = 2", "new_string": "second = 22", "replace_all": false}]]`},
		{"droid", p.captured("droid/PreToolUse.Create"), `[["Write", {"file_path": "/repo/new.txt", "content": "first = 1\nsecond = 2\nthird = 3\n"}]]`},
		{"opencode", plugin(`{"name":"write","input":{"filePath":"a","content":"b"}}`), `[["Write", {"file_path": "/repo/a", "content": "b"}]]`},
		{"pi", plugin(`{"name":"edit","input":{"path":"a","edits":[{"oldText":"b","newText":"c"}]}}`),
			`[["Edit", {"file_path": "/repo/a", "old_string": "b", "new_string": "c", "replace_all": false}]]`},
		{"cline", plugin(`{"name":"run_commands","input":{"commands":["a","b"]}}`), `[["Bash", {"command": "a"}], ["Bash", {"command": "b"}]]`},
		{"cline", plugin(`{"name":"read_files","input":{"files":[{"path":"a","start_line":2},".env"]}}`),
			`[["Read", {"file_path": "/repo/a"}], ["Read", {"file_path": "/repo/.env"}]]`},
	} {
		var calls []string
		for _, seen := range p.seen(c.editor, schemas.PortableHook{Event: schemas.PreTool}, c.payload) {
			calls = append(calls, gjson.Get(seen, "[tool_name,tool_input]").Raw)
			p.expectJSON(c.editor+"'s own payload", gjson.Get(seen, "x7.native").Raw, strings.ReplaceAll(c.payload, "/home/dev/repo", "/repo"))
			if strings.Count(seen, `"cwd":`) != 1 || gjson.Get(seen, "hook_event_name").Str != "PreToolUse" || gjson.Get(seen, "transcript_path").Str == "" {
				t.Errorf("%s: the common fields are wrong in %s", c.editor, seen)
			}
		}
		p.expectJSON(c.editor+"'s call", "["+strings.Join(calls, ",")+"]", c.want)
	}
}

func TestAScriptStartsOnlyForWhatItSelects(t *testing.T) {
	p := newProject(t)
	patch := p.captured("codex/PreToolUse") // It edits a.txt, and writes new.txt.
	for name, c := range map[string]struct {
		hook schemas.PortableHook
		runs int
	}{
		"a kind":          {schemas.PortableHook{Tools: []schemas.ToolKind{schemas.EditTool}}, 2},
		"another kind":    {schemas.PortableHook{Tools: []schemas.ToolKind{schemas.ShellTool}}, 0},
		"a list of names": {schemas.PortableHook{Matcher: "Write|Bash"}, 1},
		"part of a name":  {schemas.PortableHook{Matcher: "Writ"}, 0},
		"a pattern":       {schemas.PortableHook{Matcher: "^.*it"}, 2},
		"files":           {schemas.PortableHook{Files: []string{"*.go", "new.*"}}, 1},
	} {
		c.hook.Event = schemas.PreTool
		if runs := len(p.seen("codex", c.hook, patch)); runs != c.runs {
			t.Errorf("%s: %d runs, want %d", name, runs, c.runs)
		}
	}
	fromCursor := `{"cursor_version":"3.20","hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls"}}`
	if seen := p.seen("claude", schemas.PortableHook{Event: schemas.PreTool, Except: []string{"cursor"}}, fromCursor); len(seen) > 0 {
		t.Errorf("Cursor has run Claude Code's copy of a hook that it has too: %s", seen)
	}
	if seen := p.seen("claude", schemas.PortableHook{Event: schemas.PreTool}, fromCursor); len(seen) != 1 || gjson.Get(seen[0], "x7.editor").Str != "cursor" {
		t.Errorf("Cursor has not run a hook that only Claude Code's file has: %s", seen)
	}
}

func TestAnAnswerReachesEachEditorInItsOwnWords(t *testing.T) {
	p := newProject(t)
	says := func(reply string) string { return "echo '" + reply + "'" }
	specific := func(members string) string { return says(`{"hookSpecificOutput":{` + members + `}}`) }
	const (
		objects = "echo no >&2; exit 2"
		denial  = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no"}}`
		block   = `{"decision":"block","reason":"no"}`
	)
	shellTool := map[string]string{"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command", "cursor": "Shell"}
	for _, c := range []struct {
		editor    string
		event     schemas.Event
		run, want string
	}{
		{"claude", schemas.PreTool, objects, denial},
		{"codex", schemas.PreTool, says(`{"decision":"block","reason":"no","suppressOutput":true}`), denial},
		{"gemini", schemas.PreTool, specific(`"permissionDecision":"deny","permissionDecisionReason":"no"`), block},
		{"cursor", schemas.PreTool, objects, `{"permission":"deny","user_message":"no","agent_message":"no"}`},
		{"gemini", schemas.PreTool, "echo No such file ok.txt >&2; test -f ok.txt || exit 2", `{"decision":"block","reason":"No such file ok.txt"}`},
		{"gemini", schemas.PreTool, "exit 2", `{"decision":"block","reason":"The hook \"test\" objects, and gives no reason."}`},
		{"codex", schemas.PreTool, says(`{"continue":false,"stopReason":"no"}`), denial},
		{"claude", schemas.PreTool, specific(`"permissionDecision":"allow"`), `{}`},
		{"claude", schemas.PreTool, says(`{"decision":"approve"}`), `{}`},
		{"cursor", schemas.PreTool, "echo checked", `{}`},
		{"claude", schemas.PreTool, specific(`"permissionDecision":"ask","permissionDecisionReason":"no"`), strings.Replace(denial, "deny", "ask", 1)},
		{"gemini", schemas.PreTool, specific(`"permissionDecision":"ask","permissionDecisionReason":"no"`),
			`{"decision":"block","reason":"This needs the user's confirmation, which a hook cannot ask for here: no"}`},
		{"gemini", schemas.PreTool, specific(`"permissionDecision":"allow","updatedInput":{"command":"rg"}`),
			`{"hookSpecificOutput":{"hookEventName":"BeforeTool","tool_input":{"command":"rg","keep":1}}}`},
		{"codex", schemas.PreTool, specific(`"updatedInput":{"command":"rg"}`),
			`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow","updatedInput":{"command":"rg","keep":1}}}`},
		{"codex", schemas.PostTool, objects, `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"no"}}`},
		{"gemini", schemas.SessionStart, "echo '{a} b'", `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"{a} b"}}`},
		{"cursor", schemas.Prompt, specific(`"additionalContext":"more"`), `{"additional_context":"more"}`},
		{"cursor", schemas.Prompt, says(block), `{"continue":false,"user_message":"no"}`},
		{"cursor", schemas.Stop, says(block), `{"followup_message":"no"}`},
		{"codex", schemas.Stop, says(`{"decision":"block","reason":"no","hookSpecificOutput":{"additionalContext":"voids it"}}`), block},
		{"gemini", schemas.Stop, says(`{"continue":true,"systemMessage":"done"}`), `{"systemMessage":"done"}`},
	} {
		payload := `{"tool_name":"` + shellTool[c.editor] + `","tool_input":{"command":"grep","keep":1}}`
		p.expectJSON(c.editor+"'s reply to "+c.run, p.serve(c.editor, schemas.PortableHook{Event: c.event, Run: c.run}, payload), c.want)
	}
}

func TestAFailureDeniesOnlyIfAsked(t *testing.T) {
	p := newProject(t)
	const call = `{"tool_name":"run_shell_command","tool_input":{"command":"ls"}}`
	for _, c := range []struct{ run, payload, cause string }{
		{"exit 1", call, "status 1"},
		{"kill -9 $$", call, "killed"},
		{"./missing", call, "missing"},
		{"cd . && sh gone.sh", call, "is missing"},
		{`echo '{"decision":'`, call, "not one JSON object"},
		{"sleep 60", call, "ran out of time"},
		{"true", "[]", "not a JSON object"},
	} {
		hook := schemas.PortableHook{Event: schemas.PreTool, Run: c.run}
		if c.cause == "ran out of time" {
			hook.Timeout = 20 * time.Millisecond
		}
		p.expectJSON("the reply to "+c.run, p.serve("gemini", hook, c.payload), "{}")
		hook.DenyOnError = true
		if reply := gjson.Parse(p.serve("gemini", hook, c.payload)); reply.Get("decision").Str != "block" || !strings.Contains(reply.Get("reason").Str, c.cause) {
			t.Errorf("with onError: deny, the reply to %s is %s, want a denial that says %q", c.run, reply.Raw, c.cause)
		}
	}
}

func TestAFilesNameStaysText(t *testing.T) {
	p := newProject(t)
	hook := schemas.PortableHook{Event: schemas.PreTool, Run: `printf %s "$X7_EDITOR $X7_FILE" >&2; exit 2`}
	reply := p.serve("gemini", hook, `{"cwd":"/home/dev/repo","tool_name":"write_file","tool_input":{"file_path":"$(id) it's","content":""}}`)
	if got, want := gjson.Get(reply, "reason").Str, "gemini "+p.dir+"/$(id) it's"; got != want {
		t.Errorf("the script got %q, want %q", got, want)
	}
}

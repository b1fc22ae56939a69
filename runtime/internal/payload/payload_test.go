package payload

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/schemas"
)

var machine = schemas.Machine{OS: "linux", Dir: "/elsewhere"}

func skipOnWindows(t *testing.T) {
	t.Helper()
	if filepath.Separator != '/' {
		t.Skip("these payloads hold Unix paths")
	}
}

func parse(t *testing.T, editor, text string) Event {
	t.Helper()
	skipOnWindows(t)
	data, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return Parse(data, schemas.EditorNamed(editor), machine)
}

func TestCallsThatWereNotCaptured(t *testing.T) {
	for name, c := range map[string]struct {
		editor, payload string
		want            *Call
		dir             string
	}{
		"X-Code's failed edit": {
			"x-code", `{"event": "PostToolUse", "session": {"cwd": "/r"}, "tool": {"name": "edit", "callId": "1", "isError": true,
			"args": {"filePath": "a", "oldString": "x", "newString": "y", "replaceAll": true}}}`,
			&Call{Kind: schemas.EditTool, ID: "1", Failed: true, Edits: []Edit{{Path: "/r/a", Text: "y\n", Replacements: []Replacement{{"x", "y", true}}}}}, "/r",
		},
		"two edits of one file": {
			"claude", `{"cwd": "/r", "tool_name": "MultiEdit", "tool_use_id": "1", "tool_input": {"file_path": "a",
			"edits": [{"old_string": "1", "new_string": "2"}, {"old_string": "3", "new_string": "4", "replace_all": true}]}}`,
			&Call{Kind: schemas.EditTool, ID: "1", Edits: []Edit{{Path: "/r/a", Text: "2\n4\n", Replacements: []Replacement{{"1", "2", false}, {"3", "4", true}}}}}, "/r",
		},
		"a command in another folder": {
			"gemini", `{"cwd": "/r", "tool_name": "run_shell_command", "tool_input": {"command": "make", "dir_path": "sub"}}`,
			&Call{Kind: schemas.ShellTool, ID: "make", Command: "make"}, "/r/sub",
		},
		"an MCP tool": {
			"claude", `{"cwd": "/r", "tool_name": "mcp__files__write", "tool_use_id": "1", "tool_input": {"to": ["../b/c"], "text": "plain"}}`,
			&Call{Kind: schemas.MCPTool, ID: "1", Paths: []string{"/b/c"}}, "/r",
		},
		"a tool that only reads": {"claude", `{"cwd": "/r", "tool_name": "Read", "tool_input": {"file_path": "a"}}`, nil, "/r"},
		"a remote call":          {"codex", `{"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_target_is_remote": true}`, nil, "/elsewhere"},
	} {
		event := parse(t, c.editor, c.payload)
		if diff := cmp.Diff(c.want, event.Call); diff != "" || !cmp.Equal(event.Dirs, []string{c.dir}) {
			t.Errorf("%s, in %q:\n%s", name, event.Dirs, diff)
		}
	}
}

func TestCursorIsKnownWhicheverHooksItRuns(t *testing.T) {
	event := parse(t, "claude", "\uFEFF"+`{"cursor_version": "3", "conversation_id": "c", "cwd": "", "workspace_roots": ["/a", "/b"],
		"tool_name": "Write", "tool_input": "{\"path\": \"x\", \"contents\": \"y\"}"} and the stream goes on`)
	if event.Editor.Name != "cursor" || event.Conversation != "c" || !cmp.Equal(event.Dirs, []string{"/a", "/b"}) ||
		!cmp.Equal(event.Call.Edits, []Edit{{Path: "/a/x", Text: "y", Whole: true}}) {
		t.Errorf("%+v: %+v", event, event.Call)
	}
}

func TestWindowsPaths(t *testing.T) {
	for _, path := range []string{`/c:/a/b`, `c:\a\b`, `C:/a/./b`} {
		if got := filepath.ToSlash(pathResolver{os: "windows", dir: "D:/x"}.resolve(path)); got != "C:/a/b" {
			t.Errorf("%s is %s", path, got)
		}
	}
}

func TestAReplacementIsPlayedBothWays(t *testing.T) {
	edit := Edit{Replacements: []Replacement{{Old: "1\nb", New: "2\nc"}}}
	after, exact := edit.After([]byte("a = 1\r\nb = 1\r\n"), 100)
	if before, back := edit.Before(after, 100); string(after) != "a = 2\nc = 1\n" || string(before) != "a = 1\nb = 1\n" || !exact || !back {
		t.Errorf("%q, and back %q", after, before)
	}
	for _, r := range []Replacement{{Old: "z"}, {Old: "a"}, {Old: "a", New: strings.Repeat("b", 60), All: true}} {
		if after, exact := (Edit{Replacements: []Replacement{r}}).After([]byte("a a"), 100); exact {
			t.Errorf("%+v gives %q", r, after)
		}
	}
}

func FuzzPayload(f *testing.F) {
	names, _ := filepath.Glob(captured + "/*/*Tool*.json")
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	m := schemas.Machine{OS: "linux", Dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, raw []byte) {
		data, _ := Read(bytes.NewReader(raw))
		for _, editor := range append(schemas.Editors(), nil) {
			event := Parse(data, editor, m)
			paths := event.Dirs[:len(event.Dirs):len(event.Dirs)]
			for i := 0; event.Call != nil && i < len(event.Call.Edits); i++ {
				paths = append(paths, event.Call.Edits[i].Path)
			}
			for _, path := range paths {
				if !filepath.IsAbs(path) || len(event.Dirs) == 0 {
					t.Errorf("%q is not absolute", path)
				}
			}
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\r\n*** Update File: a b\r\n*** Move to: c\n@@ f\n x\n-y\n+*** Add File: z\n*** End of File\n*** Delete File: d\n*** End Patch")
	at := pathResolver{"linux", f.TempDir()}
	f.Fuzz(func(t *testing.T, patch string) {
		for _, edit := range readPatch(patch, at) {
			for line := range strings.Lines(edit.Text) {
				if !strings.Contains(patch+"\n", "\n+"+line) || !filepath.IsAbs(edit.Path) {
					t.Errorf("the patch does not add %q to %s", line, edit.Path)
				}
			}
		}
	})
}

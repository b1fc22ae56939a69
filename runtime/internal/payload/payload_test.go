package payload

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/x7-code-line/x7/schemas"
)

const fixtures = "../../../schemas/testdata/payloads"

var machine = schemas.Machine{OS: "linux", Dir: "/elsewhere"}

func parse(t *testing.T, editor, text string) Event {
	t.Helper()
	if filepath.Separator != '/' {
		t.Skip("these payloads hold Unix paths")
	}
	data, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return Parse(data, schemas.EditorNamed(editor), machine)
}

func fixture(t *testing.T, name string) Event {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(fixtures, name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, filepath.Dir(name), string(data))
}

func TestCallsOfTheRealClients(t *testing.T) {
	replaced := []Edit{{Path: "/home/dev/repo/a.txt", Text: "TWO\nextra\n", Replacements: []Replacement{{Old: "two", New: "TWO\nextra"}}}}
	for name, want := range map[string]Call{
		"claude/PreToolUse.Edit":    {Kind: schemas.EditTool, Edits: replaced},
		"gemini/BeforeTool.replace": {Kind: schemas.EditTool, Edits: replaced},
		"codex/PreToolUse.Bash":     {Kind: schemas.ShellTool, Command: "echo 'made by shell' > shell.txt && echo wrote"},
		"codex/PreToolUse": {Kind: schemas.EditTool, Edits: []Edit{
			{Path: "/home/dev/repo/a.txt", Text: "two by patch\n"}, {Path: "/home/dev/repo/new.txt", Text: "made by patch\n", Whole: true},
		}},
		"codex/PostToolUse.apply_patch-via-shell": {Kind: schemas.EditTool, Edits: []Edit{{Path: "/home/dev/repo/sub/h.txt", Text: "h\n", Whole: true}}},
	} {
		event := fixture(t, name)
		want.ID = event.Call.ID
		if diff := cmp.Diff(&want, event.Call); diff != "" || event.Conversation == "" {
			t.Errorf("%s, in the conversation %q: %s", name, event.Conversation, diff)
		}
	}
	for name, failed := range map[string]bool{
		"claude/PostToolUseFailure.Bash": true, "gemini/AfterTool.replace.error": true, "claude/PostToolUse.Bash": false, "gemini/AfterTool.replace": false,
	} {
		if call := fixture(t, name).Call; call.Failed != failed || (call.Took > 0) != strings.HasPrefix(name, "claude") || call.Took > time.Second {
			t.Errorf("%s: %+v", name, call)
		}
	}
	if event := fixture(t, "claude/PreToolUse.Write.subagent"); event.Subagent == "" || event.Model == "" {
		t.Errorf("a subagent's call: %+v", event)
	}
}

func TestACallWithNoIDIsKnownByItsInput(t *testing.T) {
	ids := map[string]bool{}
	for _, tool := range []string{"replace", "run_shell_command", "write_file", "write_file.relative"} {
		before, after := fixture(t, "gemini/BeforeTool."+tool).Call, fixture(t, "gemini/AfterTool."+tool).Call
		if before.ID != after.ID || ids[before.ID] {
			t.Errorf("%s is %q before and %q after", tool, before.ID, after.ID)
		}
		ids[before.ID] = true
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
		if got := filepath.ToSlash(place{os: "windows", dir: "D:/x"}.resolve(path)); got != "C:/a/b" {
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

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("a"), len(p))), nil }

func TestAPayloadPastTheLimitIsRefused(t *testing.T) {
	if _, err := Read(io.MultiReader(strings.NewReader(`{"a": "`), endless{})); !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func FuzzPayload(f *testing.F) {
	names, _ := filepath.Glob(fixtures + "/*/*Tool*.json")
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
	at := place{"linux", f.TempDir()}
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

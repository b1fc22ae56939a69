package transcript

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

const today = "sessions/2026/03/10"

func TestFindKeepsToTheRepositoryAndTheTime(t *testing.T) {
	h := newHome(t)
	h.expect(nil)

	// Claude Code gives the second and third of these the same folder.
	dirs := []string{h.root, filepath.Join(h.root, "sub"), h.root + "-sub", h.root + "2", h.machine.Home}
	h.geminiIndex(dirs...)
	for i, dir := range dirs {
		for number, changed := range map[int]time.Time{i + 1: afternoon, i + 11: morning} {
			h.claude(number, dir, changed)
			h.codex(today, number, dir, changed, "")
			h.gemini(fmt.Sprint("p", i), number, changed)
		}
	}
	for _, c := range h.expect(nil, "claude 1 .", "claude 2 sub", "codex 1 .", "codex 2 sub", "gemini 1 .", "gemini 2 sub") {
		if !c.Started.Equal(noon.Add(-150*time.Minute)) || !c.LastActive.Equal(afternoon) {
			t.Errorf("%s: started %v, last active %v", c.Editor.Name, c.Started, c.LastActive)
		}
	}
	h.expect(func(editor, id string) bool { return id == uuid(1) || editor == "codex" }, "claude 2 sub", "gemini 2 sub")
}

func TestFindHonoursTheVariablesForUserFolders(t *testing.T) {
	h := newHome(t)
	h.claude(1, h.root, afternoon)
	h.codex(today, 2, h.root, afternoon, "")
	h.geminiIndex(h.root)
	h.gemini("p0", 3, afternoon)
	dir := h.machine.Home
	h.machine = schemas.Machine{Home: t.TempDir(), Env: []string{
		"CLAUDE_CONFIG_DIR=" + filepath.Join(dir, ".claude"), "CODEX_HOME=" + filepath.Join(dir, ".codex"), "GEMINI_CLI_HOME=" + dir,
	}}
	h.expect(nil, "claude 1 .", "codex 2 .", "gemini 3 .")
}

func TestEncodePathAgreesWithClaudeCode(t *testing.T) {
	if got, want := encodePath("/repo/a.b c_é😀"), "-repo-a-b-c----"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindReadsShortenedFolderNames(t *testing.T) {
	h := newHome(t)
	long := strings.Repeat("x", 200)
	dir := filepath.Join(h.root, long)
	h.write(".claude/projects/"+encodePath(dir)[:200]+"-sfq799/"+uuid(1)+".jsonl", afternoon, claudeRecords(uuid(1), dir, "go")...)
	h.expect(nil, "claude 1 "+long)
	h.root = dir
	h.expect(nil, "claude 1 .")
	h.root = dir + "y"
	h.expect(nil)
}

func TestFindResolvesSymlinks(t *testing.T) {
	h := newHome(t)
	link := filepath.Join(h.machine.Home, "link")
	h.check(os.MkdirAll(filepath.Join(h.root, "sub"), 0o700))
	if err := os.Symlink(filepath.Join(h.root, "sub"), link); err != nil {
		t.Skip(err)
	}
	h.codex(today, 1, link, afternoon, "")
	h.expect(nil, "codex 1 sub")
}

func TestSubagentsCountAsTheirParents(t *testing.T) {
	h := newHome(t)
	h.claude(1, h.root, morning)
	h.write(claudeFolder(h.root)+uuid(1)+"/subagents/agent-a1.jsonl", afternoon, "{}")
	h.write(claudeFolder(h.root)+"agent-a2.jsonl", afternoon, claudeRecords(uuid(2), h.root, "go")...)
	h.codex(today, 3, h.root, noon.Add(time.Minute), "")
	h.codex(today, 13, h.root, afternoon, fmt.Sprintf(`"session_id":%q,`, uuid(3)))
	h.codex(today, 14, h.root, afternoon, fmt.Sprintf(`"source":{"subagent":{"thread_spawn":{"parent_thread_id":%q}}},`, uuid(4)))
	h.geminiIndex(h.root)
	h.gemini("p0", 5, morning)
	h.write(".gemini/tmp/p0/chats/"+uuid(5)+"/"+uuid(15)+".jsonl", afternoon, "{}")

	for _, c := range h.expect(nil, "claude 1 .", "claude 2 .", "codex 3 .", "codex 4 .", "gemini 5 .") {
		if !c.LastActive.Equal(afternoon) {
			t.Errorf("%s %s was last active at %v", c.Editor.Name, c.ID, c.LastActive)
		}
	}
	h.expect(func(_, id string) bool { return id <= uuid(5) })
}

func TestAForkHasTheIDInItsName(t *testing.T) {
	h := newHome(t)
	h.write(claudeFolder(h.root)+uuid(2)+".jsonl", afternoon, claudeRecords(uuid(1), h.root, "go")...)
	h.expect(nil, "claude 2 .")
}

func TestFindSeesResumedAndArchivedRollouts(t *testing.T) {
	h := newHome(t)
	for i, folder := range []string{"sessions/2026/02/07", "sessions/2026/02/08", "sessions/2027/01/01", "archived_sessions"} {
		path := h.codex(folder, i+1, h.root, afternoon, "")
		h.check(os.Chtimes(filepath.Dir(path), afternoon, afternoon))
	}
	h.expect(nil, "codex 2 .", "codex 3 .", "codex 4 .")
}

func TestFindReadsTheHashedLayout(t *testing.T) {
	h := newHome(t)
	h.check(os.MkdirAll(filepath.Join(h.root, "a", "b"), 0o700))
	for i, dir := range []string{h.root, filepath.Join(h.root, "a", "b"), h.root + "2"} {
		path := h.write(fmt.Sprintf(".gemini/tmp/%x/chats/session-2026-03-10T09-30-0000.json", sha256.Sum256([]byte(dir))), afternoon,
			"{", fmt.Sprintf(`  "sessionId": %q,`, uuid(i+1)), `  "messages": []`, "}")
		h.check(os.Chtimes(filepath.Dir(path), morning, morning))
	}
	h.expect(nil, "gemini 1 .", "gemini 2 a/b")
}

func TestFindPassesOverWhatItCannotRead(t *testing.T) {
	h := newHome(t)
	folder := claudeFolder(h.root)
	h.write(folder+uuid(1)+".jsonl", afternoon, claudeRecords(uuid(1), h.root, strings.Repeat("long prompt ", 100_000))...)
	h.write(folder+uuid(2)+".jsonl", afternoon, "", "\x00\xff", `{"cwd":7}`, `{"sessionId":"`)
	h.write(folder+uuid(3)+".jsonl/inside", afternoon)
	h.write(".codex/sessions/2026/03", afternoon)
	h.write(".gemini/projects.json", afternoon, `{"projects": [`)
	h.expect(nil, "claude 1 .")

	pipe := filepath.Join(h.machine.Home, folder, uuid(4)+".jsonl")
	if err := exec.Command("mkfifo", pipe, filepath.Join(h.machine.Home, ".gemini", "tmp")).Run(); err != nil {
		t.Skip(err)
	}
	h.check(os.Chtimes(pipe, afternoon, afternoon))
	h.expect(nil, "claude 1 .")
}

func TestModel(t *testing.T) {
	result := func(size int) string {
		return `{"type":"user","content":{"model":"wrong","text":"` + strings.Repeat("x", size) + `"}}`
	}
	const reply = `{"type":"gemini","content":"","model":"pro"}`
	tests := []struct {
		name, editor, want string
		records            []string
	}{
		{"the latest reply", "gemini", "pro", []string{`{"model":"flash"}`, reply, `{"$set":{"lastUpdated":"now"}}`}},
		{"before a large result", "gemini", "pro", []string{reply, result(100_000)}},
		{"too far back", "gemini", "", []string{reply, result(longTail)}},
		{"no reply yet", "gemini", "", []string{result(1)}},
		{"a made-up reply", "claude", "opus", []string{`{"message":{"model":"opus"}}`, `{"message":{"model":"<synthetic>"}}`}},
		{"an editor without transcripts", "cursor", "", []string{reply}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := newHome(t).write("transcript.jsonl", noon, test.records...)
			if got := Model(schemas.EditorNamed(test.editor), path, ""); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// BenchmarkFind measures a search that turns up nothing, as nearly all do.
func BenchmarkFind(b *testing.B) {
	h := newHome(b)
	measure := func(skip func(editor, id string) bool) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				if found := Find(h.machine, h.root, noon, skip); len(found) > 0 {
					b.Fatalf("found %v", found)
				}
			}
		}
	}
	b.Run("no editors", measure(nil))

	var dirs []string
	for i := range 300 {
		dirs = append(dirs, filepath.Join(h.machine.Home, fmt.Sprint("project", i)))
		h.claude(i, dirs[i], morning)
	}
	for i := range 500 {
		h.claude(i, h.root, morning.Add(-time.Duration(i)*4*time.Hour))
	}
	for i := range 3000 {
		day := morning.AddDate(0, 0, -i/10)
		h.codex(day.Format("sessions/2006/01/02"), i, dirs[i%300], day, "")
	}
	h.geminiIndex(append(dirs[:99], h.root)...)
	for i := range 100 {
		h.gemini(fmt.Sprint("p", i), i, morning)
	}
	b.Run("heavy user", measure(nil))
	b.Run("heavy user, all skipped", measure(func(string, string) bool { return true }))
}

func TestFindReadsTheLayoutsOfCopilotQwenAndDroid(t *testing.T) {
	h := newHome(t)
	for number, changed := range map[int]time.Time{1: afternoon, 2: morning} {
		id := uuid(number)
		h.write(".copilot/session-state/"+id+"/events.jsonl", changed,
			fmt.Sprintf(`{"type":"session.start","data":{"sessionId":%q,"context":{"cwd":%q}},"timestamp":%q}`, id, h.root, startTime))
		h.write(".qwen/projects/"+encodePath(h.root)+"/chats/"+id+".jsonl", changed,
			fmt.Sprintf(`{"sessionId":%q,"timestamp":%q,"cwd":%q}`, id, startTime, h.root))
		sessions := ".factory/sessions/" + strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(h.root) + "/"
		h.write(sessions+id+".jsonl", changed, fmt.Sprintf(`{"type":"session_start","id":%q,"cwd":%q}`, id, h.root))
		h.write(sessions+id+".settings.json", changed, `{"model":"model-1"}`)
	}
	h.expect(nil, "copilot 1 .", "droid 1 .", "qwen 1 .")
}

func TestASubagentInItsParentsFileHasItsOwnModel(t *testing.T) {
	path := newHome(t).write("events.jsonl", noon,
		`{"data":{"selectedModel":"first"}}`, `{"data":{"newModel":"second"}}`, `{"data":{"model":"small"},"agentId":"sub"}`, `{"data":{}}`)
	for subagent, want := range map[string]string{"": "second", "sub": "small", "other": ""} {
		if got := Model(schemas.EditorNamed("copilot"), path, subagent); got != want {
			t.Errorf("%q uses %q, not %q", subagent, got, want)
		}
	}
}

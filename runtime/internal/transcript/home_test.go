package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// The tests ask for what was active after noon. Their conversations began at 09:30 that day.
var (
	noon      = time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	afternoon = noon.Add(time.Hour)
	morning   = noon.Add(-time.Hour)
)

const startTime = "2026-03-10T09:30:00.000Z"

// home is a throwaway home folder with a repository in it.
type home struct {
	testing.TB
	machine schemas.Machine
	root    string
}

func newHome(t testing.TB) home {
	dir := schemas.RealPath(t.TempDir())
	return home{TB: t, machine: schemas.Machine{Home: dir}, root: filepath.Join(dir, "repo")}
}

func (h home) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// write makes a file under the home folder, with a line for each record, and returns its path.
func (h home) write(name string, changed time.Time, records ...string) string {
	h.Helper()
	path := filepath.Join(h.machine.Home, name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o700))
	h.check(os.WriteFile(path, []byte(strings.Join(records, "\n")+"\n"), 0o600))
	h.check(os.Chtimes(path, changed, changed))
	return path
}

func (h home) claude(number int, dir string, changed time.Time) {
	h.write(claudeFolder(dir)+uuid(number)+".jsonl", changed, claudeRecords(uuid(number), dir, "go")...)
}

func claudeFolder(dir string) string {
	return ".claude/projects/" + encodePath(dir) + "/"
}

func claudeRecords(id, dir, prompt string) []string {
	return []string{
		fmt.Sprintf(`{"type":"mode","mode":"normal","sessionId":%q}`, id),
		fmt.Sprintf(`{"type":"queue-operation","timestamp":%q,"sessionId":%q,"content":%q}`, startTime, id, prompt),
		fmt.Sprintf(`{"type":"user","message":{"content":%q},"timestamp":"2026-03-10T09:30:01.000Z","cwd":%q,"sessionId":%q}`, prompt, dir, id),
		fmt.Sprintf(`{"type":"attachment","timestamp":"2026-03-10T09:30:02.000Z","cwd":%q,"sessionId":%q}`, dir, id),
	}
}

// codex writes a rollout into a folder of .codex. The fields in more come before its id.
func (h home) codex(folder string, number int, dir string, changed time.Time, more string) string {
	return h.write(".codex/"+folder+"/rollout-2026-03-10T09-30-00-"+uuid(number)+".jsonl", changed,
		fmt.Sprintf(`{"type":"session_meta","payload":{%s"id":%q,"timestamp":%q,"cwd":%q,"base_instructions":{"text":%q}}}`,
			more, uuid(number), startTime, dir, strings.Repeat("words ", 3000)))
}

func (h home) gemini(project string, number int, changed time.Time) {
	h.write(".gemini/tmp/"+project+"/chats/session-2026-03-10T09-30-"+uuid(number)[:8]+".jsonl", changed,
		fmt.Sprintf(`{"sessionId":%q,"projectHash":"537f","startTime":%q,"kind":"main"}`, uuid(number), startTime))
}

// geminiIndex names the working folders p0, p1 and so on.
func (h home) geminiIndex(dirs ...string) {
	var members []string
	for i, dir := range dirs {
		members = append(members, fmt.Sprintf(`    %q: "p%d"`, dir, i))
	}
	h.write(".gemini/projects.json", morning, "{", `  "projects": {`, strings.Join(members, ",\n"), "  }", "}")
}

func uuid(number int) string {
	return fmt.Sprintf("%08d-aaaa-4bbb-8ccc-dddddddddddd", number)
}

// expect checks what Find returns. Each conversation is its editor, its number and its folder within the root.
func (h home) expect(skip func(editor, id string) bool, want ...string) []Conversation {
	h.Helper()
	found := Find(h.machine, h.root, noon, skip)
	var got []string
	for _, c := range found {
		number, _ := strconv.Atoi(strings.TrimSuffix(c.ID, uuid(0)[8:]))
		dir, err := filepath.Rel(h.root, c.Dir)
		h.check(err)
		got = append(got, fmt.Sprint(c.Editor.Name, " ", number, " ", filepath.ToSlash(dir)))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		h.Fatalf("found %q, want %q", got, want)
	}
	return found
}

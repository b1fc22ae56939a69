package runtime_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/runtime"
)

// blamedWriters has an A, an h or a ? for each line of a file.
func (r reportRepo) blamedWriters(file string) string {
	r.Helper()
	result, err := runtime.Blame(runtime.BlameOptions{Machine: r.machine, File: file})
	r.must(err)
	var writers strings.Builder
	for _, line := range result.Lines {
		switch {
		case line.AI:
			writers.WriteByte('A')
		case line.Unknown:
			writers.WriteByte('?')
		default:
			writers.WriteByte('h')
		}
	}
	return writers.String()
}

func TestEveryReportShowsLinesInDoubtAsUnknown(t *testing.T) {
	r := newReportRepo(t)
	r.startCounting()
	r.agentAddsLines("claude", "model-a", "new.txt", "agent", 3)
	r.addLines("new.txt", "typed", 1)
	// x7 cannot tell from this input what the tool wrote.
	payload, err := json.Marshal(map[string]any{
		"session_id": "one", "cwd": r.machine.Dir, "tool_name": "Edit", "tool_use_id": "odd", "tool_input": map[string]string{"where": "new.txt"},
	})
	r.must(err)
	r.hook(payload, "pre-tool", "--editor", "claude")
	r.addLines("new.txt", "doubtful", 2)
	r.hook(payload, "post-tool", "--editor", "claude")

	status, err := runtime.Status(runtime.StatusOptions{Machine: r.machine})
	r.must(err)
	expectReported(r, "status", [3]int{status.AI, status.Unknown, status.Added}, [3]int{3, 2, 6})
	r.expectWarning(status.Warnings, "would get no count")
	expectReported(r, "blame before the commit", r.blamedWriters("new.txt"), "AAAh??")

	r.git("add", "-A")
	r.write(".git/COMMIT_EDITMSG", "work\n")
	inCommit := r.machine
	inCommit.Env = append([]string{"GIT_INDEX_FILE=.git/index", "GIT_EDITOR=:"}, inCommit.Env...)
	var said strings.Builder
	runtime.Hook(runtime.HookOptions{
		Machine: inCommit, Command: "git-prepare-commit-msg", Args: []string{".git/COMMIT_EDITMSG", "message"}, Stdin: strings.NewReader(""), Stderr: &said,
	})
	r.commit(r.read(".git/COMMIT_EDITMSG"))

	stats := r.stats(runtime.StatsOptions{Range: "HEAD^!"})
	expectReported(r, "stats", stats.Total, statsFigures(1, 1, 0, 0))
	r.expectWarning(stats.Warnings, "cannot tell who wrote")
	expectReported(r, "blame", r.blamedWriters("new.txt"), "AAAh??")
	expectReported(r, "survival", r.survivors("HEAD^!"), "3/3 1/1 2/2")
	folder, err := runtime.BlameFolder(runtime.BlameFolderOptions{Machine: r.machine, Folder: "."})
	r.must(err)
	expectReported(r, "the folder, with a.txt", [3]int{folder.AI, folder.Human, folder.Unknown}, [3]int{3, 1, 12})
}

func TestFilesPastTheLimitsAreOnNeitherSide(t *testing.T) {
	r := newReportRepo(t)
	r.addLines("a.txt", "kept", 2)
	r.write("wide.csv", strings.Repeat(strings.Repeat("x", 1<<20)+"\n", 9))
	r.write("long.csv", strings.Repeat("x\n", 500_001))
	status, err := runtime.Status(runtime.StatusOptions{Machine: r.machine})
	r.must(err)
	expectReported(r, "status", status.Added, 2)
	r.commitByHuman()
	expectReported(r, "stats", r.stats(runtime.StatsOptions{Range: "HEAD^!"}).Total, statsFigures(1, 0, 0, 2))
	expectReported(r, "survival", r.survivors("HEAD^!"), "0/0 2/2 0/0")
}

package runtime_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/runtime"
)

// blamedAgents lists the agents' lines of a file, each with its number, editor and model.
func (r reportRepo) blamedAgents(file string) string {
	r.Helper()
	result, err := runtime.Blame(runtime.BlameOptions{Machine: r.machine, File: file})
	r.must(err)
	var lines []string
	for _, line := range result.Lines {
		if line.AI {
			lines = append(lines, fmt.Sprint(line.Line, " ", line.Editor, " ", line.Model))
		}
	}
	return strings.Join(lines, ", ")
}

func (r reportRepo) count(span string) runtime.CountResult {
	r.Helper()
	result, err := runtime.Count(runtime.CountOptions{Machine: r.machine, Range: span})
	r.must(err)
	return result
}

func (r reportRepo) writeNotes() runtime.NotesResult {
	r.Helper()
	result, err := runtime.WriteNotes(runtime.NotesOptions{Machine: r.machine})
	r.must(err)
	return result
}

func TestStatusSplitsStagedFromUnstagedLines(t *testing.T) {
	r := newReportRepo(t)
	r.startCounting()
	r.agentAddsLines("claude", "model-a", "a.txt", "staged", 3)
	r.addLines("a.txt", "typed", 2)
	r.git("add", "a.txt")
	r.agentAddsLines("claude", "model-a", "a.txt", "unstaged", 4)
	r.agentAddsLines("claude", "model-a", "new.txt", "untracked", 1)
	r.agentAddsLines("claude", "model-a", "package-lock.json", "locked", 7)

	result, err := runtime.Status(runtime.StatusOptions{Machine: r.machine})
	r.must(err)
	lines := func(ai, added int) runtime.Lines { return runtime.Lines{AI: ai, Added: added} }
	expectReported(r, "total", result.Uncommitted, runtime.Uncommitted{Lines: lines(8, 10), Staged: lines(3, 5), Unstaged: lines(5, 5)})
	expectReported(r, "files", result.Files, []runtime.FileStatus{
		{Path: "a.txt", Uncommitted: runtime.Uncommitted{Lines: lines(7, 9), Staged: lines(3, 5), Unstaged: lines(4, 4)}},
		{Path: "new.txt", Uncommitted: runtime.Uncommitted{Lines: lines(1, 1), Unstaged: lines(1, 1)}},
	})
}

func TestBlameFollowsLinesThroughCommitsAndARename(t *testing.T) {
	r := newReportRepo(t)
	r.startCounting()
	r.agentAddsLines("claude", "model-a", "a.txt", "committed", 2)
	r.commitCounted("work")
	agentsCommit := r.git("rev-parse", "HEAD")
	r.git("mv", "a.txt", "b.txt")
	r.write("b.txt", taggedLines("above", 1)+r.read("b.txt"))
	r.commitCounted("rename")
	r.agentAddsLines("codex", "", "b.txt", "pending", 1)

	expectReported(r, "agents", r.blamedAgents("b.txt"), "12 claude model-a, 13 claude model-a, 14 codex unknown")
	result, err := runtime.Blame(runtime.BlameOptions{Machine: r.machine, File: "b.txt", Ranges: []string{"13,14"}})
	r.must(err)
	var got []string
	for _, line := range result.Lines {
		got = append(got, line.Commit, line.Author, line.Text[:9])
	}
	expectReported(r, "lines 13 and 14", got, []string{agentsCommit, "Dev", "committed", "", "", "pending_0"})

	_, err = runtime.Blame(runtime.BlameOptions{Machine: r.machine, File: "."})
	r.expectError(err, "is not a file")
}

func TestCountIsExactWithRecordsOrNotesAndABoundWithout(t *testing.T) {
	r := newReportRepo(t)
	r.startCounting()
	r.agentAddsLines("claude", "model-a", "dropped.txt", "dropped", 4)
	r.commitCounted("first try")
	r.must(os.Remove(filepath.Join(r.machine.Dir, "dropped.txt")))
	r.agentAddsLines("claude", "model-a", "a.txt", "kept", 2)
	r.addLines("a.txt", "own", 3)
	r.addLines("typed.txt", "typed", 5)
	r.commitCounted("second try")
	// A trailer cannot tell whether these were the lines that it counts.
	r.must(os.Remove(filepath.Join(r.machine.Dir, "typed.txt")))
	r.commitCounted("third try")

	const branch = "HEAD~3..HEAD"
	expectReported(r, "with records", r.count(branch).Trailer, "x7-ai-lines: 2")

	clone := r.clone()
	bound := clone.count(branch)
	if bound.Trailer < "x7-ai-lines: 2" || bound.Trailer > "x7-ai-lines: 6" {
		t.Errorf("the trailers give %q, which is not between the true count and their sum", bound.Trailer)
	}
	r.expectWarning(bound.Warnings, "upper bound")

	r.writeNotes()
	clone.git("fetch", "-q", "origin", "refs/notes/ai:refs/notes/ai")
	exact := clone.count(branch)
	expectReported(r, "with notes", exact.Trailer, "x7-ai-lines: 2")
	expectReported(r, "warnings with notes", len(exact.Warnings), 0)

	_, err := runtime.Count(runtime.CountOptions{Machine: r.machine, Range: "HEAD..HEAD"})
	r.expectError(err, "holds no branch's commits")
}

func TestNotesCarryAgentsLinesToAClone(t *testing.T) {
	r := newReportRepo(t)
	r.startCounting()
	r.agentAddsLines("claude", "model-a", "my file.txt", "first", 2)
	r.addLines("my file.txt", "typed", 1)
	r.agentAddsLines("codex", "model-b", "my file.txt", "second", 1)
	r.commitCounted("work")
	expectReported(r, "the first run", r.writeNotes(), runtime.NotesResult{Written: 1})
	expectReported(r, "the second run", r.writeNotes(), runtime.NotesResult{Unchanged: 1})

	clone := r.clone()
	expectReported(r, "without the notes", clone.blamedAgents("my file.txt"), "")
	clone.git("fetch", "-q", "origin", "refs/notes/ai:refs/notes/ai")
	expectReported(r, "with the notes", clone.blamedAgents("my file.txt"), "1 claude model-a, 2 claude model-a, 4 codex model-b")
	expectReported(r, "editors", groupShares(clone.stats(runtime.StatsOptions{}).Editors), "claude 2/4, codex 1/4")
}

func TestAnotherToolsNoteIsReadAndNeverReplaced(t *testing.T) {
	const note = "a.txt\n  s_7aead75cc71edb::t_00000000000000 2-3\n---\n" +
		`{"schema_version": "authorship/3.0.0", "sessions": {"s_7aead75cc71edb": {"agent_id": {"tool": "other", "id": "1", "model": "model-c"}}}}`
	r := newReportRepo(t)
	r.git("notes", "--ref=ai", "add", "-m", note)
	expectReported(r, "total", r.stats(runtime.StatsOptions{}).Total, statsFigures(1, 0, 2, 10))
	expectReported(r, "agents", r.blamedAgents("a.txt"), "2 other model-c, 3 other model-c")

	r.startCounting()
	r.agentAddsLines("claude", "model-a", "b.txt", "new", 2)
	r.commitCounted("work")
	r.git("notes", "--ref=ai", "add", "-m", "not a note of lines")
	expectReported(r, "foreign notes", r.writeNotes().Foreign, 1)
	expectReported(r, "the note", r.git("notes", "--ref=ai", "show"), "not a note of lines")
	r.expectWarning(r.stats(runtime.StatsOptions{}).Warnings, "1 malformed note")
}

//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const benchRequests = 100

// BenchmarkRecover recovers 100 squashed requests in a fresh clone, and fails if that takes more than one fetch.
func BenchmarkRecover(b *testing.B) {
	dir := b.TempDir()
	env, err := cleanEnv(dir)
	if err != nil {
		b.Fatal(err)
	}
	w := &workplace{dir: dir, env: env, fail: b.Fatalf}
	w.write("history", squashedHistory())
	w.run("sh", "-ec", "git init -q --bare forge; git -C forge fast-import --quiet <history")
	forge := filepath.Join(dir, "forge")

	fetches := 0
	for b.Loop() {
		b.StopTimer()
		w.dir = b.TempDir()
		w.git("clone", "-q", "--branch=main", "file://"+forge, ".")
		w.git("config", "remote.origin.uploadpack", "echo >>.git/fetches; git upload-pack")
		b.StartTimer()

		out := w.run(binary, "notes", "recover")
		if exact := strings.Count(out, "agents wrote 25 of 30 lines"); exact != benchRequests {
			b.Fatalf("%d requests have the right count:\n%s", exact, out)
		}
		fetches += len(w.read(".git/fetches"))
	}
	b.ReportMetric(float64(fetches)/float64(b.N), "fetches/op")
	if fetches != b.N {
		b.Errorf("%d runs took %d fetches", b.N, fetches)
	}
}

// squashedHistory returns a stream for git fast-import. Each request starts from the first commit. In it an
// agent adds a file of 20 lines, a human rewrites 5 of them, and the agent adds 10 more.
func squashedHistory() string {
	var stream, notes strings.Builder
	mark := 0
	commit := func(ref, from, message, path, text string) {
		mark++
		fmt.Fprintf(&stream, "commit %s\nmark :%d\ncommitter Dev <dev@example.invalid> %d +0000\ndata %d\n%s\n%sM 100644 inline %s\ndata %d\n%s",
			ref, mark, 1_700_000_000+mark, len(message), message, from, path, len(text), text)
	}
	note := func(path, lines string) {
		text := fmt.Sprintf(`%s
  s_00000000000001::t_00000000000000 %s
---
{"schema_version": "authorship/3.0.0", "prompts": {}, "sessions": {"s_00000000000001": {"agent_id": {"tool": "codex", "id": "one", "model": "model-1"}}}}
`, path, lines)
		fmt.Fprintf(&notes, "N inline :%d\ndata %d\n%s", mark, len(text), text)
	}
	lines := func(name string, count int) string {
		var text strings.Builder
		for n := range count {
			fmt.Fprintf(&text, "%s_%d = compute(\"item\", %d)\n", name, n, n)
		}
		return text.String()
	}

	commit("refs/heads/main", "", "Start", "README", "start\n")
	for n := 1; n <= benchRequests; n++ {
		ref, path := fmt.Sprintf("refs/pull/%d/head", n), fmt.Sprintf("src/%d.go", n)
		commit(ref, "from :1\n", "First\n\nx7-ai-lines: 20\n", path, lines("draft", 5)+lines("kept", 15))
		note(path, "1-20")
		text := lines("by_hand", 5) + lines("kept", 15)
		commit(ref, "", "Second\n\nx7-ai-lines: 0\n", path, text)
		text += lines("more", 10)
		commit(ref, "", "Third\n\nx7-ai-lines: 10\n", path, text)
		note(path, "21-30")
		commit("refs/heads/main", "", fmt.Sprintf("Add a file (#%d)\n", n), path, text)
	}
	return stream.String() + "commit refs/notes/ai\ncommitter Dev <dev@example.invalid> 1700000000 +0000\ndata 0\n" + notes.String()
}

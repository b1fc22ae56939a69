//go:build linux

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/x7-code-line/x7/runtime"
)

const benchCommits = 10_000

// A benchRepo is a repository in a throwaway home, for the benchmarks of reports.
type benchRepo struct {
	b   *testing.B
	dir string
	env []string
}

// newBenchRepo returns a repository with the history of writeBenchHistory.
func newBenchRepo(b *testing.B) benchRepo {
	dir := b.TempDir()
	env, err := cleanEnv(dir)
	if err != nil {
		b.Fatal(err)
	}
	r := benchRepo{b: b, dir: dir, env: env}
	r.run(nil, nil, "git", "init", "-q", "repo")
	r.dir = filepath.Join(dir, "repo")
	r.run(nil, nil, "git", "symbolic-ref", "HEAD", "refs/heads/main")
	r.feed(writeBenchHistory)
	return r
}

func (r benchRepo) run(input io.Reader, output io.Writer, args ...string) (time.Duration, *os.ProcessState) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.dir, r.env, input, output, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		r.b.Fatal(args, err)
	}
	return time.Since(start), cmd.ProcessState
}

func (r benchRepo) feed(write func(io.Writer)) {
	input, output := io.Pipe()
	go func() {
		w := bufio.NewWriter(output)
		write(w)
		output.CloseWithError(w.Flush())
	}()
	r.run(input, nil, "git", "fast-import", "--quiet", "--export-marks=.git/marks", "--import-marks-if-exists=.git/marks")
	r.run(nil, nil, "git", "repack", "-adfq")
}

// BenchmarkStats runs `x7 stats` and `git log --numstat` by turns, and fails past 1.3 times or 100 MB.
// Every commit has a trailer, which is the most work.
func BenchmarkStats(b *testing.B) {
	repo := newBenchRepo(b)
	run := repo.run
	compare := func(b *testing.B) {
		var git, x7, gitCPU, x7CPU time.Duration
		var peak int64
		for b.Loop() {
			took, state := run(nil, nil, "git", "log", "--numstat")
			git, gitCPU = git+took, gitCPU+state.UserTime()+state.SystemTime()
			var out strings.Builder
			took, state = run(nil, &out, binary, "stats", "--json")
			x7, x7CPU, peak = x7+took, x7CPU+state.UserTime()+state.SystemTime(), max(peak, state.SysUsage().(*syscall.Rusage).Maxrss)
			var got runtime.Figures
			if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got.Commits != benchCommits || got.AI != 3*benchCommits {
				b.Fatalf("stats gave %+v (%v)", got, err)
			}
		}
		ratio, megabytes := float64(x7)/float64(git), float64(peak)/1024
		b.ReportMetric(float64(x7)/float64(b.N), "ns/op")
		b.ReportMetric(ratio, "x-git-log")
		b.ReportMetric(float64(x7CPU)/float64(gitCPU), "x-git-cpu")
		b.ReportMetric(megabytes, "peak-MB")
		if ratio > 1.3 || megabytes >= 100 {
			b.Errorf("stats took %.2f times git log, and %.0f MB", ratio, megabytes)
		}
	}
	b.Run("trailers", compare)

	repo.feed(writeBenchNotes)
	if err := os.WriteFile(filepath.Join(repo.dir, "..", "x7.yaml"), []byte("repos: [repo]\neditors: []\n"), 0o644); err != nil {
		b.Fatal(err)
	}
	run(nil, nil, binary, "apply", "-f", "../x7.yaml")
	run(nil, nil, binary, "prompt-submit")
	b.Run("notes-and-records", compare)
}

// writeBenchHistory rewrites ten lines in three of 500 files of 200 lines, in each commit.
func writeBenchHistory(w io.Writer) {
	random := rand.New(rand.NewPCG(1, 2))
	versions := make([][200]int, 500) // the commit that last changed each line
	for n := 1; n <= benchCommits; n++ {
		message := fmt.Sprintf("Change %d\n\nx7-ai-lines: 3\n", n)
		fmt.Fprintf(w, "commit refs/heads/main\nmark :%d\ncommitter Dev %d <dev@example.invalid> %d +0000\ndata %d\n%s", n, n%20, 1_700_000_000+n*3600, len(message), message)
		for _, file := range []int{n % 500, random.IntN(500), random.IntN(500)} {
			for line, first := 0, random.IntN(190); line < 10; line++ {
				versions[file][first+line] = n
			}
			var text strings.Builder
			for line, version := range versions[file] {
				fmt.Fprintf(&text, "\tvalue_%d_%d = compute(\"item\", %d)\n", file, line, version)
			}
			fmt.Fprintf(w, "M 100644 inline src/%d/%d.go\ndata %d\n%s", file%25, file, text.Len(), text.String())
		}
	}
}

func writeBenchNotes(w io.Writer) {
	fmt.Fprint(w, "commit refs/notes/ai\ncommitter Dev <dev@example.invalid> 1700000000 +0000\ndata 0\n")
	for n := 1; n <= benchCommits; n++ {
		note := fmt.Sprintf(`src/%d/%d.go
  s_%014x::t_00000000000000 1-3
---
{"schema_version": "authorship/3.0.0", "prompts": {}, "sessions": {"s_%014[3]x": {"agent_id": {"tool": "codex", "id": "one", "model": "model-1"}}}}
`, n%25, n%500, n)
		fmt.Fprintf(w, "N inline :%d\ndata %d\n%s", n, len(note), note)
	}
}

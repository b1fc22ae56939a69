//go:build linux

package main

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/x7-code-line/x7/runtime"
)

// BenchmarkSurvival runs `x7 survival` by turns with `git blame -w -M -C` of each file that the range
// touched, and fails past 1.5 times or 200 MB.
func BenchmarkSurvival(b *testing.B) {
	repo := newBenchRepo(b)
	repo.feed(writeBenchNotes)
	repo.run(nil, nil, "git", "tag", "old", "HEAD~9000")
	for _, sample := range []struct{ name, span string }{
		{"one-old-commit", "old~1..old"}, {"ten-old-commits", "old~10..old"},
		{"the-last-ten", "HEAD~10..HEAD"}, {"all", "HEAD"},
	} {
		var names strings.Builder
		repo.run(nil, &names, "git", "log", "--name-only", "--format=", sample.span)
		files := slices.Compact(slices.Sorted(strings.FieldsSeq(names.String())))
		b.Run(sample.name, func(b *testing.B) {
			var git, x7, gitCPU, x7CPU time.Duration
			var peak int64
			for b.Loop() {
				for _, file := range files {
					took, state := repo.run(nil, nil, "git", "blame", "-w", "-M", "-C", "HEAD", "--", file)
					git += took
					gitCPU += state.UserTime() + state.SystemTime()
				}
				var out strings.Builder
				took, state := repo.run(nil, &out, binary, "survival", "--json", sample.span)
				x7 += took
				x7CPU += state.UserTime() + state.SystemTime()
				peak = max(peak, state.SysUsage().(*syscall.Rusage).Maxrss)
				var got runtime.SurvivalResult
				if err := json.Unmarshal([]byte(out.String()), &got); err != nil || got.Agent.Added == 0 || got.Human.Added == 0 {
					b.Fatalf("survival gave %+v (%v)", got, err)
				}
			}
			ratio, megabytes := float64(x7)/float64(git), float64(peak)/1024
			b.ReportMetric(float64(x7)/float64(b.N), "ns/op")
			b.ReportMetric(ratio, "x-git-blame")
			b.ReportMetric(float64(x7CPU)/float64(gitCPU), "x-git-cpu")
			b.ReportMetric(float64(x7CPU)/float64(x7), "cores")
			b.ReportMetric(megabytes, "peak-MB")
			if ratio > 1.5 || megabytes >= 200 {
				b.Errorf("survival took %.2f times git blame on %.1f cores, and %.0f MB", ratio, float64(x7CPU)/float64(x7), megabytes)
			}
		})
	}
}

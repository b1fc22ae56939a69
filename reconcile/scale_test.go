package reconcile

import (
	"fmt"
	"os"
	"testing"
)

// fleet makes a base above n repositories, each with a settings file of its own.
func (r rig) fleet(n int) {
	r.repository("model")
	r.put("model/.claude/settings.json", userSettings)
	for i := range n {
		r.must(os.CopyFS(r.path(fmt.Sprint("work/r", i)), os.DirFS(r.path("model"))))
	}
	r.put("work/x7.yaml", "repos: [r*]\neditors:\n  claude: {scope: repos}\n  codex: {scope: repos}\n")
}

// BenchmarkRepositories reports the cost of each repository, which should not grow with their
// number. Compare a run under `taskset -c 0` to see the cores used: -cpu does not limit git.
func BenchmarkRepositories(b *testing.B) {
	for _, n := range []int{50, 500} {
		r := newRig(b)
		r.fleet(n)
		measure := func(name string, untimed, work func(rig)) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				r := rig{b, r.root}
				for b.Loop() {
					b.StopTimer()
					untimed(r)
					b.StartTimer()
					work(r)
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/repo")
			})
		}
		apply := func(r rig) { r.apply(r.options("work")) }
		destroy := func(r rig) { r.apply(r.destroying("work")) }
		plan := func(r rig) {
			_, err := NewPlan(r.options("work"))
			r.must(err)
		}
		measure("plan", destroy, plan)
		measure("apply", destroy, apply)
		measure("no-op-plan", apply, plan)
	}
}

func TestProgressCountsEachStretchToItsEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.fleet(5)
	options, last := r.options("work"), 0
	var totals []int
	options.Progress = func(done, total int) {
		if done != last+1 {
			t.Errorf("%d of %d follows %d", done, total, last)
		}
		if last = done; done == total {
			totals, last = append(totals, total), 0
		}
	}
	plan := r.apply(options)
	if got, want := fmt.Sprint(totals), fmt.Sprint([]int{15, len(plan.Changes)}); got != want {
		t.Errorf("the stretches were %s, want files and repositories, then writes: %s", got, want)
	}
}

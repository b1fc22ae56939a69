package reconcile

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/x7-code-line/x7/reconcile/internal/journal"
)

// crashStory is an apply to be broken at each of its failure points.
type crashStory struct {
	before  func(rig) // after rig.project
	options func(rig) PlanOptions
}

func crashStories() map[string]crashStory {
	applying := func(r rig) PlanOptions { return r.options("repo") }
	copying := func(r rig) PlanOptions {
		options := r.options("repo")
		options.Executable = r.path(goRunBinary)
		return options
	}
	return map[string]crashStory{
		"first": {func(rig) {}, applying},
		"change": {func(r rig) {
			r.putProgram(goRunBinary, "old")
			r.apply(copying(r))
			r.putProgram(goRunBinary, "new")
			r.put("repo/x7.yaml", "editors: [claude, codex]\n")
		}, copying},
		"purge": {func(r rig) { r.apply(applying(r)) }, func(r rig) PlanOptions {
			options := r.destroying("repo")
			options.Purge = true
			return options
		}},
		"damaged": {func(r rig) {
			r.apply(applying(r))
			r.put("repo/.git/x7-code-line/state.db", "not a database")
		}, applying},
	}
}

// breakage names the Nth passing of a point. On the way back, counting starts when a commit that
// is made to fail has been reached.
type breakage struct {
	Point journal.Point
	N     int
	Back  bool
}

var errInjected = errors.New("injected fault")

// watch returns a fault function that tells see about each passing.
func watch(back bool, see func(breakage) error) func(journal.Point, string) error {
	var mu sync.Mutex
	passed, waiting := map[journal.Point]int{}, back
	return func(point journal.Point, _ string) error {
		mu.Lock()
		defer mu.Unlock()
		if waiting {
			if waiting = point != journal.Commit; waiting {
				return nil
			}
			return errInjected
		}
		passed[point]++
		return see(breakage{point, passed[point], back})
	}
}

func (b breakage) fault(strike func() error) func(journal.Point, string) error {
	return watch(b.Back, func(now breakage) error {
		if now == b {
			return strike()
		}
		return nil
	})
}

// rehearse returns the breakages worth trying: every step that changes a user's file, and the first
// and last passing of each other point.
func (s crashStory) rehearse(t *testing.T, back bool) (r rig, breakages []breakage) {
	r = s.stage(t)
	last := map[journal.Point]int{}
	options := s.options(r)
	options.fault = watch(back, func(b breakage) error {
		breakages, last[b.Point] = append(breakages, b), b.N
		return nil
	})
	if _, err := Apply(options); (err != nil) != back {
		t.Fatalf("the rehearsal gave %v", err)
	}
	return r, slices.DeleteFunc(breakages, func(b breakage) bool {
		every := !back && (b.Point == journal.Rename || b.Point == journal.Remove)
		return !every && b.N != last[b.Point] && (b.N > 1 || back)
	})
}

func (s crashStory) stage(t *testing.T) rig {
	r := newRig(t)
	r.project()
	s.before(r)
	return r
}

func TestEveryFailurePoint(t *testing.T) {
	t.Parallel()
	tried := map[journal.Point]bool{}
	for name, story := range crashStories() {
		finished, forward := story.rehearse(t, false)
		_, back := story.rehearse(t, true)
		after := finished.tree()
		for _, b := range append(forward, back...) {
			tried[b.Point] = true
			for way, breakIt := range map[string]func(rig, string, breakage, map[string]string){"fail": failAt, "kill": killAt} {
				t.Run(fmt.Sprintf("%s/%s/%+v", name, way, b), func(t *testing.T) {
					t.Parallel()
					r := story.stage(t)
					breakIt(r, name, b, after)
					r.apply(story.options(r))
					r.wantTree("after the next run", after)
					r.wantConverged(story.options(r))
					if name != "damaged" {
						r.apply(r.destroying("repo"))
						if r.read("repo/.claude/settings.json") != userSettings || r.read("repo/.git/hooks/commit-msg") != userHook {
							t.Error("destroy did not restore the user's files")
						}
					}
				})
			}
		}
	}
	source, err := os.ReadFile("internal/journal/point.go")
	if err != nil {
		t.Fatal(err)
	}
	named := map[journal.Point]bool{}
	for _, match := range regexp.MustCompile(`Point = "(.*)"`).FindAllStringSubmatch(string(source), -1) {
		named[journal.Point(match[1])] = true
	}
	if runtime.GOOS == "windows" {
		delete(named, journal.Link) // the launcher is a copy
	}
	if !maps.Equal(named, tried) {
		t.Errorf("the journal names %v, and the stories reach %v", named, tried)
	}
}

func failAt(r rig, story string, b breakage, after map[string]string) {
	before, struck := r.tree(), false
	options := crashStories()[story].options(r)
	options.fault = b.fault(func() error { struck = true; return errInjected })
	_, err := Apply(options)
	pastCommit := !b.Back && (b.Point == journal.Tidy || b.Point == journal.End || b.Point == journal.RemoveFolder && err == nil)
	switch {
	case !struck:
		r.Fatal("the point was not reached")
	case !pastCommit && !errors.Is(err, errInjected):
		r.Fatalf("got %v, want the injected fault", err)
	case b.Back || pastCommit || b.Point == journal.Purge:
		r.wantWhole(before, after)
	default:
		r.wantTree("after a rollback", before)
	}
}

const victimVar = "X7_TEST_VICTIM"

func killAt(r rig, story string, b breakage, after map[string]string) {
	before := r.tree()
	out, err := runVictim(r, story, b)
	if err == nil || out != "dying\n" {
		r.Fatalf("the process was not killed: %v\n%s", err, out)
	}
	r.wantWhole(before, after)
}

func runVictim(r rig, story string, b breakage) (string, error) {
	self, err := os.Executable()
	r.must(err)
	cmd := exec.Command(self, "-test.run=^TestVictim$")
	cmd.Env = append(r.machine().Env, fmt.Sprintf("%s=%s %s %d %t %q", victimVar, story, b.Point, b.N, b.Back, r.root))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// TestVictim is the process that runVictim starts.
func TestVictim(t *testing.T) {
	r, story, b := rig{TB: t}, "", breakage{}
	if _, err := fmt.Sscanf(os.Getenv(victimVar), "%s %s %d %t %q", &story, &b.Point, &b.N, &b.Back, &r.root); err != nil {
		t.Skip("runs only as a child of another test")
	}
	options := crashStories()[story].options(r)
	options.fault = b.fault(func() error {
		fmt.Println("dying")
		self, err := os.FindProcess(os.Getpid())
		r.must(err)
		r.must(self.Kill())
		select {}
	})
	r.apply(options)
}

// wantWhole demands that each file is as it was, or as it is to be. A copied launcher may be
// between its two renames.
func (r rig) wantWhole(before, after map[string]string) {
	r.Helper()
	now := r.tree()
	for _, tree := range []map[string]string{before, after} {
		for name := range tree {
			if got := now[name]; got != before[name] && got != after[name] && (got != "" || !strings.HasPrefix(name, "home/.x7/bin/")) {
				r.Fatalf("%s is neither old nor new: %q", name, got)
			}
		}
	}
}

func TestPlanTellsOfAKilledApplyAndRepairsNothing(t *testing.T) {
	t.Parallel()
	r := crashStories()["first"].stage(t)
	_, _ = runVictim(r, "first", breakage{Point: journal.Commit, N: 1})
	halfDone := r.tree()
	plan, err := NewPlan(r.options("repo"))
	r.must(err)
	r.wantWarning(plan, "was interrupted")
	r.wantTree("after a plan", halfDone)
	r.wantWarning(r.apply(r.options("repo")), "has been taken back")
}

func TestRecoveryKeepsAnEditMadeAfterTheKill(t *testing.T) {
	t.Parallel()
	r := crashStories()["first"].stage(t)
	_, _ = runVictim(r, "first", breakage{Point: journal.Commit, N: 1})
	r.put("repo/.claude/settings.json", strings.Replace(r.read("repo/.claude/settings.json"), "opus", "haiku", 1))
	r.wantWarning(r.apply(r.destroying("repo")), "settings.json, edited since")
	if got, want := r.read("repo/.claude/settings.json"), strings.Replace(userSettings, "opus", "haiku", 1); got != want {
		t.Errorf("got %q, want the edit and none of x7's hooks", got)
	}
}

func TestAKilledBaseIsTakenBackBeforeAnotherBuildsOnIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, base := range []string{"repo", "other"} {
		r.repository(base)
		r.put(base+"/x7.yaml", "editors:\n  claude: {scope: user}\n")
	}
	_, _ = runVictim(r, "first", breakage{Point: journal.Commit, N: 1})
	r.wantWarning(r.apply(r.options("other")), "was interrupted")
	r.apply(r.destroying("repo"))
	r.wantConverged(r.options("other"))
}

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/x7-code-line/x7/schemas"
)

func TestFleet(t *testing.T)                 { runScripts(t, "fleet", fleetVerbs()) }
func TestNewClonesUnderEachGit(t *testing.T) { runScripts(t, "fleet/git", fleetVerbs()) }

func fleetVerbs() map[string]func(*testscript.TestScript, bool, []string) {
	verbs := countingVerbs()
	maps.Copy(verbs, applyVerbs())
	// joined waits until the repository here has joined. On a busy machine that can outlast the hook that began it.
	verbs["joined"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			markers, _ := filepath.Glob(ts.MkAbs(".git/x7-joined-*"))
			claims, _ := filepath.Glob(ts.MkAbs(".git/x7-joined-*.pending"))
			if len(markers) > 0 && len(claims) == 0 {
				return
			}
		}
		ts.Fatalf("the repository has not joined")
	}
	return verbs
}

// BenchmarkGlob times a prompt's hook on two machines, with 1 and with 500 repositories under a glob. The
// machines take turns, so that both meet the same noise. It also times a new clone's first hook.
func BenchmarkGlob(b *testing.B) {
	c := &course{b: b, samples: map[string][]time.Duration{}}
	machines := map[string]*workplace{"1": withGlob(b, 1), "500": withGlob(b, 500)}
	processor := map[string]time.Duration{}
	prompt := func(step string, machine *workplace, folder string) {
		there := *machine
		there.dir = filepath.Join(machine.dir, folder)
		c.workplace = &there
		hook := there.hookCommand(schemas.Prompt, toolCall{})
		c.time(step, hook)
		processor[step] += hook.ProcessState.UserTime() + hook.ProcessState.SystemTime()
	}
	for b.Loop() {
		for size, machine := range machines {
			prompt("inside-"+size, machine, "../work/service-0")
			prompt("outside-"+size, machine, ".")
		}
	}
	for size, machine := range machines {
		for i := range 5 {
			clone := fmt.Sprint("../work/new-", i)
			machine.git("init", "-q", clone)
			prompt("first-"+size, machine, clone)
			if machine.read(clone+"/.git/hooks/commit-msg") == "" {
				b.Errorf("%s has not joined within its first hook", clone)
			}
		}
	}
	c.report()
	for _, place := range []string{"inside", "outside"} {
		b.ReportMetric(c.median(place+"-500")/c.median(place+"-1"), place+"-ratio")
		b.ReportMetric(processor[place+"-500"].Seconds()/processor[place+"-1"].Seconds(), place+"-cpu-ratio")
	}
}

// withGlob returns a workplace whose own repository lies outside a glob that covers so many others.
func withGlob(b *testing.B, repos int) *workplace {
	w := newWorkplace(b)
	w.git("init", "-q", "--template=", "../empty")
	for i := range repos {
		w.check(os.CopyFS(filepath.Join(w.dir, fmt.Sprint("../work/service-", i)), os.DirFS(filepath.Join(w.dir, "../empty"))))
	}
	w.write("../home/.config/x7/x7.yaml", "repos: ['~/../work/*']\neditors: {claude: {scope: user}}\n")
	w.run(binary, "apply")
	if counted := strings.Count(w.read("../home/.config/x7/.x7-code-line/projects.json"), "gitDir"); counted != repos {
		b.Fatalf("%d repositories are counted, want %d", counted, repos)
	}
	return w
}

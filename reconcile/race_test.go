package reconcile

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/x7-code-line/x7/reconcile/internal/applier"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
)

// racing has an editor act each time that x7 is about to pass a point for a file.
func (r rig) racing(options PlanOptions, point journal.Point, name string, act func()) PlanOptions {
	options.fault = func(now journal.Point, path string) error {
		if now == point && path == r.path(name) {
			act()
		}
		return nil
	}
	return options
}

func TestAnEditorsWriteIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	const edit = "{\"theirs\": true}\n"
	for _, name := range []string{"repo/.claude/settings.json", "repo/.cursor/hooks.json"} { // updated, and created
		r := newRig(t)
		r.project()
		done := false
		r.apply(r.racing(r.options("repo"), journal.Rename, name, func() {
			if !done {
				r.put(name, edit)
			}
			done = true
		}))
		r.wantConverged(r.options("repo"))
		r.apply(r.destroying("repo"))
		if got := r.read(name); got != edit {
			t.Errorf("%s is %q, want the editor's text", name, got)
		}
	}
}

func TestApplyGivesUpOnAFileThatKeepsChanging(t *testing.T) {
	t.Parallel()
	const name = "repo/.claude/settings.json"
	r := newRig(t)
	r.project()
	want, writes := r.tree(), 0
	_, err := Apply(r.racing(r.options("repo"), journal.Rename, name, func() {
		writes++
		r.put(name, fmt.Sprintf(`{"n": %d}`, writes))
	}))
	if r.wantError(err, "keeps writing"); !errors.Is(err, ErrStale) {
		t.Errorf("%v is not ErrStale", err)
	}
	want[name] = strings.Replace(want[name], userSettings, fmt.Sprintf(`{"n": %d}`, applier.Attempts), 1)
	r.wantTree("after giving up", want)
}

func TestDestroyKeepsAFileThatIsWrittenAsItIsDeleted(t *testing.T) {
	t.Parallel()
	const name = "repo/.cursor/hooks.json"
	r := newRig(t)
	r.project()
	r.apply(r.options("repo"))
	r.apply(r.racing(r.destroying("repo"), journal.Remove, name, func() { r.put(name, `{"theirs": true}`) }))
	if got := r.read(name); got != `{"theirs": true}` {
		t.Errorf("got %q", got)
	}
}

func TestAChmodSinceThePlanStays(t *testing.T) {
	t.Parallel()
	const name = "repo/.claude/settings.json"
	r := newRig(t)
	r.project()
	plan, err := NewPlan(r.options("repo"))
	r.must(err)
	r.must(os.Chmod(r.path(name), 0o600))
	before, _, _ := strings.Cut(r.tree()[name], " ")
	r.must(plan.Apply(ApplyOptions{Machine: r.machine()}))
	if after, _, _ := strings.Cut(r.tree()[name], " "); after != before {
		t.Errorf("the mode is %s, want %s", after, before)
	}
}

func TestBasesThatApplyAtOnceShareAFile(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.put("home/.claude/settings.json", userSettings)
	var applies, destroys []PlanOptions
	for i := range 6 {
		base := fmt.Sprint("base", i)
		r.put(base+"/x7.yaml", fmt.Sprintf("repos: []\neditors:\n  claude: {scope: user}\nhooks:\n  h: {events: [stop], run: tool%d}\n", i))
		applies, destroys = append(applies, r.options(base)), append(destroys, r.destroying(base))
	}
	for _, round := range [][]PlanOptions{applies, destroys} {
		var group errgroup.Group
		for _, options := range round {
			group.Go(func() error { _, err := Apply(options); return err })
		}
		r.must(group.Wait())
		for _, options := range round {
			r.wantConverged(options)
		}
	}
	if got := r.read("home/.claude/settings.json"); got != userSettings {
		t.Errorf("got %q", got)
	}
}

package reconcile

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

func TestOptionsThatDoNotFitAreNamed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	m, state := r.machine(), &desired.State{Base: r.root}
	for want, options := range map[string]PlanOptions{
		"no home folder":       {State: state},
		"no State":             {Machine: m, Base: r.root},
		"needs Destroy":        {Machine: m, State: state, Purge: true},
		"exclude each other":   {Machine: m, State: state, Undo: true, Destroy: true},
		"TrackedOnly excludes": {Machine: m, State: state, TrackedOnly: true, Destroy: true},
		"cannot be applied":    {Machine: m, State: state, TrackedOnly: true},
	} {
		_, err := Apply(options)
		r.wantError(err, want)
	}
	r.wantError(new(Plan).Apply(ApplyOptions{Machine: m}), "the plan is empty")
	r.wantError(new(Plan).Save(r.path("plan")), "can be saved")
}

func TestDiffDescribesWhatItCannotShow(t *testing.T) {
	t.Parallel()
	file := func(mode os.FileMode, text string) journal.Version {
		return journal.Version{Entry: entry.Entry{Kind: entry.File, Mode: mode, Data: []byte(text)}}
	}
	for want, step := range map[string]journal.Step{
		"old mode 0644\nnew mode 0755\n": {Before: file(0o644, "a"), After: file(0o755, "a")},
		"+(a link to /bin/x7)\n":         {After: journal.Version{Entry: entry.Entry{Kind: entry.Link, Target: "/bin/x7"}}},
		"-(2 bytes that are not text)\n": {Before: file(0, "a\x00")},
		"--- /dev/null\n+++ /empty\n":    {Path: "/empty", After: file(0, "")},
		`+++ "/a\n+b"`:                   {Path: "/a\n+b", After: file(0, "x\n")},
	} {
		if got := changeOf(step).Diff(); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

// Whatever two bases that share files go through, neither disturbs the other, and together they leave no trace.
func TestAnyHistoryEndsWhereItBegan(t *testing.T) {
	t.Parallel()
	configs := rapid.Custom(func(t *rapid.T) string {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
		return fmt.Sprintf("repos: %s\neditors: {claude: {scope: %s}, %s: {scope: %s}}\nhooks:\n  h: {events: [%s], run: %s}\n",
			pick("[]", "[.]"), pick("user", "base"), pick("cursor", "gemini"), pick("user", "base"),
			pick("stop", "prompt, stop"), pick("lint", "test"))
	})
	for seed := range 12 {
		r := newRig(t)
		r.put("home/.claude/settings.json", userSettings)
		bases := []string{"a", "b"}
		for _, base := range bases {
			r.repository(base)
			r.put(base+"/x7.yaml", "")
		}
		pristine, applied := r.tree(), map[string]PlanOptions{}
		for turn := range 6 {
			base := rapid.SampledFrom(bases).Example(seed*100 + turn)
			r.put(base+"/x7.yaml", configs.Example(seed*100+turn))
			before, options := r.tree(), r.options(base)
			changed := len(r.apply(options).Changes) > 0
			if changed && applied[base].State != nil && turn%3 == 0 {
				r.apply(PlanOptions{Machine: r.machine(), Base: r.path(base), Undo: true, Executable: options.Executable})
				r.wantTree(fmt.Sprint("seed ", seed, ", after undo"), before)
				r.apply(options)
			}
			applied[base] = options
			for _, options := range applied {
				r.wantConverged(options)
			}
		}
		for i := range bases {
			base := bases[(i+seed)%2]
			options := r.destroying(base)
			options.Purge = true
			r.apply(options)
			r.put(base+"/"+schemas.ConfigFile, "")
		}
		r.wantTree(fmt.Sprint("seed ", seed), pristine)
	}
}

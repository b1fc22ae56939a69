package reconcile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/diagnosis"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/trial"
	"github.com/x7-code-line/x7/schemas"
)

// TrialOptions picks one hook, and says how to run it.
type TrialOptions struct {
	Machine schemas.Machine // its Dir is where the editor would start
	// Event is an editor's own name for it, or else a portable one. It or Hook must be set.
	Event string
	// Hook, Editor and File narrow the choice, as FoundHook has them. File may be relative to Machine.Dir.
	Hook, Editor, File string

	Payload       []byte        // JSON; nil for a sample
	Timeout       time.Duration // 0 for the hook's own
	IgnoreMatcher bool
	// Starting, if set, is told of the hook just before it runs.
	Starting func(FoundHook)
}

// Trial is what came of running one hook.
type Trial struct {
	Hook    FoundHook       `json:"hook"`
	Payload json.RawMessage `json:"payload"`
	Match   string          `json:"match"` // match, no-match or uncertain
	// Outcome is a schemas.Verdict; or not-run, because of the matcher; or no-effect, for an async hook's decision.
	Outcome string   `json:"outcome"`
	Reason  string   `json:"reason"`
	Notes   []string `json:"notes"`

	Shell        string `json:"shell"`
	Dir          string `json:"cwd"`
	Status       *int   `json:"exit_code"` // nil if it was not run, or did not exit by itself
	TimedOut     bool   `json:"timed_out"`
	Milliseconds int64  `json:"duration_ms"`
	Stdout       string `json:"stdout"`
	Stderr       string `json:"stderr"`

	// Findings are those of Diagnose that concern the hook: it runs here even if its editor would skip it.
	Findings []Finding `json:"findings"`
}

// TryHook runs exactly one hook, as its editor would, with whatever effects that hook has. A hook
// that fails is an Outcome. An error means that none was run, or that ctx has ended it.
func TryHook(ctx context.Context, options TrialOptions) (*Trial, error) {
	c, err := options.choose()
	if err != nil {
		return nil, err
	}
	t := &Trial{Hook: foundHook(c.hook), Findings: []Finding{}}
	result, err := trial.Try(ctx, c.hook, trial.Request{
		Payload: options.Payload, Timeout: options.Timeout, IgnoreMatcher: options.IgnoreMatcher,
		Starting: func() {
			if options.Starting != nil {
				options.Starting(t.Hook)
			}
		},
	})
	if err != nil {
		return nil, err
	}
	t.Payload, t.Match, t.Outcome = json.RawMessage(result.Payload), string(result.Match), string(result.Outcome)
	t.Reason, t.Notes = result.Reason, append([]string{}, result.Notes...)
	if run := result.Run; run != nil {
		t.Shell, t.Dir, t.Stdout, t.Stderr = run.Shell, run.Dir, run.Stdout, run.Stderr
		t.TimedOut, t.Milliseconds = run.TimedOut, run.Duration.Milliseconds()
		if run.Status >= 0 {
			t.Status = &run.Status
		}
	}
	for _, f := range c.survey.Report.Findings {
		if (f.Hook == t.Hook.ID && f.File == t.Hook.File) || (f.Hook == "" && f.Code == t.Hook.StoppedBy) {
			t.Findings = append(t.Findings, Finding(f))
		}
	}
	return t, nil
}

type candidate struct {
	survey *survey.Survey
	hook   *survey.Hook
}

func (o TrialOptions) choose() (candidate, error) {
	editors, err := doctorEditors(o.Machine, strings.ToLower(o.Editor), finding.Git)
	switch {
	case err != nil:
		return candidate{}, err
	case len(editors) == 0 || slices.Contains(schemas.GitHookNames(), o.Event):
		return candidate{}, errors.New("git runs its own hooks for a test: use `git hook run NAME`")
	case o.Event == "" && o.Hook == "":
		return candidate{}, errors.New("name the event with --event")
	}
	var all []candidate
	for _, editor := range editors {
		s := diagnosis.Examine(o.Machine, editor)
		for _, h := range s.Hooks {
			all = append(all, candidate{s, h})
		}
	}
	keep := func(from []candidate, test func(candidate) bool) []candidate {
		return slices.DeleteFunc(slices.Clone(from), func(c candidate) bool { return !test(c) })
	}
	named := keep(all, func(c candidate) bool { return (o.Hook == "" || c.hook.ID == o.Hook) && o.inFile(c.hook) })
	fitting := keep(named, func(c candidate) bool { return o.Event == "" || c.hook.Event == o.Event })
	if len(fitting) == 0 {
		fitting = keep(named, func(c candidate) bool {
			return string(c.hook.Workspace.Editor.Events.PortableName(c.hook.Event)) == o.Event
		})
	}
	runnable := keep(fitting, func(c candidate) bool {
		return c.hook.Type == survey.CommandType && strings.TrimSpace(c.hook.Command) != ""
	})
	switch {
	case len(runnable) == 1:
		return runnable[0], nil
	case len(runnable) > 1:
		return candidate{}, fmt.Errorf("%d hooks fit, and only one is ever run. Choose with:%s", len(runnable), listed(runnable))
	case len(fitting) > 0:
		return candidate{}, fmt.Errorf("only a handler with a command can be run, and these have none:%s", listed(fitting))
	case len(all) > 0:
		return candidate{}, fmt.Errorf("no hook fits. There are:%s", listed(all))
	}
	return candidate{}, fmt.Errorf("no hook loads in %s: `x7 doctor` may say why", o.Machine.Dir)
}

func (o TrialOptions) inFile(h *survey.Hook) bool {
	file := o.File
	if !filepath.IsAbs(file) {
		file = filepath.Join(o.Machine.Dir, file)
	}
	return o.File == "" || schemas.RealPath(file) == schemas.RealPath(h.Source.Path)
}

func listed(candidates []candidate) string {
	var out strings.Builder
	for _, c := range candidates {
		fmt.Fprintf(&out, "\n  --hook %s --editor %s --file %s", c.hook.ID, c.hook.Workspace.Editor.Name, c.hook.Source.Path)
	}
	return out.String()
}

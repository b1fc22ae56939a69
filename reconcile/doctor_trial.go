package reconcile

import (
	"cmp"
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
	// Hook may also be a name from x7.yaml.
	Hook, Editor, File string

	// Command and Path are for TryPortableHook: a shell command to try, or else a file to write.
	Command, Path string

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
	Outcome string `json:"outcome"`
	Reason  string `json:"reason"`
	// Fault says why a portable hook's script has failed. With onError: deny, the Outcome is a denial even so.
	Fault string   `json:"fault,omitempty"`
	Notes []string `json:"notes"`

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
	if options.Command != "" || options.Path != "" {
		return nil, errors.New("--command and --path are for a portable hook, named as in x7.yaml: give this one a --payload")
	}
	result, err := trial.Try(ctx, c.hook, options.request(c))
	if err != nil {
		return nil, err
	}
	return c.trialOf(result), nil
}

func (o TrialOptions) request(c candidate) trial.Request {
	return trial.Request{
		Payload: o.Payload, Timeout: o.Timeout, IgnoreMatcher: o.IgnoreMatcher,
		Starting: func() {
			if o.Starting != nil {
				o.Starting(foundHook(c.hook))
			}
		},
	}
}

func (c candidate) trialOf(result trial.Result) *Trial {
	t := &Trial{Hook: foundHook(c.hook), Findings: []Finding{}}
	t.Payload, t.Match, t.Outcome = json.RawMessage(cmp.Or(result.Payload, "null")), string(result.Match), string(result.Outcome)
	t.Reason, t.Fault, t.Notes = result.Reason, result.Fault, append([]string{}, result.Notes...)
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
	return t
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
	declared, err := trial.FindDeclared(o.Machine, o.Hook)
	if err != nil {
		return candidate{}, err
	}
	named := keep(all, func(c candidate) bool {
		return (o.Hook == "" || c.hook.ID == o.Hook || declared.Installed(c.hook)) && o.inFile(c.hook)
	})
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
	case declared != nil && len(named) == 0:
		return candidate{}, fmt.Errorf("no editor has the hook %q here as x7.yaml declares it: run `x7 apply`", o.Hook)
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

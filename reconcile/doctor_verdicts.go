package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/diagnosis"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/trial"
	"github.com/x7-code-line/x7/schemas"
)

// ErrNotPortable means that TrialOptions.Hook is not the name of a portable hook in x7.yaml.
var ErrNotPortable = errors.New("x7.yaml has no portable hook of that name")

// Verdicts is what came of running a portable hook for each of its editors and events.
type Verdicts struct {
	Hook     string    `json:"hook"`
	Verdicts []Verdict `json:"verdicts"`
}

// Verdict is one editor's Trial on one event. Where the editor does not have the hook, only Outcome and Reason are set.
type Verdict struct {
	Editor  string `json:"editor"`
	Event   string `json:"event"`   // Event is x7's name for it.
	Subject string `json:"subject"` // Subject is the tool call that was tried, or "" on other events.
	*Trial
}

// TryPortableHook runs the portable hook that options.Hook names once for each editor and event, as
// TryHook would. options.Payload is in Claude Code's form, unless it is valid for options.Editor.
func TryPortableHook(ctx context.Context, options TrialOptions) (*Verdicts, error) {
	declared, err := trial.FindDeclared(options.Machine, options.Hook)
	if err != nil {
		return nil, err
	}
	if declared == nil || declared.Portable == nil {
		return nil, ErrNotPortable
	}
	editors := slices.DeleteFunc(declared.Editors, func(editor *schemas.Editor) bool {
		return options.Editor != "" && !strings.EqualFold(editor.Name, options.Editor)
	})
	if len(editors) == 0 {
		return nil, fmt.Errorf("the hook %q is not declared for the editor %q", declared.Name, options.Editor)
	}
	wish := trial.Wish{Payload: options.Payload, Command: options.Command, Path: options.Path}
	scenes, err := trial.Scenes(declared.Hook, options.Event, wish, options.Machine.Dir, editors)
	if err != nil {
		return nil, err
	}
	verdicts := &Verdicts{Hook: declared.Name}
	for _, scene := range scenes {
		for _, editor := range editors {
			t, err := options.tryScene(ctx, declared, editor, scene)
			if err != nil {
				return nil, err
			}
			verdicts.Verdicts = append(verdicts.Verdicts, Verdict{Editor: editor.Name, Event: string(scene.Event), Subject: scene.Subject(), Trial: t})
		}
	}
	return verdicts, nil
}

func (o TrialOptions) tryScene(ctx context.Context, declared *trial.Declared, editor *schemas.Editor, scene trial.Scene) (*Trial, error) {
	without := func(outcome schemas.Verdict, reason string) *Trial {
		return &Trial{Outcome: string(outcome), Reason: reason, Notes: []string{}, Findings: []Finding{}}
	}
	events := editor.Events.Portable[scene.Event]
	if len(events) == 0 {
		return without(trial.NotRun, "it has no such event"), nil
	}
	s := diagnosis.Examine(o.Machine, editor)
	i := slices.IndexFunc(s.Hooks, func(h *survey.Hook) bool { return h.Event == events[0] && declared.Installed(h) })
	if i < 0 {
		return without(schemas.Failure, "it does not load the hook here as x7.yaml declares it: run `x7 apply`, or see `x7 doctor`"), nil
	}
	c := candidate{s, s.Hooks[i]}
	request := o.request(c)
	if o.Editor == "" || o.Payload == nil || !trial.IsNative(c.hook, o.Payload) {
		request.Payload, request.Scene = nil, &scene
	}
	result, err := trial.Try(ctx, c.hook, request)
	if err != nil {
		return nil, err
	}
	return c.trialOf(result), nil
}

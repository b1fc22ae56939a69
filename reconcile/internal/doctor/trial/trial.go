// Package trial runs one hook as its editor would, and says what the editor would make of it.
//
// It starts that one command and writes no file. Nothing that it returns holds the environment.
package trial

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/matcher"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// The outcomes that are no editor's verdict.
const (
	NotRun   schemas.Verdict = "not-run"   // the matcher does not surely select the payload
	NoEffect schemas.Verdict = "no-effect" // an async hook has decided something, too late
)

// Request says how to try a hook.
type Request struct {
	Payload       []byte        // nil for a sample
	Scene         *Scene        // in place of Payload, for a portable hook
	Timeout       time.Duration // 0 for the editor's
	IgnoreMatcher bool
	Starting      func() // called just before the command starts
}

// Result is what came of a trial.
type Result struct {
	Payload string
	Match   matcher.Result
	Outcome schemas.Verdict
	Reason  string // the hook's own words for a decision, or the cause of a failure
	// Fault says why a portable hook's script has failed. With onError: deny, the Outcome is a denial even so.
	Fault string
	Notes []string
	Run   *Run // nil if the hook was not run
}

// Try checks the payload, then the matcher, and then runs the hook. An error means that it has not
// run, or that ctx has ended it.
func Try(ctx context.Context, h *survey.Hook, request Request) (Result, error) {
	var result Result
	var err error
	switch {
	case request.Scene != nil:
		var hasTool bool
		result.Payload, hasTool = nativePayload(h, *request.Scene)
		if !hasTool {
			return Result{Outcome: NotRun, Reason: "it has no tool that x7 shows as " + request.Scene.tool()}, nil
		}
	case request.Payload != nil:
		result.Payload, err = checkPayload(h, request.Payload)
	case h.HasOwnExchange():
		result.Payload = samplePayload(h)
	default:
		err = fmt.Errorf("x7 has no sample payload for %s's %s: give one with --payload", h.Workspace.Editor.Title, h.Event)
	}
	if err != nil {
		return result, err
	}
	var why string
	result.Match, why = match(h, jsonedit.Value(result.Payload))
	if result.Match != matcher.Match {
		if !request.IgnoreMatcher {
			result.Outcome, result.Reason = NotRun, why
			result.note("Give a --payload that it matches, or pass --ignore-matcher.")
			return result, nil
		}
		result.note("The matcher was passed over: %s.", why)
	}
	request.Starting()
	limit := cmp.Or(request.Timeout, h.Timeout(), h.Workspace.Conduct.Process.Timeout)
	launch := h.Launch()
	launch.Machine.Env = append(launch.Machine.Env, schemas.PortableTrialVar+"=1")
	result.Run, err = execute(ctx, launch, result.Payload+"\n", limit)
	if err != nil {
		return result, err
	}
	report, isPortable := takePortableReport(result.Run)
	newJudge(h, &result).decide(limit)
	call, _ := command.Recognise(h.Command)
	if isPortable {
		result.addPortableReport(report)
	} else if len(call.Args) > 0 && call.Args[0] == command.Portable && !result.Run.TimedOut {
		result.addPortableReport(schemas.PortableTrial{Fault: "x7 has not answered: run `x7 apply`"})
	}
	if call.Counting() != "" {
		result.note("This hook is x7's own, which has taken the test for a call from %s.", h.Workspace.Editor.Title)
	}
	if !h.HasOwnExchange() && !isPortable {
		result.note("x7 does not know which replies count on this event, and has applied the usual rules.")
	}
	return result, nil
}

func (r *Result) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// match tries the hook's matcher on a payload, and explains any result but a match.
func match(h *survey.Hook, payload *jsonedit.Node) (result matcher.Result, why string) {
	exchange := h.Exchange()
	m, text, subject := h.Matcher(), h.WrittenMatcher().Text(), cmp.Or(exchange.FixedSubject, conform.At(payload, exchange.Subject).Text())
	result = m.Try(append([]string{subject}, h.Workspace.Editor.Tools.Aliases[subject]...)...)
	switch {
	case m.Invalid != "" && !m.All:
		return result, fmt.Sprintf("%q is not a valid matcher: %s", text, m.Invalid)
	case exchange.Subject == "" && exchange.FixedSubject == "" && !m.All:
		return matcher.Uncertain, fmt.Sprintf("x7 does not know what %q is tried on for this event", text)
	case result == matcher.Uncertain:
		return result, fmt.Sprintf("only %s's own engine can tell whether %q matches %q", h.Workspace.Editor.Title, text, subject)
	case result == matcher.NoMatch:
		return result, fmt.Sprintf("%q does not match %q", text, subject)
	}
	if condition := h.Field(h.Workspace.Conduct.Process.ConditionKey); condition.Text() != "" {
		return matcher.Uncertain, fmt.Sprintf("x7 does not evaluate the handler's %q, %q", condition.Key(), condition.Text())
	}
	return result, ""
}

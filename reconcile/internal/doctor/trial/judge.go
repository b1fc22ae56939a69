package trial

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// judge reads a Run as the editor does.
type judge struct {
	*Result
	hook     *survey.Hook
	exchange schemas.Exchange
	process  schemas.Process
	title    string
}

func newJudge(h *survey.Hook, result *Result) judge {
	return judge{Result: result, hook: h, exchange: h.Exchange(), process: h.Workspace.Conduct.Process, title: h.Workspace.Editor.Title}
}

func (j judge) decide(limit time.Duration) {
	run, title := j.Run, j.title
	async := j.hook.IsAsync()
	switch {
	case run.TimedOut:
		j.fail("it timed out after %s, and its process group was killed", limit)
	case run.Status < 0:
		j.fail("%s", run.Ending)
	case async && run.Status != 0:
		j.fail("it exited with status %d, which for an async hook is never a decision", run.Status)
	case j.process.AnyStatus:
		j.readAnyStatus()
	default:
		j.readStatus()
	}
	if async && !slices.Contains([]schemas.Verdict{schemas.Failure, schemas.NoDecision, schemas.Context}, j.Outcome) {
		j.note("The reply means %q, but the hook is async, so %s has gone on without it.", j.Outcome, title)
		j.Outcome = NoEffect
	}
	if j.Outcome == schemas.Failure && j.hook.FailsClosed() {
		j.note("The hook sets %q, so %s blocks when it fails.", j.process.FailKey, title)
	}
	if own := j.hook.Timeout(); !run.TimedOut && own > 0 && run.Duration > own {
		j.note("%s would have stopped it after %s.", title, own)
	}
	if run.Lingers {
		j.note("It left a process that holds its output open, for which %s may wait. Redirect that one's output.", title)
	}
	if run.Truncated {
		j.note("Its output was cut at %d MiB.", maxOutput>>20)
	}
}

func (j judge) fail(format string, args ...any) {
	j.Outcome, j.Reason = schemas.Failure, fmt.Sprintf(format, args...)
}

func (j judge) readStatus() {
	switch reply, reason := strings.TrimSpace(j.Run.Stdout), strings.TrimSpace(j.Run.Stderr); {
	case j.Run.Status == 0:
		j.readOutput(reply)
	case j.Run.Status != 2 && j.process.ReplyOnError && isObject(reply):
		if j.readOutput(reply); j.Outcome == schemas.NoDecision {
			j.fail("it exited with status %d", j.Run.Status)
		}
	case j.Run.Status != 2:
		j.fail("it exited with status %d", j.Run.Status)
	case j.exchange.Blocked == "":
		j.fail("it exited with status 2, which blocks nothing on this event")
	case reason == "" && j.process.NeedsReason:
		j.fail("it exited with status 2 and wrote no reason to stderr")
	default:
		j.Outcome, j.Reason = j.exchange.Blocked, reason
	}
}

func (j judge) readAnyStatus() {
	status, text := j.Run.Status, strings.TrimSpace(j.Run.Stdout)
	if text == "" {
		text = strings.TrimSpace(j.Run.Stderr)
	}
	blocks := status > 1 && text != "" && !isObject(text) && j.exchange.Blocked != ""
	switch j.readOutput(text); {
	case blocks && status == 2:
		j.Outcome, j.Reason = j.exchange.Blocked, text
	case status != 0 && j.Outcome == schemas.NoDecision:
		j.fail("it exited with status %d", status)
		if blocks {
			j.note("%s takes any status but 0 and 1, with output that is not JSON, for %q.", j.title, j.exchange.Blocked)
		}
	}
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") && json.Valid([]byte(text)) }

func (j judge) readOutput(text string) {
	closed := j.process.ClosedReplies && j.exchange.Reply != nil
	switch j.Outcome = schemas.NoDecision; {
	case text == "":
	case isObject(text):
		j.readReply(jsonedit.Value(text), closed)
	case closed && strings.ContainsAny(text[:1], "{["):
		j.fail("its output starts like JSON, and is not one JSON object")
	case j.exchange.Text == schemas.Failure:
		j.fail("it printed plain text, where this event takes JSON or nothing")
	default:
		if j.exchange.Text != "" {
			j.Outcome, j.Reason = j.exchange.Text, text
		}
		if strings.Contains(text, `{"`) {
			j.note("Its output is not one JSON object, so any reply in it is taken for plain text.")
		}
	}
}

func (j judge) readReply(reply *jsonedit.Node, closed bool) {
	misfits, strangers := conform.Check(reply, j.exchange.Reply), conform.Strangers(reply, j.exchange.Reply)
	if closed {
		misfits = append(misfits, strangers...)
	}
	if len(misfits) > 0 {
		j.fail("its reply is invalid: %s", misfits[0].Cause)
		return
	}
	holds := func(path string) string { return strings.TrimSpace(conform.Word(conform.At(reply, path))) }
	for _, ruling := range j.exchange.Rulings {
		value := holds(ruling.If)
		if value == "" || ruling.Is != "" && value != ruling.Is || ruling.Unless != "" && holds(ruling.Unless) != "" {
			continue
		}
		j.Outcome = ruling.Verdict
		switch {
		case ruling.Verdict == schemas.Failure && ruling.Unless != "":
			j.fail("its reply sets %s to %.60q without %s", ruling.If, value, ruling.Unless)
		case ruling.Verdict == schemas.Failure:
			j.fail("its reply sets %s to %.60q, which this event does not support", ruling.If, value)
		case ruling.Reason != "":
			j.Reason = holds(ruling.Reason)
		}
		return
	}
	if len(strangers) > 0 {
		j.note("The reply's %.60q decides nothing on this event.", strangers[0].Path)
	}
}

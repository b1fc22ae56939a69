package trial

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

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

// decide fills in the result's Outcome and Reason, and adds notes. The hook was given limit to run.
func (j judge) decide(limit time.Duration) {
	run, async := j.Run, j.hook.IsAsync()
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
		j.note("The reply means %q, but the hook is async, so %s has gone on without it.", j.Outcome, j.title)
		j.Outcome = NoEffect
	}
	j.addNotes()
}

// addNotes says what follows from the outcome, and what was unusual about the run.
func (j judge) addNotes() {
	run := j.Run
	if j.Outcome == schemas.Failure && j.hook.FailsClosed() {
		j.note("The hook sets %q, so %s blocks when it fails.", j.process.FailKey, j.title)
	} else if j.Outcome == schemas.Failure {
		j.note("%s goes ahead as if the hook had not answered.", j.title)
	}
	if limit := j.process.MaxContext; j.Outcome == schemas.Context && limit > 0 && utf8.RuneCountInString(j.Reason) > limit {
		j.note("By default, %s gives the model only part of a context that is over about %d characters.", j.title, limit)
	}
	if own := j.hook.Timeout(); !run.TimedOut && own > 0 && run.Duration > own {
		j.note("%s would have stopped it after %s.", j.title, own)
	}
	if run.Lingers {
		j.note("It left a process that holds its output open, for which %s may wait. Redirect that one's output.", j.title)
	}
	if run.Truncated {
		j.note("Its output was cut at %d MiB.", maxOutput>>20)
	}
}

func (j judge) fail(format string, args ...any) {
	j.Outcome, j.Reason = schemas.Failure, fmt.Sprintf(format, args...)
}

// readStatus judges a run for an editor in which status 2 blocks.
func (j judge) readStatus() {
	status, reply, reason := j.Run.Status, strings.TrimSpace(j.Run.Stdout), strings.TrimSpace(j.Run.Stderr)
	switch {
	case status == 0 && reply == "" && j.process.EmptyFailsClosed && j.hook.FailsClosed():
		j.fail("it printed nothing, where a hook with %q needs at least {}", j.process.FailKey)
	case status == 0:
		j.readOutput(reply)
	case j.exchange.AnyStatusBlocks:
		j.Outcome = j.exchange.Blocked
		j.note("%s takes any status but 0 for this, a crash too, and does not tell the model why.", j.title)
	case status != 2 && j.process.ReplyOnError && isObject(reply):
		j.readOutput(reply)
		if j.Outcome == schemas.NoDecision {
			j.fail("it exited with status %d", status)
		}
	case status != 2:
		j.fail("it exited with status %d", status)
	case j.exchange.Blocked == "":
		j.fail("it exited with status 2, which blocks nothing on this event")
	case reason == "" && j.process.NeedsReason:
		j.fail("it exited with status 2 and wrote no reason to stderr")
	default:
		j.Outcome, j.Reason = j.exchange.Blocked, reason
	}
}

// readAnyStatus judges a run for an editor in which plain text blocks with any status but 0 and 1.
func (j judge) readAnyStatus() {
	status, text := j.Run.Status, cmp.Or(strings.TrimSpace(j.Run.Stdout), strings.TrimSpace(j.Run.Stderr))
	if status > 1 && text != "" && !isObject(text) && j.exchange.Blocked != "" {
		j.Outcome, j.Reason = j.exchange.Blocked, text
		if status != 2 {
			j.note("The hook may have crashed: %s takes status %d with plain text for a decision, as it does status 2.", j.title, status)
		}
		return
	}
	j.readOutput(text)
	if status != 0 && j.Outcome == schemas.NoDecision {
		j.fail("it exited with status %d", status)
	}
}

func isObject(text string) bool { return strings.HasPrefix(text, "{") && json.Valid([]byte(text)) }

// rejectsUnknownKeys reports whether the editor takes only the keys that the event's contract lists.
func (j judge) rejectsUnknownKeys() bool { return j.process.ClosedReplies && j.exchange.Reply != nil }

func (j judge) readOutput(text string) {
	j.Outcome = schemas.NoDecision
	switch {
	case text == "":
	case isObject(text):
		j.readReply(jsonedit.Value(text))
	case j.rejectsUnknownKeys() && strings.ContainsAny(text[:1], "{["):
		j.rejectOutput("its output starts like JSON, and is not one JSON object")
	case j.exchange.Text == schemas.Failure || j.exchange.Invalid != "":
		j.rejectOutput("it printed plain text, where this event takes JSON or nothing")
	default:
		if j.exchange.Text != "" {
			j.Outcome, j.Reason = j.exchange.Text, text
		}
		if strings.Contains(text, `{"`) {
			j.note("Its output is not one JSON object, so any reply in it is taken for plain text.")
		}
	}
}

// rejectOutput records that the editor cannot use what the hook printed.
func (j judge) rejectOutput(cause string) {
	j.Outcome, j.Reason = cmp.Or(j.exchange.Invalid, schemas.Failure), cause
	if j.Outcome != schemas.Failure {
		j.note("The hook may not mean this: on this event, %s takes any output but a valid reply for %q.", j.title, j.Outcome)
	}
}

func (j judge) readReply(reply *jsonedit.Node) {
	misfits, unknownKeys := conform.Check(reply, j.exchange.Reply), conform.Strangers(reply, j.exchange.Reply)
	if j.rejectsUnknownKeys() {
		misfits = append(misfits, unknownKeys...)
	}
	if len(misfits) > 0 {
		j.rejectOutput("its reply is invalid: " + misfits[0].Cause)
		return
	}
	valueAt := func(path string) string { return strings.TrimSpace(conform.Word(conform.At(reply, path))) }
	for _, ruling := range j.exchange.Rulings {
		value := valueAt(ruling.If)
		isMet := value != "" && (ruling.Is == "" || value == ruling.Is)
		isExcepted := ruling.Unless != "" && valueAt(ruling.Unless) != ""
		if !isMet || isExcepted {
			continue
		}
		j.Outcome = ruling.Verdict
		switch {
		case ruling.Verdict == schemas.Failure && ruling.Unless != "":
			j.fail("its reply sets %s to %.60q without %s", ruling.If, value, ruling.Unless)
		case ruling.Verdict == schemas.Failure:
			j.fail("its reply sets %s to %.60q, which this event does not support", ruling.If, value)
		case ruling.Reason != "":
			j.Reason = valueAt(ruling.Reason)
		}
		if ruling.Note != "" {
			j.note("%s", ruling.Note)
		}
		return
	}
	if len(unknownKeys) > 0 {
		j.note("The reply's %.60q decides nothing on this event.", unknownKeys[0].Path)
	}
}

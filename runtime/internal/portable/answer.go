package portable

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

const (
	// blockingStatus is the exit status by which a script objects.
	blockingStatus = 2
	// noObjection leaves the call to the editor's own permissions. x7 never approves one.
	noObjection = "{}"
)

// A verdict is what one or more runs of a script have asked for. The reason is never empty if it
// blocks or asks, since some editors ignore a denial without one.
type verdict struct {
	blocks, asks bool
	reason       string
	halts        bool
	haltReason   string

	context, notice string

	// updatedInput is one run's change to the input that it saw, and newInput the tool's own input with all changes.
	updatedInput gjson.Result
	newInput     string

	// runs counts the script's runs, and fault says why the first of them has failed, if any has.
	runs  int
	fault string
}

// add merges the verdict of a later run. A denial wins over a question.
func (v *verdict) add(next verdict) {
	switch {
	case next.blocks && !v.blocks:
		v.reason = next.reason
	case next.blocks || (next.asks && !v.blocks):
		v.reason = joinTexts(v.reason, next.reason)
	}
	v.blocks, v.asks, v.halts = v.blocks || next.blocks, v.asks || next.asks, v.halts || next.halts
	v.haltReason, v.fault = cmp.Or(v.haltReason, next.haltReason), cmp.Or(v.fault, next.fault)
	v.context, v.notice = joinTexts(v.context, next.context), joinTexts(v.notice, next.notice)
}

func joinTexts(first, second string) string {
	if first == "" || second == "" || first == second {
		return cmp.Or(first, second)
	}
	return first + "\n" + second
}

// readAnswer reads a script's status and output as Claude Code does. An error means that the script has failed.
func readAnswer(event schemas.Event, hookName string, status int, stdout, stderr string) (verdict, error) {
	var answer verdict
	looksLikeReply := strings.HasPrefix(stdout, "{")
	isReply := looksLikeReply && gjson.Valid(stdout)
	if isReply {
		answer = readReply(event, gjson.Parse(stdout))
	}
	decided := answer.blocks || answer.asks || answer.halts || answer.context != "" || answer.updatedInput.Exists()
	switch {
	case status == blockingStatus:
		answer.blocks, answer.reason = true, cmp.Or(stderr, answer.reason)
		if !isReply {
			answer.reason = cmp.Or(stderr, stdout)
		}
	case status != 0 && !decided:
		return verdict{}, fmt.Errorf("it exited with status %d", status)
	case isReply:
	case event == schemas.SessionStart || event == schemas.Prompt:
		answer.context = stdout
	case looksLikeReply:
		return verdict{}, errors.New("its output starts like a reply, but is not one JSON object")
	}
	if answer.blocks {
		answer.reason = cmp.Or(answer.reason, fmt.Sprintf("The hook %q objects, and gives no reason.", hookName))
	}
	if answer.asks {
		answer.reason = cmp.Or(answer.reason, fmt.Sprintf("The hook %q asks for the user's confirmation.", hookName))
	}
	if answer.halts {
		answer.haltReason = cmp.Or(answer.haltReason, fmt.Sprintf("The hook %q has stopped the agent.", hookName))
	}
	return answer, nil
}

func readReply(event schemas.Event, reply gjson.Result) verdict {
	text := func(path string) string { return strings.TrimSpace(reply.Get(path).Str) }
	answer := verdict{
		blocks:       text("decision") == "block" || text("decision") == "deny",
		reason:       text("reason"),
		halts:        reply.Get("continue").Type == gjson.False,
		haltReason:   text("stopReason"),
		context:      text("hookSpecificOutput.additionalContext"),
		notice:       text("systemMessage"),
		updatedInput: reply.Get("hookSpecificOutput.updatedInput"),
	}
	permission := text("hookSpecificOutput.permissionDecision")
	if event == schemas.PreTool && (permission == "deny" || permission == "ask") {
		answer.blocks, answer.asks = answer.blocks || permission == "deny", permission == "ask"
		answer.reason = cmp.Or(text("hookSpecificOutput.permissionDecisionReason"), answer.reason)
	}
	return answer
}

// within returns the nearest verdict that an editor can honour on an event.
func (v verdict) within(event schemas.Event, can schemas.Answers) verdict {
	if v.asks && !v.blocks && can.Ask == "" {
		v.blocks, v.reason = true, "This needs the user's confirmation, which a hook cannot ask for here: "+v.reason
	}
	switch {
	case v.halts && event.CanDeny() && !v.blocks:
		// Even an editor that can halt may run the tool first.
		v.blocks, v.reason = event == schemas.PreTool || can.Halt == "", v.haltReason
	case v.halts && (event == schemas.Stop || event == schemas.SubagentStop):
		v.blocks = false
	case v.halts && event == schemas.PostTool && can.Halt == "":
		v.context = joinTexts(v.context, v.haltReason)
	}
	if v.blocks && event == schemas.PostTool && can.Block == "" {
		v.context = joinTexts(v.reason, v.context)
	}
	return v
}

// reply words a verdict for the editor that sent the event.
func reply(event schemas.Event, sent payload.Translated, v verdict) string {
	can := sent.Translation.Answers[event]
	v = v.within(event, can)
	object := noObjection
	add := func(wanted bool, form schemas.Reply, text string) {
		if wanted {
			object = form.AddTo(object, schemas.ReplyValues{Text: text, Event: sent.NativeEvent, Input: v.newInput, Result: sent.Result})
		}
	}
	add(v.blocks, can.Block, v.reason)
	add(v.asks && !v.blocks, can.Ask, v.reason)
	add(v.newInput != "" && !v.blocks, can.Rewrite, "")
	add(v.context != "", can.Context, v.context)
	add(v.halts, can.Halt, v.haltReason)
	add(v.notice != "", can.Notice, v.notice)
	return object
}

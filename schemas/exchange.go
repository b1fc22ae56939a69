package schemas

import "slices"

// Exchange is the contract of one event: the payload that a hook gets and what its answer means.
type Exchange struct {
	Input   []Field // in the order that the client sends them; more may come
	Subject string  // the path of what a matcher is tried on; "" if unknown
	// FixedSubject is the word that a matcher is tried on where the payload has no Subject.
	FixedSubject string
	Calls        []Call // for a tool's event: samples, the most usual first
	Result       string // the path that takes a Call's Result

	Reply   []Field
	Rulings []Ruling // the first that applies decides
	Blocked Verdict  // what status 2 means; "" if it is a failure like any other
	// AnyStatusBlocks is set if every status but 0 means what status 2 does.
	AnyStatusBlocks bool
	Text            Verdict // what plain text with status 0 means; "" if nothing
	Invalid         Verdict // what any output but a valid reply means; "" if Text and the usual rules apply
}

// Field describes one member of a JSON document.
type Field struct {
	Path string // dotted
	// Type lists, with |, any of string, number, count (a whole number from 0), positive (a
	// number above 0), boolean, object, array and null. It is "" for any value.
	Type     string
	Values   []string // if set, the only strings allowed
	Required bool     // wherever the object around it is present
	Sample   string   // JSON, with $CWD, $EVENT, $NOW, $PLUGIN and $PLUGIN_ID to fill in; "" for none
}

// Call is a sample tool call. Input and Result are JSON, like Field.Sample.
type Call struct{ Tool, Input, Result string }

// Ruling gives the meaning of a reply in which If holds Is (or anything at all, if Is is "") and
// Unless holds nothing. Reason is the path of the explanation.
type Ruling struct {
	If, Is, Unless string
	Verdict        Verdict
	Reason         string
	Note           string // Note is a sentence about what the verdict alone does not tell.
}

// Verdict is what an editor makes of one run of a hook.
type Verdict string

// The verdicts.
const (
	NoDecision Verdict = "no-decision" // the editor carries on as if the hook were not there
	Allow      Verdict = "allow"
	Ask        Verdict = "ask"
	Deny       Verdict = "deny"     // the tool does not run
	Block      Verdict = "block"    // the prompt, or the step, does not go ahead
	Continue   Verdict = "continue" // the agent goes on instead of stopping
	Feedback   Verdict = "feedback" // the model hears of it after the tool has run
	Modify     Verdict = "modify"
	Context    Verdict = "context" // text is added for the model
	Halt       Verdict = "stop"
	Failure    Verdict = "failure"
)

// sent is a field that every payload has.
func sent(path, kind, sample string, values ...string) Field {
	return Field{Path: path, Type: kind, Required: true, Sample: sample, Values: values}
}

// usual is a field that the sample has and a payload may lack.
func usual(path, kind, sample string) Field {
	return Field{Path: path, Type: kind, Sample: sample}
}

func optional(path, kind string, values ...string) Field {
	return Field{Path: path, Type: kind, Values: values}
}

func mandatory(path, kind string, values ...string) Field {
	return sent(path, kind, "", values...)
}

// plus returns a new list, so that events can share the start of theirs.
func plus[T Field | Ruling](start []T, more ...T) []T {
	return slices.Concat(start, more)
}

// Paths in a reply that three editors share.
const (
	replyEvent            = "hookSpecificOutput.hookEventName"
	replyContext          = "hookSpecificOutput.additionalContext"
	replyInput            = "hookSpecificOutput.updatedInput"
	replyPermission       = "hookSpecificOutput.permissionDecision"
	replyPermissionReason = "hookSpecificOutput.permissionDecisionReason"
	replyApproval         = "hookSpecificOutput.decision"
)

// replacesResult is the Note of a ruling that costs the model what a tool returned.
const replacesResult = "The reason replaces the tool's result."

const (
	samplePrompt  = `"Add a test for the parser."`
	sampleAnswer  = `"The test is in place."`
	sampleSession = `"00000000-0000-4000-8000-000000000001"`
	sampleTurn    = `"00000000-0000-4000-8000-000000000002"`
	sampleCommand = `{"command":"echo hello"}`
)

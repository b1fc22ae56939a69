package hook

import (
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// Deny records that a portable hook has denied an event's call. A file tool's call needs no record,
// since it claims nothing unless it ends.
func Deny(r *Run, event payload.Event) {
	denied := newSweep(r, event)
	if isEdit(event.Call) || !denied.opensCall() {
		return
	}
	r.inEach(denied.places(noTree), func(repo *workspace.Repository, _ []*workspace.Worktree) error {
		return tracker.New(repo).DenySweep(event)
	})
}

func isEdit(call *payload.Call) bool {
	return call.Kind == schemas.EditTool && call.InputProblem != payload.NoPath
}

// A FollowUp is what a portable hook's script does after an agent's call. It is counted as a further call of that agent's.
//
// An editor runs the counting hook of the agent's call before it, after it, or at the same time. The order
// does not matter: whichever hook first sees the call's lines offers them to that call, which is open until
// it has taken them, and the script starts only once the follow-up is open too.
type FollowUp struct {
	call, own payload.Event
}

// NewFollowUp returns the follow-up of the hook with a name. staysInFile promises that its script changes
// only the files that the call has edited. It returns false if the call cannot have written anything.
func NewFollowUp(m schemas.Machine, event payload.Event, name string, staysInFile bool) (FollowUp, bool) {
	call := *event.Call
	call.Relayed, event.Call = true, &call
	effect := newSweep(&Run{machine: m}, event).effect
	if call.Refused || !effect.Writes || (call.Kind == schemas.EditTool && call.Failed) {
		return FollowUp{}, false
	}
	own := payload.Call{Kind: schemas.MCPTool, ID: call.ID + "\x00" + name, Paths: effect.Paths, Relayed: true}
	for _, edit := range call.Edits {
		if staysInFile {
			own.Kind, own.Edits = schemas.EditTool, append(own.Edits, payload.Edit{Path: edit.Path, Opaque: true})
		} else {
			own.Paths = append(own.Paths, edit.Path)
		}
	}
	followUp := FollowUp{call: event, own: event}
	followUp.own.Call = &own
	return followUp, true
}

// Begin is for before the script starts.
func (f FollowUp) Begin(r *Run) {
	// An edit whose start was not recorded is known only by its end, which must then come before any other look at its files.
	// A commit that the script makes needs that end too.
	if isEdit(f.call.Call) {
		r.edit(f.call, schemas.PostTool)
	}
	if isEdit(f.own.Call) {
		r.edit(f.own, schemas.PreTool)
	} else {
		newSweep(r, f.own).begin()
	}
}

// End gives the agent what has changed since Begin.
func (f FollowUp) End(r *Run) {
	if isEdit(f.own.Call) {
		r.edit(f.own, schemas.PostTool)
	} else {
		newSweep(r, f.own).end()
	}
}

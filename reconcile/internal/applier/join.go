package applier

import (
	"encoding/json"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
)

// lastApplyWithJoin returns the store's Undo document with a join added to it, or nil if there is nothing
// to undo. Nobody asked for the join, so `x7 undo` still means the user's apply, and takes back both.
func lastApplyWithJoin(join *planner.Plan, base *state.Base) (json.RawMessage, error) {
	last, err := base.ReadLastApply()
	if err != nil || len(last.Steps) == 0 {
		return nil, err
	}
	for _, step := range join.Transaction.Steps {
		i := slices.IndexFunc(last.Steps, func(earlier journal.Step) bool { return earlier.Path == step.Path })
		switch {
		case i < 0:
			last.Steps = append(last.Steps, step)
		case last.Steps[i].Reversed().CanStart():
			last.Steps[i].After = step.After
		default:
			// The file is no longer as the apply left it, as in a fresh clone at an old path.
			last.Steps[i] = step
		}
	}
	last.SharedClaims = base.Others.ClaimsDigest(journal.Paths(last.Steps))
	last.SharedGitHooks = base.Others.GitWantsDigest(state.ReposOfEither(last.RecordsBefore, *join.Records))
	return json.Marshal(last)
}

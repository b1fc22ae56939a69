package reconcile

import (
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// forItsBase returns the options with the machine as their base sees it. If a user switches the system's
// counting off or on, that holds for this user alone.
func (o PlanOptions) forItsBase() PlanOptions {
	seen := systemwide.MachineFor(o.Machine, o.baseDir())
	if o.Only == OnlySwitch && systemwide.LacksRights(seen) {
		own := *o.State
		own.Base = schemas.UserSideOfSystem(o.Machine)
		o.State = &own
		return o
	}
	o.Machine = seen
	return o
}

func (o PlanOptions) followsSystem() bool {
	return o.State == nil && o.Only == Everything && !o.TrackedOnly && o.Base == schemas.UserSideOfSystem(o.Machine)
}

// checkSystem plans for a user who may look at the machine-wide files, but not at their records.
func checkSystem(options PlanOptions) (*Plan, error) {
	if options.Destroy || options.Undo {
		return nil, systemwide.NoRightsError(options.Machine)
	}
	planned, err := planner.CheckSystem(options.request(), state.EmptyBase(options.baseDir()))
	if err != nil {
		return nil, err
	}
	return publicPlan(planned), nil
}

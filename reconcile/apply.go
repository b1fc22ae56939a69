package reconcile

import (
	"errors"

	"github.com/x7-code-line/x7/reconcile/internal/applier"
	"github.com/x7-code-line/x7/schemas"
)

// Apply plans and makes the changes, all or none, and returns the plan that it carried out. Applies
// for one home folder take turns. With nothing to change it writes nothing.
func Apply(options PlanOptions) (*Plan, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	options = options.forItsBase()
	a := applier.Applier{Machine: options.Machine, Progress: options.Progress, Fault: options.fault}
	planned, err := a.PlanAndApply(options.mode(), options.request(), options.baseDir())
	if err != nil {
		return nil, err
	}
	return publicPlan(planned), nil
}

// ApplyOptions says where a plan is applied.
type ApplyOptions struct {
	Machine  schemas.Machine
	Progress func(done, total int) // Progress is as in PlanOptions.
}

// Apply makes exactly the plan's changes, all or none. It fails with ErrStale if any of the plan's
// files has changed, or the base has been applied, since the plan was made.
func (p *Plan) Apply(options ApplyOptions) error {
	if p.planned == nil {
		return errors.New("the plan is empty: get one from NewPlan or ReadPlan")
	}
	return applier.Applier{Machine: options.Machine, Progress: options.Progress}.ApplyIfFresh(p.planned)
}

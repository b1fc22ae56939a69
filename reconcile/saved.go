package reconcile

import (
	"errors"

	"github.com/x7-code-line/x7/reconcile/internal/applier"
)

// Save writes the plan for ReadPlan. Only its owner may read the file, since it holds the whole
// text of the files that change.
func (p *Plan) Save(path string) error {
	if p.planned == nil || p.planned.IsCheck || p.planned.IsUndo {
		return errors.New("only a plan to apply or destroy can be saved")
	}
	return applier.SavePlan(p.planned, path)
}

// ReadPlan reads what Plan.Save wrote. A plan can write any file, so apply only one that you trust.
func ReadPlan(path string) (*Plan, error) {
	planned, err := applier.ReadPlan(path)
	if err != nil {
		return nil, err
	}
	return publicPlan(planned), nil
}

package reconcile

import (
	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/health"
	"github.com/x7-code-line/x7/schemas"
)

func (c *checkup) checkHealth(base schemas.Base, state *desired.State) {
	c.findings = append(c.findings, health.Examine(base, state, c.Health)...)
}

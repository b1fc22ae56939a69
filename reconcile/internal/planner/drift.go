package planner

import (
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/advice"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// Drift returns the steps by which a base differs from its configuration. Under a glob, clones come and
// go all day, so one that has not joined yet or has been deleted is no drift.
func Drift(request Request) ([]journal.Step, error) {
	config := *request.Config
	m := systemwide.MachineFor(request.Machine, config.Base)
	config.Repos = slices.DeleteFunc(slices.Clone(config.Repos), func(repo schemas.Repository) bool { return AwaitsJoin(m, config.Base, repo) })
	request.Machine, request.Config = m, &config

	mode, base := Mode(CheckSystem), state.EmptyBase(config.Base)
	if !systemwide.LacksRights(m) {
		found, err := state.ReadBase(m, config.Base)
		if err != nil {
			return nil, err
		}
		mode, base = Apply, found
	}
	plan, err := mode(request, base)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(plan.Transaction.Steps, func(step journal.Step) bool {
		return len(config.Coverage) > 0 && step.Why == whyProjects && step.Action() != journal.Creates
	}), nil
}

// WhyUnreached says why one of a configuration's repositories is not counted in full until the next apply.
// It returns "" for one that has the base's hooks, or will get them when an agent first comes.
func WhyUnreached(m schemas.Machine, config *desired.State, base schemas.Base, repo schemas.Repository) string {
	const notApplied = "no apply has reached it"
	if !base.Counts(repo) {
		return notApplied
	}
	join, isPending := pendingJoin(m, base.Dir, repo)
	if !isPending {
		return ""
	}
	if claim, _ := disk.Read(join.Marker.ClaimPath()); len(claim.Data) > 0 {
		return "x7 could not add its git hooks (" + string(claim.Data) + ")"
	}
	// Root cannot apply to a user's repository, so at system scope waiting for an agent is all there is to do.
	if !advice.AllLoadEverywhere(m, config) && base.Dir != schemas.UserSideOfSystem(m) {
		return notApplied
	}
	return ""
}

// AwaitsJoin reports whether the next hook in a repository will add it to the base in dir.
func AwaitsJoin(m schemas.Machine, dir string, repo schemas.Repository) bool {
	_, isPending := pendingJoin(m, dir, repo)
	return isPending
}

// pendingJoin returns the join that the first hook in a repository will start for a base, if there is one.
func pendingJoin(m schemas.Machine, base string, repo schemas.Repository) (schemas.Join, bool) {
	if schemas.JoinMarkerOf(m, base, "", repo).IsSet() {
		return schemas.Join{}, false
	}
	for _, join := range schemas.PendingJoins(m, repo) {
		if join.Base.Dir == base {
			return join, true
		}
	}
	return schemas.Join{}, false
}

package reconcile

import (
	"errors"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/planner"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/reconcile/internal/systemwide"
	"github.com/x7-code-line/x7/schemas"
)

// ErrStale marks a plan that starts from files or records that have changed since.
var ErrStale = journal.ErrChanged

// Part limits a plan to some of what x7 installs. Every part includes the edits to the YAML files
// that desired.State.Edits holds.
type Part int

const (
	// Everything sets no limit.
	Everything Part = iota
	// OnlySwitch plans whether commits get a trailer.
	OnlySwitch
	// OnlyRepos plans what it takes to count the repositories, and takes nothing out.
	OnlyRepos
	// OnlyEdits plans the edits alone, and makes no state folder.
	OnlyEdits
)

// PlanOptions says what to plan.
type PlanOptions struct {
	Machine schemas.Machine
	// State is what the machine should have. Destroy and Undo need only Base, and so does
	// schemas.UserSideOfSystem, which has no x7.yaml of its own.
	State *desired.State
	Base  string
	Only  Part

	Destroy     bool // Take out all that the base has put in.
	Purge       bool // With Destroy, delete the state folder too, line records included.
	Undo        bool // Take back the base's last apply.
	TrackedOnly bool // Look only at files that git tracks. Such a plan cannot be applied.
	Reinstall   bool // Write install.json afresh.

	// Executable is the x7 binary for the launcher to run. The default is the x7 on Machine's PATH.
	Executable string
	// Progress counts files while they are read, and again while they are written. It is called
	// from one goroutine at a time.
	Progress func(done, total int)

	// fault lets a test fail or die at one of the journal's points.
	fault func(journal.Point, string) error
}

// Plan is what an apply would do. Changing its fields does not change what is applied.
type Plan struct {
	Changes  []Change
	Warnings []string

	planned *planner.Plan
}

// NewPlan compares the machine with what it should have. It writes nothing.
func NewPlan(options PlanOptions) (*Plan, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	options = options.forItsBase()
	dir := options.baseDir()
	if systemwide.LacksRights(options.Machine) && !options.TrackedOnly {
		return checkSystem(options)
	}
	base, err := state.ReadBase(options.Machine, dir)
	if err != nil {
		if !options.TrackedOnly {
			return nil, err
		}
		base = state.EmptyBase(dir) // Committed files can be checked without any state.
	}
	mode := options.mode()
	planned, err := mode(options.request(), base)
	if err != nil {
		return nil, err
	}
	return publicPlan(planned), nil
}

// validate returns an error unless the options fit together.
func (o PlanOptions) validate() error {
	takesBack := o.Undo || o.Destroy
	switch {
	case o.Machine.Home == "":
		return errors.New("PlanOptions.Machine has no home folder: start from schemas.ThisMachine")
	case o.Purge && !o.Destroy:
		return errors.New("PlanOptions.Purge needs Destroy")
	case (o.Undo && o.Destroy) || (takesBack && o.Only != Everything):
		return errors.New("PlanOptions.Undo, Destroy and Only exclude each other")
	case o.TrackedOnly && (takesBack || o.Only != Everything):
		return errors.New("PlanOptions.TrackedOnly excludes Undo, Destroy and Only")
	case o.State == nil && (o.Base == "" || !takesBack) && !o.followsSystem():
		return errors.New("PlanOptions has no State: get one from desired.Load")
	}
	return nil
}

// mode returns the planner's function for what the options ask.
func (o PlanOptions) mode() planner.Mode {
	switch {
	case o.Purge:
		return planner.Purge
	case o.Destroy:
		return planner.Destroy
	case o.Undo:
		return planner.Undo
	case o.TrackedOnly:
		return planner.Check
	case o.followsSystem():
		return planner.FollowSystem
	case o.Only == OnlySwitch:
		return planner.Switch
	case o.Only == OnlyRepos:
		return planner.AddRepos
	case o.Only == OnlyEdits:
		return planner.EditConfig
	}
	return planner.Apply
}

func (o PlanOptions) request() planner.Request {
	return planner.Request{Machine: o.Machine, Config: o.State, Executable: o.Executable, Reinstall: o.Reinstall, Progress: o.Progress}
}

func (o PlanOptions) baseDir() string {
	if o.State != nil {
		return o.State.Base
	}
	return schemas.RealPath(o.Base)
}

func publicPlan(planned *planner.Plan) *Plan {
	plan := &Plan{Warnings: planned.Warnings, planned: planned}
	for _, step := range planned.Transaction.Steps {
		change := changeOf(step)
		change.OwnFile = planned.OwnFiles[step.Path]
		plan.Changes = append(plan.Changes, change)
	}
	for _, path := range planned.Purged {
		plan.Changes = append(plan.Changes, purgeOf(path))
	}
	return plan
}

package reconcile

import (
	"errors"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

// ErrStale marks a plan that starts from files or records that have changed since.
var ErrStale = journal.ErrChanged

// Part limits a plan to some of what x7 installs.
type Part int

// The parts.
const (
	Everything Part = iota
	OnlySwitch      // the edits, and whether commits get a trailer
	OnlyRepos       // the edits, and what it takes to count the repositories; nothing is pruned
	OnlyEdits       // the edits; no state folder is made
)

// PlanOptions says what to plan.
type PlanOptions struct {
	Machine schemas.Machine
	// State is what the machine should have. Destroy and Undo need only Base.
	State *desired.State
	Base  string
	Only  Part

	Destroy     bool // take out all that the base put in
	Purge       bool // with Destroy: delete the state folder too, line records included
	Undo        bool // take back the base's last apply
	TrackedOnly bool // look only at files that git tracks; such a plan cannot be applied
	Reinstall   bool // write install.json afresh

	// Executable is the x7 binary for the launcher to run. The default is the x7 on Machine's PATH.
	Executable string
	// Progress counts files while they are read, and again while they are written. It is called
	// from one goroutine at a time.
	Progress func(done, total int)

	fault func(journal.Point, string) error
}

// Plan is what an apply would do. Changing its fields does not change what is applied.
type Plan struct {
	Changes  []Change
	Warnings []string

	work work
}

// work is all that an apply needs, and is what a saved plan holds.
type work struct {
	FormatVersion int    `json:"format_version"`
	Base          string `json:"base"`
	Home          string `json:"home"`

	// What the plan takes for granted, besides each step's Before.
	Serial    int               `json:"serial"`              // of the base's records
	Unchanged map[string]string `json:"unchanged,omitempty"` // the SHA-256 of editor files that need no step
	Links     map[string]string `json:"links,omitempty"`     // the final target of each editor file that lies behind one
	Shared    string            `json:"shared,omitempty"`    // a digest of other bases' claims on those files

	Transaction *journal.Transaction `json:"transaction"`
	Records     *records             `json:"records,omitempty"` // to store; nil if the store is not needed
	Purge       bool                 `json:"purge,omitempty"`   // the state folder goes too
	Purged      []string             `json:"purged,omitempty"`  // what lies in it, besides the files of steps
	Warnings    []string             `json:"warnings,omitempty"`

	config             string // the x7.yaml, free of symlinks
	undoing, checkOnly bool
}

// NewPlan compares the machine with what it should have. It writes nothing.
func NewPlan(options PlanOptions) (*Plan, error) {
	base, err := options.checked()
	if err != nil {
		return nil, err
	}
	site, err := observeSite(options.Machine, base)
	if err != nil {
		if !options.TrackedOnly {
			return nil, err
		}
		site = emptySite(options.Machine, base) // committed files can be judged without any state
	}
	return newPlanner(options, site).plan()
}

// checked sees that the options fit together, and returns the base that they are about.
func (o PlanOptions) checked() (string, error) {
	switch {
	case o.Machine.Home == "":
		return "", errors.New("PlanOptions.Machine has no home folder: start from schemas.ThisMachine")
	case o.Purge && !o.Destroy:
		return "", errors.New("PlanOptions.Purge needs Destroy")
	case o.Undo && o.Destroy, (o.Undo || o.Destroy) && o.Only != Everything:
		return "", errors.New("PlanOptions.Undo, Destroy and Only exclude each other")
	case o.TrackedOnly && (o.Undo || o.Destroy || o.Only != Everything):
		return "", errors.New("PlanOptions.TrackedOnly excludes Undo, Destroy and Only")
	case o.State != nil:
		return o.State.Base, nil
	case o.Base != "" && (o.Destroy || o.Undo):
		return schemas.RealPath(o.Base), nil
	}
	return "", errors.New("PlanOptions has no State: get one from desired.Load")
}

func (w work) plan() *Plan {
	plan := &Plan{Warnings: w.Warnings, work: w}
	for _, step := range w.Transaction.Steps {
		plan.Changes = append(plan.Changes, changeOf(step))
	}
	for _, path := range w.Purged {
		plan.Changes = append(plan.Changes, changeOf(journal.Step{
			Path: path, Why: "purged; undo cannot bring it back",
			Before: journal.Version{Entry: entry.Entry{Kind: entry.File}, Sum: "unknown"},
		}))
	}
	return plan
}

package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile"
	"github.com/x7-code-line/x7/schemas"
)

// applyAll applies every installation again. It goes on past one that fails, and returns what was done
// to the others as one plan.
func applyAll() (*reconcile.Plan, error) {
	done := &reconcile.Plan{}
	m, err := schemas.ThisMachine()
	if err != nil {
		return done, err
	}
	installations, err := reconcile.Installations(m)
	failures := []error{err}
	for _, installation := range installations {
		plan, err := applyAgain(m, installation)
		if err != nil {
			failures = append(failures, fmt.Errorf("the installation in %s stays as it was: %w", installation.Base, err))
			continue
		}
		addPlan(done, plan)
	}
	return done, errors.Join(failures...)
}

func applyAgain(m schemas.Machine, installation reconcile.Installation) (*reconcile.Plan, error) {
	// Whoever owns the home folder writes its list of bases, and so would choose where root writes.
	if installation.Base != schemas.SystemBase(m) && isRootInUsersHome(m) {
		return &reconcile.Plan{Warnings: []string{m.Home + " belongs to another user, so its installations are left out: run `x7 apply --all` as that user."}}, nil
	}
	if installation.Base == schemas.UserSideOfSystem(m) {
		return applyOptions(reconcile.PlanOptions{Machine: m, Base: installation.Base})
	}
	load := desired.Options{Machine: m, Base: installation.Base}
	if installation.Named {
		load.File = installation.File
	}
	state, err := desired.Load(load)
	if err != nil {
		return nil, err
	}
	if state.Base != installation.Base {
		return nil, fmt.Errorf("%s now keeps its state in %s: destroy this one, and apply that file by itself", state.File, state.Base)
	}
	return applyOptions(reconcile.PlanOptions{Machine: m, State: state})
}

// isRootInUsersHome reports whether root runs with another user's HOME, as under `sudo -E`.
func isRootInUsersHome(m schemas.Machine) bool {
	return os.Geteuid() == 0 && !schemas.IsOwnFolder(m.Home)
}

// destroyAll goes on past a base that fails, and returns what was done to the others as one plan.
func destroyAll(purge bool) (*reconcile.Plan, error) {
	done := &reconcile.Plan{}
	m, err := schemas.ThisMachine()
	if err != nil {
		return done, err
	}
	bases, err := reconcile.Bases(m)
	failures := []error{err}
	if system, err := schemas.ReadSystemCoverage(m); err == nil {
		done.Warnings = []string{fmt.Sprintf("The hooks for every user stay. To take them out, run `x7 destroy -f %s` as root.", system.File)}
	}
	for _, base := range slices.Backward(bases) {
		there := m
		there.Dir = base
		plan, err := applyOptions(withDestroy(reconcile.PlanOptions{Machine: m, Base: base}, desired.Options{Machine: there}, purge))
		if err != nil {
			failures = append(failures, fmt.Errorf("the installation in %s stays: %w", base, err))
			continue
		}
		addPlan(done, plan)
	}
	return done, errors.Join(failures...)
}

func addPlan(sum, plan *reconcile.Plan) {
	sum.Changes = append(sum.Changes, plan.Changes...)
	for _, warning := range plan.Warnings {
		if !slices.Contains(sum.Warnings, warning) {
			sum.Warnings = append(sum.Warnings, warning)
		}
	}
}

// printPartialOutcome prints what was done to some bases, and returns the failure of the others.
func printPartialOutcome(cmd *cobra.Command, done *reconcile.Plan, verb string, asJSON bool, failure error) error {
	switch {
	case failure != nil && asJSON:
		document := newPlanDocument(done)
		document.Error = failure.Error()
		return errors.Join(printJSON(cmd.OutOrStdout(), document), failure)
	case failure != nil && len(done.Changes) == 0:
		return failure
	}
	return errors.Join(printOutcome(cmd, done, verb, asJSON), failure)
}

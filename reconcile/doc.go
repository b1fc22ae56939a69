// Package reconcile makes a machine's editor files and git hooks match a desired.State.
//
// NewPlan observes and writes nothing. Apply plans again under a lock and writes all of the plan or
// none of it. Destroying and undoing are plans too. Between them they touch the editors' files, the
// hooks and git configuration of the listed repositories, the base's state folder, the launcher and
// the base list, and the YAML files that desired.State.Edits names.
//
// This package holds only the exported API. The work is done in internal/state, which reads a base,
// internal/planner, which makes a plan, and internal/applier, which carries it out.
package reconcile

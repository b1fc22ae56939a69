// Package reconcile makes a machine's editor files and git hooks match a desired.State.
//
// NewPlan observes and writes nothing. Apply plans again under a lock and writes all of the plan or
// none of it. Destroying and undoing are plans too. Between them they touch the editors' files, the
// hooks and git configuration of the listed repositories, the base's state folder, the launcher and
// the base list, and the YAML files that desired.State.Edits names.
package reconcile

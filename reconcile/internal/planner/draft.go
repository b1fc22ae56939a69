package planner

import (
	"fmt"
	"maps"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/parallel"
	"github.com/x7-code-line/x7/reconcile/internal/state"
	"github.com/x7-code-line/x7/schemas"
)

// draft collects a plan while it is being made.
type draft struct {
	request Request
	base    *state.Base

	steps     []journal.Step
	next      state.Records     // The base will have these records once the steps are taken.
	unchanged map[string]string // This becomes Plan.Unchanged.
	links     map[string]string // This becomes Plan.Links.
	warnings  []string
}

func newDraft(request Request, base *state.Base) *draft {
	return &draft{
		request:   request,
		base:      base,
		next:      base.Records.Clone(),
		unchanged: map[string]string{},
		links:     map[string]string{},
		warnings:  slices.Clone(base.Warnings),
	}
}

func (d *draft) add(steps ...journal.Step) {
	d.steps = append(d.steps, steps...)
}

func (d *draft) warn(warnings ...string) {
	d.warnings = append(d.warnings, warnings...)
}

func (d *draft) warnf(format string, args ...any) {
	d.warn(fmt.Sprintf(format, args...))
}

// task plans one editor file or one repository. Tasks run at the same time, so none touches the draft.
type task func() (taskResult, error)

// taskResult is what one task contributes to a draft.
type taskResult struct {
	steps     []journal.Step
	warnings  []string
	unchanged map[string]string
	files     map[string]state.FileRecord
	repos     map[string]state.RepoRecord
}

// runTasks runs the tasks on every core, and adds their results in the tasks' order.
func (d *draft) runTasks(tasks []task) error {
	results, err := parallel.Map(tasks, d.request.Progress, func(run task) (taskResult, error) { return run() })
	if err != nil {
		return err
	}
	for _, result := range results {
		d.add(result.steps...)
		d.warn(result.warnings...)
		maps.Copy(d.unchanged, result.unchanged)
		maps.Copy(d.next.Files, result.files)
		maps.Copy(d.next.Repos, result.repos)
	}
	return nil
}

// changedEditors has an entry for each editor in whose files something is wanted. The entry is true
// if one of those files changes.
func (d *draft) changedEditors() map[string]bool {
	changed := map[string]bool{}
	for path, record := range d.next.Files {
		_, unchanged := d.unchanged[path]
		changed[record.Editor] = changed[record.Editor] || !unchanged
	}
	return changed
}

// finish returns the plan, which stores new records if it changes a file or what the base owns.
func (d *draft) finish() (*Plan, error) {
	needsOwnStore := d.next.Installed && !d.base.OwnsStore
	if len(d.steps) == 0 && !needsOwnStore && d.next.SameClaims(d.base.Records) {
		return d.toPlan(), nil
	}
	return d.finishWithRecords()
}

// finishWithRecords returns a plan that stores the next records, and so goes through the journal.
func (d *draft) finishWithRecords() (*Plan, error) {
	plan, err := d.finishWithoutRecords()
	if err != nil {
		return nil, err
	}
	t := plan.Transaction
	// The state folder and those above it are made before the journal can be written, and outlive a destroy.
	t.MakeFolders = slices.DeleteFunc(t.MakeFolders, func(dir string) bool { return disk.Within(dir, d.base.StateDir) })

	// A folder that another base made for a shared file or repository counts too, since either base may be the last to leave.
	madeByX7 := slices.Concat(d.next.Folders, t.MakeFolders, d.base.Others.FoldersMadeFor(d.next.Files), d.base.Others.FoldersMadeIn(d.next.Repos))
	t.RemoveFolders, d.next.Folders = splitEmptiedFolders(madeByX7, t.Steps)
	if !d.next.Installed {
		d.next.Folders = nil
	}
	d.next.FormerRepos = formerRepos(d.base.Records, d.next)
	plan.Records = &d.next
	plan.SharedGitHooks = d.base.Others.GitWantsDigest(state.ReposOfEither(d.base.Records, d.next))
	return plan, nil
}

// finishWithoutRecords returns a plan that only changes files, once it is sure that they can be written.
func (d *draft) finishWithoutRecords() (*Plan, error) {
	if err := checkSystemFiles(d); err != nil {
		return nil, err
	}
	folders, err := checkSteps(d.request.Machine, d.steps, d.next.Files)
	if err != nil {
		return nil, err
	}
	plan := d.toPlan()
	plan.Transaction.MakeFolders = folders
	return plan, nil
}

// toPlan returns the steps and warnings as they are, with no folders and no records.
func (d *draft) toPlan() *Plan {
	if d.base.Interrupted {
		d.warnf("An apply of %s was interrupted, or is still running. The next apply first takes back what it left "+
			"half done, so it may change more than this plan shows.", d.base.Dir)
	}
	plan := &Plan{
		FormatVersion: schemas.FormatVersion,
		Base:          d.base.Dir,
		Home:          d.request.Machine.Home,
		Serial:        d.base.Records.Serial,
		Unchanged:     d.unchanged,
		Links:         d.links,
		Transaction:   &journal.Transaction{Steps: d.steps},
		Warnings:      withoutRepeats(d.warnings),
		OwnFiles:      ownFiles(d),
	}
	plan.SharedClaims = d.base.Others.ClaimsDigest(plan.Paths())
	if config := d.request.Config; config != nil && config.File != "" {
		plan.ConfigFile = schemas.RealPath(config.File)
	}
	return plan
}

// withoutRepeats returns the first occurrence of each text, in order.
func withoutRepeats(texts []string) []string {
	var distinct []string
	seen := map[string]bool{}
	for _, text := range texts {
		if !seen[text] {
			seen[text] = true
			distinct = append(distinct, text)
		}
	}
	return distinct
}

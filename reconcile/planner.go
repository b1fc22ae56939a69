package reconcile

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/schemas"
)

// planner gathers one plan.
type planner struct {
	PlanOptions
	*site
	launcherFile func() string

	next      records
	steps     []journal.Step
	unchanged map[string]string
	links     map[string]string
	purged    []string
	lost      bool // the base was installed, and its records are gone
	stateless bool // the plan changes YAML files alone, and keeps no journal
	notes     []string
}

func newPlanner(options PlanOptions, s *site) *planner {
	return &planner{
		PlanOptions: options, site: s, next: s.records.clone(), unchanged: map[string]string{}, links: map[string]string{},
		launcherFile: sync.OnceValue(func() string { return launcherFile(options.Machine) }),
	}
}

func (p *planner) add(steps ...journal.Step) { p.steps = append(p.steps, steps...) }

func (p *planner) warn(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *planner) plan() (*Plan, error) {
	if err := p.planSteps(); err != nil {
		return nil, err
	}
	w := work{
		FormatVersion: schemas.FormatVersion, Base: p.base, Home: p.Machine.Home,
		Serial: p.records.Serial, Unchanged: p.unchanged, Links: p.links, Purge: p.Purge, Purged: p.purged,
		Transaction: &journal.Transaction{Steps: p.steps}, undoing: p.Undo, checkOnly: p.TrackedOnly,
	}
	if !p.TrackedOnly {
		if err := p.planFolders(w.Transaction); err != nil {
			return nil, err
		}
		if !p.stateless && (len(p.steps) > 0 || p.Undo || p.next.Installed && !p.ownStore || !p.next.sameClaims(p.records)) {
			p.pruneFolders(w.Transaction)
			w.Records = &p.next
		}
	}
	w.Shared = p.sharedDigest(w)
	if p.interrupted {
		p.warn("An apply of %s was interrupted, or is still running. The next apply first takes back what it left "+
			"half done, so it may change more than this plan shows.", p.base)
	}
	if p.State != nil && p.State.File != "" {
		w.config = schemas.RealPath(p.State.File)
	}
	if p.State != nil && !p.Destroy && !p.Undo {
		w.Warnings = p.State.Warnings
	}
	w.Warnings = withoutRepeats(slices.Concat(w.Warnings, p.warnings, p.notes))
	return w.plan(), nil
}

func (p *planner) planSteps() error {
	if err := p.planEdits(); err != nil {
		return err
	}
	switch {
	case p.Only == OnlyEdits:
		p.stateless = true
		return nil
	case p.Only == OnlySwitch:
		return p.planSwitch()
	case p.Undo:
		return p.planUndo()
	case p.TrackedOnly:
		return p.planHooks()
	}
	files, err := readStateFiles(p.stateDir)
	if err != nil {
		return err
	}
	p.lost = !p.records.Installed && (p.listed || files.install.current)
	p.followMovedRepos()
	if p.Destroy {
		return p.planDestroy(files)
	}
	p.adviseOnBinary()
	p.notes = append(p.notes, missingScripts(p.Machine, p.State)...)
	p.adviseOnConfig(files.install.doc)
	p.next.Installed = true
	p.next.NeedsLauncher = p.State.Binary == "" && callsX7(p.State) || p.Only == OnlyRepos && p.records.NeedsLauncher
	// The base list comes first, so that any base can find this journal. What a hook needs comes before the hook.
	return inOrder(
		p.planBaseList,
		p.planLauncher,
		func() error { return p.planUpgrade(files) },
		func() error { return p.planStateFolder(files) },
		p.planHooks,
	)
}

func (p *planner) planDestroy(files stateFiles) error {
	if p.lost || !p.records.Installed && files.install.found.Kind != entry.Absent { // or the npm package's, which kept none
		p.guessRecords(files.projects.doc)
	}
	p.next.Installed, p.next.NeedsLauncher = false, false
	if err := p.planHooks(); err != nil {
		return err
	}
	p.add(files.removal()...)
	if p.formerDir != "" {
		former, err := readStateFiles(p.formerDir)
		if p.add(former.removal()...); err != nil {
			return err
		}
	}
	if err := inOrder(p.planLauncher, p.planBaseList); err != nil || !p.Purge {
		return err
	}
	return p.planPurge()
}

// planHooks plans the editors' files and the repositories side by side.
func (p *planner) planHooks() (err error) {
	var targets []target
	if p.Only != OnlyRepos {
		if targets, err = p.targets(); err != nil {
			return err
		}
	}
	repos, err := p.hookedRepos()
	if err != nil {
		return err
	}
	outcomes := make([]outcome, len(targets)+len(repos))
	err = eachOf(len(outcomes), p.Progress, func(i int) (err error) {
		if i < len(targets) {
			outcomes[i], err = p.patch(targets[i])
		} else if outcomes[i], err = p.hook(repos[i-len(targets)]); p.TrackedOnly {
			outcomes[i], err = p.trackedHooks(outcomes[i], err)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, out := range outcomes {
		p.add(out.steps...)
		p.notes = append(p.notes, out.warnings...)
	}
	for i, h := range repos {
		if out := outcomes[len(targets)+i]; h.state != nil {
			p.next.Repos[h.repo.CommonDir] = repoRecord{Root: h.repo.Root, Identity: out.identity, Record: out.record}
		}
	}
	if p.Only != OnlyRepos {
		p.recordEditors(targets, outcomes)
	}
	return nil
}

func (p *planner) planEdits() error {
	if p.State == nil || p.Destroy || p.Undo {
		return nil
	}
	for _, edit := range p.State.Edits {
		path, err := disk.Resolve(edit.Path)
		if err != nil {
			return err
		}
		if path != edit.Path {
			if err := p.confine(edit.Path, path); err != nil {
				return err
			}
		}
		found, err := disk.Read(path)
		if err != nil {
			return err
		}
		switch {
		case holds(found, edit.After):
		case holds(found, edit.Before):
			p.add(rewrite(path, found, edit.After, "the configuration"))
		default:
			return fmt.Errorf("%s %w: run the command again", edit.Path, ErrStale)
		}
	}
	return nil
}

// holds reports whether found is a file of these bytes, or is absent where they are nil.
func holds(found entry.Entry, data []byte) bool {
	return (found.Kind == entry.Absent) == (data == nil) && bytes.Equal(found.Data, data)
}

// rewrite returns the step that gives a file these bytes and keeps its mode. Nil deletes the file.
func rewrite(path string, found entry.Entry, data []byte, why string) journal.Step {
	step := journal.Step{Path: path, Before: journal.Version{Entry: found}, Why: why}
	if data != nil {
		step.After.Entry = entry.Entry{Kind: entry.File, Mode: found.Mode, Data: data}
	}
	return step
}

func inOrder(parts ...func() error) error {
	for _, part := range parts {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}

func withoutRepeats(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

package reconcile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/store"
)

// lastApply is the store's Undo document.
type lastApply struct {
	Steps   []journal.Step `json:"steps"`
	Records records        `json:"records"` // as they were before it
	Shared  string         `json:"shared"`  // other bases' claims on its files at that time
}

func (l lastApply) asWork() work {
	return work{Transaction: &journal.Transaction{Steps: l.Steps}}
}

// planUndo reverses the last apply. The base list and the launcher are planned afresh instead,
// since other bases may have come or gone.
func (p *planner) planUndo() error {
	var last lastApply
	if p.ownStore {
		documents, err := store.Read(p.store, store.Undo)
		if err := errors.Join(err, decodeStored(p.store, documents[store.Undo], &last)); err != nil {
			return err
		}
	}
	if len(last.Steps) == 0 {
		return fmt.Errorf("there is nothing to undo in %s: x7 remembers only the last apply or destroy", p.base)
	}
	if last.Shared != p.sharedDigest(last.asWork()) {
		return errors.New("cannot undo: another base has come to share a file of the last apply, or has left one. " +
			"Change x7.yaml back and apply instead")
	}
	for gitDir, repo := range last.Records.Repos {
		if _, kept := p.records.Repos[gitDir]; !kept && !disk.Exists(gitDir) {
			return fmt.Errorf("cannot undo: the repository %s is gone. Change x7.yaml back and apply instead", repo.Root)
		}
	}
	skipped := []string{p.list.path, p.launcherFile(), filepath.Join(p.stateDir, ignoreFile)}
	for _, step := range slices.Backward(last.Steps) {
		if slices.Contains(skipped, step.Path) || step.KeepAs != "" {
			continue
		}
		back := step.Reversed()
		if back.Check() != nil {
			if step.Check() == nil {
				continue // someone has put it back already
			}
			return fmt.Errorf("cannot undo: %s has been edited since the last apply, and the change would be lost. "+
				"Change x7.yaml back and apply instead, or run `x7 destroy`: both keep the edit", step.Path)
		}
		if back.Before.Entry, _ = disk.Read(step.Path); step.Before.Mode == step.After.Mode {
			back.After.Mode = back.Before.Mode
		}
		p.add(back)
	}
	p.next = last.Records.clone()
	p.next.Folders = append(p.next.Folders, p.records.Folders...)
	return inOrder(p.refuseTakenRepos, p.planBaseList, p.planLauncher)
}

// refuseTakenRepos keeps an undo from giving a repository a second base.
func (p *planner) refuseTakenRepos() error {
	elsewhere, err := p.countedElsewhere()
	for gitDir, repo := range p.next.Repos {
		if other, taken := elsewhere[gitDir]; taken {
			return fmt.Errorf("cannot undo: %w", secondBase(repo.Root, other))
		}
	}
	return err
}

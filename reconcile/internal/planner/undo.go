package planner

import (
	"errors"
	"fmt"
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/launcher"
	"github.com/x7-code-line/x7/reconcile/internal/state"
)

// Undo plans to reverse the base's last apply or destroy. The base list and the launcher are not
// reversed but planned afresh, because other bases may have come or gone since.
func Undo(request Request, base *state.Base) (*Plan, error) {
	last, err := base.ReadLastApply()
	if err != nil {
		return nil, err
	}
	if err := checkUndoable(base, last); err != nil {
		return nil, err
	}
	d := newDraft(request, base)
	notReversed := []string{base.List.Path, launcher.Path(request.Machine), ignoreFilePath(base)}
	for _, step := range slices.Backward(last.Steps) {
		if slices.Contains(notReversed, step.Path) || step.KeepAs != "" {
			continue
		}
		if err := planReversal(d, step); err != nil {
			return nil, err
		}
	}
	d.next = last.RecordsBefore.Clone()
	d.next.Folders = append(d.next.Folders, base.Records.Folders...)
	if err := planBaseList(d); err != nil {
		return nil, err
	}
	if err := planLauncher(d); err != nil {
		return nil, err
	}
	plan, err := d.finishWithRecords()
	if err != nil {
		return nil, err
	}
	plan.IsUndo = true
	return plan, nil
}

func checkUndoable(base *state.Base, last state.LastApply) error {
	if len(last.Steps) == 0 {
		return fmt.Errorf("there is nothing to undo in %s: x7 remembers only the last apply or destroy", base.Dir)
	}
	sharedGitHooks := base.Others.GitWantsDigest(state.ReposOfEither(last.RecordsBefore, base.Records))
	if last.SharedClaims != base.Others.ClaimsDigest(journal.Paths(last.Steps)) || last.SharedGitHooks != sharedGitHooks {
		return errors.New("cannot undo: another installation has come to share a file or a repository of the last apply, or has left one. " +
			"Change x7.yaml back and apply instead")
	}
	for gitDir, repo := range last.RecordsBefore.Repos {
		if _, stillRecorded := base.Records.Repos[gitDir]; !stillRecorded && !disk.Exists(gitDir) {
			return fmt.Errorf("cannot undo: the repository %s is gone. Change x7.yaml back and apply instead", repo.Root)
		}
	}
	return nil
}

// planReversal takes one step back, unless its file has been edited since.
func planReversal(d *draft, step journal.Step) error {
	reversal := step.Reversed()
	if !reversal.CanStart() {
		if step.CanStart() {
			return nil // Someone has put the file back already.
		}
		return fmt.Errorf("cannot undo: %s has been edited since the last apply, and the change would be lost. "+
			"Change x7.yaml back and apply instead, or run `x7 destroy`: both keep the edit", step.Path)
	}
	// The file has just been read without an error. Its present mode stays, unless the step changed the mode.
	reversal.Before.Entry, _ = disk.Read(step.Path)
	if step.Before.Mode == step.After.Mode {
		reversal.After.Mode = reversal.Before.Mode
	}
	d.add(reversal)
	return nil
}

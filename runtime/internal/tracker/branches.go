package tracker

import (
	"path/filepath"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A branchSearch tells whether a branch already held a version that turned up during a sweep.
// If so, some tool has brought it in, and the agent has not written it.
type branchSearch struct {
	client *git.Client
	// sweepStarted is the start of the latest sweep that has been asked about.
	sweepStarted time.Time
	blobExists   *content.Answers[string, bool]
	wasHeld      *content.Answers[git.Version, bool]
}

func newBranchSearch(client *git.Client, queue *content.Queue) *branchSearch {
	b := &branchSearch{client: client}
	b.blobExists = content.NewAnswers(queue, func(ids []string) (map[string]bool, error) {
		existing, err := git.Existing(client, ids)
		return setOf(existing), err
	})
	b.wasHeld = content.NewAnswers(queue, func(versions []git.Version) (map[git.Version]bool, error) {
		paths := make([]string, len(versions))
		for i, version := range versions {
			paths[i] = version.Path
		}
		return git.HeldByBranches(client, paths, b.sweepStarted)
	})
	return b
}

// held returns false, and queues the question, if the answer is not loaded.
func (b *branchSearch) held(change *change) bool {
	isHeld := func(blob string) bool {
		if !b.gitHadBlob(change, blob) {
			return false
		}
		held, _ := b.wasHeld.Get(git.Version{Path: change.path, Blob: blob})
		return held
	}
	return len(change.draft.Unmatched()) > 0 && (isHeld(change.text.Blob) || isHeld(change.text.BlobWithLF))
}

// gitHadBlob asks the cheap question first. Its answer is no for nearly all that an agent writes.
func (b *branchSearch) gitHadBlob(change *change, blob string) bool {
	if !hasSweep(change.writers) || len(change.text.Lines) == 0 || blob == "" {
		return false
	}
	for _, writer := range change.writers {
		if started := time.Unix(0, writer.Started); writer.IsSweep() && started.After(b.sweepStarted) {
			b.sweepStarted = started
		}
	}
	if exists, _ := b.blobExists.Get(blob); !exists {
		return false
	}
	// A loose object that is newer than the sweep is the sweep's own, unless it came with a fetch.
	stored := content.Created(filepath.Join(b.client.CommonDir, "objects", blob[:2], blob[2:]))
	return stored.Before(b.sweepStarted.Add(-time.Duration(clockTick))) || b.cameWithFetch(stored)
}

// cameWithFetch goes by FETCH_HEAD, which git writes once the objects have arrived.
func (b *branchSearch) cameWithFetch(stored time.Time) bool {
	return !b.client.Modified("FETCH_HEAD").Before(stored)
}

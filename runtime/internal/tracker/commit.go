package tracker

import (
	"fmt"
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/process"
)

// A Verdict says what becomes of the trailer of the commit that is being made.
type Verdict struct {
	Action Action `json:"action"`
	Count  int    `json:"count"`
	Doubt  string `json:"doubt,omitempty"` // why there is no count, if the user should be told
	// Rewrites is set if the message may have come from earlier commits, with their trailers.
	Rewrites bool `json:"rewrites,omitempty"`
}

// An Action is one of the things that can become of a trailer.
type Action string

// The actions.
const (
	Write Action = "write"
	Keep  Action = "keep" // the message stays as it is
	Omit  Action = "omit" // an old trailer would be wrong, and goes
)

// Count counts what is staged, under the git command that is committing it.
func (t *Tree) Count(parent process.Git) (Verdict, error) {
	op, err := t.readOperation(parent)
	if err != nil {
		return Verdict{Action: Keep}, err
	}
	if op.automatic && op.identical() {
		// Its record is its origin's, and its files are versions that git already had, as after a checkout.
		return Verdict{Action: Keep, Rewrites: true}, nil
	}
	var verdict Verdict
	err = t.transact(func(r records) error {
		calls := t.openCalls(r)
		c := t.checkpoint(r, calls)
		under, stranger := t.committer(r, calls)
		if op.automatic {
			c.calls = nil
		}
		if err := c.observeCommit(op); err != nil {
			return err
		}
		if under != nil {
			r.take(under)
		}
		r.saveCalls(calls)
		record := t.tally(r, op.diffs)
		verdict = t.judge(r, op, record)
		doubt := c.doubt(op, verdict.Count)
		if stranger != nil {
			doubt = fmt.Sprintf("this commit comes from a conversation in %s whose hooks have not fired: `x7 doctor` says why", stranger.Title)
		}
		if doubt != "" && verdict.Action == Write && !op.unchanged() {
			verdict.Action, verdict.Doubt = Omit, doubt
		}
		if verdict.Action == Write || verdict.Action == Keep && record.Lines > 0 {
			t.record(r, op.diffs, record)
		}
		c.state.committed(r)
		c.finish()
		return t.upkeep(r)
	})
	if err != nil {
		verdict = Verdict{Action: Omit}
	}
	if verdict.Rewrites = len(op.origins) > 0; err != nil || !t.Settings.GitHooksEnabled {
		verdict.Action, verdict.Doubt = Omit, ""
		if op.unchanged() || err == nil && !verdict.Rewrites {
			verdict.Action = Keep
		}
	}
	return verdict, err
}

// observeCommit takes a checkpoint of the changed files, and then of their staged versions.
func (c *checkpoint) observeCommit(op *operation) error {
	c.head = op.head.ID
	for _, o := range op.origins[:min(len(op.origins), 4)] {
		c.brought = append(c.brought, o.ID)
	}
	var paths []string
	for _, change := range op.diffs[0] {
		paths = append(paths, change.OldPath, change.Path)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !c.Follows(path) })
	covered := slices.ContainsFunc(c.calls, func(open *call) bool { return open.covers(c.Tree) })
	if covered {
		c.sinceScan()
	}
	changes := c.withStrays(paths)
	for _, change := range changes {
		change.fleeting = true
	}
	if err := c.observe(changes); err != nil {
		return err
	}

	var staged []*change
	for _, changed := range op.diffs[0] {
		_, history := c.history(c.records, changed.Path)
		if changed.New != "" && c.Follows(changed.Path) && (history || covered) {
			version := file{content: c.object(changed.New).content, stamp: c.stampOf(changed.Path)}
			staged = append(staged, &change{path: changed.Path, file: version, aside: true, fleeting: true})
			c.object(changed.Old) // for the count, in the same pass
		}
	}
	if err := c.observe(staged); err != nil {
		return err
	}
	watched := c.watched(c.records)
	for _, change := range staged {
		if now, found := watched[change.path]; found && now.fingerprint == authorship.Fingerprint(change.lines) {
			now.clean = true
			watched[change.path] = now
			c.Put(seenBucket, c.key+change.path, now.encode())
		}
	}
	c.retire(watched)
	return nil
}

// sinceScan adds where HEAD has been since the last scan to the sources, for a commit in the midst of a call.
func (c *checkpoint) sinceScan() {
	mark := c.state.Mark
	been := c.ask(&c.visitedNames, func() (commits []string) {
		moves := c.Git.Moves(mark)
		if len(moves) > 0 {
			commits = []string{moves[0].To}
		}
		return append(commits, visited(moves)...)
	})
	if c.brought = append(c.brought, been...); !c.state.Scanned {
		c.state.Head = firstOf(been) // where the new worktree started
	}
}

// doubt says why a count cannot be trusted: a hook has lost something since the last commit, and the
// commit has lines that it may have been. Where nothing is known to be lost, only a 0 is doubted.
func (c *checkpoint) doubt(op *operation, count int) string {
	const remembered = 14 * 24 * time.Hour
	gap := c.Log.LastGap(c.Git.GitDir)
	if gap.At > c.state.Gap {
		c.state.Gap, c.state.GapHead = gap.At, op.head.ID
	}
	if c.Now.Sub(time.Unix(0, gap.At)) > remembered || c.state.GapHead != op.head.ID ||
		count >= additions(op.diffs.own()) || count > 0 && !gap.Certain {
		return ""
	}
	return fmt.Sprintf("a hook could not record an agent's work, so %d may be wrong: `x7 doctor` shows the fault", count)
}

func additions(changes []git.Change) (sum int) {
	for _, change := range changes {
		sum += change.Added
	}
	return sum
}

// unchanged reports whether the commit is its one origin over again: reworded, or replayed cleanly.
func (op *operation) unchanged() bool {
	return op.identical() || op.automatic && len(op.origins) == 1 && additions(op.origins[0].diffs[0]) == additions(op.diffs[0])
}

// identical reports whether the commit changes the same blobs into the same blobs as its one origin.
func (op *operation) identical() bool {
	return len(op.origins) == 1 && op.origins[0].diffs.Key() == op.diffs.Key()
}

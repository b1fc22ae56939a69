package tracker

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// A working tree's pool keeps the latest runs that left its files, within these bounds.
const (
	poolLines, poolRuns = 8_000, 300
	// Unsaved runs have bounds of their own, for a time.
	unsavedLines, unsavedRuns = 200_000, 2_000
	unsavedFor                = 30 * 24 * time.Hour
	// A run is fresh until the next commit, and for this long at most.
	freshFor = time.Hour
)

// A pool is the runs that may have moved: those that the checkpoint has just seen go, and stored ones.
type pool struct {
	at      *checkpoint
	removed []removal
	stored  []linedb.PooledRun // The newest is first.
	// decoded holds those of the stored runs that were searched, at the same indexes.
	decoded []*authorship.Run
	// newPaths holds where the files that have been renamed are now. Their runs follow them, as a stash does.
	newPaths map[string]string
}

// A removal is a run with the change that removed it.
type removal struct {
	run  *authorship.Run
	from *change
}

func newPool(at *checkpoint) *pool {
	stored := at.tx.Pool.All(at.tree.ID.Key)
	return &pool{at: at, stored: stored, decoded: make([]*authorship.Run, len(stored)), newPaths: map[string]string{}}
}

func (p *pool) receive(from *change, runs []*authorship.Run) {
	for _, run := range runs {
		p.removed = append(p.removed, removal{run, from})
	}
}

// matchMoves gives the unmatched lines that have moved their IDs back.
func (p *pool) matchMoves(changes []*change) {
	soughtKeys, soughtPaths := map[uint64]bool{}, map[string]bool{}
	for _, change := range changes {
		for _, n := range change.draft.Unmatched() {
			soughtPaths[change.path] = true
			if line := change.draft.Lines[n]; line.Weight > 0 {
				soughtKeys[line.Key] = true
			}
		}
	}
	if len(soughtPaths) == 0 {
		return
	}
	var runs []*authorship.Run
	for _, removal := range p.removed {
		runs = append(runs, removal.run)
	}
	for i, stored := range p.stored {
		// The latest runs are searched whatever they hold, since their lines may have been wrapped on the way.
		isLatest := i < 4 && stored.Lines.Len() < 500
		if isLatest || soughtPaths[stored.Path] || stored.Lines.Holds(soughtKeys) {
			p.decoded[i] = p.decode(stored)
			runs = append(runs, p.decoded[i])
		}
	}
	candidates := authorship.NewPool(runs)
	for _, change := range changes {
		if len(change.earlier) > 0 {
			continue
		}
		if oldPath := candidates.MatchRenamedFile(change.draft); oldPath != "" && oldPath != change.path {
			p.newPaths[oldPath] = change.path
		}
	}
	for _, run := range runs {
		run.Path = cmp.Or(p.newPaths[run.Path], run.Path)
	}
	for _, change := range changes {
		candidates.MatchMovedLines(change.draft)
	}
}

func (p *pool) decode(stored linedb.PooledRun) *authorship.Run {
	run := &authorship.Run{Path: stored.Path, Lines: stored.Lines.Lines(), Before: stored.Before, After: stored.After}
	if stored.Number <= p.at.state.CounterAtCommit || p.age(stored) > freshFor {
		run.Needs = authorship.StaleWeight
	}
	return run
}

func (p *pool) age(run linedb.PooledRun) time.Duration {
	return p.at.tree.Repo.Now.Sub(time.Unix(run.LeftAt, 0))
}

func pooled(run *authorship.Run, leftAt int64, unsaved bool) linedb.PooledRun {
	return linedb.PooledRun{
		LeftAt: leftAt, Unsaved: unsaved && authorship.MayHaveAgentLines(run.Lines),
		Path: run.Path, Before: run.Before, After: run.After, Lines: authorship.AppendLines(nil, run.Lines),
	}
}

// store keeps the runs that have not turned up again.
func (p *pool) store(changes []*change) {
	var added, untouched []linedb.PooledRun
	for i, stored := range p.stored {
		if p.newPaths[stored.Path] != "" && p.decoded[i] == nil {
			p.decoded[i] = p.decode(stored)
		}
		if p.decoded[i] == nil || (!p.decoded[i].Used() && p.newPaths[stored.Path] == "") {
			untouched = append(untouched, stored)
			continue
		}
		for _, rest := range p.decoded[i].Rest() {
			added = append(added, pooled(rest, stored.LeftAt, stored.Unsaved))
		}
		p.at.tx.Pool.Delete(p.at.tree.ID.Key, stored)
	}
	left := restOf(p.removed)
	p.matchEarlierCopies(left, changes)
	for _, removal := range restOf(left) {
		byFileTool := slices.ContainsFunc(removal.from.writers, func(writer *linedb.Call) bool { return !writer.IsSweep() })
		added = append(added, pooled(removal.run, p.at.tree.Repo.Now.Unix(), !removal.from.before.Clean && !byFileTool))
	}
	for i, run := range added {
		added[i].Path = cmp.Or(p.newPaths[run.Path], run.Path)
	}
	if len(added) > 0 {
		p.storeWithinBounds(append(added, untouched...))
	}
}

func restOf(removals []removal) (left []removal) {
	for _, r := range removals {
		for _, rest := range r.run.Rest() {
			left = append(left, removal{rest, r.from})
		}
	}
	return left
}

// storeWithinBounds makes the pool hold the first of the runs that fit.
func (p *pool) storeWithinBounds(runs []linedb.PooledRun) {
	type room struct{ lines, runs int }
	ordinary, unsaved := &room{poolLines, poolRuns}, &room{unsavedLines, unsavedRuns}
	for _, run := range runs {
		left := ordinary
		if run.Unsaved && p.age(run) < unsavedFor {
			left = unsaved
		}
		size, isStored := run.Lines.Len(), run.Number != 0
		fits := size > 0 && size <= left.lines && left.runs > 0
		if fits {
			left.lines -= size
			left.runs--
		}
		switch {
		case fits && !isStored:
			p.at.tx.Pool.Add(p.at.tree.ID.Key, run)
		case !fits && isStored:
			p.at.tx.Pool.Delete(p.at.tree.ID.Key, run)
		}
	}
}

// matchEarlierCopies serves a block that an agent moves in two steps, writing the copy first. When the
// agent deletes the original, the copy in any other uncommitted file takes the original's IDs.
func (p *pool) matchEarlierCopies(removals []removal, changes []*change) {
	var deleted []*authorship.Run
	keys := map[uint64]bool{}
	for _, removal := range removals {
		if len(removal.from.writers) == 0 || !removal.run.HasDistinctLine() {
			continue
		}
		deleted = append(deleted, removal.run)
		for _, line := range removal.run.Lines {
			keys[line.Key] = line.Weight > 0
		}
	}
	if len(deleted) == 0 {
		return
	}
	tx, tree := p.at.tx, p.at.tree.ID.Key
	others := tx.Files.All(tree)
	maps.DeleteFunc(others, func(_ string, seen linedb.Seen) bool { return !seen.MayHaveAgentLines || seen.Clean })
	for _, change := range changes {
		delete(others, change.path)
	}
	if len(others) == 0 {
		return
	}
	originals := authorship.NewPool(deleted)
	firstUncommitted := authorship.Batch(p.at.state.CounterAtCommit + 1)
	for _, path := range slices.Sorted(maps.Keys(others)) {
		stored := tx.Files.Lines(tree, path)
		if !stored.Holds(keys) {
			continue
		}
		lines := stored.Lines()
		hadCopies := originals.MatchEarlierCopies(path, lines, firstUncommitted)
		if hadCopies {
			tx.Versions.Put(path, lines)
			tx.Files.PutLines(tree, path, lines)
		}
	}
}

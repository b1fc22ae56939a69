package tracker

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
)

// A repository's pool keeps the latest runs that left its files, up to these bounds.
const (
	poolLines, poolRuns = 8_000, 300
	// A parked run holds uncommitted lines of an agent's which no agent removed: they may be in a
	// stash, or in a renamed file. Such runs have bounds of their own.
	parkedLines, parkedRuns = 200_000, 2_000
	parkedFor               = 30 * 24 * time.Hour
	// A run is fresh until the next commit, and for this long at most.
	freshFor = time.Hour
	// maxArrivals is how many files a block is sought in, when an agent deletes it after copying it.
	maxArrivals = 8
)

// pooled is a run in the store.
type pooled struct {
	key           string
	at            int64 // when it left, in seconds
	parked        bool
	path          string
	before, after uint64
	lines         authorship.StoredLines
}

func (p pooled) encode() []byte {
	return append(numbers(p.at, flag(p.parked), int64(p.before), int64(p.after)).withText(p.path), p.lines...)
}

func decodePooled(key string, f fields) pooled {
	p := pooled{key: key, at: f.number(), parked: f.number() == 1, before: uint64(f.number()), after: uint64(f.number()), path: f.text()}
	p.lines = authorship.StoredLines(f)
	return p
}

// A pool is the runs that one observation may hand out: those that it removed itself, and stored ones.
type pool struct {
	*checkpoint
	removed []removal
	stored  []pooled // the newest first
	loaded  map[*authorship.Run]int
}

type removal struct {
	*authorship.Run
	from *change
}

func (c *checkpoint) newPool() *pool {
	p := &pool{checkpoint: c, loaded: map[*authorship.Run]int{}}
	for key, data := range c.Scan(poolBucket, c.repoKey) {
		p.stored = append(p.stored, decodePooled(key, data))
	}
	slices.Reverse(p.stored)
	return p
}

func (p *pool) receive(from *change, runs []*authorship.Run) {
	for _, run := range runs {
		p.removed = append(p.removed, removal{run, from})
	}
}

// handOut explains the open lines that have moved.
func (p *pool) handOut(changes []*change) {
	sought, paths := map[uint64]bool{}, map[string]bool{}
	for _, change := range changes {
		for _, i := range change.draft.Unmatched() {
			if paths[change.path] = true; change.lines[i].Weight > 0 {
				sought[change.lines[i].Key] = true
			}
		}
	}
	if len(paths) == 0 {
		return
	}
	var runs []*authorship.Run
	for _, removal := range p.removed {
		runs = append(runs, removal.Run)
	}
	for i, stored := range p.stored {
		// The latest are taken whatever they hold: they may have been wrapped since.
		if latest := i < 4 && stored.lines.Len() < 500; !latest && !paths[stored.path] && !stored.lines.Holds(sought) {
			continue
		}
		run := &authorship.Run{Path: stored.path, Lines: stored.lines.Lines(), Before: stored.before, After: stored.after}
		if binary.BigEndian.Uint64([]byte(stored.key[keyBytes:])) <= p.state.Since || p.Now.Sub(time.Unix(stored.at, 0)) > freshFor {
			run.Needs = authorship.StaleWeight
		}
		runs, p.loaded[run] = append(runs, run), i
	}
	all := authorship.NewPool(runs)
	for _, change := range changes {
		if len(change.earlier) == 0 {
			all.MatchRenamedFile(change.draft)
		}
	}
	for _, change := range changes {
		all.MatchMovedLines(change.draft)
	}
}

// store keeps what was not handed out, within the bounds.
func (p *pool) store(changes []*change) {
	if changes[0].aside {
		return // the working tree has lost and gained nothing
	}
	var added []pooled
	keep := func(run *authorship.Run, at int64, parked bool) {
		added = append(added, pooled{
			at: at, parked: parked && authorship.MayHaveAgentLines(run.Lines), path: run.Path, before: run.Before, after: run.After,
			lines: authorship.AppendLines(nil, run.Lines),
		})
	}
	for run, i := range p.loaded {
		if stored := &p.stored[i]; run.Used() {
			for _, rest := range run.Rest() {
				keep(rest, stored.at, stored.parked)
			}
			p.Delete(poolBucket, stored.key)
			stored.lines = nil
		}
	}
	for _, removal := range p.afterLateMoves(changes) {
		byTool := slices.ContainsFunc(removal.from.writers, func(w *call) bool { return !w.claimsAnything() })
		keep(removal.Run, p.Now.Unix(), !removal.from.before.clean && !byTool)
	}
	if len(added) == 0 {
		return
	}
	var lines, runs [2]int
	for _, run := range append(added, p.stored...) {
		kind, mostLines, mostRuns := 0, poolLines, poolRuns
		if run.parked && p.Now.Sub(time.Unix(run.at, 0)) < parkedFor {
			kind, mostLines, mostRuns = 1, parkedLines, parkedRuns
		}
		size := run.lines.Len()
		fits := size > 0 && lines[kind]+size <= mostLines && runs[kind] < mostRuns
		if fits {
			lines[kind], runs[kind] = lines[kind]+size, runs[kind]+1
		}
		if fits && run.key == "" {
			p.Put(poolBucket, p.repoKey+numberKey(p.next()), run.encode())
		} else if !fits && run.key != "" {
			p.Delete(poolBucket, run.key)
		}
	}
}

// afterLateMoves returns what is left of the removed runs. An agent moves a block in two steps,
// writing the copy first: when it deletes the original, the copy becomes that block.
func (p *pool) afterLateMoves(changes []*change) (left []removal) {
	var byAgent []*authorship.Run
	for _, r := range p.removed {
		for _, rest := range r.Rest() {
			if left = append(left, removal{rest, r.from}); len(r.from.writers) > 0 && rest.HasDistinctLine() {
				byAgent = append(byAgent, rest)
			}
		}
	}
	if len(byAgent) == 0 {
		return left
	}
	originals := authorship.NewPool(byAgent)
	for _, name := range p.state.Arrivals {
		path := string(name)
		if slices.ContainsFunc(changes, func(change *change) bool { return change.path == path }) {
			continue
		}
		lines := p.seenLines(p.records, path)
		if originals.MatchEarlierCopies(path, lines, authorship.Batch(p.state.Since+1)) {
			p.remember(p.records, path, lines)
			p.Put(lineBucket, linesKey(p.key, path), authorship.AppendLines(nil, lines))
		}
	}
	var rests []removal
	for _, r := range left {
		for _, rest := range r.Rest() {
			rests = append(rests, removal{rest, r.from})
		}
	}
	return rests
}

// arrived notes that a file has gained a batch.
func (s *treeState) arrived(path string) {
	s.Arrivals = slices.DeleteFunc(s.Arrivals, func(name []byte) bool { return string(name) == path })
	s.Arrivals = append([][]byte{[]byte(path)}, s.Arrivals[:min(len(s.Arrivals), maxArrivals-1)]...)
}

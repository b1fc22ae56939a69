package tracker

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
)

// A call that never ends, having been refused or interrupted, is dropped when it is this old or one too many.
const (
	callLifetime = 12 * time.Hour
	maxCalls     = 128
	// wellBefore allows for file systems with coarse clocks.
	wellBefore = 3 * time.Second
)

// A call is a tool call that has begun, or the whole turn of a bare hook.
type call struct {
	key     string
	changed bool
	// waited is how long it waited for permission, where its end tells. What was saved then is the human's.
	waited int64

	Author   Author `json:"author"`
	Subagent string `json:"subagent,omitempty"`
	Started  int64  `json:"started"` // in nanoseconds
	Turn     bool   `json:"turn,omitempty"`
	// Overtaken is set once its agent has gone on, so that a later commit is not made under it.
	Overtaken bool `json:"overtaken,omitempty"`
	// Ended marks an accepted completion that is not on disk yet. It takes its lines when they are saved.
	Ended bool `json:"ended,omitempty"`

	// A file tool has Targets. Any other call claims anything in its Trees.
	Targets   []target `json:"targets,omitempty"`
	Trees     [][]byte `json:"trees,omitempty"`
	Roots     [][]byte `json:"roots,omitempty"` // of those Trees
	Commits   bool     `json:"commits,omitempty"`
	Revisions []string `json:"revisions,omitempty"`

	Offered []authorship.Batch `json:"offered,omitempty"`
	// Made lists the commits that were made during it, each after its tree's key.
	Made [][]byte `json:"made,omitempty"`
}

// A target is a file that a file tool is to write.
type target struct {
	File []byte `json:"file"` // the tree's key, then the path
	// Expected is the lines that it sets out to add, as authorship.StoredLines. Without them, any will do.
	Expected []byte `json:"expected,omitempty"`
}

func (c *call) claimsAnything() bool { return len(c.Targets) == 0 }

// covers also holds for a worktree that has been made during the call.
func (c *call) covers(t *Tree) bool {
	return slices.ContainsFunc(c.Trees, func(key []byte) bool {
		return string(key) == t.key || t.born > c.Started-int64(10*time.Millisecond) && strings.HasPrefix(string(key), t.repoKey)
	})
}

func (c *call) aimsAt(t *Tree, path string) bool {
	return slices.ContainsFunc(c.Targets, func(target target) bool { return string(target.File) == t.key+path })
}

// accountsFor returns the open lines of a draft that a file tool's input accounts for.
// A file may have several targets, which are readings of the same input.
func (c *call) accountsFor(t *Tree, draft *authorship.Draft) (most []int) {
	for _, target := range c.Targets {
		if string(target.File) != t.key+draft.Path {
			continue
		}
		if target.Expected == nil {
			return draft.Unmatched()
		}
		if lines := draft.AccountedFor(authorship.StoredLines(target.Expected).Lines()); len(lines) > len(most) {
			most = lines
		}
	}
	return most
}

// openCalls returns the calls that may still end, the newest first.
func (t *Tracker) openCalls(r records) (calls []*call) {
	for key, data := range r.Scan(callBucket, "") {
		if c, found := load[call](data); found {
			c.key = key
			calls = append(calls, &c)
		}
	}
	slices.SortFunc(calls, func(a, b *call) int { return cmp.Compare(b.Started, a.Started) })
	for len(calls) > 0 {
		oldest := calls[len(calls)-1]
		if len(calls) <= maxCalls && t.Now.Sub(time.Unix(0, oldest.Started)) < callLifetime {
			break
		}
		r.Delete(callBucket, oldest.key)
		calls = calls[:len(calls)-1]
	}
	return calls
}

func (r records) saveCalls(calls []*call) {
	for _, c := range calls {
		if c.Ended && len(c.Offered) > 0 {
			r.end(c)
		} else if c.changed {
			save(r, callBucket, c.key, c)
		}
	}
}

// take makes what a call was offered its agent's. A file tool's word outweighs that of a call which
// merely ran at the same time.
func (r records) take(c *call) {
	for _, batch := range c.Offered {
		if key := numberKey(uint64(batch)); !c.claimsAnything() || r.Get(authorBucket, key) == nil {
			save(r, authorBucket, key, c.Author)
		}
	}
	c.Offered, c.changed = nil, true
}

func (r records) end(c *call) {
	r.take(c)
	r.Delete(callBucket, c.key)
	c.changed = false
}

// writers returns the open calls that could have written a version.
func (c *checkpoint) writers(change *change) (writers []*call) {
	modified := cmp.Or(change.stamp.modified, c.Now.UnixNano())
	for _, open := range c.calls {
		if open.aimsAt(c.Tree, change.path) || open.covers(c.Tree) && modified > open.Started+open.waited-int64(wellBefore) {
			writers = append(writers, open)
		}
	}
	return writers
}

// offer gives the lines that are still open an identity, in one batch for each set of calls that could
// have written them.
func (c *checkpoint) offer(change *change) {
	if len(change.writers) == 0 {
		return
	}
	// takers holds, for each line, a byte for each of those calls; maxCalls keeps the index small enough.
	takers, open := map[int]string{}, change.draft.Unmatched()
	for i, writer := range change.writers {
		lines := open
		if !writer.claimsAnything() {
			lines = writer.accountsFor(c.Tree, change.draft)
		}
		for _, n := range lines {
			takers[n] += string([]byte{byte(i)})
		}
	}
	batches := map[string]authorship.Batch{}
	for _, n := range open {
		set := takers[n]
		if set == "" {
			continue
		}
		if batches[set] == 0 {
			batches[set] = authorship.Batch(c.next())
			for _, i := range []byte(set) {
				writer := change.writers[i]
				writer.Offered, writer.changed = append(writer.Offered, batches[set]), true
			}
			c.state.arrived(change.path)
		}
		change.draft.Lines[n].ID = batches[set].Line(n)
	}
}

package tracker

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
)

// A checkpoint accounts for the files that have changed in one Tree, within one pass.
type checkpoint struct {
	*Tree
	records
	state *treeState
	calls []*call // the open ones, to which new lines are offered

	head    string          // names HEAD
	brought []string        // names what git may have brought in, besides HEAD and what calls name
	later   map[string]bool // commits that cannot be the source of what is looked at
}

func (t *Tree) checkpoint(r records, calls []*call) *checkpoint {
	return &checkpoint{Tree: t, records: r, state: t.loadState(r), calls: calls, head: "HEAD"}
}

// finish stores what the checkpoint has learnt about the tree.
func (c *checkpoint) finish() { save(c.records, treeBucket, c.key, c.state) }

// A change is a version of a file that has to be accounted for.
type change struct {
	file
	path string
	// aside marks a version other than the working tree's, which does not become the last seen.
	aside bool
	// fleeting marks a file that is not worth watching unless an agent's lines turn up in it.
	fleeting bool
	// fromHead marks a file that has never been seen, and is being written over.
	fromHead bool
	// checkedOut marks a version that git has, and which need not descend from the last seen.
	checkedOut bool

	before  seen
	watched bool
	earlier []authorship.Line
	known   bool    // this version has been seen before
	writers []*call // the calls that could have written it
	draft   *authorship.Draft
}

// maxFiles is the most changed files that one checkpoint reads.
const maxFiles = 20_000

// changed returns those of the paths whose files are not as they were last seen.
func (c *checkpoint) changed(paths []string, watched map[string]seen) []*change {
	var changes []*change
	var unread int64
	for _, path := range paths {
		s := c.stamp(path)
		if before, found := watched[path]; !found || before.stamp != s {
			changes = append(changes, &change{path: path, file: file{stamp: s}})
		}
	}
	if len(changes) > maxFiles {
		// Watched files come first, then the newest. The rest are older than any call that could claim them.
		slices.SortFunc(changes, func(a, b *change) int {
			return cmp.Or(cmp.Compare(flag(watched[b.path].offered), flag(watched[a.path].offered)), cmp.Compare(b.stamp.modified, a.stamp.modified))
		})
		if _, logged := c.files[changes[0].path]; !logged {
			c.Log.Note("skipped %d files in %s: one hook reads at most %d", len(changes)-maxFiles, c.Git.Root, maxFiles)
		}
		changes = changes[:maxFiles]
	}
	for _, change := range changes {
		if known, found := c.files[change.path]; !found || known.stamp != change.stamp {
			const perFile = 8 << 10 // opening one costs about as much as reading this
			unread += change.stamp.size + perFile
		}
	}
	const mostUnderLock = 1 << 20
	for _, change := range changes {
		if unread > mostUnderLock && !c.readAhead {
			c.want(func() error { c.readAhead = true; c.read(change.path, change.stamp); return nil })
		} else {
			change.file = c.read(change.path, change.stamp)
		}
	}
	return changes
}

// withStrays returns the changes to the paths and, if there are any, to the files with agents' lines:
// a block or a whole file may have moved from there while nobody looked.
func (c *checkpoint) withStrays(paths []string) []*change {
	if !slices.ContainsFunc(paths, func(path string) bool {
		before, found := c.seen(c.records, path)
		return !found || before.stamp != c.stamp(path)
	}) {
		return nil
	}
	watched, all := c.watched(c.records), slices.Clone(paths)
	for path, before := range watched {
		if before.offered {
			all = append(all, path)
		}
	}
	slices.Sort(all)
	return c.changed(slices.Compact(all), watched)
}

// observe accounts for changes that happened together, between which lines may have moved.
func (c *checkpoint) observe(changes []*change) error {
	if err := c.wanting(); err != nil {
		return err
	}
	changes = slices.DeleteFunc(slices.Clone(changes), func(change *change) bool { return !c.begin(change) })
	if err := c.wanting(); err != nil || len(changes) == 0 {
		return err
	}
	pool := c.newPool()
	for _, change := range changes {
		change.draft = authorship.NewDraft(change.path, change.lines)
		explain := change.draft.MatchPrevious
		if change.checkedOut && !change.known {
			explain = change.draft.MatchSimilar
		}
		pool.receive(change, explain(change.earlier))
	}
	pool.handOut(changes)
	for _, change := range changes {
		if !change.known {
			c.borrow(change)
		}
	}
	if err := c.wanting(); err != nil {
		return err
	}
	for _, change := range changes {
		if !change.known {
			c.offer(change)
		}
		lines := change.draft.Finish()
		c.recall(c.records, change.path, lines)
		c.keep(change, lines)
	}
	pool.store(changes)
	return nil
}

// begin finds the version that a change is compared with. It returns false if the text is the same.
func (c *checkpoint) begin(change *change) bool {
	change.before, change.watched = c.seen(c.records, change.path)
	if change.watched && change.before.fingerprint == authorship.Fingerprint(change.lines) && !change.skipped {
		if !change.aside {
			change.before.stamp = change.stamp.settled(change.read)
			c.Put(seenBucket, c.key+change.path, change.before.encode())
		}
		return false
	}
	if change.skipped {
		c.overlook(change)
		return false
	}
	change.known = c.Get(versionBucket, c.versionKey(change.path, change.lines)) != nil
	change.writers = c.writers(change)
	_, history := c.history(c.records, change.path)
	switch {
	case change.watched:
		change.earlier = c.seenLines(c.records, change.path)
		if change.before.fingerprint == unreadable {
			change.writers = nil
		}
	case slices.ContainsFunc(change.writers, (*call).claimsAnything):
		// The scan before the call would have seen it, had it differed from that HEAD.
		baseline := c.object(at(c.state.Head, change.path))
		if change.earlier = c.identify(c.records, change.path, baseline.content); baseline.skipped {
			change.writers = nil
		}
		c.remember(c.records, change.path, change.earlier)
	case change.fromHead || history && (!change.known || change.fleeting):
		change.earlier = c.identify(c.records, change.path, c.object(at(c.head, change.path)).content)
	}
	return true
}

// unreadable is the fingerprint of a file that was skipped. What it holds next is not known to be new.
const unreadable = 1

// overlook notes a file that cannot be read, and keeps its last lines in case it can be again.
func (c *checkpoint) overlook(change *change) {
	if change.aside || change.fleeting && !change.watched || c.budget < 0 {
		return
	}
	now := change.before
	now.at, now.stamp, now.fingerprint = c.Now.UnixNano(), change.stamp, unreadable
	c.Put(seenBucket, c.key+change.path, now.encode())
}

// keep stores a version, and makes it the last seen.
func (c *checkpoint) keep(change *change, lines []authorship.Line) {
	offered := authorship.MayHaveAgentLines(lines)
	if change.fleeting && !change.watched && !offered && len(change.writers) == 0 {
		return
	}
	c.remember(c.records, change.path, lines)
	if change.aside {
		return
	}
	now := seen{
		at: c.Now.UnixNano(), stamp: change.stamp.settled(change.read), fingerprint: authorship.Fingerprint(lines),
		offered: offered, staged: change.before.staged,
	}
	c.Put(seenBucket, c.key+change.path, now.encode())
	c.Put(lineBucket, linesKey(c.key, change.path), authorship.AppendLines(nil, lines))
}

// inTree returns an absolute path as git spells it, if it is a file of the tree whose lines can count.
func (t *Tree) inTree(path string) (string, bool) {
	rest, found := strings.CutPrefix(path, t.Git.Root)
	rest = strings.TrimPrefix(filepath.ToSlash(rest), "/")
	return rest, found && rest != "" && !strings.HasPrefix(rest+"/", ".git/") && t.Follows(rest)
}

package tracker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// A checkpoint accounts for the files that have changed in one working tree, within one Session.
type checkpoint struct {
	tx      *linedb.Tx
	tree    *workspace.Worktree
	state   *linedb.TreeState
	answers *gitAnswers
	// calls lists the calls to which new lines are offered.
	calls []*linedb.Call

	// head names HEAD, and visited the other commits that git may have taken lines from.
	head    string
	visited []string
	// tooLate holds the commits and stashes that were made after the versions which are being looked at.
	tooLate map[string]bool
}

func (s *Session) checkpoint(tree *workspace.Worktree) *checkpoint {
	return &checkpoint{tx: s.Tx, tree: tree, state: s.state(tree), answers: s.tracker.answersFor(tree), calls: s.calls.list, head: "HEAD"}
}

// A changeKind says how a version came to be looked at.
type changeKind int

const (
	// inWorkingTree is any version that descends from the last seen one.
	inWorkingTree changeKind = iota
	// checkedOut is a version that git has, which need not descend from the last seen one.
	checkedOut
	// overwritten is a version that a file tool has written with no event before it.
	overwritten
	// atCommit is a file that is being committed. It is not worth watching unless it has an agent's lines.
	atCommit
	// staged is a version in the index, which does not become the last seen one.
	staged
)

// A change is a version of a file that has to be accounted for.
type change struct {
	path string
	kind changeKind
	text content.Text
	// stamp is the one to record. Its time tells which calls could have written the version.
	stamp content.Stamp

	before  linedb.Seen
	watched bool
	// earlier is the version that it is compared with. committed is that version, if it came from git.
	earlier   []authorship.Line
	committed content.Text
	// onOtherBranch is the last seen version, if git has replaced that with the earlier one since.
	onOtherBranch []authorship.Line
	// wasSeen is set if this very version has been seen before, and so has its authors.
	wasSeen bool
	// writers lists the calls that could have written it.
	writers []*linedb.Call
	// doubt is set if it cannot be told who wrote its new lines. It says why.
	doubt string
	draft *authorship.Draft
}

func (c *change) isForCommit() bool { return c.kind == atCommit || c.kind == staged }

// notRead is the reason for doubt about a file that was past a limit, or could not be opened.
const notRead = "an agent may have changed a file that x7 could not read in time"

// observe accounts for changes that happened together, so that lines may have moved between them.
func (c *checkpoint) observe(changes []*change) error {
	queue := c.tree.Repo.Queue
	if err := queue.Err(); err != nil {
		return err
	}
	var differing []*change
	for _, change := range changes {
		differs := c.prepare(change)
		if differs {
			differing = append(differing, change)
		}
	}
	doubtUnseenFiles(c, differing)
	if err := queue.Err(); err != nil || len(differing) == 0 {
		return err
	}

	pool := newPool(c)
	for _, change := range differing {
		if change.onOtherBranch != nil {
			// What has stayed on that branch may come back, as with `cherry-pick -n`.
			pool.receive(change, authorship.NewDraft(change.path, change.earlier).MatchSimilar(change.onOtherBranch))
		}
		change.draft = authorship.NewDraft(change.path, change.text.Lines)
		if change.kind == checkedOut && !change.wasSeen {
			pool.receive(change, change.draft.MatchSimilar(change.earlier))
		} else {
			pool.receive(change, change.draft.MatchPrevious(change.earlier))
		}
	}
	pool.matchMoves(differing)
	if err := matchFromGit(c, differing); err != nil {
		return err
	}

	for _, change := range differing {
		if !change.wasSeen {
			offerNewLines(c.tx, c.tree.ID.Key, change)
		}
		lines := change.draft.Finish()
		c.tx.Versions.RestoreIDs(change.path, lines)
		c.store(change, lines)
	}
	if differing[0].kind != staged {
		pool.store(differing)
	}
	return nil
}

// prepare finds the version that a change is compared with. It returns false if there is nothing to compare.
func (c *checkpoint) prepare(change *change) (differs bool) {
	change.before, change.watched = c.tx.Files.Get(c.tree.ID.Key, change.path)
	change.writers = c.writersOf(change.path, change.stamp)
	if change.text.Skipped() {
		c.storeSkipped(change)
		return false
	}
	if change.watched && !change.before.Skipped && change.before.Fingerprint == authorship.Fingerprint(change.text.Lines) {
		c.storeStamp(change)
		return false
	}
	change.wasSeen = c.tx.Versions.Has(change.path, change.text.Lines)
	bySweep := hasSweep(change.writers)
	if change.before.SkippedInCall || (change.before.Skipped && bySweep) {
		change.doubt = notRead
	}

	lastSeen := c.tx.Files.Lines(c.tree.ID.Key, change.path)
	mayKeepAgentLines := c.tx.Versions.HadAgentLines(change.path) && (!change.wasSeen || change.isForCommit())
	switch {
	case c.hasSwitchedFrom(change):
		change.onOtherBranch = lastSeen.Lines()
		c.compareWithCommit(change, c.head)
	case lastSeen != nil:
		change.earlier = lastSeen.Lines()
	case bySweep:
		// The scan before the call would have seen the file, had it differed from that HEAD.
		c.compareWithCommit(change, c.state.Head)
		c.tx.Versions.Put(change.path, change.earlier)
	case change.kind == overwritten || change.doubt != "" || mayKeepAgentLines:
		c.compareWithCommit(change, c.head)
	}
	return true
}

// hasSwitchedFrom reports whether the human has checked out another version than the committed one that was last seen.
// What is not loaded stays on the queue, where observe finds it.
func (c *checkpoint) hasSwitchedFrom(change *change) bool {
	before := change.before
	followsHuman := len(change.writers) == 0 || change.kind == overwritten
	if !followsHuman || !before.Clean || !before.MayHaveAgentLines || change.wasSeen || change.kind == checkedOut || c.head == "" {
		return false
	}
	isLaterCheckout := func(move git.Move) bool {
		return strings.HasPrefix(move.Why, "checkout:") && move.From != move.To && move.MayBeAfter(before.At)
	}
	moves, _ := c.answers.moves(0)
	// After a reset, the file may still be as it was last seen, whatever HEAD has.
	isReset := len(moves) > 0 && strings.HasPrefix(moves[len(moves)-1].Why, "reset:")
	if isReset || !slices.ContainsFunc(moves, isLaterCheckout) {
		return false
	}
	inHead, _ := c.tree.Content.Objects.Text(content.At(c.head, change.path))
	return authorship.Fingerprint(inHead.Lines) != before.Fingerprint
}

// compareWithCommit leaves a version that is not loaded on the queue, where observe finds it.
func (c *checkpoint) compareWithCommit(change *change, commit string) {
	text, loaded := c.tree.Content.Objects.Text(content.At(commit, change.path))
	if !loaded {
		return
	}
	change.committed = text
	change.earlier, _ = c.tree.Identify(c.tx, change.path, text)
	losesAgentLines := text.Kind == content.Unread && c.tx.Versions.HadAgentLines(change.path)
	if losesAgentLines || (text.Skipped() && hasSweep(change.writers)) {
		change.doubt = notRead
	}
}

// writersOf returns the open calls that could have written the file with a stamp.
func (c *checkpoint) writersOf(path string, stamp content.Stamp) (writers []*linedb.Call) {
	modified := cmp.Or(stamp.Modified, c.tree.Repo.Now.UnixNano())
	for _, call := range c.calls {
		if aimsAt(call, c.tree.ID.Key, path) || (covers(call, c.tree.ID) && wasRunningAt(call, modified)) {
			writers = append(writers, call)
		}
	}
	return writers
}

// storeStamp records that a file has been written again with the same text.
func (c *checkpoint) storeStamp(change *change) {
	if change.kind == staged {
		return
	}
	seen := change.before
	seen.Stamp, seen.Blob, seen.Generated = change.stamp, change.text.Blob, change.text.Generated
	c.tx.Files.Put(c.tree.ID.Key, change.path, seen)
}

// storeSkipped records that a file was not read. Its last seen lines stay, in case it can be read again.
func (c *checkpoint) storeSkipped(change *change) {
	inCall := len(change.writers) > 0
	if inCall && change.text.Kind == content.Unread {
		c.tx.Versions.MarkAgentLines(change.path)
	}
	if change.kind == staged || (change.kind == atCommit && !change.watched && !inCall) {
		return
	}
	seen := change.before
	seen.At, seen.Stamp = c.tree.Repo.Now.UnixNano(), change.stamp
	seen.Skipped, seen.SkippedInCall = true, seen.SkippedInCall || inCall
	if change.text.Kind == content.Unread {
		seen.Stamp = change.stamp.Unsettled() // The next checkpoint tries again.
	}
	c.tx.Files.Put(c.tree.ID.Key, change.path, seen)
}

// store records a version's IDs, and makes it the last seen one.
func (c *checkpoint) store(change *change, lines []authorship.Line) {
	mayHaveAgentLines := authorship.MayHaveAgentLines(lines)
	if change.isForCommit() && !change.watched && !mayHaveAgentLines && len(change.writers) == 0 {
		return
	}
	c.tx.Versions.Put(change.path, lines)
	if change.kind == staged {
		return
	}
	c.tx.Files.PutBaseline(c.tree.ID.Key, change.path, c.baselineOf(change, mayHaveAgentLines), change.text)
	c.tx.Files.Put(c.tree.ID.Key, change.path, linedb.Seen{
		At: c.tree.Repo.Now.UnixNano(), Stamp: change.stamp,
		Fingerprint: authorship.Fingerprint(lines), Blob: change.text.Blob, Generated: change.text.Generated,
		MayHaveAgentLines: mayHaveAgentLines, Staged: change.before.Staged,
	})
	c.tx.Files.PutLines(c.tree.ID.Key, change.path, lines)
}

// baselineOf returns the version that HEAD most likely has. It is kept for a file with agents' lines,
// so that the commit need not ask git for it.
func (c *checkpoint) baselineOf(change *change, mayHaveAgentLines bool) content.Text {
	before := content.Text{Blob: change.before.Blob, Generated: change.before.Generated, Lines: change.earlier}
	switch {
	case !mayHaveAgentLines:
		return content.Text{}
	case change.committed.Blob != "":
		return change.committed
	case change.before.Clean || !change.before.MayHaveAgentLines:
		return before
	}
	return c.tx.Files.Baseline(c.tree.ID.Key, change.path, before)
}

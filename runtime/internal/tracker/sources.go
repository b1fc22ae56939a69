package tracker

import (
	"slices"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/git"
)

// identify returns the lines of a blob with their IDs.
func (t *Tree) identify(r records, path string, blob *content) []authorship.Line {
	return t.draftOf(r, path, blob, nil).Finish()
}

// draftOf explains what it can of a blob. A version that was never seen, such as one that a rebase
// made elsewhere, is compared with like, or else with the nearest one that was.
func (t *Tree) draftOf(r records, path string, blob *content, like []authorship.Line) *authorship.Draft {
	lines := blob.copy()
	committed, history := t.history(r, path)
	if !history || len(lines) == 0 || t.recall(r, path, lines) {
		return &authorship.Draft{Path: path, Lines: lines}
	}
	if len(like) == 0 {
		like = t.seenLines(r, path)
	}
	draft := authorship.NewDraft(path, lines)
	draft.MatchSimilar(like)
	if len(draft.Unmatched()) > 0 {
		if last := t.object(committed).copy(); t.recall(r, path, last) {
			draft.MatchSimilar(last)
		}
	}
	return draft
}

// borrow explains lines by the versions that git may have brought in. That matters only where a
// call would claim them otherwise, or where they may be an agent's.
func (c *checkpoint) borrow(change *change) {
	committed, history := c.history(c.records, change.path)
	open := len(change.draft.Unmatched())
	claimed := slices.ContainsFunc(change.writers, (*call).claimsAnything)
	if open == 0 || !claimed && !history || slices.ContainsFunc(change.writers, func(w *call) bool {
		return !w.claimsAnything() && len(w.accountsFor(c.Tree, change.draft)) == open
	}) {
		return
	}
	var recalled, strange [][]authorship.Line
	tried := map[uint64]bool{authorship.Fingerprint(change.earlier): true}
	fresh := func(lines []authorship.Line) bool {
		fingerprint := authorship.Fingerprint(lines)
		defer func() { tried[fingerprint] = true }()
		return len(lines) > 0 && !tried[fingerprint]
	}
	for _, name := range append(c.sources(change), change.before.staged, committed) {
		if lines := c.object(name).copy(); !fresh(lines) {
			continue
		} else if c.recall(c.records, change.path, lines) {
			recalled = append(recalled, lines)
		} else if claimed {
			strange = append(strange, lines)
		}
	}
	for _, stored := range c.Scan(lineBucket, c.repoKey+change.path+"\x00") { // in other worktrees
		if lines := authorship.StoredLines(stored).Lines(); fresh(lines) {
			recalled = append(recalled, lines)
		}
	}
	for _, source := range append(recalled, strange...) {
		if c.wanting() == nil && len(change.draft.Unmatched()) > 0 {
			change.draft.MatchFromGit(source, change.earlier)
		}
	}
}

// sources names the blobs that git may have put in a file's place.
func (c *checkpoint) sources(change *change) []string {
	names := slices.Concat(c.incoming(), c.brought)
	for _, writer := range change.writers {
		names = append(names, writer.Revisions...)
	}
	sources := []string{at(c.head, change.path)}
	for _, name := range names {
		switch found := c.object(name); {
		case found.isBlob:
			sources = append(sources, found.id)
		case !c.later[found.id]:
			sources = append(sources, c.fileIn(found.id, change.path))
		}
	}
	// A stash that has been popped since the last scan is still in git, and its third parent holds untracked files.
	for _, stash := range slices.Concat(c.state.Stashes, c.stashes()) {
		if !c.later[stash] {
			sources = append(sources, c.fileIn(stash, change.path), at(stash+"^3", change.path))
		}
	}
	return sources
}

// fileIn names a file of HEAD's in another commit, where it may have had another name.
func (c *checkpoint) fileIn(commit, path string) string {
	name, inHead := at(commit, path), c.object(at(c.head, path)).id != ""
	if name == "" || c.object(name).id != "" || !inHead || c.wanting() != nil {
		return name
	}
	pair := [2]string{commit, c.head}
	changes, known := c.between[pair]
	if !known {
		c.want(func() error {
			c.between[pair], _ = c.Git.Between(pair[0], pair[1]) // a stash that was dropped may be gone
			return nil
		})
	}
	if i := slices.IndexFunc(changes, func(change git.Change) bool { return change.Path == path }); i >= 0 {
		return changes[i].Old
	}
	return name
}

// incoming and stashes ask git once for a command.
func (c *checkpoint) incoming() []string { return c.ask(&c.incomingNames, c.Git.Incoming) }
func (c *checkpoint) stashes() []string  { return c.ask(&c.stashNames, c.Git.Stashes) }

func (c *checkpoint) ask(answer *[]string, question func() []string) []string {
	fetch := func() error {
		if *answer == nil {
			*answer = append([]string{}, question()...)
		}
		return nil
	}
	if *answer == nil && c.Git.Reftable() {
		c.want(fetch)
	} else {
		_ = fetch() // it only reads files
	}
	return *answer
}

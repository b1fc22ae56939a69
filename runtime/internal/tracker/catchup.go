package tracker

import (
	"slices"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// past is what git has recorded in a tree since its last scan.
type past struct {
	moves []git.Move
	steps []step
}

// A step is a commit or a stash, which may hold lines that no checkpoint has seen.
type step struct {
	id       string
	isCommit bool
	changes  []git.Change
	brought  []string // the commits that came before it
}

// catchUp accounts for what was committed or stashed during an open call with no git hook running.
func (s *scan) catchUp(c *checkpoint) error {
	covering := slices.DeleteFunc(slices.Clone(c.calls), func(open *call) bool { return !open.covers(s.Tree) })
	if len(covering) == 0 || c.state.Scanned && c.state.Mark == s.mark && slices.Equal(c.state.Stashes, s.stashNames) {
		return nil
	}
	state := *c.state
	found := s.past[state.Mark]
	if found == nil {
		s.want(func() (err error) { s.past[state.Mark], err = s.readPast(state); return err })
		return errWanting
	}
	if !state.Scanned && len(found.moves) > 0 {
		c.state.Head = found.moves[0].To // where the new worktree started
	}
	c.later = map[string]bool{}
	for _, step := range found.steps {
		c.later[step.id] = true
	}
	for _, step := range found.steps {
		if !step.isCommit || c.Get(commitBucket, c.repoKey+ChangeKey(step.changes, false)) == nil {
			if err := c.observeStep(step); err != nil {
				return err
			}
			for _, open := range covering {
				if step.isCommit {
					open.Made, open.changed = append(open.Made, []byte(s.key+step.id)), true
				}
			}
		}
		delete(c.later, step.id)
	}
	c.brought = visited(found.moves)
	return nil
}

func (c *checkpoint) observeStep(step step) error {
	var changes []*change
	for _, changed := range step.changes {
		if changed.OldPath != changed.Path && c.Follows(changed.OldPath) {
			changes = append(changes, &change{path: changed.OldPath, file: file{content: &content{}, stamp: unsettled}})
		}
		if c.Follows(changed.Path) && len(changes) < maxFiles {
			changes = append(changes, &change{path: changed.Path, file: file{content: c.object(changed.New).content, stamp: c.stampOf(changed.Path)}})
		}
	}
	c.head, c.brought = "", step.brought
	return c.observe(changes)
}

// stampOf dates a committed version by its file, which shows an unpacked one for what it is.
// It matches no file, so the working tree is read next.
func (c *checkpoint) stampOf(path string) stamp {
	return stamp{size: unsettled.size, modified: c.stamp(path).modified}
}

// visited returns the last commits that HEAD has been at.
func visited(moves []git.Move) (commits []string) {
	for _, move := range slices.Backward(moves) {
		if len(commits) < 8 && !slices.Contains(commits, move.To) {
			commits = append(commits, move.To)
		}
	}
	return commits
}

func (s *scan) readPast(since treeState) (*past, error) {
	const maxSteps = 50
	found := &past{moves: s.Git.Moves(since.Mark)}
	add := func(id, from, to string, isCommit bool, brought []string) error {
		changes, err := s.Git.Between(from, to)
		found.steps = append(found.steps, step{id, isCommit, changes, brought})
		return err
	}
	for i, move := range found.moves {
		action, _, _ := strings.Cut(move.Why, ":")
		if own := strings.HasPrefix(action, "commit") || strings.HasSuffix(action, "(continue)"); !own || len(found.steps) >= maxSteps {
			continue
		}
		commit, err := s.Git.Commit(move.To)
		if err == nil && commit.ID != "" {
			err = add(commit.ID, firstOf(commit.Parents), commit.ID, true, slices.Concat(commit.Parents, []string{move.From}, visited(found.moves[:i])))
		}
		if err != nil {
			return nil, err
		}
	}
	for _, id := range slices.Backward(s.stashNames) {
		if !since.Scanned || slices.Contains(since.Stashes, id) {
			continue
		}
		stash, err := s.Git.Commit(id)
		if err == nil && len(stash.Parents) > 0 {
			err = add(id, stash.Parents[0], id, false, stash.Parents[:1])
		}
		if err == nil && len(stash.Parents) > 2 {
			found.steps[len(found.steps)-1].id = "" // it is not done with until its untracked files are
			err = add(id, "", stash.Parents[2], false, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func firstOf(parents []string) string {
	if len(parents) == 0 {
		return ""
	}
	return parents[0]
}

// recordMade counts the commits that ran no hook during a call that has ended. They are not rewritten:
// reports take the count from the record, and the doctor mentions them.
func (t *Tree) recordMade(ended *call) error {
	const maxUnhooked = 20
	for _, made := range ended.Made {
		id, here := strings.CutPrefix(string(made), t.key)
		if !here {
			continue
		}
		commit, diffs, err := t.DiffsOf(id)
		if err != nil {
			return err
		}
		_, hasCount := trailer.Parse(commit.Message, "#", false).Count()
		err = t.transact(func(r records) error {
			recorded := r.Get(commitBucket, t.repoKey+diffs.Key()) != nil
			t.record(r, diffs, t.tally(r, diffs))
			state := t.loadState(r)
			state.committed(r)
			save(r, treeBucket, t.key, state)
			if hasCount || recorded || !t.Settings.GitHooksEnabled {
				return nil
			}
			save(r, unhookedBucket, numberKey(r.next()),
				schemas.UnhookedCommit{Time: t.Now.Truncate(time.Second), Repo: t.Git.Root, Commit: id, Editor: ended.Author.Editor})
			var keys []string
			for key := range r.Scan(unhookedBucket, "") {
				keys = append(keys, key)
			}
			for _, key := range keys[:max(0, len(keys)-maxUnhooked)] {
				r.Delete(unhookedBucket, key)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

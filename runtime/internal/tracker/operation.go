package tracker

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/process"
)

// An operation is the commit that git is about to make. Every way of making one comes down to this.
type operation struct {
	head   git.Commit
	parent string // the first; "" if there is none
	diffs  Diffs
	// origins are the commits that it rewrites, whose counts it may have to carry along.
	origins []*origin
	// replays is set in a rebase or a cherry-pick. automatic is set where git alone made the content.
	replays, automatic bool
}

type origin struct {
	git.Commit
	diffs Diffs // nil until they are needed
}

// maxOrigins is how many squashed commits can carry their count along.
const maxOrigins = 500

func (t *Tree) readOperation(parent process.Git) (*operation, error) {
	op := &operation{automatic: slices.Contains([]string{"rebase", "cherry-pick", "revert", "merge", "pull"}, parent.Command)}
	fixups := strings.Fields(t.Git.File("rebase-merge/current-fixups")) // a command and a commit for each
	amends := len(fixups) > 0
	if parent.Command == "commit" {
		amends = parent.Amends()
	}

	// The likeliest diff is made while HEAD is read.
	type result struct {
		changes []git.Change
		err     error
	}
	guess, early := "HEAD", make(chan result, 1)
	if amends {
		guess = "HEAD^"
	}
	go func() {
		changes, err := t.Git.Staged(guess)
		early <- result{changes, err}
	}()
	var err error
	op.head, err = t.Git.Commit("HEAD")
	guessed := <-early
	if err != nil {
		return nil, err
	}
	if parent.Command != "commit" && !op.automatic && !amends && t.reusesDate(op.head) {
		amends, guess = true, ""
	}
	parents := op.head.Parents
	if !amends && op.head.ID != "" {
		parents = append([]string{op.head.ID}, t.Git.Merging()...)
	}
	op.parent = firstOf(parents)
	op.diffs, err = diffsFrom(parents, func(parent string) ([]git.Change, error) {
		if guess != "" && parent != "" && parent == parents[0] {
			return guessed.changes, guessed.err
		}
		return t.Git.Staged(parent)
	})
	if err != nil {
		return nil, err
	}
	for _, name := range t.originNames(op, amends, fixups) {
		commit, err := t.Git.Commit(name)
		if err != nil {
			return nil, err
		}
		if commit.ID != "" && !slices.ContainsFunc(op.origins, func(o *origin) bool { return o.ID == commit.ID }) {
			op.origins = append(op.origins, &origin{Commit: commit})
			op.replays = op.replays || name == "CHERRY_PICK_HEAD" || t.Git.Rebasing()
		}
	}
	return op, nil
}

// reusesDate recognises an amend where git's arguments cannot be read: it keeps the author's date,
// which git exports to the hook.
func (t *Tree) reusesDate(head git.Commit) bool {
	seconds, _, _ := strings.Cut(head.AuthorDate, " ")
	written, err := strconv.ParseInt(seconds, 10, 64)
	return err == nil && t.machine.Getenv("GIT_AUTHOR_DATE") == "@"+head.AuthorDate && t.Now.Sub(time.Unix(written, 0)) > 2*time.Second
}

func (t *Tree) originNames(op *operation, amends bool, fixups []string) []string {
	names := t.Git.Squashed()
	names = append(names[:min(len(names), maxOrigins)], t.Git.Marker("CHERRY_PICK_HEAD"))
	switch {
	case amends && len(fixups) > 0:
		return append(names, op.head.ID, fixups[len(fixups)-1])
	case amends:
		return append(names, op.head.ID)
	case t.Git.Rebasing() && !t.Git.Has("rebase-merge/amend"): // it has stopped at a conflict, not to edit
		return append(names, t.Git.Marker("REBASE_HEAD"))
	case op.automatic || t.Git.Marker("ORIG_HEAD") == "":
		return names
	}
	// A reset followed by a commit is a squash by hand. A reset that only unstages may lie between.
	for _, move := range slices.Backward(t.Git.LastMoves()) {
		if !strings.HasPrefix(move.Why, "reset:") || move.From == "" {
			break
		}
		if move.From != move.To {
			out, _ := t.Git.Output(nil, "rev-list", "--no-merges", "-n", strconv.Itoa(maxOrigins), move.To+".."+move.From, "--")
			names = append(names, strings.Fields(string(out))...) // they may have been pruned
		}
	}
	return names
}

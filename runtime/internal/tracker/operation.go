package tracker

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// An operation is the commit that git is about to make. Every way of making one comes down to this.
type operation struct {
	head  git.Commit
	diffs Diffs
	// origins are the commits that it rewrites, whose counts it may have to carry along.
	origins []*origin
	// siblings are the commits made of those origins already, when one is being split.
	siblings []*origin
	// replays is set in a rebase or a cherry-pick. automatic is set where git alone made the content.
	replays, automatic bool
	amends             bool
}

type origin struct {
	git.Commit
	diffs Diffs // nil until they are needed
}

// maxOrigins is how many squashed commits can carry their count along.
const maxOrigins = 500

func (t *Tree) readOperation(parent process.Git) (*operation, error) {
	op := &operation{automatic: slices.Contains([]string{"rebase", "cherry-pick", "revert", "merge", "pull"}, parent.Command)}
	if parent.Command == "merge" && slices.Contains(parent.Args, "--continue") {
		parent, op.automatic = process.Git{Command: "commit"}, false
	}
	fixups := strings.Fields(t.Git.File("rebase-merge/current-fixups")) // a command and a commit for each
	amends := len(fixups) > 0
	if parent.Command == "commit" {
		amends = parent.Amends()
	}

	// The likeliest diffs are made while HEAD is read: the new commit's, and that of the one it rewrites.
	guess, rewritten := "HEAD", ""
	if amends {
		guess, rewritten = "HEAD^", "HEAD"
	} else if op.automatic {
		rewritten = t.Git.Marker("CHERRY_PICK_HEAD")
	}
	staged := begin(func() ([]git.Change, error) { return t.Git.Staged(guess) })
	former := begin(func() ([]git.Change, error) {
		if rewritten == "" {
			return nil, nil
		}
		return t.Git.Between(rewritten+"^", rewritten)
	})
	var err error
	if op.head, err = t.Git.Commit("HEAD"); err != nil {
		return nil, err
	}
	if parent.Command != "commit" && !op.automatic && !amends && t.reusesDate(op.head) {
		amends, guess = true, ""
	}
	parents := op.head.Parents
	if !amends && op.head.ID != "" {
		parents = append([]string{op.head.ID}, t.Git.Merging()...)
	}
	op.amends = amends
	op.diffs, err = diffsFrom(parents, func(parent string) ([]git.Change, error) {
		if guess != "" && parent != "" && parent == parents[0] {
			return staged()
		}
		return t.Git.Staged(parent)
	})
	if err != nil {
		return nil, err
	}
	origins, siblings := t.originNames(op, fixups)
	op.replays = t.Git.Rebasing() || t.Git.Has("CHERRY_PICK_HEAD") || parent.Command == "cherry-pick"
	if op.origins, err = t.readOrigins(origins); err == nil {
		op.siblings, err = t.readOrigins(siblings)
	}
	if err != nil || len(op.origins) != 1 {
		return op, err
	}
	only := op.origins[0] // the usual amend or pick, whose diff is sure to be needed
	likely, err := t.Git.Commit(rewritten)
	if err != nil {
		return nil, err
	}
	only.diffs, err = diffsFrom(only.Parents, func(parent string) ([]git.Change, error) {
		if likely.ID == only.ID && parent != "" && parent == only.Parents[0] {
			return former()
		}
		return t.Git.Between(parent, only.ID)
	})
	return op, err
}

// begin starts a diff, and returns the function that waits for it.
func begin(diff func() ([]git.Change, error)) func() ([]git.Change, error) {
	once := sync.OnceValues(diff)
	go func() { _, _ = once() }()
	return once
}

func (t *Tree) readOrigins(names []string) (origins []*origin, err error) {
	for _, name := range names {
		commit, err := t.Git.Commit(name)
		if err != nil {
			return nil, err
		}
		if commit.ID != "" && !slices.ContainsFunc(origins, func(o *origin) bool { return o.ID == commit.ID }) {
			origins = append(origins, &origin{Commit: commit})
		}
	}
	return origins, nil
}

// reusesDate recognises an amend where git's arguments cannot be read: it keeps the author's date,
// which git exports to the hook.
func (t *Tree) reusesDate(head git.Commit) bool {
	seconds, _, _ := strings.Cut(head.AuthorDate, " ")
	written, err := strconv.ParseInt(seconds, 10, 64)
	return err == nil && t.machine.Getenv("GIT_AUTHOR_DATE") == "@"+head.AuthorDate && t.Now.Sub(time.Unix(written, 0)) > 2*time.Second
}

func (t *Tree) originNames(op *operation, fixups []string) (origins, siblings []string) {
	origins = t.Git.Squashed()
	origins = append(origins[:min(len(origins), maxOrigins)], t.Git.Marker("CHERRY_PICK_HEAD"))
	switch merges := len(op.diffs) > 1; {
	case op.amends && len(fixups) > 0:
		return append(origins, op.head.ID, fixups[len(fixups)-1]), nil
	case op.amends:
		return append(origins, op.head.ID), nil
	case merges:
		return append(origins, t.Git.RecreatedMerge()), nil
	case t.Git.Rebasing() && !t.Git.Has("rebase-merge/amend"): // it has stopped at a conflict, not to edit
		return append(origins, t.Git.Marker("REBASE_HEAD")), nil
	case op.automatic:
		return origins, nil
	}
	undone, siblings := t.undone()
	return slices.Concat(origins, undone, t.pickedQuietly()), siblings
}

// undone returns the commits that HEAD has lately been reset from, and those made since.
// A reset followed by commits is a squash or a split by hand.
func (t *Tree) undone() (undone, since []string) {
	if t.Git.Marker("ORIG_HEAD") == "" {
		return nil, nil
	}
	for _, move := range slices.Backward(t.Git.LastMoves()) {
		switch {
		case move.From == move.To: // a new branch, or a reset that only unstages
		case strings.HasPrefix(move.Why, "reset:") && move.From != "":
			undone = append(undone, t.revList("--no-merges", "-n", strconv.Itoa(maxOrigins), move.To+".."+move.From)...)
		case strings.HasPrefix(move.Why, "commit:") && undone == nil:
			since = append(since, move.To)
		case undone == nil:
			return nil, nil
		default:
			return undone, since
		}
	}
	if undone == nil {
		return nil, nil
	}
	return undone, since
}

// pickedQuietly finds the counted commit that `cherry-pick -n` has brought in. git keeps only its message.
func (t *Tree) pickedQuietly() []string {
	message := t.Git.File("MERGE_MSG")
	count, _ := trailer.Parse(message, "#", true).Count()
	if count == 0 || t.Git.Has("CHERRY_PICK_HEAD") {
		return nil
	}
	subject, _, _ := strings.Cut(message, "\n")
	return t.revList("-n", "1", "--all-match", "--fixed-strings", "--grep="+subject, "--grep="+trailer.Line(count), "--all", "--not", "HEAD")
}

// revList returns nothing for commits that have been pruned.
func (t *Tree) revList(args ...string) []string {
	out, _ := t.Git.Output(nil, slices.Concat([]string{"rev-list"}, args, []string{"--"})...)
	return strings.Fields(string(out))
}

package gitop

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/process"
)

// A Commit is the commit that git is about to make. Every way of making one comes down to this.
type Commit struct {
	Head git.Commit
	// Parent is the id of its first parent, or "" if it has none.
	Parent string
	// Diffs has Unmeasured additions if the commit has one parent and rewrites nothing.
	Diffs Diffs
	// Origins are the commits that it rewrites, whose counts it may have to carry along.
	Origins []*Origin
	// Siblings are the commits that have been made of those origins already, when one is being split.
	Siblings []*Origin

	Amends    bool
	Replays   bool // It is made by a rebase or a cherry-pick.
	Automatic bool // Git alone made its content.
}

// An Origin is a commit that is being rewritten.
type Origin struct {
	Commit git.Commit
	// Diffs is set for a commit's only origin. Otherwise they are read into LaterDiffs if they are needed.
	Diffs      Diffs
	LaterDiffs content.Later[Diffs]
}

// Unchanged reports whether the commit is its one origin over again: reworded, or replayed cleanly.
func (c *Commit) Unchanged() bool {
	if c.Identical() {
		return true
	}
	return c.Automatic && len(c.Origins) == 1 && Additions(c.Origins[0].Diffs[0]) == Additions(c.Diffs[0])
}

// Identical reports whether the commit changes the same blobs into the same blobs as its one origin.
func (c *Commit) Identical() bool {
	return len(c.Origins) == 1 && c.Origins[0].Diffs.Key() == c.Diffs.Key()
}

// Clues is what a git hook can tell about the command that runs it.
type Clues struct {
	Command    process.Git
	AuthorDate string // It is the value of GIT_AUTHOR_DATE, which git exports to the hook.
	Now        time.Time
}

// ReadCommit finds out what commit the index is about to become.
func ReadCommit(client *git.Client, clues Clues) (*Commit, error) {
	command := clues.Command
	if command.Command == "merge" && slices.Contains(command.Args, "--continue") {
		command = process.Git{Command: "commit"}
	}
	fixups := strings.Fields(client.File("rebase-merge/current-fixups")) // It has a command and a commit for each.
	commit := &Commit{
		Amends:    len(fixups) > 0,
		Automatic: slices.Contains([]string{"rebase", "cherry-pick", "revert", "merge", "pull"}, command.Command),
		Replays:   client.Rebasing() || client.Has("CHERRY_PICK_HEAD") || command.Command == "cherry-pick",
	}
	if command.Command == "commit" {
		commit.Amends = command.Amends()
	}

	likely := startLikelyDiffs(client, commit)
	var err error
	commit.Head, err = client.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	if command.Command != "commit" && !commit.Automatic && !commit.Amends {
		commit.Amends = clues.reusesDateOf(commit.Head)
	}
	parents := commit.Head.Parents
	if !commit.Amends && commit.Head.ID != "" {
		parents = append([]string{commit.Head.ID}, client.Merging()...)
	}
	if len(parents) > 0 {
		commit.Parent = parents[0]
	}
	if err := commit.readOrigins(client, fixups, len(parents) > 1); err != nil {
		return nil, err
	}
	needsLines := len(parents) > 1 || len(commit.Origins) > 0
	commit.Diffs, err = diffEach(parents, func(parent string) ([]git.Change, error) {
		isLikely := parent != "" && parent == commit.Parent && likely.amends == commit.Amends
		if isLikely && (likely.hasLines || !needsLines) {
			return likely.staged()
		}
		return client.Staged(parent)
	})
	if err == nil && len(commit.Origins) == 1 {
		err = likely.readOriginDiffs(client, commit.Origins[0])
	}
	return commit, err
}

// reusesDateOf recognises an amend where git's arguments cannot be read: an amend keeps the author's date.
func (c Clues) reusesDateOf(head git.Commit) bool {
	seconds, _, _ := strings.Cut(head.AuthorDate, " ")
	written, err := strconv.ParseInt(seconds, 10, 64)
	return err == nil && c.AuthorDate == "@"+head.AuthorDate && c.Now.Sub(time.Unix(written, 0)) > 2*time.Second
}

// likelyDiffs are the diffs that a commit will most likely need. They are made while HEAD is read.
type likelyDiffs struct {
	amends, hasLines bool
	staged           func() ([]git.Change, error) // It waits for the diff against the first parent.

	rewritten     string // It names the commit that is likely to be the one origin, or is "".
	rewrittenDiff func() ([]git.Change, error)
}

func startLikelyDiffs(client *git.Client, commit *Commit) likelyDiffs {
	likely := likelyDiffs{amends: commit.Amends}
	likely.hasLines = commit.Amends || commit.Automatic || commit.Replays || client.Has("MERGE_MSG") || client.Has("SQUASH_MSG")
	parent := "HEAD"
	if commit.Amends {
		parent = "HEAD^"
		likely.rewritten = "HEAD"
	} else if commit.Automatic {
		likely.rewritten = client.Marker("CHERRY_PICK_HEAD")
	}
	diff := client.StagedFiles
	if likely.hasLines {
		diff = client.Staged
	}
	likely.staged = startDiff(func() ([]git.Change, error) { return diff(parent) })
	if name := likely.rewritten; name != "" {
		likely.rewrittenDiff = startDiff(func() ([]git.Change, error) { return client.Between(name+"^", name) })
	}
	return likely
}

// startDiff returns the function that waits for the diff.
func startDiff(diff func() ([]git.Change, error)) func() ([]git.Change, error) {
	once := sync.OnceValues(diff)
	go func() { _, _ = once() }()
	return once
}

func (l likelyDiffs) readOriginDiffs(client *git.Client, origin *Origin) error {
	rewritten, err := client.Commit(l.rewritten)
	if err != nil {
		return err
	}
	origin.Diffs, err = diffEach(origin.Commit.Parents, func(parent string) ([]git.Change, error) {
		if rewritten.ID == origin.Commit.ID && parent != "" && parent == rewritten.FirstParent() {
			return l.rewrittenDiff()
		}
		return client.Between(parent, origin.Commit.ID)
	})
	return err
}

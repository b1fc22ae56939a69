package tracker

import (
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/transcript"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
)

// gitAnswers keeps what git has said about one working tree, from one attempt at a transaction to the next.
// Each method returns false, and queues the question, if the answer is not loaded.
type gitAnswers struct {
	tree *workspace.Worktree

	scanned       content.Later[*scan]
	stashLog      content.Later[[]git.Move]
	conflictSides content.Later[map[string][]string]
	movesAfter    *content.Answers[int64, []git.Move]
	commitsAfter  *content.Answers[int64, []gitop.Snapshot]
	stashContents *content.Answers[string, gitop.Snapshot]
	diffs         *content.Answers[commitPair, []git.Change]
	isIgnored     *content.Answers[string, bool]
	branches      *branchSearch

	uncountedCommits content.Later[[]gitop.Snapshot]
	// conversations is nil until the editors' files have been searched.
	conversations []transcript.Conversation
}

type commitPair struct{ from, to string }

func newGitAnswers(tree *workspace.Worktree) *gitAnswers {
	client, queue := tree.Git, tree.Repo.Queue
	return &gitAnswers{
		tree:     tree,
		branches: newBranchSearch(client, queue),
		movesAfter: askedSingly(queue, func(position int64) ([]git.Move, error) {
			return client.Reflog().Since(position), nil
		}),
		commitsAfter: askedSingly(queue, func(position int64) ([]gitop.Snapshot, error) {
			return gitop.CommitsMade(client, client.Reflog().Since(position))
		}),
		stashContents: askedSingly(queue, func(id string) (gitop.Snapshot, error) { return gitop.ReadStash(client, id) }),
		diffs: askedSingly(queue, func(pair commitPair) ([]git.Change, error) {
			changes, _ := client.Between(pair.from, pair.to) // A stash that was dropped may be gone.
			return changes, nil
		}),
		isIgnored: content.NewAnswers(queue, func(paths []string) (map[string]bool, error) {
			return setOf(git.Ignored(client, paths)), nil
		}),
	}
}

// askedSingly returns Answers for a kind of question that git takes only one of at a time.
func askedSingly[Question comparable, Answer any](queue *content.Queue, ask func(Question) (Answer, error)) *content.Answers[Question, Answer] {
	return content.NewAnswers(queue, func(questions []Question) (map[Question]Answer, error) {
		answers := map[Question]Answer{}
		for _, question := range questions {
			answer, err := ask(question)
			if err != nil {
				return nil, err
			}
			answers[question] = answer
		}
		return answers, nil
	})
}

func setOf[Item comparable](items []Item) map[Item]bool {
	set := make(map[Item]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

func (a *gitAnswers) scan() (*scan, bool) {
	return a.scanned.Get(a.tree.Repo.Queue, func() (*scan, error) { return takeScan(a.tree.Git) })
}

// stashes returns the latest stashes, the newest first.
func (a *gitAnswers) stashes() ([]git.Move, bool) {
	if !a.tree.Git.Reftable() {
		return a.tree.Git.Reflog().Stashes(), true
	}
	return a.stashLog.Get(a.tree.Repo.Queue, func() ([]git.Move, error) { return a.tree.Git.Reflog().Stashes(), nil })
}

// moves returns the moves of HEAD after a position in its reflog.
func (a *gitAnswers) moves(position int64) ([]git.Move, bool) {
	if !a.tree.Git.Reftable() {
		return a.tree.Git.Reflog().Since(position), true
	}
	return a.movesAfter.Get(position)
}

// conflicts returns the blobs of both sides of each conflict that the index remembers, by path.
func (a *gitAnswers) conflicts() (map[string][]string, bool) {
	return a.conflictSides.Get(a.tree.Repo.Queue, func() (map[string][]string, error) { return git.Conflicts(a.tree.Git) })
}

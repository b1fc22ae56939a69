package gitop

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// A Snapshot is a commit or a stash, which may hold lines that no checkpoint has seen.
type Snapshot struct {
	ID       string
	IsCommit bool
	Changes  []git.Change
	// Earlier names the commits from which git may have brought lines into it.
	Earlier []string
}

// maxSnapshots is how many commits between two scans are read one by one.
const maxSnapshots = 50

// CommitsMade returns the commits that these moves of HEAD made, the oldest first. A commit that a
// rebase only replays is not among them. Those past maxSnapshots come as one Snapshot, which is no commit.
func CommitsMade(client *git.Client, moves []git.Move) (made []Snapshot, err error) {
	var ownWork []int
	for i, move := range moves {
		action, _, _ := strings.Cut(move.Why, ":")
		if strings.HasPrefix(action, "commit") || strings.HasSuffix(action, "(continue)") {
			ownWork = append(ownWork, i)
		}
	}
	for _, i := range ownWork[:min(len(ownWork), maxSnapshots)] {
		commit, err := client.Commit(moves[i].To)
		if err != nil {
			return nil, err
		}
		if commit.ID == "" {
			continue
		}
		changes, err := client.Between(commit.FirstParent(), commit.ID)
		if err != nil {
			return nil, err
		}
		earlier := slices.Concat(commit.Parents, []string{moves[i].From}, Visited(moves[:i]))
		made = append(made, Snapshot{ID: commit.ID, IsCommit: true, Changes: changes, Earlier: earlier})
	}
	if len(ownWork) <= maxSnapshots {
		return made, nil
	}
	first, last := ownWork[maxSnapshots], ownWork[len(ownWork)-1]
	rest := Snapshot{ID: moves[last].To, Earlier: append([]string{moves[first].From}, Visited(moves[:first])...)}
	rest.Changes, err = client.Between(moves[first].From, rest.ID)
	return append(made, rest), err
}

// ReadStash returns what a stash holds, with its untracked files.
func ReadStash(client *git.Client, id string) (Snapshot, error) {
	stash, err := client.Commit(id)
	if err != nil || len(stash.Parents) == 0 {
		return Snapshot{ID: id}, err
	}
	changes, err := client.Between(stash.Parents[0], id)
	if err == nil && len(stash.Parents) > 2 {
		var untracked []git.Change
		untracked, err = client.Between("", stash.Parents[2])
		changes = append(changes, untracked...)
	}
	return Snapshot{ID: id, Changes: changes, Earlier: stash.Parents[:1]}, err
}

// StashedHere reports whether a stash was made in the client's working tree. All worktrees share the
// stash, but no two have the same branch. branch is this one's, and moves are HEAD's since the stash could have been made.
func StashedHere(client *git.Client, stash git.Move, branch string, moves []git.Move) bool {
	linked, _ := os.ReadDir(filepath.Join(client.CommonDir, "worktrees"))
	if len(linked) == 0 {
		return true
	}
	heading, _, _ := strings.Cut(stash.Why, ":") // It is "WIP on main" or "On main".
	if strings.HasSuffix(heading, "(no branch)") {
		// A stash ends with a reset, which only the reflog of its own worktree shows.
		return slices.ContainsFunc(moves, func(move git.Move) bool { return move.Why == "reset: moving to HEAD" })
	}
	branches := []string{branch}
	for _, move := range moves {
		if rest, found := strings.CutPrefix(move.Why, "checkout: moving from "); found {
			left, _, _ := strings.Cut(rest, " ")
			branches = append(branches, left)
		}
	}
	// A git before 2.36 names only the last part of a branch such as feature/login.
	named := heading[strings.LastIndexByte(heading, ' ')+1:]
	return slices.ContainsFunc(branches, func(branch string) bool { return named == branch || named == path.Base(branch) })
}

// Visited returns the last commits that HEAD has been at, the latest first.
func Visited(moves []git.Move) (commits []string) {
	const most = 8
	for _, move := range slices.Backward(moves) {
		if len(commits) < most && !slices.Contains(commits, move.To) {
			commits = append(commits, move.To)
		}
	}
	return commits
}

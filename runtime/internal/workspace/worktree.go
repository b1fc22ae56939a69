package workspace

import (
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// A Worktree is one working tree of a Repository: the main one, or a linked one.
type Worktree struct {
	Repo    *Repository
	ID      linedb.Tree
	Git     *git.Client
	Content content.Cache
}

// Forget frees what has been read, for a command that goes through many commits.
func (w *Worktree) Forget() {
	w.Content = content.NewCache(w.Git, w.Repo.Queue, w.Repo.Log, w.Repo.Machine.Home, w.Repo.readUntil)
	w.Repo.DB.RenewPatience()
}

// PathOf returns an absolute path as git spells it, and whether it is a file of the tree whose lines can count.
func (w *Worktree) PathOf(absolute string) (string, bool) {
	rest, found := strings.CutPrefix(absolute, w.Git.Root)
	rest = strings.TrimPrefix(filepath.ToSlash(rest), "/")
	return rest, found && rest != "" && !strings.HasPrefix(rest+"/", ".git/") && w.Repo.Follows(rest)
}

// Identify returns the lines of any version of a file with their IDs.
func (w *Worktree) Identify(tx *linedb.Tx, path string, text content.Text) (lines []authorship.Line, loaded bool) {
	draft, loaded := w.Draft(tx, path, text, nil)
	return draft.Finish(), loaded
}

// Draft matches what it can of any version of a file. A version that was never seen, such as one that a
// rebase made elsewhere, is compared with similar, or else with the nearest version that was seen.
func (w *Worktree) Draft(tx *linedb.Tx, path string, text content.Text, similar []authorship.Line) (draft *authorship.Draft, loaded bool) {
	draft = &authorship.Draft{Path: path, Lines: text.CopyLines()}
	if len(text.Lines) == 0 || !tx.Versions.HadAgentLines(path) {
		return draft, true
	}
	wasSeen := tx.Versions.RestoreIDs(path, draft.Lines)
	if wasSeen {
		return draft, true
	}
	if len(similar) == 0 {
		similar = tx.Files.Lines(w.ID.Key, path).Lines()
	}
	draft = authorship.NewDraft(path, text.Lines)
	draft.MatchSimilar(similar)
	if len(draft.Unmatched()) == 0 {
		return draft, true
	}
	committed, loaded := w.Content.Objects.Text(tx.Versions.LastCommitted(path))
	lines := committed.CopyLines()
	wasSeen = tx.Versions.RestoreIDs(path, lines)
	if wasSeen {
		draft.MatchSimilar(lines)
	}
	return draft, loaded
}

// Package count works out how many of a commit's lines agents wrote, for the git hooks and the reports alike.
//
// It reads git and the repository's records, and writes only to those records. A count consumes nothing,
// so an aborted commit, an amend and a squash all take the same path.
package count

import (
	"slices"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// A Verdict says what becomes of the trailer of the commit that is being made.
type Verdict struct {
	Action Action `json:"action"`
	Count  int    `json:"count"`
	// Doubt says why there is no count, if the user should be told.
	Doubt string `json:"doubt,omitempty"`
	// Rewrites is set if the message may have come from earlier commits, with their trailers.
	Rewrites bool `json:"rewrites,omitempty"`
	// Agents lists each editor and model that wrote some of the lines on this machine.
	Agents []linedb.Author `json:"agents,omitempty"`
	// Carried is how many of the lines were counted on other machines, by agents that are not listed.
	Carried int `json:"carried,omitempty"`
}

// An Action is one of the things that can become of a trailer.
type Action string

// The actions.
const (
	Write Action = "write"
	Keep  Action = "keep" // The message stays as it is.
	Omit  Action = "omit" // An old trailer would be wrong, so it goes.
)

const tooLarge = "the change is too large for one hook to read"

// Uncounted returns the verdict on a commit that could not be counted. commit is nil if not even that could be read.
func Uncounted(commit *gitop.Commit) Verdict {
	if commit != nil && commit.Unchanged() {
		return Verdict{Action: Keep, Rewrites: true}
	}
	return Verdict{Action: Omit, Rewrites: commit == nil || len(commit.Origins) > 0}
}

// Commit counts the commit that git is about to make, and records the count.
func Commit(tree *workspace.Worktree, commit gitop.Commit) (verdict Verdict, err error) {
	if commit.Automatic && commit.Identical() {
		// Its record is its origin's, and its files are versions that git already had, as after a checkout.
		return Verdict{Action: Keep, Rewrites: true}, nil
	}
	var measured content.Later[[]git.Change]
	err = tracker.New(tree.Repo).Transact(func(s *tracker.Session) error {
		if err := s.ObserveCommit(tree, &commit); err != nil {
			return err
		}
		records := ledger{s.Tx, tree}
		record, needsMeasuring := records.tally(commit.Diffs)
		if needsMeasuring {
			changes, loaded := measured.Get(tree.Repo.Queue, func() ([]git.Change, error) { return tree.Git.Staged(commit.Parent) })
			if !loaded {
				return content.ErrNotLoaded
			}
			commit.Diffs = gitop.Diffs{changes}
			record, _ = records.tally(commit.Diffs)
		}
		if tree.Content.Exhausted() {
			record.Doubt = tooLarge // Any file that was not read may hold an agent's lines that have moved.
		}
		verdict = judge(records, &commit, record)
		if verdict.Action == Write || record.Doubt != "" || (verdict.Action == Keep && record.Lines > 0) {
			records.store(commit.Diffs, record)
		}
		s.MarkCommitted(tree)
		return nil
	})
	if err != nil {
		return Uncounted(&commit), err
	}
	verdict.Rewrites = len(commit.Origins) > 0
	if tree.Repo.Settings.GitHooksEnabled {
		return verdict, nil
	}
	if !verdict.Rewrites {
		return Verdict{Action: Keep}, nil
	}
	return Uncounted(&commit), nil
}

// judge adds to this machine's count what the commit's origins carry along from other machines.
func judge(records ledger, commit *gitop.Commit, record linedb.Record) Verdict {
	if commit.Automatic && commit.Unchanged() {
		return Verdict{Action: Keep}
	}
	if record.Doubt != "" {
		return Verdict{Action: Omit, Doubt: record.Doubt, Agents: agentsOf(record)}
	}
	carried := carriedCount(records, commit, record)
	count := record.Lines + carried
	// A commit that had no count, and is only reworded or replayed, has none still.
	isReworded := commit.Amends && commit.Unchanged() && !records.tx.Commits.Has(commit.Diffs.Key())
	isReplayed := commit.Replays && len(commit.Origins) > 0
	if count == 0 && (isReworded || isReplayed) && !hasCountedOrigin(records, commit) {
		return Verdict{Action: Omit}
	}
	return Verdict{Action: Write, Count: min(count, gitop.Additions(commit.Diffs.Own())), Agents: agentsOf(record), Carried: carried}
}

func statedCount(commit git.Commit) (count int, found bool) {
	return trailer.Parse(commit.Message, "#", false).Count()
}

// hasCountedOrigin passes over a commit that only brings a new message to another, since its 0 says nothing of that one's lines.
func hasCountedOrigin(records ledger, commit *gitop.Commit) bool {
	return slices.ContainsFunc(commit.Origins, func(origin *gitop.Origin) bool {
		if _, hasCount := statedCount(origin.Commit); !hasCount {
			return false
		}
		diffs, loaded := records.diffsOf(origin)
		return len(commit.Origins) == 1 || (loaded && len(diffs[0]) > 0)
	})
}

func agentsOf(record linedb.Record) (agents []linedb.Author) {
	for _, author := range record.Authors {
		if agent := (linedb.Author{Editor: author.Editor, Model: author.Model}); !slices.Contains(agents, agent) {
			agents = append(agents, agent)
		}
	}
	return agents
}

// RecordUnhooked counts a commit that an agent has made with no git hook running. It is not rewritten:
// the reports take its count from the record, and the doctor mentions it.
func RecordUnhooked(tree *workspace.Worktree, id, editor string) error {
	commit, diffs, err := gitop.DiffsOf(tree.Git, id)
	if err != nil {
		return err
	}
	_, hasCount := statedCount(commit)
	return tracker.New(tree.Repo).Transact(func(s *tracker.Session) error {
		if !hasCount && !s.Tx.Commits.Has(diffs.Key()) && tree.Repo.Settings.GitHooksEnabled {
			s.Tx.Commits.AddUnhooked(schemas.UnhookedCommit{Time: tree.Repo.Now.Truncate(time.Second), Repo: tree.Git.Root, Commit: id, Editor: editor})
		}
		records := ledger{s.Tx, tree}
		record, _ := records.tally(diffs)
		records.store(diffs, record)
		s.MarkCommitted(tree)
		return nil
	})
}

package hook

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/commitmsg"
	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/runtime/internal/workspace"
	"github.com/x7-code-line/x7/schemas"
)

// serveCommit serves a git hook of a commit. The count is made in prepare-commit-msg, which runs after every
// formatter and even with --no-verify. commit-msg only puts it into what the user has written since.
func serveCommit(r *Run, name string, args []string) error {
	index := r.machine.Getenv("GIT_INDEX_FILE") // Git sets it for the hooks of a commit.
	var work func(*commit) error
	switch {
	case name == "pre-commit" && index == "":
		work = (*commit).countByHand
	case (name == "prepare-commit-msg" || name == "commit-msg") && len(args) == 0:
		return errors.New("it needs the file that holds the message")
	case name == "prepare-commit-msg":
		work = func(c *commit) error { return c.prepare(r.path(args[0]), append(args[1:], "")[0]) }
	case name == "commit-msg":
		work = func(c *commit) error { return c.finish(r.path(args[0])) }
	case name == "post-commit":
		work = func(c *commit) error { return noteCommit(c.tree) }
	case name == "post-rewrite":
		work = func(c *commit) error { return noteRewrites(c.tree, args) }
	default:
		return nil
	}
	found := r.newSearch()
	location, in := found.around(r.machine.Dir)
	named := r.machine.Getenv("GIT_DIR")
	if in == nil || (named != "" && schemas.RealPath(r.path(named)) != location.GitDir) {
		return nil
	}
	isBeforeCommit := !strings.HasPrefix(name, "post-")
	if isBeforeCommit {
		r.report.committing()
	}
	r.inEach(placesOf(found.groups), func(_ *workspace.Repository, trees []*workspace.Worktree) error {
		c := &commit{run: r, tree: trees[0], byHand: index == "", deadline: time.Now().Add(TimeLimit(r.command, args) - timeToWriteMessage)}
		if isBeforeCommit && !c.byHand {
			c.tree.Git.UseIndex(r.path(index))
			c.parent = process.FindGit()
		}
		return work(c)
	})
	return nil
}

// timeToWriteMessage is kept back from a count, so that a stale trailer can still be removed.
const timeToWriteMessage = time.Second

func (r *Run) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.machine.Dir, name)
}

// A commit is the one that git is making, or the one that the index would give if x7 is run by hand.
type commit struct {
	run      *Run
	tree     *workspace.Worktree
	parent   process.Git
	byHand   bool
	deadline time.Time
}

// A handoff passes the verdict from prepare-commit-msg to commit-msg. Without one, that counts again.
type handoff struct {
	FormatVersion int           `json:"format_version"`
	Commit        string        `json:"commit"`
	Verdict       count.Verdict `json:"verdict"`
	Message       messageState  `json:"message"`
}

const handoffFile = "last-commit.json"

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func (c *commit) identity() string {
	return fmt.Sprint(c.tree.Git.GitDir, " ", c.parent.PID, " ", c.run.machine.Getenv("GIT_AUTHOR_DATE"))
}

// pending is pending-commit.json, which scripts around x7-code-line may read. x7 does not.
type pending struct {
	FormatVersion int    `json:"format_version"`
	Project       string `json:"project"`
	AILines       *int   `json:"aiLines"` // It is null if the commit gets no new count.
	CreatedAt     string `json:"createdAt"`
}

// leave writes a file that counting can do without, as it must where a sandbox forbids the write.
func leave[T handoff | pending](c *commit, name string, doc T) {
	data, _ := json.Marshal(doc)
	path := filepath.Join(c.tree.Repo.Base.StateDir, name)
	// A file that is truncated and written again is flushed to the disk on closing, which doubles a hook's time.
	_ = os.Remove(path)
	_ = os.WriteFile(path, append(data, '\n'), 0o600)
}

// judge counts the commit, which has a message so far. It gives a verdict even with an error.
func (c *commit) judge(message string) (count.Verdict, error) {
	repo := c.tree.Repo
	if err := loadSettings(c.tree); err != nil {
		return count.Uncounted(nil), err
	}
	clues := gitop.Clues{Command: c.parent, AuthorDate: repo.Machine.Getenv("GIT_AUTHOR_DATE"), Now: repo.Now}
	made, err := Within(time.Until(c.deadline), func() (*gitop.Commit, error) { return gitop.ReadCommit(c.tree.Git, clues) })
	if err != nil {
		return count.Uncounted(nil), err
	}
	if c.parent.Command == "" && !made.Amends && hasCountOf(message, made.Head.Message) {
		return verdictOnHiddenAmend(made), nil
	}
	uncounted := count.Uncounted(made)
	verdict, err := Within(time.Until(c.deadline), func() (count.Verdict, error) { return count.Commit(c.tree, *made) })
	if err != nil {
		return uncounted, err
	}
	return verdict, nil
}

// hasCountOf reports whether a message has the same count as HEAD's, and that is not 0.
func hasCountOf(message, headMessage string) bool {
	stated, _ := trailer.Parse(message, "#", true).Count()
	inHead, _ := trailer.Parse(headMessage, "#", false).Count()
	return stated > 0 && stated == inHead
}

// verdictOnHiddenAmend is for a program that runs the hooks itself, and seems to be amending with plumbing.
func verdictOnHiddenAmend(made *gitop.Commit) count.Verdict {
	if len(made.Diffs[0]) == 0 {
		return count.Verdict{Action: count.Keep}
	}
	return count.Verdict{Action: count.Omit, Rewrites: true, Doubt: "git is not running this hook, so x7 cannot tell whether the commit is an amend"}
}

// count judges the commit, and tells the user and pending-commit.json.
func (c *commit) count(message string) (count.Verdict, error) {
	verdict, err := c.judge(message)
	if verdict.Doubt != "" {
		c.run.report.uncounted(verdict.Doubt)
		c.tree.Repo.Log.Note("no count in %s: %s", c.tree.Git.Root, verdict.Doubt)
	}
	doc := pending{FormatVersion: schemas.FormatVersion, Project: c.tree.Git.Root, CreatedAt: c.run.now.UTC().Format(time.RFC3339)}
	if verdict.Action == count.Write {
		doc.AILines = &verdict.Count
	}
	leave(c, schemas.PendingFile, doc)
	return verdict, err
}

func (c *commit) countByHand() error {
	_, err := c.count("")
	return err
}

func (c *commit) prepare(path, source string) error {
	text, err := commitmsg.Read(path)
	if err != nil {
		return err
	}
	passed := handoff{FormatVersion: schemas.FormatVersion, Commit: c.identity(), Message: c.readMessageState("prepare-commit-msg", source, text)}
	passed.Verdict, err = c.count(text)
	passed.Message.Disclosure.Template = trailer.Disclosure(c.tree.Repo.Settings.Disclose)
	err = errors.Join(err, passed.Message.applyVerdict(path, text, passed.Verdict))
	leave(c, handoffFile, passed)
	if caller, isKnown := c.run.callingScript(); isKnown && err == nil && !passed.Message.Cleanup.Edited {
		commitmsg.MarkFinal(path, caller)
	}
	return err
}

func (c *commit) finish(path string) error {
	text, err := commitmsg.Read(path)
	if err != nil {
		return err
	}
	passed, found := c.readHandoff()
	if !found {
		passed = handoff{Message: c.readMessageState("commit-msg", "", text)}
		passed.Verdict, err = c.count(text)
		passed.Message.Disclosure.Template = trailer.Disclosure(c.tree.Repo.Settings.Disclose)
	}
	return errors.Join(err, passed.Message.applyVerdict(path, text, passed.Verdict))
}

func (c *commit) readHandoff() (passed handoff, found bool) {
	data, _ := os.ReadFile(filepath.Join(c.tree.Repo.Base.StateDir, handoffFile))
	err := json.Unmarshal(data, &passed)
	return passed, err == nil && !c.byHand && passed.FormatVersion == schemas.FormatVersion && passed.Commit == c.identity()
}

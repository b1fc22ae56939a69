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
	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
	"github.com/x7-code-line/x7/schemas"
)

// Git serves a git hook. The count is made in prepare-commit-msg, which runs after every formatter and
// even with --no-verify. commit-msg only puts it into what the user has written since.
func (r *Run) Git(name string, args []string) error {
	index := r.machine.Getenv("GIT_INDEX_FILE") // git sets it for the hooks of a commit
	var work func(*commit) error
	switch {
	case name == "pre-commit" && index == "":
		work = func(c *commit) error { _, err := c.count(); return err }
	case (name == "prepare-commit-msg" || name == "commit-msg") && len(args) == 0:
		return errors.New("it needs the file that holds the message")
	case name == "prepare-commit-msg":
		work = func(c *commit) error { return c.prepare(r.path(args[0]), append(args[1:], "")[0]) }
	case name == "commit-msg":
		work = func(c *commit) error { return c.finish(r.path(args[0])) }
	case name == "post-commit":
		index, work = "", (*commit).noteCommit
	case name == "post-rewrite":
		index, work = "", func(c *commit) error { return c.noteRewrites(args) }
	default:
		return nil
	}
	repo, in := r.newSearch().around(r.machine.Dir)
	if named := r.machine.Getenv("GIT_DIR"); in == nil || named != "" && schemas.RealPath(r.path(named)) != repo.GitDir {
		return nil
	}
	r.note(func() { r.committing = !strings.HasPrefix(name, "post-") })
	r.within(in, "git-"+name, func(t *tracker.Tracker) error {
		c := &commit{Run: r, tree: t.Tree(repo), byHand: index == ""}
		if !c.byHand {
			c.tree.Git.UseIndex(r.path(index))
			c.parent = process.FindGit()
		}
		return work(c)
	})
	return nil
}

func (r *Run) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.machine.Dir, name)
}

// A commit is the one that git is making, or the one that the index would give if x7 is run by hand.
type commit struct {
	*Run
	tree   *tracker.Tree
	parent process.Git
	byHand bool
}

// A handoff passes the verdict from prepare-commit-msg to commit-msg. Without one, that counts again.
type handoff struct {
	FormatVersion int             `json:"format_version"`
	Commit        string          `json:"commit"`
	Verdict       tracker.Verdict `json:"verdict"`
	Message       messageState    `json:"message"`
}

const handoffFile = "last-commit.json"

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func (c *commit) identity() string {
	return fmt.Sprint(c.tree.Git.GitDir, " ", c.parent.PID, " ", c.machine.Getenv("GIT_AUTHOR_DATE"))
}

// pending is pending-commit.json, which scripts around x7-code-line may read. x7 does not.
type pending struct {
	FormatVersion int    `json:"format_version"`
	Project       string `json:"project"`
	AILines       *int   `json:"aiLines"` // null if the commit gets no new count
	CreatedAt     string `json:"createdAt"`
}

// leave writes a file that counting can do without, as it must where a sandbox forbids the write.
func leave[T handoff | pending](c *commit, name string, doc T) {
	data, _ := json.Marshal(doc)
	path := filepath.Join(c.tree.Base.StateDir, name)
	// A file that is truncated and written again is flushed to the disk on closing, which takes a hook's time over.
	_ = os.Remove(path)
	_ = os.WriteFile(path, append(data, '\n'), 0o600)
}

func (c *commit) count() (tracker.Verdict, error) {
	verdict, err := c.tree.Count(c.parent)
	if verdict.Doubt != "" {
		c.explain(verdict.Doubt)
		c.tree.Log.Note("no count in %s: %s", c.tree.Git.Root, verdict.Doubt)
	}
	doc := pending{FormatVersion: schemas.FormatVersion, Project: c.tree.Git.Root, CreatedAt: c.tree.Now.UTC().Format(time.RFC3339)}
	if verdict.Action == tracker.Write {
		doc.AILines = &verdict.Count
	}
	leave(c, schemas.PendingFile, doc)
	return verdict, err
}

func (c *commit) prepare(path, source string) error {
	text, err := commitmsg.Read(path)
	if err != nil {
		return err
	}
	passed := handoff{FormatVersion: schemas.FormatVersion, Commit: c.identity(), Message: c.readMessageState("prepare-commit-msg", source, text)}
	passed.Verdict, err = c.count()
	err = errors.Join(err, passed.Message.applyVerdict(path, text, passed.Verdict))
	leave(c, handoffFile, passed)
	return err
}

func (c *commit) finish(path string) error {
	text, err := commitmsg.Read(path)
	if err != nil {
		return err
	}
	var passed handoff
	data, _ := os.ReadFile(filepath.Join(c.tree.Base.StateDir, handoffFile))
	if c.byHand || json.Unmarshal(data, &passed) != nil || passed.FormatVersion != schemas.FormatVersion || passed.Commit != c.identity() {
		passed = handoff{Message: c.readMessageState("commit-msg", "", text)}
		passed.Verdict, err = c.count()
	}
	return errors.Join(err, passed.Message.applyVerdict(path, text, passed.Verdict))
}

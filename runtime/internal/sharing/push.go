package sharing

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/remote"
	"github.com/x7-code-line/x7/schemas"
)

// PushLimit is how long sharing the notes may hold up a push.
const PushLimit = 10 * time.Second

// maxPushedCommits bounds the commits of one push that are searched for missing notes.
const maxPushedCommits = "--max-count=200"

// A Push is the user's `git push`, as a hook sees it.
type Push struct {
	Machine schemas.Machine
	Repo    schemas.Repository
	Parent  process.Git   // Parent is the git command that the hook runs under.
	Input   string        // Input is what git wrote to the hook.
	Limit   time.Duration // Limit is how long x7 may take.
}

// Before serves pre-push, which is given the remote's name and its address.
func (p Push) Before(name, address string) error {
	if p.Parent.IsDryRun() {
		return nil
	}
	var commits []string
	for line := range strings.Lines(p.Input) {
		fields := strings.Fields(line) // These are the local ref and its commit, then the remote's.
		if len(fields) != 4 {
			continue
		}
		if fields[2] == notes.Ref {
			return nil // Git has already read where the remote's ref is. Moving it now would fail the push.
		}
		if isCommit(fields[1]) {
			commits = append(commits, fields[1])
		}
	}
	if len(commits) > 0 {
		commits = append(commits, maxPushedCommits, "--not", "--remotes")
	}
	return p.sync(commits, func(ctx context.Context, other remote.Remote) (remote.Remote, error) {
		other.Name = name
		return other.PushedTo(ctx, address)
	})
}

// After serves reference-transaction, which stands in for a pre-push hook that belongs to git-lfs.
// Git runs it when it moves a remote-tracking branch, after a fetch as well as after a push.
func (p Push) After() error {
	fields := strings.Fields(p.Input) // These are the old commit, the new one and the ref.
	if p.Parent.Command != "push" || len(fields) != 3 || !isCommit(fields[1]) {
		return nil
	}
	return p.sync([]string{maxPushedCommits, fields[1]}, func(ctx context.Context, other remote.Remote) (_ remote.Remote, err error) {
		other.Name, err = other.OfTrackingRef(ctx, fields[2])
		return other, err
	})
}

// isCommit is false for the zeros by which git tells that a ref is deleted.
func isCommit(id string) bool {
	return strings.Trim(id, "0") != "" && strings.Trim(id, "0123456789abcdef") == ""
}

// sync shares the notes with the remote that choose names, within the limit and with no question asked.
func (p Push) sync(revisions []string, choose func(context.Context, remote.Remote) (remote.Remote, error)) error {
	ctx, cancel := context.WithTimeout(context.Background(), p.Limit)
	defer cancel()
	other, err := choose(ctx, remote.Remote{Machine: p.Machine, Repo: p.Repo, Unattended: true})
	if err == nil && other.Name != "" {
		_, err = Sync(ctx, other, revisions, func(int, int) {})
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("gave up after %s", p.Limit)
	}
	if err != nil {
		return fmt.Errorf("the notes are not shared (%w): `x7 notes sync` tries again", err)
	}
	return nil
}

// DisplacesLFS reports whether git-lfs came into use after x7 wrote the pre-push hook. It then has no
// hook of its own, and uploads nothing.
func DisplacesLFS(repo schemas.Repository) bool {
	_, err := os.Stat(filepath.Join(repo.CommonDir, "lfs", "objects"))
	if err != nil {
		return false
	}
	script, _ := os.ReadFile(filepath.Join(repo.CommonDir, "hooks", "pre-push")) // A hook that is absent displaces nothing.
	isOnlyX7 := strings.HasSuffix(strings.TrimSpace(string(script)), "# <<< x7 <<<")
	return isOnlyX7 && !strings.Contains(string(script), "lfs pre-push")
}

package hook

import (
	"errors"
	"fmt"
	"io"

	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/sharing"
	"github.com/x7-code-line/x7/schemas"
)

// IsPushHook reports whether a git hook is one that Push serves.
func IsPushHook(name string) bool { return name == "pre-push" || name == "reference-transaction" }

// Push shares the notes during a `git push`, where pushNotes asks for that. stdin may be nil.
func (r *Run) Push(name string, args []string, stdin io.Reader) error {
	repo, found := schemas.FindRepository(r.machine.Dir)
	if !found {
		return nil
	}
	settings, err := schemas.SettingsFor(r.machine, repo)
	if err != nil || !settings.PushNotes || !settings.GitHooksEnabled {
		return err
	}
	push := sharing.Push{Machine: r.machine, Repo: repo, Parent: process.FindGit(), Limit: sharing.PushLimit}
	if stdin != nil {
		input, err := io.ReadAll(stdin)
		if err != nil {
			return err
		}
		push.Input = string(input)
	}
	if name == "reference-transaction" {
		return push.After()
	}
	if len(args) < 2 {
		return errors.New("it needs the remote's name and its address")
	}
	if sharing.DisplacesLFS(repo) {
		fmt.Fprintln(r.report, "x7: git-lfs has no pre-push hook here, so its files are not uploaded: "+
			"run `x7 apply`, `git lfs install` and `git lfs push --all REMOTE`")
	}
	return push.Before(args[0], args[1])
}

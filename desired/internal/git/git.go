// Package git asks git the few questions that loading a configuration needs. It changes nothing.
package git

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired/internal/paths"
	"github.com/x7-code-line/x7/schemas"
)

// run runs git in dir, for the repository around it. An error holds git's own message.
func run(m schemas.Machine, dir string, args ...string) (string, error) {
	repo, _ := schemas.FindRepository(dir)
	cmd := m.Git(repo, schemas.GitOptions{}, args...)
	cmd.Dir = dir
	// Tracked spells its own pathspec magic, and check-ignore refuses to run with literal pathspecs.
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		firstLine, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = fmt.Errorf("%w: %s", err, firstLine)
	}
	return string(out), err
}

// Tracked returns those of dir's files or folders that git tracks. It ignores letter case, as some
// file systems do.
func Tracked(m schemas.Machine, dir string, files ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, file := range files {
		args = append(args, ":(icase,literal)"+filepath.Base(file))
	}
	out, err := run(m, dir, args...)
	listed := strings.Split(out, "\x00")
	isUntracked := func(file string) bool {
		return !slices.ContainsFunc(listed, func(path string) bool {
			nameInDir, _, _ := strings.Cut(path, "/")
			return strings.EqualFold(nameInDir, filepath.Base(file))
		})
	}
	return slices.DeleteFunc(slices.Clone(files), isUntracked), err
}

// MayBeTracked reports whether git tracks a file or folder, or cannot say. It is false outside a repository.
func MayBeTracked(m schemas.Machine, path string) bool {
	_, inRepo := schemas.FindRepository(filepath.Dir(path))
	if !inRepo || !paths.Exists(path) {
		return false
	}
	tracked, err := Tracked(m, filepath.Dir(path), path)
	return err != nil || len(tracked) > 0
}

// IsIgnored reports whether git ignores a file. Git never ignores one that it tracks.
func IsIgnored(m schemas.Machine, path string) (bool, error) {
	_, err := run(m, filepath.Dir(path), "check-ignore", "-q", "--", filepath.Base(path))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return false, nil
	}
	return err == nil, err
}

// ConfiguredWorktree returns the working tree that a git folder names, as a submodule's does.
func ConfiguredWorktree(m schemas.Machine, gitDir string) (dir string, found bool) {
	out, err := run(m, gitDir, "config", "--file", filepath.Join(gitDir, "config"), "core.worktree")
	if err != nil {
		return "", false
	}
	return paths.Absolute(m, gitDir, strings.TrimRight(out, "\r\n")), true
}

// Package git asks the real git about one working tree, in ways that no user setting alters.
//
// It never writes to a repository, takes no lock in one, and fetches nothing.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// A Client runs git in one working tree. Close it after reading objects.
type Client struct {
	schemas.Repository
	env     []string
	index   string
	objects *objectReader
}

// New returns a Client for repo, whichever repository the environment points git at.
func New(m schemas.Machine, repo schemas.Repository) *Client {
	env := slices.DeleteFunc(slices.Clone(m.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		switch name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF",
			"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
			return true
		}
		return false
	})
	// Naming the git folder also serves a submodule, and spares git the search.
	env = append(env, "GIT_DIR="+repo.GitDir, "GIT_WORK_TREE="+repo.Root, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
		"GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "GIT_FLUSH=1", "GIT_ATTR_NOSYSTEM=1")
	return &Client{Repository: repo, env: env, index: filepath.Join(repo.GitDir, "index")}
}

// UseIndex makes the client read the index that git named to a hook: `commit -a` builds another.
func (c *Client) UseIndex(path string) { c.env, c.index = append(c.env, "GIT_INDEX_FILE="+path), path }

// Command returns a git command that has not been started.
func (c *Client) Command(args ...string) *exec.Cmd {
	if slices.Contains(args, "--numstat") {
		// Either setting can make git take a text file for a binary, with no lines.
		args = append([]string{"-c", "core.bigFileThreshold=512m", "-c", "core.attributesFile="}, args...)
	}
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = c.Root, c.env
	return cmd
}

// Output runs git with input on its stdin. An error holds git's own message.
func (c *Client) Output(input []byte, args ...string) ([]byte, error) {
	cmd := c.Command(args...)
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	out, err := cmd.Output()
	var exit *exec.ExitError
	if errors.As(err, &exit) && len(exit.Stderr) > 0 {
		message, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		return out, fmt.Errorf("git %s in %s: %s: %w", args[0], c.Root, message, err)
	}
	if err != nil {
		return out, fmt.Errorf("git %s in %s: %w", args[0], c.Root, err)
	}
	return out, nil
}

// Setting returns the last value of the config keys that a regex matches, or "" if none is set.
func (c *Client) Setting(keys string) string {
	out, _ := c.Output(nil, "config", "-z", "--get-regexp", keys) // it fails when there is none
	entries := fields(out)
	if len(entries) == 0 {
		return ""
	}
	_, value, _ := strings.Cut(entries[len(entries)-1], "\n")
	return value
}

// Linguist returns the paths that linguist-generated or linguist-vendored rule on: true for one that
// is not the project's own writing, false for one that is declared to be.
func (c *Client) Linguist(paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	input := []byte(strings.Join(paths, "\x00") + "\x00")
	out, err := c.Output(input, "check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored")
	rulings := map[string]bool{}
	for answer := fields(out); len(answer) >= 3; answer = answer[3:] {
		if path, value := answer[0], answer[2]; value != "unspecified" {
			rulings[path] = rulings[path] || value != "unset" && value != "false"
		}
	}
	return rulings, err
}

// fields splits output in which each field ends with a NUL.
func fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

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
	// Objects reads the repository's objects.
	Objects *ObjectReader

	machine schemas.Machine
	env     []string // The variables that this client adds to the machine's.
	index   string
}

// New returns a Client for repo, whichever repository the environment points git at.
func New(m schemas.Machine, repo schemas.Repository) *Client {
	c := &Client{Repository: repo, machine: m, env: []string{"GIT_FLUSH=1", "GIT_ATTR_NOSYSTEM=1"}, index: filepath.Join(repo.GitDir, "index")}
	c.Objects = c.NewObjectReader()
	return c
}

// Close ends the process that reads objects. The Client can still be used.
func (c *Client) Close() { c.Objects.Close() }

// UseIndex makes the client read the index that git named to a hook: `commit -a` builds another.
func (c *Client) UseIndex(path string) {
	c.env = append(c.env, "GIT_INDEX_FILE="+path)
	c.index = path
}

// with returns a Client that sets one more variable.
func (c *Client) with(variable string) *Client {
	other := *c
	other.env = append(slices.Clip(c.env), variable)
	other.Objects = other.NewObjectReader()
	return &other
}

// Command returns a git command that has not been started.
func (c *Client) Command(args ...string) *exec.Cmd {
	if slices.Contains(args, "--numstat") {
		// Either setting can make git take a text file for a binary, with no lines.
		args = append([]string{"-c", "core.bigFileThreshold=512m", "-c", "core.attributesFile="}, args...)
	}
	cmd := c.machine.Git(c.Repository, schemas.GitOptions{FileMonitor: true, InheritSettings: true}, args...)
	cmd.Env = append(cmd.Env, c.env...)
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

// fields splits output in which each field ends with a NUL.
func fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

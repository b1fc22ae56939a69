// Package git asks the real git about one working tree, in ways that no user setting alters.
//
// It takes none of a repository's locks, and fetches nothing. All that it writes is a copy of the index, among x7's records.
package git

import (
	"bytes"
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
	// MayCopyIndex lets Status keep a copy of the index beside the repository's records.
	MayCopyIndex bool

	machine  schemas.Machine
	env      []string // The variables that this client adds to the machine's.
	settings []string // The settings that it gives git, as in "name=value".
	index    string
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
	c.index, c.MayCopyIndex = path, false
}

// with returns a Client that sets more variables.
func (c *Client) with(variables ...string) *Client {
	other := *c
	other.env = append(slices.Clip(c.env), variables...)
	other.Objects = other.NewObjectReader()
	return &other
}

// Command returns a git command that has not been started.
func (c *Client) Command(args ...string) *exec.Cmd {
	if slices.Contains(args, "--numstat") {
		// Either setting can make git take a text file for a binary, with no lines.
		args = append([]string{"-c", "core.bigFileThreshold=512m", "-c", "core.attributesFile="}, args...)
	}
	for _, setting := range c.settings {
		args = append([]string{"-c", setting}, args...)
	}
	cmd := c.machine.Git(c.Repository, schemas.GitOptions{FileMonitor: true, InheritSettings: true}, args...)
	cmd.Env = append(cmd.Env, c.env...)
	return cmd
}

// Output runs git with input on its stdin. An error holds git's own message.
func (c *Client) Output(input []byte, args ...string) ([]byte, error) {
	return start(c, input, args...)()
}

// start is Output in two steps. It returns the function that waits for git.
func start(c *Client, input []byte, args ...string) (wait func() ([]byte, error)) {
	var out, complaint bytes.Buffer
	cmd := c.Command(args...)
	cmd.Stdout, cmd.Stderr = &out, &complaint
	if input != nil {
		cmd.Stdin = bytes.NewReader(input)
	}
	err := cmd.Start()
	return func() ([]byte, error) {
		if err == nil {
			err = cmd.Wait()
		}
		message, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
		switch {
		case err == nil:
			return out.Bytes(), nil
		case message != "":
			return out.Bytes(), fmt.Errorf("git %s in %s: %s: %w", args[0], c.Root, message, err)
		}
		return out.Bytes(), fmt.Errorf("git %s in %s: %w", args[0], c.Root, err)
	}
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

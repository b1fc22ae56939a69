// Package process finds the git command that a hook runs under. git tells a hook no more about
// `commit --amend -m` than about `commit -m`, but its own arguments do.
//
// It only reads, and only this user's processes.
package process

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Git is a running git command. Its Command is "" if none was found.
type Git struct {
	Command string // such as commit or rebase
	Args    []string
	PID     int
}

// maxAncestors leaves room for a hook manager and its shells.
const maxAncestors = 16

// FindGit returns the nearest git command above this process.
func FindGit() Git {
	for pid, n := os.Getppid(), 0; pid > 1 && n < maxAncestors; n++ {
		args, parent := describe(pid)
		if git := Parse(args); git.Command != "" && git.Command != "hook" {
			git.PID = pid
			return git
		}
		pid = parent
	}
	return Git{}
}

// Parse reads a process's arguments.
func Parse(args []string) Git {
	if len(args) == 0 {
		return Git{}
	}
	program := strings.TrimSuffix(strings.ToLower(filepath.Base(args[0])), ".exe")
	if program == "git-commit" {
		return Git{Command: "commit", Args: args[1:]}
	}
	for i := 1; program == "git" && i < len(args); i++ {
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"}, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return Git{Command: args[i], Args: args[i+1:]}
		}
	}
	return Git{}
}

// Amends reports whether the arguments of `git commit` hold --amend, in any abbreviation.
func (g Git) Amends() (amends bool) {
	abbreviates := func(arg, flag string, least int) bool { return len(arg) >= least && strings.HasPrefix(flag, arg) }
	takesValue := []string{
		"--message", "--file", "--author", "--date", "--template", "--reuse-message", "--reedit-message",
		"--fixup", "--squash", "--trailer", "--cleanup", "--pathspec-from-file",
	}
	for i := 0; i < len(g.Args) && g.Args[i] != "--"; i++ {
		switch arg := g.Args[i]; {
		case abbreviates(arg, "--amend", len("--am")):
			amends = true
		case abbreviates(arg, "--no-amend", len("--no-am")):
			amends = false
		case strings.HasPrefix(arg, "--"):
			if slices.ContainsFunc(takesValue, func(flag string) bool { return abbreviates(arg, flag, len("--m")) }) {
				i++
			}
		case strings.HasPrefix(arg, "-"):
			// The first of these letters takes the rest of the word, or else the next word. S and u never take the next.
			if at := strings.IndexAny(arg, "mFCctSu"); at == len(arg)-1 && !strings.ContainsAny(arg[at:], "Su") {
				i++
			}
		}
	}
	return amends
}

package shell

import (
	"slices"
	"strings"
)

// writesNothing reports whether a program, given these arguments, plainly writes no line of its own.
func writesNothing(program string, args []string) bool {
	switch program {
	case "ls", "ll", "dir", "cat", "head", "tail", "grep", "egrep", "fgrep", "ag", "wc", "pwd", "echo", "printf", "true", "false", ":",
		"test", "[", "which", "type", "whoami", "id", "date", "sleep", "stat", "file", "du", "df", "diff", "cmp", "comm", "cut", "tr",
		"nl", "tac", "rev", "paste", "column", "basename", "dirname", "realpath", "readlink", "printenv", "uname", "hostname", "ps",
		"pgrep", "lsof", "jq", "od", "hexdump", "strings", "md5sum", "sha1sum", "sha256sum", "shasum", "seq", "less", "more", "bat",
		"cd", "pushd", "popd", "set", "unset", "read", "exit", "wait", "mkdir", "rmdir", "touch", "chmod", "kill",
		"Get-ChildItem", "Get-Content", "Get-Location", "Select-String", "Select-Object", "Test-Path", "Write-Output":
		return true
	case "unzip", "gunzip", "unxz", "bunzip2", "unrar": // What comes out of an archive is nobody's writing.
		return true
	case "tar", "bsdtar":
		return !hasFlag(args, "", "--to-command", "--checkpoint-action")
	case "env":
		return len(args) == 0
	case "command":
		return hasFlag(args, "vV")
	case "rg":
		return !hasFlag(args, "", "--pre")
	case "fd":
		return !hasFlag(args, "xX", "--exec")
	case "sort", "tree":
		return !hasFlag(args, "o", "--output")
	case "uniq":
		return len(operands(args)) < 2
	case "curl":
		return !hasFlag(args, "oO", "--output", "--remote-name")
	case "find":
		return !hasFlag(args, "", "-exec", "-ok", "-delete", "-fprint", "-fls")
	case "sed":
		scripts := operands(args)
		return !hasFlag(args, "iIfe", "--in-place", "--file", "--expression") && len(scripts) > 0 && !sedWrites(scripts[0])
	case "awk":
		return !hasFlag(args, "if") && !slices.ContainsFunc(args, func(arg string) bool {
			return strings.ContainsAny(arg, ">|"+unknown) || strings.Contains(arg, "system")
		})
	}
	return false
}

// sedWrites errs on the side of writing: w and e also stand in many patterns.
func sedWrites(script string) bool {
	return strings.Contains(script, unknown) || strings.ContainsAny(script, "wW") || strings.Contains(script, "e ") ||
		strings.HasSuffix(script, "e")
}

// hasFlag looks for one of the letters among the short flags, or for a flag that starts as one of long.
func hasFlag(args []string, letters string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		short := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
		return (short && strings.ContainsAny(arg, letters)) ||
			slices.ContainsFunc(long, func(flag string) bool { return strings.HasPrefix(arg, flag) })
	})
}

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

func (r *reader) readGit(args []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree"}, args[0]) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	command, args := args[0], args[1:]
	switch command {
	case "status", "log", "blame", "grep", "branch", "tag", "remote", "rev-list", "ls-files", "ls-tree", "ls-remote",
		"describe", "shortlog", "reflog", "show-ref", "for-each-ref", "check-ignore", "version", "help",
		"add", "fetch", "push", "clone", "init", "worktree", "clean":
		r.effect.Writes = r.effect.Writes || hasFlag(args, "", "--output")
	case "checkout", "switch", "restore", "reset", "stash":
		reads := command == "stash" && len(args) > 0 && (args[0] == "list" || args[0] == "show")
		r.effect.Restores = r.effect.Restores || !reads
		fallthrough
	case "show", "diff", "cat-file", "archive", "format-patch", "rev-parse", "merge-base":
		r.effect.Writes = r.effect.Writes || hasFlag(args, "", "--output") || command == "format-patch"
		r.addRevisions(command, args)
	case "merge", "pull", "cherry-pick", "revert":
		r.effect.Commits = true
		r.addRevisions(command, args)
	case "commit", "am":
		r.effect.Writes, r.effect.Commits = true, true // The repository's hooks may write.
	case "rebase":
		r.effect.Writes, r.effect.Commits = true, true
		r.addRevisions(command, args)
	default:
		r.effect.Writes = true
	}
}

func (r *reader) addRevisions(command string, args []string) {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	var names []string
	if command == "pull" {
		names, args = []string{"FETCH_HEAD"}, nil
	}
	for _, arg := range args {
		arg = strings.TrimPrefix(arg, "--source=")
		if arg == "-" {
			arg = "@{-1}"
		}
		for name := range strings.SplitSeq(strings.ReplaceAll(arg, "...", ".."), "..") {
			if name == "" || name == "." || name[0] == '-' || name[0] == ':' || strings.ContainsAny(name, " \n"+unknown) {
				continue
			}
			if command == "revert" {
				name += "^"
			}
			names = append(names, name)
		}
	}
	r.effect.Revisions = append(r.effect.Revisions, names[:min(len(names), maxRevisions-len(r.effect.Revisions))]...)
}

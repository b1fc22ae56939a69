package commitmsg

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The block that `x7 apply` writes into a message hook starts with one statement, which calls x7 with
// ScriptVar set. If x7 hides the trailer and prints RerunReply, the statement runs its own script again,
// where it does nothing, and then calls x7 once more. That is how x7 gets to run after a script that
// ends in `exit` or `exec`. The reconciler's githook package writes the other side of this exchange.
const (
	// ScriptVar names the hook script that is calling x7.
	ScriptVar = "X7_HOOK_SCRIPT"
	// LaterScriptVar is set by a hook in git's configuration, and names the hook file that git runs afterwards.
	LaterScriptVar = "X7_HOOK_LATER"
	// RerunReply asks the calling script to run its other commands, and then to call x7 again.
	RerunReply = "rerun\n"
)

// A Script is what x7 needs to know about a hook script.
type Script struct {
	// StartsWithX7 is set if the script can be run, and no command comes before x7's statement.
	// Running such a script again repeats nothing.
	StartsWithX7 bool
	// HasMore is set if a command follows x7's statement.
	HasMore bool
}

// ReadScript describes the hook script at path. One that cannot be read is the zero Script.
func ReadScript(path string) Script {
	text, _ := Read(path)
	commands := slices.DeleteFunc(commandsOf(text), isSafeToRepeat)
	if len(commands) == 0 || !strings.Contains(commands[0], ScriptVar+"=") {
		return Script{}
	}
	rerunsThroughShell := strings.Contains(commands[0], ` sh -e "$0"`)
	return Script{StartsWithX7: rerunsThroughShell || isExecutable(path), HasMore: len(commands) > 1}
}

// commandsOf returns the lines of a script that are neither blank nor comments.
func commandsOf(script string) (commands []string) {
	for line := range strings.Lines(strings.TrimPrefix(script, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			commands = append(commands, line)
		}
	}
	return commands
}

// isSafeToRepeat reports whether a line is one of the two that `x7 apply` leaves above its statement:
// the first command of husky 8, and x7's own test of the name that a linked script is run by.
func isSafeToRepeat(line string) bool {
	startsHusky := strings.HasPrefix(line, ". ") && strings.HasSuffix(strings.TrimSuffix(line, `"`), "/_/husky.sh")
	testsName := strings.HasPrefix(line, "case ${0##*/} in ") && strings.HasSuffix(line, "-msg*)")
	return startsHusky || testsName
}

func isExecutable(path string) bool {
	if runtime.GOOS == "windows" {
		return true
	}
	_, err := exec.LookPath(filepath.Clean(path))
	return err == nil
}

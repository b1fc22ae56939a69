package hook

import (
	"strings"
	"time"

	"github.com/x7-code-line/x7/schemas"
)

// A Command is one that an editor's hook runs.
type Command struct {
	Event schemas.Event
	// Alias is the editor in the name of one of x7-code-line's aliases. They are bare all the same.
	Alias string
}

// Lookup finds a Command by its name.
func Lookup(name string) (Command, bool) {
	editor, _, _ := strings.Cut(name, "-")
	switch name {
	case "prompt-submit":
		return Command{Event: schemas.Prompt}, true
	case "stop", "pre-tool", "post-tool":
		return Command{Event: schemas.Event(name)}, true
	case "cursor-before-submit-prompt", "codex-user-prompt-submit":
		return Command{schemas.Prompt, editor}, true
	case "cursor-stop", "codex-stop":
		return Command{schemas.Stop, editor}, true
	}
	return Command{}, false
}

// editorFlag returns the value of --editor, and whether it is there at all.
func editorFlag(args []string) (string, bool) {
	for i, arg := range args {
		if name, found := strings.CutPrefix(arg, "--editor="); found {
			return name, true
		}
		if arg == "--editor" && i+1 < len(args) {
			return args[i+1], true
		}
	}
	return "", false
}

// TimeLimit returns how long a hook may take before it gives up. That is less than its editor waits,
// and the limits of a commit's four git hooks add up to 20 seconds.
func TimeLimit(command string, args []string) time.Duration {
	const longest = 20 * time.Second
	switch {
	case command == "git-prepare-commit-msg":
		return 12 * time.Second
	case command == "git-commit-msg":
		return 4 * time.Second
	case command == "git-post-commit", command == "git-post-rewrite" && len(args) > 0 && args[0] == "amend":
		return 2 * time.Second
	}
	name, _ := editorFlag(args)
	if editor := schemas.EditorNamed(name); editor != nil {
		return min(longest, editor.CountingTimeout()-time.Second/2)
	}
	return longest
}

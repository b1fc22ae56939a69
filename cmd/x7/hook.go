package main

import (
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/x7-code-line/x7/runtime"
	"github.com/x7-code-line/x7/schemas"
)

func init() { commands = append(commands, hookCommands()...) }

// runHook serves a hook. Nothing that happens in it may change the exit status.
func runHook(command string, args []string) {
	signal.Ignore(syscall.SIGPIPE)
	// A hook is short-lived, so it collects garbage only when a large change takes it near this much memory.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(140 << 20)
	options := runtime.HookOptions{Command: command, Args: args, Stderr: os.Stderr}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		options.Stdin = os.Stdin
	}
	// The payload or the git hook still says where to work when the folder is gone or HOME is not set.
	options.Machine, _ = schemas.ThisMachine()
	fmt.Print(runtime.Hook(options))
}

// hookCommands gives the hooks their help. main runs them.
func hookCommands() (all []func() *cobra.Command) {
	const always = "\n\nIt always exits 0. Faults go to x7's log, and `x7 doctor` shows them."
	const turn = "\n\nWith no --editor, all that changes in the counted repositories between prompt-submit and stop is the agent's."
	exampleArguments := strings.NewReplacer("FILE", ".git/COMMIT_EDITMSG", "[SOURCE [COMMIT]]", "message", "[COMMAND]", "amend", "REMOTE [URL]", "origin")
	add := func(use, short, more string, aliases ...string) {
		all = append(all, func() *cobra.Command {
			cmd := &cobra.Command{
				Use: use, Short: short, Long: short + "." + more + always, Aliases: aliases, GroupID: hookGroup,
				Run: func(cmd *cobra.Command, args []string) { runHook(cmd.CalledAs(), args) },
			}
			cmd.Example = "  x7 " + exampleArguments.Replace(use)
			if !strings.HasPrefix(use, "git-") {
				cmd.Example += " --editor claude <payload.json"
				cmd.Flags().String("editor", "", "the editor whose payload is on standard input")
			}
			return cmd
		})
	}
	add("prompt-submit", "Record that a prompt has been sent", turn, "cursor-before-submit-prompt", "codex-user-prompt-submit")
	add("stop", "Record that an agent has stopped", turn, "cursor-stop", "codex-stop")
	add("pre-tool", "Record the files that a tool is about to write", "")
	add("post-tool", "Give what a tool has written to the agent", "")
	add("git-pre-commit", "Run by hand, write the staged count to pending-commit.json", "")
	add("git-prepare-commit-msg FILE [SOURCE [COMMIT]]", "Count the commit, and end its message with x7-ai-lines", "")
	add("git-commit-msg FILE", "End the edited message with x7-ai-lines", "")
	add("git-applypatch-msg FILE", "Take x7-ai-lines out of a patch that is about to conflict", "")
	add("git-post-commit", "Write the commit's Git AI note, with `notes: true`", "")
	add("git-pre-push REMOTE URL", "Share the notes with the remote, with `pushNotes: true`", "")
	add("git-reference-transaction", "Share the notes after a push, where git-lfs has the pre-push hook", "")
	add("git-post-rewrite [COMMAND]", "Write the notes of rewritten commits, with `notes: true`", "")
	return all
}

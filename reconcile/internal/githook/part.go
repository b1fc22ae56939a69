package githook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/schemas"
)

// A part is all that x7 does in one git hook.
type part struct {
	hook string
	// counts is set if the part calls `x7 git-HOOK`.
	counts bool
	// replacesPostCommit is set if the part calls `x7 git-post-commit` from reference-transaction, because git-lfs has that hook.
	replacesPostCommit bool
	// replacesPrePush is set if the part calls x7 from reference-transaction after a push, for the same reason.
	replacesPrePush bool
	// hasLaterScript is set if the part is in git's configuration, and the hook file calls x7 as well.
	hasLaterScript bool
	declared       []declared
}

// isOptional reports whether commits are still counted without this part. No file is moved for its sake.
func (part *part) isOptional() bool {
	return (part.hook == "pre-commit" || part.hook == "applypatch-msg") && len(part.declared) == 0
}

// precedesPush reports whether the part calls x7 from pre-push.
func (part *part) precedesPush() bool { return part.counts && part.hook == "pre-push" }

// declared is a hook of x7.yaml, as it runs on this machine.
type declared struct {
	desired.Hook
	command    string // It is written into the hook as it is.
	isForOneOS bool
}

func (part *part) why() string {
	var jobs []string
	if (part.counts && !part.precedesPush()) || part.replacesPostCommit {
		jobs = append(jobs, "count agents' lines")
	}
	if part.precedesPush() || part.replacesPrePush {
		jobs = append(jobs, "share the notes")
	}
	for _, d := range part.declared {
		jobs = append(jobs, "run "+d.Name)
	}
	return "git hook " + part.hook + ": " + strings.Join(jobs, ", ")
}

// hasInput reports whether git writes to a hook's stdin.
func hasInput(hook string) bool {
	return slices.Contains([]string{"pre-push", "post-rewrite", "reference-transaction", "pre-receive", "post-receive"}, hook)
}

// programWords returns the word that names x7, and a test for its presence that starts no process
// and passes `set -u`.
func programWords(binary string) (program, present string) {
	program = command.Program(schemas.POSIX, binary)
	if !strings.Contains(program, "/") {
		return program, "command -v " + program + " >/dev/null 2>&1"
	}
	if rest, inHome := strings.CutPrefix(program, `"$HOME`); inHome {
		return program, `[ -x "${HOME-}` + rest + " ]"
	}
	return program, "[ -x " + program + " ]"
}

// programWithBase is programWords with the base named to x7, unless base is "".
func programWithBase(binary, base string) (program, present string) {
	program, present = programWords(binary)
	if base != "" {
		program = schemas.BaseAssignment(base) + " " + program
	}
	return program, present
}

// The hook's input is read once and laid out again before each reader, the user's script last.
// When there was none, stdin is already at its end.
const (
	saveInput   = "x7_input=$(PATH=${PATH-}:/usr/bin:/bin cat)\n"
	replayInput = "[ -z \"$x7_input\" ] || exec <<X7_INPUT\n$x7_input\nX7_INPUT\n"
)

// shell returns the part as lines of any POSIX shell. They change no option and no argument, and end
// the script only when a declared hook refuses. base is "" for a file that other machines may get.
func (part *part) shell(binary, base string) string {
	program, present := programWithBase(binary, base)
	if part.hasLaterScript {
		program = laterScriptAssignment(part.hook) + program
	}
	call := func(hook, args string) string {
		return fmt.Sprintf("! %s || %s git-%s%s || true", present, program, hook, args)
	}
	var out strings.Builder
	switch {
	case part.counts && part.hook == "pre-commit":
		// Under git, which sets this variable, the later hooks do all the work.
		out.WriteString(`[ -n "${GIT_INDEX_FILE-}" ] || ` + call(part.hook, ` "$@"`) + "\n")
	case part.writesTrailer():
		out.WriteString(unlessRerun(part.hook) + call(part.hook, ` "$@"`) + "\n")
	case part.precedesPush():
		out.WriteString(saveInput + replayInput + call(part.hook, ` "$@"`) + "\n" + replayInput)
	case part.counts && hasInput(part.hook):
		out.WriteString(call(part.hook, ` "$@" </dev/null`) + "\n")
	case part.counts:
		out.WriteString(call(part.hook, ` "$@"`) + "\n")
	case part.replacesPostCommit:
		// Git exports the author's date while it commits. Newer ones name the branch alone, without HEAD.
		// x7's own write to the notes names neither.
		out.WriteString("if [ \"${1-}\" = committed ] && [ -n \"${GIT_AUTHOR_DATE-}\" ]; then\n" + saveInput +
			"case $x7_input in *' HEAD'* | *' refs/heads/'*) " + call("post-commit", " </dev/null") + " ;; esac\n" + replayInput + "fi\n")
	}
	if part.replacesPrePush {
		// A push ends by moving a remote-tracking branch. So does a fetch, which x7 tells apart.
		out.WriteString("if [ \"${1-}\" = committed ]; then\n" + saveInput + replayInput +
			"case $x7_input in *' refs/remotes/'*) " + call(part.hook, "") + " ;; esac\n" + replayInput + "fi\n")
	}
	replay := ""
	if hasInput(part.hook) && len(part.declared) > 0 {
		replay = replayInput
		out.WriteString(saveInput + replay)
	}
	for _, d := range part.declared {
		out.WriteString(d.shell(part.hook) + replay)
	}
	return escapeMarks(out.String())
}

// shell runs the command in a shell of its own, so that nothing in it reaches the rest of the script.
func (d declared) shell(hook string) string {
	name := command.Quote(schemas.POSIX, d.Name)
	run := "/bin/sh -c " + command.Quote(schemas.POSIX, d.command) + " " + name + ` "$@"`
	if d.Timeout > 0 {
		run = "(set -- " + run + "; ! command -v timeout >/dev/null 2>&1 || set -- timeout -k 1 " +
			strconv.FormatFloat(d.Timeout.Seconds(), 'f', -1, 64) + ` "$@"; exec "$@")`
	}
	report := `printf 'x7: hook %s ended with status %s\n' ` + name + ` "$?" >&2`
	if strings.HasPrefix(hook, "post-") {
		// It is too late to refuse, and the user's own hook must still run.
		return run + " || " + report + "\n"
	}
	return run + " || { " + report + "; exit 1; }\n"
}

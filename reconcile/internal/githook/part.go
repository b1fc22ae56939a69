package githook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/schemas"
)

// A part is all that x7 does in one git hook.
type part struct {
	hook     string
	counts   bool // calls x7 git-HOOK
	standsIn bool // in reference-transaction: calls x7 git-post-commit, whose own hook is git-lfs's
	declared []declared
}

// idle reports whether a commit would lose nothing without this part.
func (part *part) idle() bool { return part.hook == "pre-commit" && len(part.declared) == 0 }

// declared is a hook of x7.yaml, as it runs on this machine.
type declared struct {
	desired.Hook
	command string // verbatim
	oneOS   bool
}

func countingHooks(notes bool) []string {
	hooks := []string{"pre-commit", "prepare-commit-msg", "commit-msg"}
	if notes {
		hooks = append(hooks, "post-commit", "post-rewrite")
	}
	return hooks
}

// wantedParts returns the parts by hook.
func (p *planner) wantedParts() map[string]*part {
	parts := map[string]*part{}
	at := func(hook string) *part {
		parts[hook] = cmp.Or(parts[hook], &part{hook: hook})
		return parts[hook]
	}
	if slices.ContainsFunc(p.State.Repos, func(r schemas.Repository) bool { return r.CommonDir == p.Repo.CommonDir }) {
		for _, hook := range countingHooks(p.State.Notes) {
			at(hook).counts = true
		}
	}
	for _, hook := range p.State.Hooks {
		for i, event := range hook.Events {
			if event.Owner != desired.Git || slices.Contains(hook.Events[:i], event) {
				continue
			}
			if replaces := builtIn(event.Name); replaces != "" {
				p.fail(fmt.Errorf("hook %s: git:%s cannot be declared, because %s: install it by hand", hook.Name, event.Name, replaces))
			}
			if d, ok := p.declare(hook); ok {
				at(event.Name).declared = append(at(event.Name).declared, d)
			}
		}
	}
	return parts
}

// builtIn says why a hook cannot be shared by several commands, or returns "".
func builtIn(hook string) string {
	switch hook {
	case "proc-receive", "fsmonitor-watchman":
		return "git holds a conversation with that one program"
	case "push-to-checkout":
		return "its presence replaces git's own checkout"
	}
	return ""
}

func (p *planner) declare(hook desired.Hook) (declared, bool) {
	override := hook.RunOn[p.Machine.OS]
	d := declared{Hook: hook, command: cmp.Or(override, hook.Run), oneOS: override != ""}
	switch {
	case d.command == "" && hook.Script != "":
		p.warn("hook %s goes through `x7 run`, so in git it cannot refuse: use `run` for that", hook.Name)
		program, present := programWords(p.State.Binary)
		d.command = fmt.Sprintf(`! %s || %s run %s "$@" >/dev/null || true`, present, program, command.Quote(schemas.POSIX, p.scriptPath(hook.Script)))
	case d.command == "":
		p.warn("hook %s has no command for %s, so git does not run it here", hook.Name, p.Machine.OS)
		return d, false
	}
	return d, true
}

// scriptPath respells a script, which x7.yaml names from its own folder, for a hook that starts at
// the repository's root.
func (p *planner) scriptPath(script string) string {
	if script = strings.ReplaceAll(script, `\`, "/"); strings.HasPrefix(script, "~/") {
		return script
	}
	if !command.IsLocalPath(script) {
		script = filepath.Join(filepath.Dir(p.State.File), script)
	}
	for _, start := range [][2]string{{p.Repo.Root, "./"}, {p.Machine.Home, "~/"}} {
		if rel, err := filepath.Rel(start[0], script); err == nil && filepath.IsLocal(rel) {
			return start[1] + filepath.ToSlash(rel)
		}
	}
	return filepath.ToSlash(script)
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

// The hook's input is read once and laid out again before each reader, the user's script last.
// When there was none, stdin is already at its end.
const (
	saveInput   = "x7_input=$(PATH=${PATH-}:/usr/bin:/bin cat)\n"
	replayInput = "[ -z \"$x7_input\" ] || exec <<X7_INPUT\n$x7_input\nX7_INPUT\n"
)

// shell returns the part as lines of any POSIX shell. They change no option and no argument, and end
// the script only when a declared hook refuses. base is "" for a file that other machines may get.
func (part *part) shell(binary, base string) string {
	program, present := programWords(binary)
	if base != "" {
		program = schemas.BaseAssignment(base) + " " + program
	}
	call := func(hook, args string) string {
		return fmt.Sprintf("! %s || %s git-%s%s || true", present, program, hook, args)
	}
	var out strings.Builder
	switch {
	case part.counts && part.hook == "pre-commit":
		// Under git, which sets this variable, the later hooks do all the work.
		out.WriteString(`[ -n "${GIT_INDEX_FILE-}" ] || ` + call(part.hook, ` "$@"`) + "\n")
	case part.counts && hasInput(part.hook):
		out.WriteString(call(part.hook, ` "$@" </dev/null`) + "\n")
	case part.counts:
		out.WriteString(call(part.hook, ` "$@"`) + "\n")
	case part.standsIn:
		// Git exports the author's date while it commits. Newer ones name the branch alone, without HEAD.
		// x7's own write to the notes names neither.
		out.WriteString("if [ \"${1-}\" = committed ] && [ -n \"${GIT_AUTHOR_DATE-}\" ]; then\n" + saveInput +
			"case $x7_input in *' HEAD'* | *' refs/heads/'*) " + call("post-commit", " </dev/null") + " ;; esac\n" + replayInput + "fi\n")
	}
	replay := ""
	if hasInput(part.hook) && len(part.declared) > 0 {
		replay = replayInput
		out.WriteString(saveInput + replay)
	}
	for _, d := range part.declared {
		out.WriteString(d.shell(part.hook) + replay)
	}
	return disarm(out.String())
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

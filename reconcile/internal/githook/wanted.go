package githook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/schemas"
)

func countingHooks(notes bool) []string {
	hooks := []string{"pre-commit", "prepare-commit-msg", "commit-msg"}
	if notes {
		hooks = append(hooks, "post-commit", "post-rewrite")
	}
	return hooks
}

// wantedParts returns the parts by hook.
func wantedParts(request Request, result *Result) (map[string]*part, error) {
	parts := map[string]*part{}
	partFor := func(hook string) *part {
		parts[hook] = cmp.Or(parts[hook], &part{hook: hook})
		return parts[hook]
	}
	if slices.ContainsFunc(request.State.Repos, func(r schemas.Repository) bool { return r.CommonDir == request.Repo.CommonDir }) {
		for _, hook := range countingHooks(request.State.Notes) {
			partFor(hook).counts = true
		}
		// This hook only takes a count away, so the doctor does not miss it.
		partFor("applypatch-msg").counts = true
		if request.State.PushNotes {
			partFor("pre-push").counts = true
		}
	}
	for _, hook := range request.State.Hooks {
		for i, event := range hook.Events {
			if event.Owner != desired.Git || slices.Contains(hook.Events[:i], event) {
				continue
			}
			if reason := whyNotDeclarable(event.Name); reason != "" {
				return nil, fmt.Errorf("hook %s: git:%s cannot be declared, because %s: install it by hand", hook.Name, event.Name, reason)
			}
			d, runsHere := resolveDeclared(request, hook, result)
			if runsHere {
				partFor(event.Name).declared = append(partFor(event.Name).declared, d)
			}
		}
	}
	return parts, nil
}

// whyNotDeclarable says why a hook cannot be shared by several commands, or returns "".
func whyNotDeclarable(hook string) string {
	switch hook {
	case "proc-receive", "fsmonitor-watchman":
		return "git holds a conversation with that one program"
	case "push-to-checkout":
		return "its presence replaces git's own checkout"
	}
	return ""
}

// resolveDeclared picks the command that a hook runs on this machine, and warns if there is none.
func resolveDeclared(request Request, hook desired.Hook, result *Result) (d declared, runsHere bool) {
	override := hook.RunOn[request.Machine.OS]
	d = declared{Hook: hook, command: cmp.Or(override, hook.Run), isForOneOS: override != ""}
	switch {
	case d.command == "" && hook.Script != "":
		result.warn("hook %s goes through `x7 run`, so in git it cannot refuse: use `run` for that", hook.Name)
		program, present := programWords(request.State.Binary)
		d.command = fmt.Sprintf(`! %s || %s run %s "$@" >/dev/null || true`, present, program, command.Quote(schemas.POSIX, scriptPath(request, hook.Script)))
	case d.command == "":
		result.warn("hook %s has no command for %s, so git does not run it here", hook.Name, request.Machine.OS)
		return d, false
	}
	return d, true
}

// scriptPath respells a script, which x7.yaml names from its own folder, for a hook that starts at
// the repository's root.
func scriptPath(request Request, script string) string {
	script = strings.ReplaceAll(script, `\`, "/")
	if strings.HasPrefix(script, "~/") {
		return script
	}
	if !command.IsLocalPath(script) {
		script = filepath.Join(filepath.Dir(request.State.File), script)
	}
	for _, start := range [][2]string{{request.Repo.Root, "./"}, {request.Machine.Home, "~/"}} {
		if rel, err := filepath.Rel(start[0], script); err == nil && filepath.IsLocal(rel) {
			return start[1] + filepath.ToSlash(rel)
		}
	}
	return filepath.ToSlash(script)
}

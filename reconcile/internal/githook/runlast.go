package githook

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/git"
)

// Other message hooks must see the message without x7's trailer, so x7 has to run both before and after
// them. Lines at the end of a script would be skipped by its `exit` or `exec`. A block at the start
// therefore calls x7 to hide the trailer, runs its own script again, and then calls x7 to write it.
//
// The runtime's commitmsg package is the other side of this exchange. It reads the script, and asks for
// the second run only if there are other commands and none comes before the block. Otherwise it does all
// its work in the first call, as does an x7 that knows nothing of these variables.
const (
	scriptVar      = "X7_HOOK_SCRIPT" // It gives x7 the path of the calling script.
	laterScriptVar = "X7_HOOK_LATER"  // It gives x7 the path of the hook file that git runs after a configured hook.
	rerunVar       = "X7_HOOK_RERUN"  // It holds the hook's name during the second run, when every call of x7 is skipped.
)

// writesTrailer reports whether the part calls x7 to change a commit's message.
func (part *part) writesTrailer() bool {
	return part.counts && (part.hook == "prepare-commit-msg" || part.hook == "commit-msg")
}

// unlessRerun returns the start of a command that is skipped during a script's second run.
func unlessRerun(hook string) string { return `[ "${` + rerunVar + `-}" = ` + hook + ` ] || ` }

// unlessFinal returns the start of a command that is skipped if commit-msg has nothing to do. The runtime
// says so in prepare-commit-msg, by dating the message before this file. Any write to the message undoes that.
func unlessFinal(hook string) string {
	if hook != "commit-msg" {
		return ""
	}
	return `{ [ -n "${1-}" ] && [ "$1" -ot "${1%/*}/x7/message-final" ]; } || `
}

// shellForScript returns the part as the body of a block. underHusky says that husky gives the script
// to `sh -e`, which the second run must do too.
func (part *part) shellForScript(binary, base string, underHusky bool) string {
	if !part.writesTrailer() {
		return part.shell(binary, base)
	}
	program, present := programWithBase(binary, base)
	call, self := program+" git-"+part.hook+` "$@"`, `"$0"`
	if underHusky {
		self = `sh -e "$0"`
	}
	hideTrailer := fmt.Sprintf(`[ "$(%s=$0 %s)" != rerun ]`, scriptVar, call)
	runOthersThenX7 := fmt.Sprintf(`{ %s=%s %s "$@" || exit; %s || true; exit 0; }`, rerunVar, part.hook, self, call)
	// The statement is one line that ends in a comment, so that it still works if an editor saves it with CRLF.
	statement := unlessRerun(part.hook) + unlessFinal(part.hook) + "! " + present + " || " + hideTrailer + " || " + runOthersThenX7 + " # x7 runs last\n"
	declaredOnly := *part
	declaredOnly.counts = false
	return escapeMarks(statement) + declaredOnly.shell(binary, base)
}

// laterScriptAssignment tells x7 which hook file git runs next. It asks git each time, since
// core.hooksPath may have changed, and x7 must not leave its work to a file that will not run.
func laterScriptAssignment(hook string) string {
	return laterScriptVar + `="$(git rev-parse --git-path hooks/` + hook + `)" `
}

// runAfterOtherHooks adds a second block for a part that runs before other message hooks: from git's
// configuration, from lefthook, or from the pre-commit framework's legacy hook. The block goes into the
// script that starts those hooks. If a tool overwrites that script, the part itself still counts.
func (p *placer) runAfterOtherHooks(f folder, wanted *part) {
	path := filepath.Join(f.dir, wanted.hook)
	if !wanted.writesTrailer() || f.reach == shared || p.placed.scripts[path] {
		return
	}
	if !hasOtherHooks(p.hooks, f, wanted) || !p.canRunLast(f, wanted.hook) {
		return
	}
	p.addBlock(f, path, &part{hook: wanted.hook, counts: true})
	for _, configured := range p.placed.inConfig {
		if configured.hook == wanted.hook {
			configured.hasLaterScript = true
		}
	}
}

// canRunLast reports whether a hook's script can get a block, with no refusal and no tool's file moved.
func (p *placer) canRunLast(f folder, hook string) bool {
	path := filepath.Join(f.dir, hook)
	takesBlock := p.hooks.takesBlock(f, path)
	if f.reach == inTree {
		return takesBlock && !command.IsLocalPath(p.scripts.request.State.Binary)
	}
	return takesBlock || (p.hooks.toolAt(f, hook) == "" && p.hooks.files.get(path).Kind != opaque)
}

// hasOtherHooks reports whether anything but x7 reads the message in this hook. A new file is never
// made in the working tree for their sake.
func hasOtherHooks(h *repoHooks, f folder, wanted *part) bool {
	if f.reach == private && (len(wanted.declared) > 0 || h.hasUserConfigHook(wanted.hook)) {
		return true
	}
	found := h.files.get(filepath.Join(f.dir, wanted.hook))
	switch {
	case found.Kind != entry.File:
		return found.Kind == entry.Link
	case toolThatWrote(string(found.Data)) == lefthook:
		return h.lefthook.namesHook(wanted.hook)
	}
	return (f.husky || h.isRunnable(found)) && !doesNothing(string(found.Data))
}

// hasUserConfigHook reports whether git's configuration declares a hook for this event that is not x7's.
// It starts git only if the repository's own configuration could: x7 cannot run before a global hook.
func (h *repoHooks) hasUserConfigHook(hook string) bool {
	local := strings.ToLower(withoutInclude(peek(filepath.Join(h.repo.CommonDir, "config"))))
	mayDeclareHooks := strings.Contains(local, "[hook") || strings.Contains(local, "[include")
	if !mayDeclareHooks || !h.gitVersion().HasConfigHooks() {
		return false
	}
	settings, err := git.Settings(h.machine, h.repo, `^hook\..*\.event$`)
	if err != nil {
		h.files.fail(err)
	}
	for _, setting := range settings {
		if setting.Value == hook && setting.Key != "hook."+configPrefix+hook+".event" {
			return true
		}
	}
	return false
}

package githook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/entry"
	"github.com/x7-code-line/x7/reconcile/internal/git"
	"github.com/x7-code-line/x7/schemas"
)

// repoHooks answers questions about a repository's hooks, as the draft has them. It changes no file.
type repoHooks struct {
	machine  schemas.Machine
	repo     schemas.Repository
	setup    setup
	files    *draft
	lefthook lefthookConfigs
}

func newRepoHooks(m schemas.Machine, repo schemas.Repository, setup setup) *repoHooks {
	return &repoHooks{machine: m, repo: repo, setup: setup, files: newDraft(), lefthook: findLefthookConfigs(repo.Root)}
}

// gitVersion starts git the first time that it is called, so the commonest plans avoid it.
func (h *repoHooks) gitVersion() git.Version {
	version, err := git.InstalledVersion(h.machine)
	if err != nil {
		h.files.fail(err)
	}
	return version
}

// toolAt returns the tool that has written a hook or is going to, or "".
func (h *repoHooks) toolAt(f folder, hook string) string {
	if f.husky {
		return ""
	}
	if tool := toolThatWrote(h.files.text(filepath.Join(f.dir, hook))); tool != "" {
		return tool
	}
	return h.expectedTool(f, hook)
}

// expectedTool returns a tool that has yet to write this hook, and would displace or trip over x7's.
func (h *repoHooks) expectedTool(f folder, hook string) string {
	textOf := func(name string) string { return h.files.text(filepath.Join(f.dir, name)) }
	switch {
	case h.lefthook.namesHook(hook):
		return lefthook
	case hook == "commit-msg" && exists(filepath.Join(h.repo.Root, ".gitreview")):
		return gerrit
	case !slices.Contains(lfsHooks(), hook) || textOf(hook) != "":
		return ""
	case strings.Contains(peek(filepath.Join(h.repo.Root, ".gitattributes")), "filter=lfs"),
		slices.ContainsFunc(lfsHooks(), func(name string) bool { return isStockLFS(textOf(name)) }):
		return gitLFS
	}
	return ""
}

// userScript returns the path of the user's own script for a hook.
func (h *repoHooks) userScript(f folder, hook string) string {
	path := filepath.Join(f.dir, hook)
	if !f.husky && toolThatWrote(h.files.text(path)) == preCommit {
		return path + ".legacy"
	}
	return path
}

// takesBlock reports whether a block at path would run, and leave the rest as it was.
func (h *repoHooks) takesBlock(f folder, path string) bool {
	found := h.files.get(path)
	script := string(found.Data)
	switch {
	case found.Kind != entry.File:
		return found.Kind == entry.Absent
	case f.husky:
		return !strings.Contains(script, "\x00")
	}
	return h.isRunnable(found) && isShell(script) && !rereadsItself(script)
}

// hasRoom reports whether a block can go into a hook with nothing moved, and will outlast its tool.
func (h *repoHooks) hasRoom(f folder, hook string) bool {
	tool := h.toolAt(f, hook)
	return (tool == "" || tool == preCommit) && h.takesBlock(f, h.userScript(f, hook))
}

// isRunnable reports whether git would run a plain file. Windows has no bit for that.
func (h *repoHooks) isRunnable(e entry.Entry) bool {
	return h.machine.OS == "windows" || e.Mode&0o100 != 0
}

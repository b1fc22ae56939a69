package planner

import (
	"path/filepath"
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/disk"
	"github.com/x7-code-line/x7/reconcile/internal/githook"
	"github.com/x7-code-line/x7/reconcile/internal/journal"
	"github.com/x7-code-line/x7/reconcile/internal/launcher"
	"github.com/x7-code-line/x7/schemas"
)

// ownFiles returns the paths of the steps that concern only x7: its bookkeeping, and the scripts that it writes
// whole. A script with a command from x7.yaml is not among them, because the user should read that first.
func ownFiles(d *draft) map[string]bool {
	own := map[string]bool{}
	for _, step := range d.steps {
		own[step.Path] = isBookkeeping(d, step) || isOwnGitHook(d, step) || isOwnPlugin(d, step)
	}
	return own
}

func isBookkeeping(d *draft, step journal.Step) bool {
	inStateDir := slices.ContainsFunc(d.base.StateDirs(), func(dir string) bool { return disk.Within(dir, step.Path) })
	return inStateDir || step.Path == d.base.List.Path || step.Why == launcher.Why
}

func isOwnGitHook(d *draft, step journal.Step) bool {
	isForGit := func(hook desired.Hook) bool {
		return slices.ContainsFunc(hook.Events, func(event desired.Event) bool { return event.Owner == desired.Git })
	}
	switch step.Action() {
	case journal.Creates:
		return githook.IsOwnScript(step.After.Data) && !namesCommand(d.request.Config, isForGit)
	case journal.Deletes:
		return githook.IsOwnScript(step.Before.Data)
	}
	return false
}

func isOwnPlugin(d *draft, step journal.Step) bool {
	record, isWanted := d.next.Files[step.Path]
	if !isWanted {
		record = d.base.Records.Files[step.Path]
	}
	if editor := schemas.EditorNamed(record.Editor); !isPluginOf(editor, step.Path) {
		return false
	}
	anyHook := func(desired.Hook) bool { return true }
	return step.Action() == journal.Deletes || (step.Action() == journal.Creates && !namesCommand(d.request.Config, anyHook))
}

func isPluginOf(editor *schemas.Editor, path string) bool {
	return editor != nil && editor.Shape.Plugin != "" && filepath.Base(path) == filepath.Base(editor.Files.Hooks)
}

// namesCommand reports whether a configuration, which may be nil, names its own binary or declares a hook that passes a test.
func namesCommand(config *desired.State, test func(desired.Hook) bool) bool {
	return config != nil && (config.Binary != "" || slices.ContainsFunc(config.Hooks, test))
}

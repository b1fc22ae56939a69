package editorfile

import (
	"slices"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// An editor may have a second hooks file, in which each event hides the same event in the first
// (schemas.Editor.OverridingFiles). A hook goes into the second file only if the user has its event there.
// That way x7's hooks are not hidden, and they hide none of the user's.

// ShareWithOverriding returns the files with the hooks moved that the overriding file would hide. name
// is that file's name in the editor's folder, and content is what it holds apart from x7's entries.
func ShareWithOverriding(files []File, name string, content []byte) []File {
	if len(files) == 0 {
		return nil
	}
	events := topLevelEvents(files[0].Editor, content)
	usual, overriding := files[0], files[0]
	usual.Want.Hooks = nil
	overriding.Name, overriding.Want = name, Want{Binary: usual.Want.Binary, Overriding: true}
	for _, hook := range files[0].Want.Hooks {
		if slices.Contains(events, hook.Event) {
			overriding.Want.Hooks = append(overriding.Want.Hooks, hook)
		} else {
			usual.Want.Hooks = append(usual.Want.Hooks, hook)
		}
	}
	shared := append([]File{usual, overriding}, files[1:]...)
	return slices.DeleteFunc(shared, func(file File) bool { return file.Want.Empty() })
}

// ForContent returns a Want for a file whose name is unknown. A file with events at its top level is
// taken for the overriding one, which gets all of the hooks and no settings.
func ForContent(file File, content []byte) Want {
	if file.Editor.OverridingFiles == nil || len(topLevelEvents(file.Editor, content)) == 0 {
		return file.Want
	}
	return Want{Hooks: file.Want.Hooks, Binary: file.Want.Binary, Overriding: true}
}

// topLevelEvents returns none for a file that does not parse, since the editor ignores such a file.
func topLevelEvents(editor *schemas.Editor, content []byte) []string {
	document, err := jsonedit.Parse(content)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(editor.Events.Native(), func(event string) bool { return document.Root().Member(event) == nil })
}

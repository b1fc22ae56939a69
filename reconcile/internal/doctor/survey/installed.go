package survey

import (
	"os"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/program"
	"github.com/x7-code-line/x7/schemas"
)

// IsInstalled reports whether an editor is on PATH, or has left files in its user folder. The hooks file
// there proves nothing, since x7 may have written it.
func IsInstalled(m schemas.Machine, editor *schemas.Editor) bool {
	if _, onPath := program.Find(m, editor.Program); onPath {
		return true
	}
	hooksEntry, _, _ := strings.Cut(editor.Files.Hooks, "/")
	entries, _ := os.ReadDir(editor.UserDir(m)) // Without the folder, the editor has never run.
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() != hooksEntry })
}

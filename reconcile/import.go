package reconcile

import (
	"slices"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/importer"
	"github.com/x7-code-line/x7/schemas"
)

// ImportOptions says which x7.yaml gets the hooks.
type ImportOptions struct {
	Machine schemas.Machine
	File    string // File is the value of -f, or "" to search.
	// Portable declares Claude Code's hooks as portable, for all of the file's editors.
	Portable bool
}

// Imported is what an import has declared.
type Imported struct {
	File     string // File is the YAML file that was written, or "" if there was nothing to add.
	Hooks    []desired.Hook
	Warnings []string // Warnings names each hook that is left out, with the cause.
}

// Import declares in x7.yaml the hooks that its editors' files hold and that are neither x7's own nor
// declared yet. It writes no editor's file, and unless Portable is set, the next apply changes none for them.
func Import(options ImportOptions) (*Imported, error) {
	result, err := importer.Import(importer.Request(options))
	if err != nil {
		return nil, err
	}
	imported := &Imported{Warnings: result.Warnings}
	if len(result.Names) == 0 {
		return imported, nil
	}
	plan, err := Apply(PlanOptions{Machine: options.Machine, State: result.State, Only: OnlyEdits})
	if err != nil {
		return nil, err
	}
	imported.File = result.State.Edits[0].Path
	imported.Hooks = slices.DeleteFunc(result.State.Hooks, func(hook desired.Hook) bool { return !slices.Contains(result.Names, hook.Name) })
	imported.Warnings = append(imported.Warnings, plan.Warnings...)
	return imported, nil
}

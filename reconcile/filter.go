package reconcile

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/desired"
	"github.com/x7-code-line/x7/reconcile/internal/editorfile"
	"github.com/x7-code-line/x7/schemas"
)

// FilterOptions says what Filter patches.
type FilterOptions struct {
	Machine schemas.Machine
	State   *desired.State
	Editor  string    // This is one of State's editors, in any letter case.
	Input   io.Reader // This is that editor's hooks file. It is empty if there is none.
	Name    string    // Messages call the input by this name.
}

// Filtered is a patched file.
type Filtered struct {
	Data     []byte
	Warnings []string
}

// Filter returns an editor's hooks file as an apply with no records would leave it. It reads and
// writes no file. Knowing nothing of earlier runs, it takes a declared hook out only if another
// `replaces:` it, and never takes out a setting.
func Filter(options FilterOptions) (Filtered, error) {
	editor, err := configuredEditor(options.State, options.Editor)
	if err != nil {
		return Filtered{}, err
	}
	files, warnings, err := editorfile.Render(options.Machine, options.State, editor)
	if err != nil {
		return Filtered{}, err
	}
	input, err := io.ReadAll(io.LimitReader(options.Input, editorfile.MaxSize+1))
	if err != nil {
		return Filtered{}, fmt.Errorf("cannot read %s: %w", options.Name, err)
	}
	if len(input) > editorfile.MaxSize {
		return Filtered{}, fmt.Errorf("%s is larger than the limit of %d MiB", options.Name, editorfile.MaxSize>>20)
	}
	filtered := Filtered{Data: input, Warnings: slices.Concat(options.State.Warnings, warnings)}
	for _, file := range files {
		if file.Name != editorfile.HooksFile(editor) {
			filtered.Warnings = append(filtered.Warnings, fmt.Sprintf("%s also needs %s/%s, which filter does not write: `x7 apply` does",
				file.Editor.Title, file.Editor.Files.Dir, file.Name))
			continue
		}
		result, err := editorfile.Patch(file.Editor, options.Name, input, editorfile.ForContent(file, input), editorfile.Record{})
		if err != nil {
			return Filtered{}, err
		}
		filtered.Data = result.Data
		filtered.Warnings = append(filtered.Warnings, result.Warnings...)
	}
	return filtered, nil
}

func configuredEditor(state *desired.State, name string) (desired.Editor, error) {
	known := schemas.EditorNamed(name)
	if known == nil {
		var names []string
		for _, editor := range schemas.Editors() {
			names = append(names, editor.Name)
		}
		return desired.Editor{}, fmt.Errorf("unknown editor %q: use one of %s", name, strings.Join(names, ", "))
	}
	for _, editor := range state.Editors {
		if editor.Name == known.Name {
			return editor, nil
		}
	}
	if state.File == "" {
		return desired.Editor{}, fmt.Errorf("%s is not one of the default editors: name an x7.yaml that lists it with -f", known.Name)
	}
	return desired.Editor{}, fmt.Errorf("%s does not configure %s: add it to `editors:`", state.File, known.Name)
}

package schemas

import "strings"

// knownEditors lists the editors with what it takes to pick one out, so that a hook builds only the
// descriptions that it needs. A test checks that name and alsoRuns agree with each description.
var knownEditors = [...]struct {
	name     string
	describe func() *Editor
	alsoRuns string
}{
	{name: "cursor", describe: cursor, alsoRuns: "claude"},
	{name: "codex", describe: codex},
	{name: "claude", describe: claude},
	{name: "gemini", describe: gemini},
	{name: "x-code", describe: xCode},
	{name: "copilot", describe: copilot, alsoRuns: "claude"},
	{name: "qwen", describe: qwen},
	{name: "droid", describe: droid},
	{name: "opencode", describe: openCode},
	{name: "kilo", describe: kilo},
	{name: "pi", describe: pi},
	{name: "cline", describe: cline},
}

// Editors returns every editor that x7 knows. Callers must not change them.
func Editors() []*Editor {
	editors := make([]*Editor, len(knownEditors))
	for i, known := range knownEditors {
		editors[i] = known.describe()
	}
	return editors
}

// EditorNamed finds an editor by its name, in any letter case. It returns nil for an unknown one.
func EditorNamed(name string) *Editor {
	for _, known := range knownEditors {
		if strings.EqualFold(known.name, name) {
			return known.describe()
		}
	}
	return nil
}

// Guests returns the other editors that run this editor's hooks.
func (e *Editor) Guests() []*Editor {
	var guests []*Editor
	for _, known := range knownEditors {
		if known.alsoRuns == e.Name {
			guests = append(guests, known.describe())
		}
	}
	return guests
}

// Package layers merges the defaults, the YAML files and the environment into one schemas.Config,
// and remembers where each value was set. It reads those files, and writes none.
package layers

import (
	"slices"
	"strings"

	"github.com/knadh/koanf/providers/confmap"
	"github.com/knadh/koanf/v2"

	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/desired/internal/textfile"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
	"github.com/x7-code-line/x7/schemas"
)

// Merged is what the layers say together. Its values have the right types, but are not checked further.
type Merged struct {
	Config schemas.Config
	Files  []*File // Files lists the files that exist, the weakest first.

	origins origins
}

// Merge layers the defaults, the top files in order, each above those that it extends, and the environment.
// The paths in the result start at dir. It skips a top file that does not exist. For a path in unsaved it
// takes those bytes, so that an edit can be checked before it is written.
//
// A wrong key or value is added to problems and left out. The error is for a file that cannot be parsed.
func Merge(m schemas.Machine, dir string, topFiles []string, unsaved map[string][]byte, problems *problem.List) (*Merged, error) {
	found := collector{machine: m, topFiles: topFiles, unsaved: unsaved, problems: problems, opened: map[string]bool{}}
	for _, path := range topFiles {
		if err := found.add(&File{Path: path, dir: dir, movesWithTop: true}); err != nil {
			return nil, err
		}
	}
	merged := &Merged{Files: found.files, origins: newOrigins()}
	stack := []map[string]any{{"base": ".", "enabled": true}}
	for _, file := range merged.Files {
		reader := fileReader{doc: file.doc, layer: len(stack), origins: merged.origins, problems: problems}
		values := reader.read()
		anchorPaths(m, file, values)
		if triesToClearEditors(values, stack) {
			problems.Warn(merged.Position("editors"), "editors are merged with those of the files beneath, so an empty list takes none away")
		}
		file.DeclaresCommands = declaresCommands(values)
		stack = append(stack, values)
	}
	stack = append(stack, readEnvironment(m, len(stack), merged.origins, problems))

	tree := koanf.New(separator)
	for _, values := range stack {
		if err := tree.Load(confmap.Provider(values, ""), nil); err != nil {
			return nil, err
		}
	}
	err := tree.UnmarshalWithConf("", &merged.Config, koanf.UnmarshalConf{Tag: "json"})
	return merged, err
}

// Position returns where a key was last set. It is the zero Position for a key that no layer sets.
func (m *Merged) Position(key Key) problem.Position { return m.origins.lastSetAt[key] }

// IsSet reports whether a file or a variable sets a key. A default does not count.
func (m *Merged) IsSet(key Key) bool { return m.Position(key).Origin != "" }

// IsSetBeneath reports whether a layer weaker than the one at a position sets a key.
func (m *Merged) IsSetBeneath(key Key, at problem.Position) bool {
	return m.IsSet(key) && m.origins.firstLayer[key] < at.Layer
}

// FileThatSets returns the file whose value of a key is in force, or nil if no file sets it.
func (m *Merged) FileThatSets(key Key) *File {
	at := m.Position(key)
	if !m.IsSet(key) || at.Layer > len(m.Files) {
		return nil
	}
	return m.Files[at.Layer-1] // The defaults are layer 0.
}

// HookNames returns the names of the hooks in the order of their declaration.
func (m *Merged) HookNames() []string { return inDeclaredOrder(m.origins, "hooks", m.Config.Hooks) }

// parseFile returns nil for a file that does not exist.
func parseFile(path string, unsaved map[string][]byte) (*yamldoc.Document, error) {
	if data := unsaved[path]; data != nil {
		return yamldoc.Parse(path, data)
	}
	data, err := textfile.Read(path)
	if err != nil || data == nil {
		return nil, err
	}
	return yamldoc.Parse(path, data)
}

// readEnvironment returns the last layer. An empty variable counts as not set.
func readEnvironment(m schemas.Machine, layer int, origins origins, problems *problem.List) map[string]any {
	values := map[string]any{}
	for _, name := range []string{"enabled", "binary", "notes"} {
		variable := "X7_" + strings.ToUpper(name)
		text := m.Getenv(variable)
		if text == "" {
			continue
		}
		at := problem.Position{Origin: variable, Layer: layer}
		origins.record(Key(name), at)
		if name == "binary" {
			values[name] = text
		} else if on, ok := yamldoc.ParseBool(text); ok {
			values[name] = on
		} else {
			problems.Fail(at, "must be true or false, not %q", text)
		}
	}
	return values
}

// triesToClearEditors reports whether a layer has `editors: []` above a layer that sets editors.
func triesToClearEditors(values map[string]any, below []map[string]any) bool {
	editors, isSet := values["editors"].(map[string]any)
	setBelow := slices.ContainsFunc(below, func(layer map[string]any) bool { return layer["editors"] != nil })
	return isSet && len(editors) == 0 && setBelow
}

func declaresCommands(values map[string]any) bool {
	editors, _ := values["editors"].(map[string]any)
	for _, editor := range editors {
		if options, _ := editor.(map[string]any); options["settings"] != nil {
			return true
		}
	}
	return values["hooks"] != nil || values["binary"] != nil
}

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
	Files  []string // Files lists the layers' files that exist, the weakest first.
	// FilesWithCommands lists those Files that declare something to run: hooks, settings or a binary.
	FilesWithCommands []string

	origins origins
}

// Merge layers the defaults, the files in order, and the environment. It skips a file that does not
// exist. For a path in unsaved it takes those bytes, so that an edit can be checked before it is written.
//
// A wrong key or value is added to problems and left out. The error is for a file that cannot be parsed.
func Merge(m schemas.Machine, files []string, unsaved map[string][]byte, problems *problem.List) (*Merged, error) {
	merged := &Merged{origins: origins{lastSetAt: map[Key]problem.Position{}, rank: map[Key]int{}}}
	stack := []map[string]any{{"base": ".", "enabled": true}}
	for _, path := range files {
		doc, err := parseFile(path, unsaved)
		if err != nil {
			return nil, err
		}
		if doc == nil {
			continue
		}
		reader := fileReader{doc: doc, layer: len(stack), origins: merged.origins, problems: problems}
		values := reader.read()
		if triesToClearEditors(values, stack) {
			problems.Warn(merged.Position("editors"), "editors are merged with those of %s, so an empty list takes none away", schemas.ConfigFile)
		}
		stack = append(stack, values)
		merged.Files = append(merged.Files, path)
		if declaresCommands(values) {
			merged.FilesWithCommands = append(merged.FilesWithCommands, path)
		}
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

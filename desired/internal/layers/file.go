package layers

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/editorrules"
	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
	"github.com/x7-code-line/x7/schemas"
)

// fileReader reads one document into the map that koanf merges, in the shape of schemas.Config.
// It reports a value that is wrong, and leaves it out.
type fileReader struct {
	doc      *yamldoc.Document
	layer    int
	origins  origins
	problems *problem.List
}

// entry is one `name: value` of a YAML mapping.
type entry struct {
	name  string
	at    problem.Position
	value *yaml.Node
}

func (r *fileReader) position(node *yaml.Node) problem.Position {
	return problem.Position{Origin: r.doc.Path, Line: node.Line, Layer: r.layer}
}

func (r *fileReader) read() map[string]any {
	if r.doc.Root == nil {
		return map[string]any{}
	}
	return r.readStruct(r.doc.Root, "", reflect.TypeFor[schemas.Config]())
}

// readStruct reads a mapping whose keys are the fields of a struct.
func (r *fileReader) readStruct(node *yaml.Node, parent Key, structType reflect.Type) map[string]any {
	names := fieldNames(structType)
	values := map[string]any{}
	for _, e := range r.entries(node, parent) {
		field := slices.Index(names, e.name)
		if field < 0 {
			r.problems.Fail(e.at, "unknown key %q; %s", e.name, suggestKey(e.name, names))
			continue
		}
		key := parent.Child(e.name)
		// A key with nothing after it is not set. YAML reads a lone ~ as nothing too, but a path means the home folder by it.
		isHomeFolder := e.value.Value == "~" && (key == "base" || key == "repos")
		if yamldoc.IsNull(e.value) && !isHomeFolder {
			continue
		}
		r.origins.record(key, e.at)
		value := r.readValue(e.value, key, structType.Field(field).Type)
		if value != nil {
			values[e.name] = value
		}
	}
	return values
}

// readValue reads a node as a value of a Go type. It returns nil for one that it has reported as wrong.
func (r *fileReader) readValue(node *yaml.Node, key Key, goType reflect.Type) any {
	switch goType {
	case reflect.TypeFor[string]():
		text, ok := r.readText(node, key)
		if !ok {
			return nil
		}
		return text
	case reflect.TypeFor[bool]():
		on, ok := yamldoc.ParseBool(node.Value)
		if !ok {
			r.problems.Fail(r.position(node), "%s must be true or false, not %s", key, yamldoc.Describe(node))
			return nil
		}
		return on
	case reflect.TypeFor[[]string]():
		return r.readList(node, key)
	case reflect.TypeFor[map[string]any]():
		return r.readJSONObject(node, key)
	case reflect.TypeFor[map[string]schemas.HookConfig]():
		return r.readMap(r.entries(node, key), key, goType.Elem())
	case reflect.TypeFor[map[string]schemas.EditorConfig]():
		return r.readMap(r.withEditorNames(r.editorEntries(node, key)), key, goType.Elem())
	case reflect.TypeFor[map[string]map[string]any]():
		return r.readMap(r.withEditorNames(r.entries(node, key)), key, goType.Elem())
	}
	return r.readStruct(node, key, goType)
}

func (r *fileReader) readList(node *yaml.Node, key Key) []string {
	list := []string{}
	for _, item := range yamldoc.Items(node) {
		text, ok := r.readText(yamldoc.FollowAlias(item), key)
		if ok {
			r.origins.record(key.Item(len(list)), r.position(item))
			list = append(list, text)
		}
	}
	return list
}

// readMap reads entries whose names the user chooses, and whose values are all of one type.
func (r *fileReader) readMap(entries []entry, parent Key, valueType reflect.Type) map[string]any {
	values := map[string]any{}
	for _, e := range entries {
		key := parent.Child(e.name)
		r.origins.record(key, e.at)
		values[e.name] = r.readValue(e.value, key, valueType)
	}
	return values
}

// readText takes a scalar as it was typed, so that `run: true` is a command.
func (r *fileReader) readText(node *yaml.Node, key Key) (text string, ok bool) {
	at := r.position(node)
	if node.Kind != yaml.ScalarNode {
		r.problems.Fail(at, `%s takes text here, not %s; put quotes around a value that holds ": " or starts with [ or {`, key, yamldoc.Describe(node))
		return "", false
	}
	truncation := explainTruncation(r.doc, node)
	switch {
	case truncation != "":
		r.problems.Fail(at, "%s", truncation)
	case strings.TrimSpace(node.Value) == "":
		r.problems.Fail(at, "%s has an empty value: fill it in or remove it", key)
	case strings.Contains(node.Value, "\x00"):
		r.problems.Fail(at, "%s holds a NUL character: remove it", key)
	default:
		// The newline that ends a block scalar is YAML's, not the value's.
		return strings.TrimRight(node.Value, "\n"), true
	}
	return "", false
}

// entries lists a mapping's entries, after those that its merge keys bring in. Null is an empty mapping.
func (r *fileReader) entries(node *yaml.Node, key Key) []entry {
	node = yamldoc.FollowAlias(node)
	if yamldoc.IsNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		r.problems.Fail(r.position(node), "%s", explainNotAMapping(node, key))
		return nil
	}
	var own, inherited []entry
	lineOf := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		name, value := yamldoc.FollowAlias(node.Content[i]), node.Content[i+1]
		at := r.position(node.Content[i])
		switch {
		case name.Kind != yaml.ScalarNode:
			r.problems.Fail(at, "a key must be text; put quotes around a value that starts with {")
		case name.ShortTag() == "!!merge":
			for _, mapping := range yamldoc.Items(value) {
				inherited = append(inherited, r.entries(mapping, key.Child("<<"))...)
			}
		case lineOf[name.Value] != 0:
			r.problems.Fail(at, "duplicate key %q, also on line %d: keep one", name.Value, lineOf[name.Value])
		default:
			lineOf[name.Value] = at.Line
			own = append(own, entry{name.Value, at, yamldoc.FollowAlias(value)})
		}
	}
	var all []entry
	for _, e := range inherited {
		if lineOf[e.name] == 0 {
			lineOf[e.name] = e.at.Line
			all = append(all, e)
		}
	}
	return append(all, own...)
}

// editorEntries reads the value of `editors`, which is a map, a name, or a list of either.
func (r *fileReader) editorEntries(node *yaml.Node, key Key) []entry {
	var entries []entry
	for _, item := range yamldoc.Items(node) {
		name := yamldoc.FollowAlias(item)
		if name.Kind == yaml.ScalarNode && !yamldoc.IsNull(name) {
			noOptions := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
			entries = append(entries, entry{name.Value, r.position(item), noOptions})
		} else {
			entries = append(entries, r.entries(item, key)...)
		}
	}
	return entries
}

// withEditorNames gives each entry x7's own spelling of the editor that it names, and drops the others.
func (r *fileReader) withEditorNames(entries []entry) []entry {
	var known []entry
	for _, e := range entries {
		editor, err := editorrules.Lookup(e.name)
		if err != nil {
			r.problems.Fail(e.at, "%v", err)
			continue
		}
		e.name = editor.Name
		earlier := slices.IndexFunc(known, func(other entry) bool { return other.name == e.name })
		if earlier < 0 {
			known = append(known, e)
		} else if !yamldoc.IsNull(e.value) || !yamldoc.IsNull(known[earlier].value) {
			r.problems.Fail(e.at, "duplicate editor %q, also on line %d: keep one", e.name, known[earlier].at.Line)
		}
	}
	return known
}

// fieldNames returns the keys of x7.yaml that a struct's fields stand for, in the fields' order.
func fieldNames(structType reflect.Type) []string {
	names := make([]string, structType.NumField())
	for i := range names {
		names[i], _, _ = strings.Cut(structType.Field(i).Tag.Get("json"), ",")
	}
	return names
}

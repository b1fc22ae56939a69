package desired

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/schemas"
)

// separator joins the keys of a path. A dot would not do: setting names hold dots.
const separator = "\x00"

// keyPath names a value, as in "hooks", "beads", "run".
type keyPath string

func (p keyPath) to(keys ...string) keyPath {
	for _, key := range keys {
		p += keyPath(separator + key)
	}
	return p
}

func (p keyPath) item(i int) keyPath { return p.to(strconv.Itoa(i)) }

func (p keyPath) String() string { return strings.ReplaceAll(string(p), separator, ".") }

// origins remembers what koanf's maps forget: where each value was last set, and the order in
// which keys first appeared.
type origins struct {
	at   map[keyPath]position
	rank map[keyPath]int
}

func (o origins) note(path keyPath, at position) {
	o.at[path] = at
	if _, seen := o.rank[path]; !seen {
		o.rank[path] = len(o.rank)
	}
}

func declaredOrder[V any](o origins, path keyPath, values map[string]V) []string {
	return slices.SortedFunc(maps.Keys(values), func(a, b string) int { return o.rank[path.to(a)] - o.rank[path.to(b)] })
}

// layer reads one document into the map that koanf merges, in the shape of schemas.Config.
// A value that is wrong is reported and left out.
type layer struct {
	*report
	origins origins
	doc     *document
	number  int
}

type pair struct {
	key   string
	at    position
	value *yaml.Node
}

func (l *layer) position(node *yaml.Node) position {
	return position{source: l.doc.path, line: node.Line, layer: l.number}
}

func (l *layer) read() map[string]any {
	if l.doc.root == nil {
		return map[string]any{}
	}
	return l.section(l.doc.root, "", reflect.TypeFor[schemas.Config]())
}

// pairs lists a mapping's entries, with those of its merge keys. Null is an empty mapping.
func (l *layer) pairs(node *yaml.Node, path keyPath) []pair {
	node = follow(node)
	if node.Kind != yaml.MappingNode {
		if !isNull(node) {
			l.notMapping(node, path)
		}
		return nil
	}
	var own, merged []pair
	seen := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		key, value, at := follow(node.Content[i]), node.Content[i+1], l.position(node.Content[i])
		switch {
		case key.Kind != yaml.ScalarNode:
			l.fail(at, "a key must be text; put quotes around a value that starts with {")
		case key.ShortTag() == "!!merge":
			for _, source := range items(value) {
				merged = append(merged, l.pairs(source, path.to("<<"))...)
			}
		case seen[key.Value] != 0:
			l.fail(at, "duplicate key %q, also on line %d: keep one", key.Value, seen[key.Value])
		default:
			seen[key.Value] = at.line
			own = append(own, pair{key.Value, at, follow(value)})
		}
	}
	var all []pair
	for _, p := range merged {
		if seen[p.key] == 0 {
			seen[p.key] = p.at.line
			all = append(all, p)
		}
	}
	return append(all, own...)
}

func (l *layer) notMapping(node *yaml.Node, path keyPath) {
	what, hint := path.String(), ""
	if path == "" {
		what = "the file"
	}
	if strings.ContainsAny(node.Value, ":=") {
		hint = "; write a colon and a space after each key"
	}
	if schemas.EditorNamed(strings.TrimPrefix(what, "editors.")) != nil {
		hint = "; write options such as {scope: user}, or nothing"
	}
	if odd := lookalike(node.Value); odd != "" {
		hint = "; it has " + odd
	}
	l.fail(l.position(node), "%s must hold `key: value` entries, not %s%s", what, describe(node), hint)
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "a map"
	case yaml.SequenceNode:
		return "a list"
	}
	if runes := []rune(node.Value); len(runes) > 60 {
		return strconv.Quote(string(runes[:60]) + "...")
	}
	return strconv.Quote(node.Value)
}

// items takes any other node for a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node = follow(node); node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

func keysOf(shape reflect.Type) []string {
	keys := make([]string, shape.NumField())
	for i := range keys {
		keys[i], _, _ = strings.Cut(shape.Field(i).Tag.Get("json"), ",")
	}
	return keys
}

// section reads a mapping whose keys are the fields of a struct.
func (l *layer) section(node *yaml.Node, path keyPath, shape reflect.Type) map[string]any {
	keys, values := keysOf(shape), map[string]any{}
	for _, p := range l.pairs(node, path) {
		field := slices.Index(keys, p.key)
		if field < 0 {
			l.fail(p.at, "unknown key %q; %s", p.key, keyAdvice(p.key, keys))
			continue
		}
		inner := keyPath(strings.TrimPrefix(string(path.to(p.key)), separator))
		// A key with nothing after it is not set. To YAML, the home folder is nothing too.
		if isNull(p.value) && (p.value.Value != "~" || inner != "base" && inner != "repos") {
			continue
		}
		l.origins.note(inner, p.at)
		if value := l.value(p.value, inner, shape.Field(field).Type); value != nil {
			values[p.key] = value
		}
	}
	return values
}

// keyAdvice also knows the words of other hook formats, and a key at the wrong depth.
func keyAdvice(key string, valid []string) string {
	synonyms := map[string]string{
		"command": "run", "cmd": "run", "on": "events", "macos": "darwin", "mac": "darwin",
		"dirs": "repos", "projects": "repos", "agents": "editors", "exclude": "ignore",
	}
	if word := synonyms[strings.ToLower(key)]; slices.Contains(valid, word) {
		return advice(word, valid)
	}
	switch {
	case slices.Contains(keysOf(reflect.TypeFor[schemas.Config]()), key):
		return "it belongs at the top level: check the indentation"
	case slices.Contains(keysOf(reflect.TypeFor[schemas.EditorConfig]()), key):
		return "it belongs under an editor's name in editors: check the indentation"
	case slices.Contains(keysOf(reflect.TypeFor[schemas.HookConfig]()), key):
		return "it belongs under a hook's name in hooks: check the indentation"
	case schemas.EditorNamed(key) != nil:
		return "an editor belongs under editors: check the indentation"
	}
	return advice(key, valid)
}

// value returns nil for one that it has reported.
func (l *layer) value(node *yaml.Node, path keyPath, shape reflect.Type) any {
	switch shape {
	case reflect.TypeFor[string]():
		if text, ok := l.text(node, path); ok {
			return text
		}
	case reflect.TypeFor[bool]():
		if on, ok := parseSwitch(node.Value); ok {
			return on
		}
		l.fail(l.position(node), "%s must be true or false, not %s", path, describe(node))
	case reflect.TypeFor[[]string]():
		list := []string{}
		for _, item := range items(node) {
			if text, ok := l.text(follow(item), path); ok {
				l.origins.note(path.item(len(list)), l.position(item))
				list = append(list, text)
			}
		}
		return list
	case reflect.TypeFor[map[string]any]():
		return l.object(node, path)
	case reflect.TypeFor[map[string]schemas.HookConfig]():
		return l.named(l.pairs(node, path), path, shape.Elem())
	case reflect.TypeFor[map[string]schemas.EditorConfig]():
		return l.named(l.byEditor(l.editorEntries(node, path)), path, shape.Elem())
	case reflect.TypeFor[map[string]map[string]any]():
		return l.named(l.byEditor(l.pairs(node, path)), path, shape.Elem())
	default:
		return l.section(node, path, shape)
	}
	return nil
}

func (l *layer) named(entries []pair, path keyPath, shape reflect.Type) map[string]any {
	values := map[string]any{}
	for _, p := range entries {
		l.origins.note(path.to(p.key), p.at)
		values[p.key] = l.value(p.value, path.to(p.key), shape)
	}
	return values
}

// editorEntries reads a map, a name, or a list of either.
func (l *layer) editorEntries(node *yaml.Node, path keyPath) []pair {
	var entries []pair
	for _, item := range items(node) {
		if name := follow(item); name.Kind == yaml.ScalarNode && !isNull(name) {
			entries = append(entries, pair{name.Value, l.position(item), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}})
		} else {
			entries = append(entries, l.pairs(item, path)...)
		}
	}
	return entries
}

// byEditor gives each key the spelling of the editor that it names.
func (l *layer) byEditor(entries []pair) []pair {
	var known []pair
	for _, p := range entries {
		editor := l.editorNamed(p.key, p.at)
		if editor == nil {
			continue
		}
		p.key = editor.Name
		switch i := slices.IndexFunc(known, func(other pair) bool { return other.key == p.key }); {
		case i < 0:
			known = append(known, p)
		case !isNull(p.value) || !isNull(known[i].value):
			l.fail(p.at, "duplicate editor %q, also on line %d: keep one", p.key, known[i].at.line)
		}
	}
	return known
}

// text takes a scalar as it was typed, so that `run: true` is a command.
func (l *layer) text(node *yaml.Node, path keyPath) (string, bool) {
	at := l.position(node)
	switch {
	case node.Kind != yaml.ScalarNode:
		l.fail(at, `%s takes text here, not %s; put quotes around a value that holds ": " or starts with [ or {`, path, describe(node))
	case !l.whole(node):
	case strings.TrimSpace(node.Value) == "":
		l.fail(at, "%s has an empty value: fill it in or remove it", path)
	case strings.Contains(node.Value, "\x00"):
		l.fail(at, "%s holds a NUL character: remove it", path)
	default:
		// The newline that ends a block scalar is YAML's, not the value's.
		return strings.TrimRight(node.Value, "\n"), true
	}
	return "", false
}

// whole refuses a scalar from which YAML takes a part in silence, as in `run: ! grep x` and
// `run: echo "issue #1"`.
func (l *layer) whole(node *yaml.Node) bool {
	tagged := node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!")
	if tagged || l.doc.holds(l.doc.offset(node), "! ") {
		l.fail(l.position(node), "YAML takes a leading ! for a tag: put quotes around the value")
		return false
	}
	for _, mark := range []string{`"`, "'"} {
		if node.Style == 0 && strings.Count(node.Value, mark)%2 == 1 && strings.Count(node.LineComment, mark)%2 == 1 {
			l.fail(l.position(node), "YAML takes the # for the start of a comment, which leaves %s: put quotes around the whole value", describe(node))
			return false
		}
	}
	return true
}

func parseSwitch(text string) (on, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "y", "on", "1":
		return true, true
	case "false", "no", "n", "off", "0":
		return false, true
	}
	return false, false
}

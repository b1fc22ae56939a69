package layers

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/yamldoc"
)

// readJSONObject reads `settings` or `fields`. Its maps stay maps, for koanf to merge. Every other
// value becomes its JSON text at once, so that no number passes through a float.
func (r *fileReader) readJSONObject(node *yaml.Node, parent Key) map[string]any {
	values := map[string]any{}
	for _, e := range r.entries(node, parent) {
		key := parent.Child(e.name)
		r.origins.record(key, e.at)
		if e.value.Kind == yaml.MappingNode {
			values[e.name] = r.readJSONObject(e.value, key)
		} else {
			values[e.name] = r.toJSON(e.value, parent)
		}
	}
	return values
}

func (r *fileReader) toJSON(node *yaml.Node, key Key) string {
	node = yamldoc.FollowAlias(node)
	var parts []string
	switch node.Kind {
	case yaml.MappingNode:
		for _, e := range r.entries(node, key) {
			parts = append(parts, jsonString(e.name)+":"+r.toJSON(e.value, key))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, r.toJSON(item, key))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	return r.scalarToJSON(node)
}

func (r *fileReader) scalarToJSON(node *yaml.Node) string {
	if truncation := explainTruncation(r.doc, node); truncation != "" {
		r.problems.Fail(r.position(node), "%s", truncation)
		return jsonString(node.Value)
	}
	tag, lower := node.ShortTag(), strings.ToLower(node.Value)
	switch {
	case tag == "!!str" && node.Style != 0:
		return jsonString(node.Value)
	case tag == "!!null":
		return "null"
	case tag == "!!bool":
		return lower
	}
	if number, ok := JSONNumber(node.Value); ok {
		return number
	}
	switch {
	case lower == "yes":
		return "true"
	case lower == "no":
		return "false"
	case lower == "on" || lower == "off": // These words name a mode as often as they set a switch.
		r.problems.Warn(r.position(node), "%s is taken as text: write true or false for a switch, or put quotes around it", node.Value)
	case tag == "!!float" && (strings.HasSuffix(lower, ".inf") || lower == ".nan"):
		r.problems.Fail(r.position(node), "JSON has no number %s: put quotes around it if it is text", node.Value)
	}
	return jsonString(node.Value)
}

var decimalPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\+|(-))?(?:0*([0-9]+)(?:(\.[0-9]+)|\.)?|(\.[0-9]+))([eE][-+]?[0-9]+)?$`)
})

// JSONNumber respells a number of YAML 1.2's core schema only as far as JSON demands.
// It returns false for text that is no such number.
func JSONNumber(text string) (string, bool) {
	if text == "" || !strings.Contains("+-.0123456789", text[:1]) {
		return "", false
	}
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		number, ok := new(big.Int).SetString(text, 0)
		return number.String(), ok && !strings.Contains(text, "_")
	}
	parts := decimalPattern().FindStringSubmatch(text)
	if parts == nil {
		return "", false
	}
	if parts[2] == "" {
		parts[2] = "0"
	}
	return strings.Join(parts[1:], ""), true
}

// jsonString writes a JSON string, and leaves <, > and & readable.
func jsonString(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(out.String(), "\n")
}

// ObjectJSON writes the merged `settings` or `fields` at key, with its members in their declared order.
// It returns nil if there are none.
func (m *Merged) ObjectJSON(key Key, values map[string]any) json.RawMessage {
	if len(values) == 0 {
		return nil
	}
	var members []string
	for _, name := range inDeclaredOrder(m.origins, key, values) {
		text := "{}"
		switch value := values[name].(type) {
		case string:
			text = value
		case map[string]any:
			if len(value) > 0 {
				text = string(m.ObjectJSON(key.Child(name), value))
			}
		}
		members = append(members, jsonString(name)+":"+text)
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

package desired

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// object reads `settings` or `fields`. Its maps stay maps, for koanf to merge. Every other value
// becomes its JSON text at once, so that no number passes through a float.
func (l *layer) object(node *yaml.Node, path keyPath) map[string]any {
	values := map[string]any{}
	for _, p := range l.pairs(node, path) {
		l.origins.note(path.to(p.key), p.at)
		if p.value.Kind == yaml.MappingNode {
			values[p.key] = l.object(p.value, path.to(p.key))
		} else {
			values[p.key] = l.jsonText(p.value, path)
		}
	}
	return values
}

func (l *layer) jsonText(node *yaml.Node, path keyPath) string {
	var parts []string
	switch node = follow(node); node.Kind {
	case yaml.MappingNode:
		for _, p := range l.pairs(node, path) {
			parts = append(parts, quote(p.key)+":"+l.jsonText(p.value, path))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, l.jsonText(item, path))
		}
		return "[" + strings.Join(parts, ",") + "]"
	}
	if !l.whole(node) || node.Style != 0 && node.ShortTag() == "!!str" {
		return quote(node.Value)
	}
	switch node.ShortTag() {
	case "!!null":
		return "null"
	case "!!bool":
		return strings.ToLower(node.Value)
	}
	if number, ok := jsonNumber(node.Value); ok {
		return number
	}
	switch strings.ToLower(node.Value) {
	case "yes":
		return "true"
	case "no":
		return "false"
	case "on", "off": // as often a mode's name as a switch
		l.warn(l.position(node), "%s is taken as text: write true or false for a switch, or put quotes around it", node.Value)
	}
	if lower := strings.ToLower(node.Value); strings.HasSuffix(lower, ".inf") || lower == ".nan" {
		if node.ShortTag() == "!!float" {
			l.fail(l.position(node), "JSON has no number %s: put quotes around it if it is text", node.Value)
		}
	}
	return quote(node.Value)
}

var decimal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\+|(-))?(?:0*([0-9]+)(?:(\.[0-9]+)|\.)?|(\.[0-9]+))([eE][-+]?[0-9]+)?$`)
})

// jsonNumber respells a number of YAML 1.2's core schema only as far as JSON demands.
func jsonNumber(text string) (string, bool) {
	if text == "" || !strings.Contains("+-.0123456789", text[:1]) {
		return "", false
	}
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		number, ok := new(big.Int).SetString(text, 0)
		return number.String(), ok && !strings.Contains(text, "_")
	}
	parts := decimal().FindStringSubmatch(text)
	if parts == nil {
		return "", false
	}
	if parts[2] == "" {
		parts[2] = "0"
	}
	return strings.Join(parts[1:], ""), true
}

// quote writes a JSON string, which is also a double-quoted YAML one.
func quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// objectJSON writes a merged object, with its keys in their declared order; nil if it has none.
func (o origins) objectJSON(path keyPath, values map[string]any) json.RawMessage {
	if len(values) == 0 {
		return nil
	}
	var parts []string
	for _, key := range declaredOrder(o, path, values) {
		text := "{}"
		switch value := values[key].(type) {
		case string:
			text = value
		case map[string]any:
			if len(value) > 0 {
				text = string(o.objectJSON(path.to(key), value))
			}
		}
		parts = append(parts, quote(key)+":"+text)
	}
	return json.RawMessage("{" + strings.Join(parts, ",") + "}")
}

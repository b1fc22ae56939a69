package yamldoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// AddEntries adds the members of a JSON object to the map under a top-level key, which it starts if need be.
func (d *Draft) AddEntries(key, object string) error {
	added := nodeOf(gjson.Parse(object))
	splices, err := d.doc.appendEntries(key, added)
	if err != nil {
		return err
	}
	edited, err := Parse(d.doc.Path, []byte(d.doc.text.apply(splices)))
	if err != nil || !onlyGained(d.doc, edited, key, added) {
		return fmt.Errorf("%s: nothing can be added to %s as it is written without changing something else: "+
			"write it as a plain map, with each entry on lines of its own", d.doc.Path, key)
	}
	d.doc = edited
	return nil
}

// onlyGained reports whether after says all that before does, and differs only by the added entries under key.
func onlyGained(before, after *Document, key string, added *yaml.Node) bool {
	_, othersBefore := flatten(before, key)
	_, othersAfter := flatten(after, key)
	_, old := before.entry(key)
	_, now := after.entry(key)
	want := append(entryMeanings(old), entryMeanings(added)...)
	slices.Sort(want)
	return slices.Equal(othersBefore, othersAfter) && slices.Equal(entryMeanings(now), want)
}

// entryMeanings returns, sorted, what each entry of a map says.
func entryMeanings(mapping *yaml.Node) []string {
	var entries []string
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		entries = append(entries, fmt.Sprintf("%q %q", meaning(mapping.Content[i]), meaning(mapping.Content[i+1])))
	}
	slices.Sort(entries)
	return entries
}

// appendEntries proposes the splices that add entries to the map under a top-level key.
func (d *Document) appendEntries(key string, added *yaml.Node) ([]splice, error) {
	name, value := d.entry(key)
	inBraces := (d.Root != nil && isFlow(d.Root)) || (value != nil && isFlow(value) && len(value.Content) > 0)
	if inBraces {
		added.Style = yaml.FlowStyle
	}
	entries, err := encode(added)
	if err != nil {
		return nil, err
	}
	switch {
	case inBraces && (value == nil || len(value.Content) == 0 && IsNull(value)):
		return d.setValue(key, entries), nil
	case inBraces:
		return []splice{d.insertAfterBracket(value, entries[1:len(entries)-1]+", ")}, nil
	case name == nil:
		return d.addEntry(key + ":" + indented(entries, 2)), nil
	case len(value.Content) > 0:
		return []splice{d.insert(d.endOfBlock(name), indented(entries, value.Content[0].Column-1))}, nil
	}
	// The entries take the place of a null or of empty braces.
	splices := []splice{d.insert(d.endOfBlock(name), indented(entries, name.Column+1))}
	afterColon := min(d.text.nextOf(d.endOffset(name), ":")+1, len(d.text))
	if isFlow(value) {
		splices = append(splices, splice{afterColon, min(d.text.nextOf(d.offset(value), "}")+1, len(d.text)), ""})
	} else if IsNull(value) && value.Value != "" {
		splices = append(splices, splice{afterColon, d.endOffset(value), ""})
	}
	return splices, nil
}

// endOfBlock returns the end of the last line that is indented below a top-level key. A comment at the
// margin after that belongs to whatever follows.
func (d *Document) endOfBlock(name *yaml.Node) int {
	last := name.Line - 1
	for i := name.Line; i < len(d.lines); i++ {
		content := strings.TrimSpace(d.lines[i])
		indent := len(d.lines[i]) - len(strings.TrimLeft(d.lines[i], " "))
		if content != "" && indent >= name.Column {
			last = i
		} else if content != "" && content[0] != '#' {
			break
		}
	}
	return d.text.lineEnd(d.lineStarts[last])
}

// indented starts each line of text on a new line, after so many spaces.
func indented(text string, spaces int) string {
	start := "\n" + strings.Repeat(" ", spaces)
	return start + strings.ReplaceAll(text, "\n", start)
}

func encode(node *yaml.Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := encoder.Encode(node)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// nodeOf turns JSON into YAML. Members keep their order, and numbers their spelling. Lists go between brackets.
func nodeOf(value gjson.Result) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	switch {
	case value.IsObject():
		node = &yaml.Node{Kind: yaml.MappingNode}
		value.ForEach(func(key, member gjson.Result) bool {
			node.Content = append(node.Content, nodeOf(key), nodeOf(member))
			return true
		})
	case value.IsArray():
		node = &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
		for _, item := range value.Array() {
			node.Content = append(node.Content, nodeOf(item))
		}
	case value.Type == gjson.String:
		node.Tag, node.Value = "!!str", value.Str
		// Text with a line break stays on one line, so that it can be indented without changing it.
		_, readsAsBool := ParseBool(value.Str)
		if readsAsBool || strings.ContainsAny(value.Str, "\r\n\u0085\u2028\u2029") {
			node.Style = yaml.DoubleQuotedStyle
		}
	}
	return node
}

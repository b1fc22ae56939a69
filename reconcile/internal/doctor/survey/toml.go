package survey

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// tomlAsJSON rewrites TOML as JSON, so that one reader serves both. For each line of the JSON it
// gives the line of the TOML. An error is a *jsonedit.Error.
func tomlAsJSON(data []byte) (text []byte, lines []int, err error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	table := map[string]any{}
	if err := toml.Unmarshal(data, &table); err != nil {
		syntaxError := &jsonedit.Error{Cause: fmt.Sprintf("not valid TOML: %.120s", strings.TrimPrefix(err.Error(), "toml: "))}
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			syntaxError.Line, _ = syntax.Position()
		}
		return nil, nil, syntaxError
	}
	c := tomlConverter{lineOf: map[string]int{}, items: map[string]int{}, line: 1}
	c.locate(data)
	c.write("", "", table, 1)
	return c.out, c.lines, nil
}

// tomlConverter writes TOML values as JSON. It knows a value by its path, which is each key or index after a NUL.
type tomlConverter struct {
	lineOf map[string]int
	items  map[string]int // items holds the length so far of each array of tables.

	offset, line int // They say how far locate has come.

	out   []byte
	lines []int
}

func childPath(path, step string) string { return path + "\x00" + step }

func (c *tomlConverter) locate(data []byte) {
	var parser unstable.Parser
	parser.Reset(data)
	for table := ""; parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			c.locateValue(data, table, expression)
		} else {
			table = c.locateKey(data, "", expression)
		}
	}
}

// locateKey notes the line of each part of a dotted key, and returns the path that it leads to.
func (c *tomlConverter) locateKey(data []byte, path string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		offset := int(parts.Node().Raw.Offset)
		c.offset, c.line = offset, c.line+bytes.Count(data[c.offset:offset], []byte("\n"))
		path = childPath(path, string(parts.Node().Data))
		c.lineOf[path] = cmp.Or(c.lineOf[path], c.line)
		if node.Kind == unstable.ArrayTable && parts.IsLast() {
			c.items[path]++
		}
		if count := c.items[path]; count > 0 {
			path = childPath(path, strconv.Itoa(count-1))
			c.lineOf[path] = cmp.Or(c.lineOf[path], c.line)
		}
	}
	return path
}

func (c *tomlConverter) locateValue(data []byte, path string, node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		c.locateValue(data, c.locateKey(data, path, node), node.Value())
		return
	}
	for i, children := 0, node.Children(); children.Next(); i++ {
		if node.Kind == unstable.Array {
			c.locateValue(data, childPath(path, strconv.Itoa(i)), children.Node())
		} else {
			c.locateValue(data, path, children.Node())
			c.lineOf[path] = cmp.Or(c.lineOf[path], c.line)
		}
	}
}

// write puts a value on a line of its own, after lead.
func (c *tomlConverter) write(lead, path string, value any, line int) {
	line = cmp.Or(c.lineOf[path], line)
	c.out, c.lines = append(c.out, lead...), append(c.lines, line)
	separators := []string{"\n", ",\n"}
	switch value := value.(type) {
	case map[string]any:
		c.out = append(c.out, '{')
		keys := slices.Sorted(maps.Keys(value))
		slices.SortStableFunc(keys, func(a, b string) int { return c.lineOf[childPath(path, a)] - c.lineOf[childPath(path, b)] })
		for i, key := range keys {
			quoted, _ := json.Marshal(key) // Any string can be written.
			c.write(separators[min(i, 1)]+string(quoted)+":", childPath(path, key), value[key], line)
		}
		c.out = append(c.out, '}')
	case []any:
		c.out = append(c.out, '[')
		for i, item := range value {
			c.write(separators[min(i, 1)], childPath(path, strconv.Itoa(i)), item, line)
		}
		c.out = append(c.out, ']')
	case float64:
		// 30.0 must not become a whole number, and JSON has no inf or nan.
		if math.IsNaN(value) || math.IsInf(value, 0) {
			value = -1
		}
		text := strconv.FormatFloat(value, 'f', -1, 64)
		c.out = append(c.out, text...)
		if !strings.Contains(text, ".") {
			c.out = append(c.out, ".0"...)
		}
	default:
		text, _ := json.Marshal(value) // The value is a string, an integer, a boolean or a time.
		c.out = append(c.out, text...)
	}
}

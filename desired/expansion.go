package desired

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// The limits on a document once its aliases are written out.
const (
	maxDepth  = 32
	maxValues = 50_000
	maxText   = 2 * maxFileSize
)

// expansion measures a document, so that its readers can follow aliases without looking back.
type expansion struct {
	values, text int
}

func (d *document) checkSize() error {
	if d.root == nil {
		return nil
	}
	if line, cause := new(expansion).measure(d.root, 0); cause != "" {
		return fmt.Errorf("%s:%d: %s", d.path, line, cause)
	}
	return nil
}

func (e *expansion) measure(node *yaml.Node, depth int) (line int, cause string) {
	line, node = node.Line, follow(node)
	e.values++
	e.text += len(node.Value)
	switch {
	case depth > maxDepth:
		return line, fmt.Sprintf("nested past the limit of %d levels, or an alias refers to itself", maxDepth)
	case e.values > maxValues || e.text > maxText:
		return line, fmt.Sprintf("past the limit of %d values or 2 MiB, with aliases written out", maxValues)
	}
	for _, child := range node.Content {
		if line, cause := e.measure(child, depth+1); cause != "" {
			return line, cause
		}
	}
	return 0, ""
}

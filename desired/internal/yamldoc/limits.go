package yamldoc

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/textfile"
)

// These limits apply to a document once its aliases are written out.
const (
	maxDepth  = 32
	maxValues = 50_000
	maxText   = 2 * textfile.MaxSize
)

// checkLimits refuses a document that would be too large with its aliases written out, so that its
// readers can follow an alias with no check of their own.
func checkLimits(doc *Document) error {
	if doc.Root == nil {
		return nil
	}
	var size expandedSize
	line, cause := size.add(doc.Root, 0)
	if cause != "" {
		return fmt.Errorf("%s:%d: %s", doc.Path, line, cause)
	}
	return nil
}

type expandedSize struct {
	values, textBytes int
}

// add counts a node and all below it. It stops at the first limit that is passed, and says where and why.
func (s *expandedSize) add(node *yaml.Node, depth int) (line int, cause string) {
	line = node.Line
	node = FollowAlias(node)
	s.values++
	s.textBytes += len(node.Value)
	switch {
	case depth > maxDepth:
		return line, fmt.Sprintf("nested past the limit of %d levels, or an alias refers to itself", maxDepth)
	case s.values > maxValues || s.textBytes > maxText:
		return line, fmt.Sprintf("past the limit of %d values or 2 MiB, with aliases written out", maxValues)
	}
	for _, child := range node.Content {
		line, cause = s.add(child, depth+1)
		if cause != "" {
			return line, cause
		}
	}
	return 0, ""
}

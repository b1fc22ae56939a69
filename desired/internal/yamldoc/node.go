package yamldoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/problem"
)

// IsNull reports whether a node is null, as a key with nothing after it is.
func IsNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// FollowAlias returns the node that an alias stands for. It returns any other node as it is.
func FollowAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Items returns the items of a list. Any other node counts as a list of one item.
func Items(node *yaml.Node) []*yaml.Node {
	node = FollowAlias(node)
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}

// isFlow reports whether a list or a map is written between brackets or braces.
func isFlow(node *yaml.Node) bool { return node.Style&yaml.FlowStyle != 0 }

// Describe names a node for a message: a scalar by its text, and anything else by its kind.
func Describe(node *yaml.Node) string {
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

// NotAMapping words the mistake of a node that should hold `key: value` entries. The subject names
// the node. The hint, which may be "", is what the caller knows about the likely cause.
func NotAMapping(node *yaml.Node, subject, hint string) string {
	if character := problem.Lookalike(node.Value); character != "" {
		hint = "; it has " + character
	} else if hint == "" && strings.ContainsAny(node.Value, ":=") {
		hint = "; write a colon and a space after each key"
	}
	return fmt.Sprintf("%s must hold `key: value` entries, not %s%s", subject, Describe(node), hint)
}

// ParseBool reads the words that people write for true and false, in any letter case.
func ParseBool(text string) (on, ok bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "y", "on", "1":
		return true, true
	case "false", "no", "n", "off", "0":
		return false, true
	}
	return false, false
}

// Scalar spells text so that YAML reads it back, in a block or between brackets.
func Scalar(text string) string {
	const safeCharacters = "abcdefghijklmnopqrstuvwxyz0123456789/._-~"
	lower := strings.ToLower(text)
	if strings.Trim(lower, safeCharacters) != "" || slices.Contains([]string{"", "~", "-", "null"}, lower) {
		return strconv.Quote(text)
	}
	return text
}

// joinScalars spells each text as a scalar, and puts separator between them.
func joinScalars(texts []string, separator string) string {
	scalars := make([]string, len(texts))
	for i, text := range texts {
		scalars[i] = Scalar(text)
	}
	return strings.Join(scalars, separator)
}

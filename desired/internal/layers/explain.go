package layers

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/x7-code-line/x7/desired/internal/problem"
	"github.com/x7-code-line/x7/desired/internal/yamldoc"
	"github.com/x7-code-line/x7/schemas"
)

// suggestKey ends the message about an unknown key. Besides a misspelling, it recognises the words
// of other hook formats, and a key at the wrong depth.
func suggestKey(key string, valid []string) string {
	synonyms := map[string]string{
		"command": "run", "cmd": "run", "on": "events", "macos": "darwin", "mac": "darwin",
		"dirs": "repos", "projects": "repos", "agents": "editors", "exclude": "ignore",
	}
	if word := synonyms[strings.ToLower(key)]; slices.Contains(valid, word) {
		return problem.Suggest(word, valid)
	}
	switch {
	case slices.Contains(fieldNames(reflect.TypeFor[schemas.Config]()), key):
		return "it belongs at the top level: check the indentation"
	case slices.Contains(fieldNames(reflect.TypeFor[schemas.EditorConfig]()), key):
		return "it belongs under an editor's name in editors: check the indentation"
	case slices.Contains(fieldNames(reflect.TypeFor[schemas.HookConfig]()), key):
		return "it belongs under a hook's name in hooks: check the indentation"
	case schemas.EditorNamed(key) != nil:
		return "an editor belongs under editors: check the indentation"
	}
	return problem.Suggest(key, valid)
}

func explainNotAMapping(node *yaml.Node, key Key) string {
	subject, hint := cmp.Or(key.String(), "the file"), ""
	if schemas.EditorNamed(strings.TrimPrefix(subject, "editors.")) != nil {
		hint = "; write options such as {scope: user}, or nothing"
	}
	return yamldoc.NotAMapping(node, subject, hint)
}

// explainTruncation returns a complaint if YAML silently dropped a part of what the user typed for a
// scalar, as in `run: ! grep x` and `run: echo "issue #1"`. Otherwise it returns "".
func explainTruncation(doc *yamldoc.Document, node *yaml.Node) string {
	if doc.HasCustomTag(node) {
		return "YAML takes a leading ! for a tag: put quotes around the value"
	}
	for _, quote := range []string{`"`, "'"} {
		closesInComment := strings.Count(node.Value, quote)%2 == 1 && strings.Count(node.LineComment, quote)%2 == 1
		if node.Style == 0 && closesInComment {
			return fmt.Sprintf("YAML takes the # for the start of a comment, which leaves %s: put quotes around the whole value", yamldoc.Describe(node))
		}
	}
	return ""
}

package survey

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

func snakeCase(name string) string {
	var out strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// reviewHash returns the digest by which the editor pins a hook's definition.
func reviewHash(h *Hook) string {
	conduct := h.Workspace.Conduct
	timeout := strconv.FormatInt(int64(h.Timeout()/h.Workspace.Editor.Shape.TimeoutUnit), 10)
	if given, err := strconv.ParseUint(h.Field("timeout").JSON(), 10, 64); err == nil && given > 0 && conduct.Process.Limits[h.Event].Max == 0 {
		timeout = h.Field("timeout").JSON() // It may be more than a Duration holds.
	}
	handler := map[string]string{"type": canonicalString(h.Type), "timeout": timeout}
	if h.Type == CommandType {
		handler["command"] = canonicalString(h.Command)
	}
	ownKeys := fieldPaths(conduct.Loading.Handlers[h.Type])
	for _, field := range conduct.Review.Hashed {
		value := cmp.Or(canonicalJSON(h.Field(field.Key), false), field.Default)
		isGiven := !slices.Contains([]string{"", "null", field.Omit}, value)
		countsOnEvent := field.Events == nil || slices.Contains(field.Events, h.Event)
		if slices.Contains(ownKeys, field.Key) && isGiven && countsOnEvent {
			handler[field.Key] = value
		}
	}
	group := map[string]string{"event_name": canonicalString(snakeCase(h.Event)), "hooks": "[" + canonicalObject(handler) + "]"}
	if h.WrittenMatcher().Kind() == jsonedit.String && !h.IgnoresMatcher() {
		group["matcher"] = canonicalString(h.WrittenMatcher().Text())
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(canonicalObject(group))))
}

// canonicalJSON writes a value compactly, with its keys sorted.
func canonicalJSON(n *jsonedit.Node, nested bool) string {
	members, items := map[string]string{}, []string{}
	for _, child := range n.Children() {
		items = append(items, canonicalJSON(child, true))
		members[child.Key()] = items[len(items)-1]
	}
	switch n.Kind() {
	case jsonedit.Object:
		return canonicalObject(members)
	case jsonedit.List:
		return "[" + strings.Join(items, ",") + "]"
	case jsonedit.String:
		return canonicalString(n.Text())
	case jsonedit.Number:
		if nested { // The client passes free-form JSON through TOML, and its numbers come out wrapped.
			return canonicalObject(map[string]string{"$serde_json::private::Number": canonicalString(n.JSON())})
		}
	}
	return n.JSON()
}

func canonicalObject(members map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		parts = append(parts, canonicalString(key)+":"+members[key])
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// canonicalString escapes only what JSON demands. encoding/json also escapes U+2028, which changes the digest.
func canonicalString(text string) string {
	var out strings.Builder
	for _, r := range text {
		if i := strings.IndexRune("\"\\\b\f\n\r\t", r); i >= 0 {
			out.WriteString(`\` + `"\bfnrt`[i:i+1])
		} else if r < ' ' {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

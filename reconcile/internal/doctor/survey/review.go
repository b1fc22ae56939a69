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

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
)

// What an editor that has each hook reviewed thinks of one.
const (
	Trusted   = "trusted"
	Untrusted = "untrusted"
	Modified  = "modified"
)

// checkReviews works out each hook's Trust from the user's record.
func (s *Survey) checkReviews(distrusted []*Source) {
	review := s.Conduct.Review
	if review == nil {
		return
	}
	record, states := s.userInline(), map[string]*jsonedit.Node{}
	for _, state := range conform.At(record.Root, review.State).Children() {
		states[strings.TrimSpace(state.Key())] = state
	}
	for _, source := range s.Sources {
		var waiting []*Hook
		for _, h := range source.Hooks {
			state := states[source.Path+":"+snakeCase(h.Event)+":"+h.position]
			switch approved := state.Member("trusted_hash"); {
			case approved.Kind() != jsonedit.String || slices.Contains(distrusted, source):
				h.Trust = Untrusted
			case approved.Text() == s.hash(h):
				h.Trust = Trusted
			default:
				h.Trust = Modified
			}
			switch enabled := state.Member("enabled"); {
			case h.StoppedBy != "":
			case enabled.JSON() == "false":
				h.Stop(finding.SwitchedOff)
				s.report(record, enabled, finding.SwitchedOff, finding.Warning,
					fmt.Sprintf("enabled is false, so %s skips %s in %s.", s.Editor.Title, h.ID, source.Path), review.Remedy)
			case h.Trust == Modified:
				h.Stop(finding.NeedsTrust)
				s.Report(h, h.Handler, finding.NeedsTrust, finding.Warning,
					fmt.Sprintf("%s skips this hook: it was modified after it was trusted, or took the place of a trusted one.", s.Editor.Title), review.Remedy)
			case h.Trust == Untrusted:
				h.Stop(finding.NeedsTrust)
				waiting = append(waiting, h)
			}
		}
		s.reportUntrusted(waiting)
	}
}

// reportUntrusted makes one finding for all of a file's new hooks.
func (s *Survey) reportUntrusted(hooks []*Hook) {
	if len(hooks) == 0 {
		return
	}
	var ids []string
	for _, h := range hooks {
		ids = append(ids, h.ID)
	}
	s.report(hooks[0].Source, hooks[0].Handler, finding.NeedsTrust, finding.Warning,
		fmt.Sprintf("%s skips a hook until you trust it. Untrusted: %s.", s.Editor.Title, strings.Join(ids, ", ")), s.Conduct.Review.Remedy)
}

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

// hash returns the digest by which the editor pins a hook's definition.
func (s *Survey) hash(h *Hook) string {
	timeout := strconv.FormatInt(int64(s.Timeout(h)/s.Editor.Shape.TimeoutUnit), 10)
	if given, err := strconv.ParseUint(h.Field("timeout").JSON(), 10, 64); err == nil && given > 0 && s.Conduct.Process.Limits[h.Event].Max == 0 {
		timeout = h.Field("timeout").JSON() // it may be more than a Duration holds
	}
	handler := map[string]string{"type": quote(h.Type), "timeout": timeout}
	if h.Type == CommandType {
		handler["command"] = quote(h.Command)
	}
	own := paths(s.Conduct.Loading.Handlers[h.Type])
	for _, field := range s.Conduct.Review.Hashed {
		value := cmp.Or(canonical(h.Field(field.Key), false), field.Default)
		if slices.Contains(own, field.Key) && !slices.Contains([]string{"", "null", field.Omit}, value) &&
			(field.Events == nil || slices.Contains(field.Events, h.Event)) {
			handler[field.Key] = value
		}
	}
	group := map[string]string{"event_name": quote(snakeCase(h.Event)), "hooks": "[" + object(handler) + "]"}
	if h.Matcher().Kind() == jsonedit.String && !s.IgnoresMatcher(h) {
		group["matcher"] = quote(h.Matcher().Text())
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(object(group))))
}

// canonical writes a value compactly, with its keys sorted.
func canonical(n *jsonedit.Node, nested bool) string {
	members, items := map[string]string{}, []string{}
	for _, child := range n.Children() {
		items = append(items, canonical(child, true))
		members[child.Key()] = items[len(items)-1]
	}
	switch n.Kind() {
	case jsonedit.Object:
		return object(members)
	case jsonedit.List:
		return "[" + strings.Join(items, ",") + "]"
	case jsonedit.String:
		return quote(n.Text())
	case jsonedit.Number:
		if nested { // the client passes free-form JSON through TOML, and its numbers come out wrapped
			return object(map[string]string{"$serde_json::private::Number": quote(n.JSON())})
		}
	}
	return n.JSON()
}

func object(members map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		parts = append(parts, quote(key)+":"+members[key])
	}
	return "{" + strings.Join(parts, ",") + "}"
}

// quote escapes only what JSON demands. encoding/json also escapes U+2028, which changes the digest.
func quote(text string) string {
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

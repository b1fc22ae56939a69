package survey

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/matcher"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// CommandType is the type of a handler that runs a command.
const CommandType = "command"

// Hook is one handler in a file.
type Hook struct {
	ID     string // SCOPE:EVENT:GROUP:HANDLER
	Source *Source
	Event  string
	// Group holds the matcher. Where an editor has no groups it is the handler itself.
	Group, Handler *jsonedit.Node
	Type           string
	Command        string // for this OS
	Trust          string // Trusted, Untrusted or Modified; "" where single hooks need none
	// StoppedBy is the code of the first finding that keeps it from running; "" if none does.
	StoppedBy string

	position string           // GROUP:HANDLER
	matcher  *matcher.Matcher // nil until it is asked for
}

// Stop records a reason why the hook does not run. Want of trust yields to any other, since trust
// would not help.
func (h *Hook) Stop(code string) {
	if h.StoppedBy == "" || h.StoppedBy == finding.NeedsTrust && code != "" {
		h.StoppedBy = code
	}
}

// Matcher returns the hook's matcher as it is written.
func (h *Hook) Matcher() *jsonedit.Node { return h.Group.Member("matcher") }

// Field returns a handler's field. A description names none with "".
func (h *Hook) Field(key string) *jsonedit.Node {
	if key == "" {
		return nil
	}
	return h.Handler.Member(key)
}

// PluginDir returns the folder of the plugin that the hook belongs to.
func (h *Hook) PluginDir() string { return filepath.Dir(filepath.Dir(h.Source.Path)) }

// Exchange returns the contract of a hook's event, and whether it is that event's own.
func (s *Survey) Exchange(h *Hook) (exchange schemas.Exchange, pinned bool) {
	if exchange, pinned = s.Conduct.Exchanges[h.Event]; !pinned {
		exchange = s.Conduct.Exchanges[""]
	}
	return exchange, pinned
}

// IgnoresMatcher reports whether a matcher has no effect on the hook's event.
func (s *Survey) IgnoresMatcher(h *Hook) bool {
	return slices.Contains(s.Editor.Events.IgnoreMatcher, h.Event)
}

// Matcher returns the hook's matcher as the editor reads it.
func (s *Survey) Matcher(h *Hook) matcher.Matcher {
	if s.IgnoresMatcher(h) {
		return matcher.Matcher{All: true}
	}
	if h.matcher == nil {
		exchange, _ := s.Exchange(h)
		h.matcher = new(matcher.Read(s.Conduct.Matchers, h.Matcher().Text(), exchange.Calls != nil))
	}
	return *h.matcher
}

// Timeout returns how long the editor waits for a hook, after defaults and caps.
func (s *Survey) Timeout(h *Hook) time.Duration {
	limit := s.Conduct.Process.Limits[h.Event]
	units, err := strconv.ParseFloat(conform.Word(h.Field("timeout")), 64)
	if err != nil || math.IsNaN(units) {
		return cmp.Or(limit.Default, s.Conduct.Process.Timeout)
	}
	if s.Editor.Shape.WholeTimeout {
		units = max(units, 1)
	}
	longest := cmp.Or(limit.Max, s.Editor.Shape.MaxTimeout, math.MaxInt64/2)
	return time.Duration(min(max(units, 0)*float64(s.Editor.Shape.TimeoutUnit), float64(longest)))
}

// Refused reports whether a handler's field has already been found to be malformed.
func (s *Survey) Refused(h *Hook, key string) bool {
	return slices.ContainsFunc(conform.Check(h.Handler, s.Conduct.Loading.Handlers[h.Type]), func(m conform.Misfit) bool { return m.Path == key })
}

// Async reports whether the editor carries on without waiting for a hook.
func (s *Survey) Async(h *Hook) bool {
	return h.Field("async").JSON() == "true" && slices.Contains(s.Editor.Shape.HandlerKeys, "async") &&
		!slices.Contains(s.Conduct.Process.Synchronous, h.Event)
}

// FailsClosed reports whether the hook asks that its own failure should block.
func (s *Survey) FailsClosed(h *Hook) bool {
	return s.Conduct.Process.FailKey != "" && conform.Word(h.Field(s.Conduct.Process.FailKey)) == s.Conduct.Process.FailValue
}

// ToolNames lists the names by which a matcher can reach the tools that x7 knows of.
func (s *Survey) ToolNames(h *Hook) []string {
	exchange, _ := s.Exchange(h)
	names := slices.Concat(s.Editor.Tools.Shell, s.Editor.Tools.Edit)
	for _, call := range exchange.Calls {
		names = slices.Concat(names, []string{call.Tool}, s.Editor.Tools.Aliases[call.Tool])
	}
	return names
}

package survey

import (
	"cmp"
	"math"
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

// Hook is one handler in a file, as its editor understands it.
type Hook struct {
	ID        string // ID has the form SCOPE:EVENT:GROUP:HANDLER.
	Workspace *Workspace
	Source    *Source
	Event     string
	// Group holds the matcher. Where an editor has no groups, it is the handler itself.
	Group, Handler *jsonedit.Node
	Type           string
	Command        string // Command is the one for this operating system.
	Trust          string // Trust is Trusted, Untrusted or Modified, or "" where single hooks need none.
	// StoppedBy is the code of the first finding that keeps the hook from running, or "" if none does.
	StoppedBy string

	position        string           // The position has the form GROUP:HANDLER.
	compiledMatcher *matcher.Matcher // It is nil until Matcher is called.
}

// Stop records the code of a finding that keeps the hook from running. An empty code changes nothing.
// Any other code replaces a lack of trust, because trusting the hook would not help.
func (h *Hook) Stop(code string) {
	if code != "" && (h.StoppedBy == "" || h.StoppedBy == finding.NeedsTrust) {
		h.StoppedBy = code
	}
}

// Field returns a field of the handler. It returns nil for "", which in a description means that
// the editor has no such field.
func (h *Hook) Field(key string) *jsonedit.Node {
	if key == "" {
		return nil
	}
	return h.Handler.Member(key)
}

// IsMalformed reports whether the survey has already found fault with a field of the handler.
func (h *Hook) IsMalformed(key string) bool {
	misfits := conform.Check(h.Handler, h.Workspace.Conduct.Loading.Handlers[h.Type])
	return slices.ContainsFunc(misfits, func(m conform.Misfit) bool { return m.Path == key })
}

// PluginDir returns the folder of the plugin that the hook belongs to.
func (h *Hook) PluginDir() string { return h.Source.pluginDir() }

// PluginID returns the name by which the editor's settings know the hook's plugin.
func (h *Hook) PluginID() string { return h.Source.Plugin + h.Workspace.Conduct.Switch.PluginSuffix }

// Exchange returns the contract of the hook's event, or the editor's general one if the event has none.
func (h *Hook) Exchange() schemas.Exchange {
	if h.HasOwnExchange() {
		return h.Workspace.Conduct.Exchanges[h.Event]
	}
	return h.Workspace.Conduct.Exchanges[""]
}

// HasOwnExchange reports whether the editor's description has a contract for the hook's event.
func (h *Hook) HasOwnExchange() bool {
	_, found := h.Workspace.Conduct.Exchanges[h.Event]
	return found
}

// WrittenMatcher returns the hook's matcher as it stands in the file.
func (h *Hook) WrittenMatcher() *jsonedit.Node { return h.Group.Member("matcher") }

// WrittenCommand returns the field that holds the hook's command on this operating system, or nil.
func (h *Hook) WrittenCommand() *jsonedit.Node {
	shape, process, system := h.Workspace.Editor.Shape, h.Workspace.Conduct.Process, h.Workspace.Machine.OS
	overrides := []string{process.ProgramKey, shape.CommandKeys[system]}
	if system != "windows" {
		overrides = append(overrides, process.POSIXKey)
	}
	for _, key := range overrides {
		if h.Field(key).Text() != "" {
			return h.Field(key)
		}
	}
	return h.Field(shape.Keys.Command)
}

// WrittenTimeout returns the hook's timeout as it stands in the file, or nil.
func (h *Hook) WrittenTimeout() *jsonedit.Node {
	return cmp.Or(h.Field(h.Workspace.Editor.Shape.Keys.Timeout), h.Field(h.Workspace.Conduct.Process.TimeoutAlias))
}

// IgnoresMatcher reports whether a matcher has no effect on the hook's event.
func (h *Hook) IgnoresMatcher() bool {
	return slices.Contains(h.Workspace.Editor.Events.IgnoreMatcher, h.Event)
}

// Matcher returns the hook's matcher as the editor reads it.
func (h *Hook) Matcher() matcher.Matcher {
	if h.IgnoresMatcher() {
		return matcher.Matcher{All: true}
	}
	if h.compiledMatcher == nil {
		isToolEvent := h.Exchange().Calls != nil
		h.compiledMatcher = new(matcher.Read(h.Workspace.Conduct.Matchers, h.WrittenMatcher().Text(), isToolEvent))
	}
	return *h.compiledMatcher
}

// ToolNames lists the names by which the hook's matcher can reach the tools that x7 knows of.
func (h *Hook) ToolNames() []string {
	tools := h.Workspace.Editor.Tools
	names := slices.Concat(tools.Shell, tools.Edit)
	for _, call := range h.Exchange().Calls {
		names = slices.Concat(names, []string{call.Tool}, tools.Aliases[call.Tool])
	}
	return names
}

// Timeout returns how long the editor waits for the hook, after defaults and caps.
func (h *Hook) Timeout() time.Duration {
	shape, process := h.Workspace.Editor.Shape, h.Workspace.Conduct.Process
	limit := process.Limits[h.Event]
	units, err := strconv.ParseFloat(conform.Word(h.WrittenTimeout()), 64)
	if err != nil || math.IsNaN(units) {
		return cmp.Or(limit.Default, process.Timeout)
	}
	if shape.WholeTimeout {
		units = max(units, 1)
	}
	longest := cmp.Or(limit.Max, shape.MaxTimeout, math.MaxInt64/2)
	return time.Duration(min(max(units, 0)*float64(shape.UnitOf(units)), float64(longest)))
}

// StartsBesideItsFile reports whether the hook starts in the folder of its file, and not in the project.
func (h *Hook) StartsBesideItsFile() bool {
	conduct, scope := h.Workspace.Conduct, h.Source.Scope
	return (scope == UserScope && conduct.Process.UserDirIsCwd) || (scope == SystemScope && conduct.Managed.RunsInOwnFolder)
}

// IsAsync reports whether the editor carries on without waiting for the hook.
func (h *Hook) IsAsync() bool {
	return h.Field("async").JSON() == "true" &&
		slices.Contains(h.Workspace.Editor.Shape.HandlerKeys, "async") &&
		!slices.Contains(h.Workspace.Conduct.Process.Synchronous, h.Event)
}

// FailsClosed reports whether the hook asks that its own failure should block.
func (h *Hook) FailsClosed() bool {
	process := h.Workspace.Conduct.Process
	return process.FailKey != "" && conform.Word(h.Field(process.FailKey)) == process.FailValue
}

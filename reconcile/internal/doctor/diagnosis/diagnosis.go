// Package diagnosis judges the hooks that a survey has found, and git's.
//
// It runs no hook and writes nothing. It looks at the files that commands name, and starts only git.
// It calls something an error only if it is sure.
package diagnosis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/matcher"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Examine surveys an editor, and adds what is wrong with each hook to the survey's findings.
func Examine(m schemas.Machine, editor *schemas.Editor) *survey.Survey {
	e := examiner{Survey: survey.Take(m, editor), offPath: map[string]bool{}}
	for i, h := range e.Hooks {
		if h.StoppedBy == finding.UnknownEvent && h.Source.Dropped == "" || h.StoppedBy == finding.NeverRuns {
			continue
		}
		if previous := e.Hooks[max(i-1, 0)]; i > 0 && previous.Source == h.Source && previous.Group == h.Group {
			if e.badMatcher != "" {
				h.Stop(e.badMatcher)
			}
		} else {
			e.badMatcher = e.checkMatcher(h)
		}
		e.checkTimeout(h)
		e.checkAsync(h)
		if h.Type == survey.CommandType && h.Field("command").Kind() == jsonedit.String {
			e.checkCommand(h)
		}
	}
	e.checkRepeats()
	return e.Survey
}

type examiner struct {
	*survey.Survey
	badMatcher string          // the code for which the current group never matches
	offPath    map[string]bool // the programs already reported for where they lie
}

// checkMatcher returns a code if the matcher can select nothing.
func (e *examiner) checkMatcher(h *survey.Hook) (stopped string) {
	at, text, title := h.Matcher(), h.Matcher().Text(), e.Editor.Title
	switch m := e.Matcher(h); {
	case text == "" || text == "*":
	case e.IgnoresMatcher(h):
		e.Report(h, at, finding.IgnoredMatcher, finding.Warning,
			fmt.Sprintf("%s has the matcher %.80q, but %s ignores matchers on this event, and runs the hook every time.", h.Event, text, title),
			"Remove the matcher, and filter in the command if you need to.")
	case m.Invalid != "" && m.All:
		e.Report(h, at, finding.BadRegex, finding.Warning,
			fmt.Sprintf("%s cannot compile the matcher %.80q (%s), and runs the hook for every tool.", title, text, m.Invalid), "Correct the regular expression.")
	case m.Invalid != "":
		e.Report(h, at, finding.BadRegex, finding.Error,
			fmt.Sprintf("%s cannot compile the matcher %.80q (%s), so its hooks never run.", title, text, m.Invalid),
			"List the names that you want, as in A|B, or filter in the command.")
		return finding.BadRegex
	default:
		if cause, fix := e.neverMatches(h, m); cause != "" {
			e.Report(h, at, finding.NeverMatches, finding.Warning, fmt.Sprintf("The matcher %.80q is unlikely ever to match: %s.", text, cause), fix)
		}
	}
	return ""
}

// neverMatches says why a matcher looks like a mistake. x7 does not know every tool, so one that
// merely matches none of those it knows is not.
func (e *examiner) neverMatches(h *survey.Hook, m matcher.Matcher) (cause, fix string) {
	exchange, _ := e.Exchange(h)
	text := h.Matcher().Text()
	if exchange.Calls == nil {
		i := slices.IndexFunc(exchange.Input, func(f schemas.Field) bool { return f.Path == exchange.Subject })
		if i < 0 || exchange.Input[i].Values == nil || m.Try(exchange.Input[i].Values...) != matcher.NoMatch {
			return "", ""
		}
		cause = fmt.Sprintf("on %s it is tried on the %s, which is one of %s", h.Event, exchange.Subject, strings.Join(exchange.Input[i].Values, ", "))
		if e.Conduct.Matchers.ExactOffTool {
			return cause + ", and it is no regex there", "Name exactly one of them in each group."
		}
		return cause, "Name one of those, or remove the matcher."
	}
	tools := e.ToolNames(h)
	if m.Try(tools...) != matcher.NoMatch {
		return "", ""
	}
	for _, name := range strings.FieldsFunc(strings.Trim(text, "^$"), func(r rune) bool { return strings.ContainsRune("|, ()", r) }) {
		if slices.Contains(tools, name) && strings.HasPrefix(text, name+"(") {
			return "it is tried on the tool's name alone, not on its arguments", fmt.Sprintf("Write %q, and look at the arguments in the command.", name)
		} else if slices.Contains(tools, name) {
			return "it is read as a regular expression, in which spaces and commas are text", "Separate the names with | alone."
		} else if meant := e.toolMeant(name, tools); meant != "" {
			return fmt.Sprintf("%s calls that tool %q", e.Editor.Title, meant), fmt.Sprintf("Write %q for %q.", meant, name)
		}
	}
	return "", ""
}

func (e *examiner) toolMeant(name string, tools []string) string {
	if i := slices.IndexFunc(tools, func(tool string) bool { return strings.EqualFold(tool, name) }); i >= 0 {
		return tools[i]
	}
	for _, other := range schemas.Editors() {
		switch other.Tools.Kind(name) {
		case schemas.ShellTool:
			return e.Editor.Tools.Shell[0]
		case schemas.EditTool:
			return strings.Join(e.Editor.Tools.Edit, "|")
		}
	}
	return ""
}

func (e *examiner) checkTimeout(h *survey.Hook) {
	at, shape, title := h.Field("timeout"), e.Editor.Shape, e.Editor.Title
	units, err := strconv.ParseFloat(at.JSON(), 64)
	if at == nil || at.Kind() == jsonedit.Null || e.Refused(h, "timeout") {
		return
	}
	seconds, limit := units*shape.TimeoutUnit.Seconds(), e.Conduct.Process.Limits[h.Event].Max
	report := func(severity, message, fix string) { e.Report(h, at, finding.BadTimeout, severity, message, fix) }
	switch inSeconds := shape.TimeoutUnit == time.Second; {
	case err != nil:
		report(finding.Warning, fmt.Sprintf("The timeout is %s, where %s expects a number of %s.", at.Kind(), title, e.Unit()), "Write a number, without quotes.")
	case units == 0 && shape.WholeTimeout && inSeconds:
		report(finding.Warning, fmt.Sprintf("A timeout of 0 is not unlimited: %s takes it for 1 second.", title), "Give the hook the time that it needs.")
	case inSeconds && units <= 0:
		report(finding.Warning, fmt.Sprintf("The timeout is %s, where %s needs a positive number.", at.JSON(), title), "Give the hook the time that it needs.")
	case !inSeconds && units <= 600:
		severity := finding.Warning
		if units < 10 {
			severity = finding.Error // no shell starts so fast
		}
		report(severity, fmt.Sprintf("%s counts timeouts in milliseconds, so it kills this hook after %s ms.", title, at.JSON()),
			fmt.Sprintf("For %g seconds, write %.0f.", max(units, 1), max(units, 1)*1000))
	case limit > 0 && seconds > limit.Seconds():
		report(finding.Warning, fmt.Sprintf("The timeout is %s, but %s stops a %s hook after %s.", at.JSON(), title, h.Event, limit),
			"Lower it, and do long work in the background.")
	case inSeconds && units >= 5000 && units == float64(int64(units/1000)*1000):
		report(finding.Warning, fmt.Sprintf("%s counts timeouts in seconds, not milliseconds, so it would wait %s for this hook.", title, e.Timeout(h)),
			fmt.Sprintf("For %.0f seconds, write that.", units/1000))
	}
}

func (e *examiner) checkAsync(h *survey.Hook) {
	process, title := e.Conduct.Process, e.Editor.Title
	if at := h.Field("async"); at.JSON() == "true" && slices.Contains(process.Synchronous, h.Event) {
		e.Report(h, at, finding.NeverAsync, finding.Warning,
			fmt.Sprintf(`"async" has no effect on %s: %s always waits for these hooks.`, h.Event, title), `Remove "async".`)
	}
	if process.FailNeedsSync && e.FailsClosed(h) && (e.Async(h) || slices.Contains(process.CannotFail, h.Event)) {
		e.Report(h, h.Field(process.FailKey), finding.NeverRuns, finding.Error,
			fmt.Sprintf("%s skips this hook: it asks to block on failure, which neither an async hook nor one on %s can do.",
				title, strings.Join(process.CannotFail, ", ")), fmt.Sprintf("Remove %q.", process.FailKey))
	}
}

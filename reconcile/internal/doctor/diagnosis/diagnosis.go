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

// Examine surveys an editor, and adds what is wrong with each hook to the survey's report.
func Examine(m schemas.Machine, editor *schemas.Editor) *survey.Survey {
	s := survey.Take(m, editor)
	fields := fieldChecker{workspace: s.Workspace, report: s.Report}
	commands := commandChecker{workspace: s.Workspace, report: s.Report, reportedOffPath: map[string]bool{}}
	matcherFaults := map[*jsonedit.Node]string{} // A group's matcher is judged once, for all of its hooks.
	for _, h := range s.Hooks {
		isUnknown := h.StoppedBy == finding.UnknownEvent && h.Source.DroppedBy == ""
		if isUnknown || h.StoppedBy == finding.NeverRuns {
			continue
		}
		if _, isJudged := matcherFaults[h.Group]; !isJudged {
			matcherFaults[h.Group] = fields.checkMatcher(h)
		}
		h.Stop(matcherFaults[h.Group])
		fields.checkTimeout(h)
		fields.checkAsync(h)
		if h.Type == survey.CommandType && h.WrittenCommand().Kind() == jsonedit.String {
			commands.check(h)
		}
	}
	reportRepeats(s)
	borrowed := hooksOfOtherEditor(s)
	reportRepeatsOfOtherEditor(s, borrowed)
	reportLostPayloads(s, slices.Concat(s.Hooks, borrowed))
	return s
}

// hooksOfOtherEditor returns the hooks that an editor also runs from another's files. It reads no
// machine-wide file of the other's. If it has no hooks of its own, it is taken not to be in use.
func hooksOfOtherEditor(s *survey.Survey) []*survey.Hook {
	w := s.Workspace
	if w.Editor.Rules.AlsoRuns == "" || len(s.Hooks) == 0 {
		return nil
	}
	m := w.Machine
	m.Dir = w.Project
	hooks := survey.Take(m, schemas.EditorNamed(w.Editor.Rules.AlsoRuns)).Hooks
	return slices.DeleteFunc(hooks, func(h *survey.Hook) bool {
		return h.Source.Scope == survey.SystemScope || (h.Source.Scope == survey.UserScope && w.Conduct.Sources.BorrowsProjectOnly)
	})
}

// fieldChecker judges the fields of a hook other than its command.
type fieldChecker struct {
	workspace *survey.Workspace
	report    *survey.Report
}

// checkMatcher returns the code of a fault for which the matcher can select nothing, or "".
func (c fieldChecker) checkMatcher(h *survey.Hook) (stoppedBy string) {
	at, text, title := h.WrittenMatcher(), h.WrittenMatcher().Text(), c.workspace.Editor.Title
	isWildcard := text == "" || text == "*"
	switch m := h.Matcher(); {
	case isWildcard && at != nil && c.workspace.Conduct.Matchers.NoWildcard && c.workspace.Editor.Events.PortableName(h.Event).IsAboutTool():
		c.report.AddForHook(h, at, finding.NeverMatches, finding.Error,
			fmt.Sprintf("To %s the matcher %q matches no tool, so the hook never runs.", title, text), "Remove the matcher.")
		return finding.NeverMatches
	case isWildcard:
	case h.IgnoresMatcher():
		c.report.AddForHook(h, at, finding.IgnoredMatcher, finding.Warning,
			fmt.Sprintf("%s has the matcher %.80q, but %s ignores matchers on this event, and runs the hook every time.", h.Event, text, title),
			"Remove the matcher, and filter in the command if you need to.")
	case m.Invalid != "" && m.All:
		c.report.AddForHook(h, at, finding.BadRegex, finding.Warning,
			fmt.Sprintf("%s cannot compile the matcher %.80q (%s), and runs the hook for every tool.", title, text, m.Invalid), "Correct the regular expression.")
	case m.Invalid != "":
		c.report.AddForHook(h, at, finding.BadRegex, finding.Error,
			fmt.Sprintf("%s cannot compile the matcher %.80q (%s), so its hooks never run.", title, text, m.Invalid),
			"List the names that you want, as in A|B, or filter in the command.")
		return finding.BadRegex
	default:
		if cause, fix := c.whyNeverMatches(h, m); cause != "" {
			c.report.AddForHook(h, at, finding.NeverMatches, finding.Warning, fmt.Sprintf("The matcher %.80q is unlikely ever to match: %s.", text, cause), fix)
		}
	}
	return ""
}

// whyNeverMatches says why a matcher looks like a mistake. x7 does not know every tool, so it is no
// mistake merely to match none of those that x7 knows.
func (c fieldChecker) whyNeverMatches(h *survey.Hook, m matcher.Matcher) (cause, fix string) {
	exchange := h.Exchange()
	text := h.WrittenMatcher().Text()
	if word := exchange.FixedSubject; word != "" && m.Try(word) == matcher.NoMatch {
		return fmt.Sprintf("on %s it is tried on the word %q alone", h.Event, word), "Remove the matcher."
	}
	if exchange.Calls == nil {
		i := slices.IndexFunc(exchange.Input, func(f schemas.Field) bool { return f.Path == exchange.Subject })
		if i < 0 || exchange.Input[i].Values == nil || m.Try(exchange.Input[i].Values...) != matcher.NoMatch {
			return "", ""
		}
		cause = fmt.Sprintf("on %s it is tried on the %s, which is one of %s", h.Event, exchange.Subject, strings.Join(exchange.Input[i].Values, ", "))
		if c.workspace.Conduct.Matchers.ExactOffTool {
			return cause + ", and it is no regex there", "Name exactly one of them in each group."
		}
		return cause, "Name one of those, or remove the matcher."
	}
	tools := h.ToolNames()
	if m.Try(tools...) != matcher.NoMatch {
		return "", ""
	}
	for _, name := range strings.FieldsFunc(strings.Trim(text, "^$"), func(r rune) bool { return strings.ContainsRune("|, ()", r) }) {
		tool, _, hasColon := strings.Cut(name, ":")
		if slices.Contains(tools, tool) && (hasColon || strings.Contains(text, name+"(")) {
			return "it is tried on the tool's name alone, not on its arguments", fmt.Sprintf("Write %q, and look at the arguments in the command.", tool)
		}
		if slices.Contains(tools, name) {
			return "it is read as a regular expression, in which spaces and commas are text", "Separate the names with | alone."
		}
		if meant := c.intendedTool(name, tools); meant != "" {
			return fmt.Sprintf("%s calls that tool %q", c.workspace.Editor.Title, meant), fmt.Sprintf("Write %q for %q.", meant, name)
		}
	}
	return "", ""
}

func (c fieldChecker) intendedTool(name string, tools []string) string {
	if i := slices.IndexFunc(tools, func(tool string) bool { return strings.EqualFold(tool, name) }); i >= 0 {
		return tools[i]
	}
	for _, other := range schemas.Editors() {
		switch other.Tools.Kind(name) {
		case schemas.ShellTool:
			return c.workspace.Editor.Tools.Shell[0]
		case schemas.EditTool:
			return strings.Join(c.workspace.Editor.Tools.Edit, "|")
		}
	}
	return ""
}

func (c fieldChecker) checkTimeout(h *survey.Hook) {
	at, shape, title := h.WrittenTimeout(), c.workspace.Editor.Shape, c.workspace.Editor.Title
	units, err := strconv.ParseFloat(at.JSON(), 64)
	if at == nil || at.Kind() == jsonedit.Null || h.IsMalformed(at.Key()) {
		return
	}
	seconds, limit := units*float64(shape.UnitOf(units))/float64(time.Second), c.workspace.Conduct.Process.Limits[h.Event].Max
	report := func(severity, message, fix string) {
		c.report.AddForHook(h, at, finding.BadTimeout, severity, message, fix)
	}
	switch inSeconds := shape.UnitOf(units) == time.Second; {
	case err != nil:
		report(finding.Warning, fmt.Sprintf("The timeout is %s, where %s expects a number of %s.", at.Kind(), title, survey.TimeoutUnitName(c.workspace.Editor)), "Write a number, without quotes.")
	case units == 0 && shape.WholeTimeout && inSeconds:
		report(finding.Warning, fmt.Sprintf("A timeout of 0 is not unlimited: %s takes it for 1 second.", title), "Give the hook the time that it needs.")
	case inSeconds && units <= 0:
		report(finding.Warning, fmt.Sprintf("The timeout is %s, where %s needs a positive number.", at.JSON(), title), "Give the hook the time that it needs.")
	case !inSeconds && units <= 600:
		severity := finding.Warning
		if units < 10 {
			severity = finding.Error // No shell starts so fast.
		}
		report(severity, fmt.Sprintf("%s counts timeouts in milliseconds, so it kills this hook after %s ms.", title, at.JSON()),
			fmt.Sprintf("For %g seconds, write %.0f.", max(units, 1), max(units, 1)*1000))
	case limit > 0 && seconds > limit.Seconds():
		report(finding.Warning, fmt.Sprintf("The timeout is %s, but %s stops a %s hook after %s.", at.JSON(), title, h.Event, limit),
			"Lower it, and do long work in the background.")
	case inSeconds && units >= 5000 && units == float64(int64(units/1000)*1000):
		report(finding.Warning, fmt.Sprintf("%s counts timeouts in seconds, not milliseconds, so it would wait %s for this hook.", title, h.Timeout()),
			fmt.Sprintf("For %.0f seconds, write that.", units/1000))
	}
}

func (c fieldChecker) checkAsync(h *survey.Hook) {
	process, title := c.workspace.Conduct.Process, c.workspace.Editor.Title
	if at := h.Field("async"); at.JSON() == "true" && slices.Contains(process.Synchronous, h.Event) {
		c.report.AddForHook(h, at, finding.NeverAsync, finding.Warning,
			fmt.Sprintf(`"async" has no effect on %s: %s always waits for these hooks.`, h.Event, title), `Remove "async".`)
	}
	if process.FailNeedsSync && h.FailsClosed() && (h.IsAsync() || slices.Contains(process.CannotFail, h.Event)) {
		c.report.AddForHook(h, h.Field(process.FailKey), finding.NeverRuns, finding.Error,
			fmt.Sprintf("%s skips this hook: it asks to block on failure, which neither an async hook nor one on %s can do.",
				title, strings.Join(process.CannotFail, ", ")), fmt.Sprintf("Remove %q.", process.FailKey))
	}
}

package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/matcher"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
)

// maxCompared bounds how many hooks with one command are compared. It is enough for any real file,
// and keeps a huge one quick.
const maxCompared = 50

// job is what a hook does, and on which event. Two hooks with one job may repeat each other.
type job struct {
	event, command, args, condition, env string
	countsForMachine                     bool
}

// willRun reports whether a hook runs a command, or will once it is trusted.
func willRun(h *survey.Hook) bool {
	return h.Type == survey.CommandType && (h.StoppedBy == "" || h.StoppedBy == finding.NeedsTrust) && strings.TrimSpace(h.Command) != ""
}

// reportRepeats finds the hooks that do, on some occasion, what an earlier one has done.
func reportRepeats(s *survey.Survey) {
	earlier := map[job][]*survey.Hook{}
	for _, h := range s.Hooks {
		if !willRun(h) {
			continue
		}
		key := jobOf(h)
		i := slices.IndexFunc(earlier[key], func(first *survey.Hook) bool { return !runsOnlyOne(first, h) && matchersOverlap(first, h) })
		if i >= 0 {
			reportRepeat(s.Report, h, earlier[key][i], "")
		} else if len(earlier[key]) < maxCompared {
			earlier[key] = append(earlier[key], h)
		}
	}
}

func jobOf(h *survey.Hook) job {
	if call, _ := command.Recognise(h.Command); call.Counting() != "" {
		// A machine-wide installation and a user's own are meant to stand side by side.
		return job{event: h.Event, command: call.Counting(), countsForMachine: h.Source.Scope == survey.SystemScope}
	}
	process := h.Workspace.Conduct.Process
	return job{
		event: h.Event, command: strings.TrimSpace(h.Launch().Command),
		args: h.Field(process.ArgsKey).JSON(), condition: h.Field(process.ConditionKey).JSON(), env: h.Field(process.EnvKey).JSON(),
	}
}

// runsOnlyOne reports whether the editor itself sees that two hooks are the same.
func runsOnlyOne(a, b *survey.Hook) bool {
	return a.Workspace.Conduct.Process.RunsOnce && a.Command == b.Command && a.Field("name").Text() == b.Field("name").Text()
}

func matchersOverlap(a, b *survey.Hook) bool {
	x, y := a.Matcher(), b.Matcher()
	return x.All || y.All || a.WrittenMatcher().Text() == b.WrittenMatcher().Text() ||
		slices.ContainsFunc(slices.Concat(a.ToolNames(), x.Names, y.Names), func(name string) bool {
			names := append([]string{name}, a.Workspace.Editor.Tools.Aliases[name]...)
			return x.Try(names...) == matcher.Match && y.Try(names...) == matcher.Match
		})
}

// reportRepeatsOfOtherEditor compares with the editor whose hooks this one runs too. x7's counting
// hooks are meant to be in both, and tell from the payload who has called.
func reportRepeatsOfOtherEditor(s *survey.Survey, borrowed []*survey.Hook) {
	otherHooks := map[job]*survey.Hook{}
	for _, h := range borrowed {
		key := portableJobOf(h)
		if call, _ := command.Recognise(h.Command); willRun(h) && call.Counting() == "" && key.event != "" {
			otherHooks[key] = cmp.Or(otherHooks[key], h)
		}
	}
	for _, h := range s.Hooks {
		if first := otherHooks[portableJobOf(h)]; first != nil && willRun(h) {
			reportRepeat(s.Report, h, first, fmt.Sprintf(", and %s runs %s's hooks too", s.Workspace.Editor.Title, first.Workspace.Editor.Title))
		}
	}
}

// portableJobOf returns a job that can be compared between editors.
func portableJobOf(h *survey.Hook) job {
	return job{event: string(h.Workspace.Editor.Events.PortableName(h.Event)), command: strings.TrimSpace(h.Command)}
}

func reportRepeat(report *survey.Report, h, first *survey.Hook, how string) {
	report.AddForHook(h, h.WrittenCommand(), finding.RunsTwice, finding.Warning,
		fmt.Sprintf("This hook runs twice: %s at %s:%d does the same%s.", first.ID, first.Source.Path, first.Source.Line(first.Handler), how),
		"Remove one of the two, or make the command safe to repeat.")
}

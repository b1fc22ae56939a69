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
	"github.com/x7-code-line/x7/schemas"
)

// live reports whether a hook runs a command, or will once it is trusted.
func live(h *survey.Hook) bool {
	return h.Type == survey.CommandType && (h.StoppedBy == "" || h.StoppedBy == finding.NeedsTrust) && strings.TrimSpace(h.Command) != ""
}

// checkRepeats finds the hooks that do, on some occasion, what an earlier one has done.
func (e *examiner) checkRepeats() {
	process, earlier := e.Conduct.Process, map[[2]string][]*survey.Hook{}
	for _, h := range e.Hooks {
		if !live(h) {
			continue
		}
		job := strings.Join([]string{strings.TrimSpace(e.Launch(h).Command), h.Field(process.ArgsKey).JSON(), h.Field(process.ConditionKey).JSON(), h.Field(process.EnvKey).JSON()}, "\x00")
		if call, ok := command.Recognise(h.Command); ok && call.Counting() != "" {
			job = call.Counting()
		}
		key := [2]string{h.Event, job}
		i := slices.IndexFunc(earlier[key], func(first *survey.Hook) bool {
			merged := process.RunsOnce && first.Command == h.Command && first.Field("name").Text() == h.Field("name").Text()
			return !merged && e.overlap(first, h)
		})
		if i >= 0 {
			e.reportRepeat(h, earlier[key][i], "")
		} else if len(earlier[key]) < 50 { // enough for any real file, and keeps a huge one quick
			earlier[key] = append(earlier[key], h)
		}
	}
	e.checkBorrowed()
}

func (e *examiner) overlap(a, b *survey.Hook) bool {
	x, y := e.Matcher(a), e.Matcher(b)
	return x.All || y.All || a.Matcher().Text() == b.Matcher().Text() ||
		slices.ContainsFunc(slices.Concat(e.ToolNames(a), x.Names, y.Names), func(name string) bool {
			names := append([]string{name}, e.Editor.Tools.Aliases[name]...)
			return x.Try(names...) == matcher.Match && y.Try(names...) == matcher.Match
		})
}

// checkBorrowed compares with the editor whose hooks this one runs too. x7's counting hooks are
// meant to be in both, and tell from the payload who has called.
func (e *examiner) checkBorrowed() {
	if e.Editor.Rules.AlsoRuns == "" || len(e.Hooks) == 0 {
		return
	}
	m := e.Machine
	m.Dir = e.Project
	lender, lent := survey.Take(m, schemas.EditorNamed(e.Editor.Rules.AlsoRuns)), map[[2]string]*survey.Hook{}
	key := func(s *survey.Survey, h *survey.Hook) [2]string {
		return [2]string{string(s.Editor.Events.PortableName(h.Event)), strings.TrimSpace(h.Command)}
	}
	for _, h := range lender.Hooks {
		if call, _ := command.Recognise(h.Command); live(h) && call.Counting() == "" && key(lender, h)[0] != "" {
			lent[key(lender, h)] = cmp.Or(lent[key(lender, h)], h)
		}
	}
	for _, h := range e.Hooks {
		if first := lent[key(e.Survey, h)]; first != nil && live(h) {
			e.reportRepeat(h, first, fmt.Sprintf(", and %s runs %s's hooks too", e.Editor.Title, lender.Editor.Title))
		}
	}
}

func (e *examiner) reportRepeat(h, first *survey.Hook, how string) {
	e.Report(h, h.Field("command"), finding.RunsTwice, finding.Warning,
		fmt.Sprintf("This hook runs twice: %s at %s:%d does the same%s.", first.ID, first.Source.Path, first.Source.Line(first.Handler), how),
		"Remove one of the two, or make the command safe to repeat.")
}

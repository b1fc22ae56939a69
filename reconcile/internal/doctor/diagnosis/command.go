package diagnosis

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/finding"
	"github.com/x7-code-line/x7/reconcile/internal/doctor/survey"
	"github.com/x7-code-line/x7/schemas"
)

func (e *examiner) checkCommand(h *survey.Hook) {
	at, launch := h.Field("command"), e.Launch(h)
	if strings.TrimSpace(h.Command) == "" {
		e.Report(h, at, finding.EmptyCommand, finding.Error, "The command is empty, so the hook does nothing.", "Write a command, or remove the handler.")
		return
	}
	calls := e.callsOf(h, launch)
	for _, c := range calls {
		if flaw := e.checkCall(launch.Machine, c); flaw.code != "" {
			severity, effect := finding.Error, ""
			if c.guarded || flaw.code == finding.InteractivePath {
				severity = finding.Warning
			} else if exchange, _ := e.Exchange(h); e.Conduct.Process.AnyStatus && exchange.Blocked != "" {
				effect = fmt.Sprintf(" %s takes the shell's complaint for a refusal, so this blocks every %s.", e.Editor.Title, h.Event)
			}
			if flaw.code == finding.Launcher {
				h.Stop(flaw.code) // its fallback does nothing
			}
			e.Report(h, at, flaw.code, severity, flaw.cause+"."+effect, flaw.fix)
			break
		}
	}
	e.checkRelative(h, calls)
}

// callsOf returns what a hook is sure to start, and reports what its shell would trip over.
func (e *examiner) callsOf(h *survey.Hook, launch survey.Launch) []call {
	at := h.Field("command")
	if launch.Direct || launch.Shell != schemas.POSIX {
		texts := append([]string{launch.Command}, launch.Args...)
		if !launch.Direct {
			// Of PowerShell and cmd, only a command of bare words that starts with a file's name is judged.
			if texts = strings.Fields(launch.Command); strings.ContainsAny(launch.Command, "$%&|;(){}'\"`") || filepath.Ext(texts[0]) == "" {
				return nil
			}
		}
		c := call{dir: launch.Machine.Dir}
		for _, text := range texts {
			c.words = append(c.words, word{written: text, value: text, known: !strings.Contains(text, "${")})
		}
		return slices.DeleteFunc([]call{c}, func(c call) bool { return !c.words[0].known })
	}
	calls, variables, err := readCalls(launch.Machine, launch.Command)
	if shell := filepath.Base(launch.POSIXShell); err != nil && slices.Contains([]string{"sh", "bash", "dash"}, shell) {
		e.Report(h, at, finding.BadSyntax, finding.Warning, fmt.Sprintf("The command does not look valid to %s: %v.", shell, err),
			"Correct its quoting, or move it into a script.")
	}
	for _, name := range variables {
		if slices.Contains(editorVariables(), name) && launch.Machine.Getenv(name) == "" {
			e.Report(h, at, finding.Variable, finding.Warning, fmt.Sprintf("The command uses $%s, which %s does not set.", name, e.Editor.Title),
				"Use "+e.projectWord()+".")
			break
		}
	}
	for _, text := range singleQuoted(h.Command) {
		if e.Editor.Rules.ExpandsVariables && survey.ExpandVariables(text, e.Machine) != text {
			e.Report(h, at, finding.Variable, finding.Warning,
				fmt.Sprintf("%s replaces the variables in '%.80s' itself, in spite of the single quotes.", e.Editor.Title, text), "Move the command into a script.")
			break
		}
	}
	return calls
}

// editorVariables lists the variables that some editor sets for its hooks.
var editorVariables = sync.OnceValue(func() (names []string) {
	for _, editor := range schemas.Editors() {
		names = append(names, editor.Conduct().Process.Variables...)
	}
	return names
})

// projectWord returns how a command names the project's folder.
func (e *examiner) projectWord() string {
	if names := e.Conduct.Process.Variables; len(names) > 0 {
		return `"${` + names[0] + `}"`
	}
	return `"$(git rev-parse --show-toplevel)"`
}

// checkRelative warns of a path into the editor's own folder, where hooks do not always start beside it.
func (e *examiner) checkRelative(h *survey.Hook, calls []call) {
	inUserDir := e.Conduct.Process.UserDirIsCwd && h.Source.Scope == survey.User
	if !e.Conduct.Process.Wanders && !inUserDir && h.Source.Scope != survey.User {
		return
	}
	if _, isX7 := command.Recognise(h.Command); isX7 {
		return // x7 run looks for its script in the folders above
	}
	for _, c := range calls {
		for _, w := range c.words {
			if strings.HasPrefix(strings.TrimPrefix(filepath.ToSlash(w.value), "./"), e.Editor.Files.Dir+"/") && !c.moved {
				start := e.projectWord()
				if h.Source.Scope == survey.User {
					start = `"$HOME"`
				}
				e.Report(h, h.Field("command"), finding.RelativePath, finding.Warning,
					fmt.Sprintf("The path %.200s is relative, and %s does not always start a hook in the folder that holds %s.", w.written, e.Editor.Title, e.Editor.Files.Dir),
					"Start the path with "+start+".")
				return
			}
		}
	}
}

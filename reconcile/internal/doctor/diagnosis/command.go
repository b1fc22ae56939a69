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

// commandChecker judges whether a hook's command can start.
type commandChecker struct {
	workspace *survey.Workspace
	report    *survey.Report
	// reportedOffPath holds the programs that have been reported as being only on an interactive shell's PATH.
	reportedOffPath map[string]bool
}

func (c commandChecker) check(h *survey.Hook) {
	if strings.TrimSpace(h.Command) == "" {
		c.report.AddForHook(h, h.WrittenCommand(), finding.EmptyCommand, finding.Error,
			"The command is empty, so the hook does nothing.", "Write a command, or remove the handler.")
		return
	}
	launch := h.Launch()
	var calls []programCall
	if launch.Direct || launch.Shell != schemas.POSIX {
		calls = callsWithoutPOSIXShell(launch)
	} else {
		calls = c.checkPOSIXCommand(h, launch)
	}
	for _, call := range calls {
		found, name := checkCall(launch.Machine, call), call.words[0].value
		isOffPath := found.code == finding.InteractivePath
		if found.code == "" || (isOffPath && c.reportedOffPath[name]) {
			continue
		}
		if isOffPath {
			c.reportedOffPath[name] = true
		}
		c.reportObstacle(h, call, found)
		if found.code == finding.CannotStart {
			return // Where the hook starts is beside the point for a program that cannot start anywhere.
		}
		break
	}
	c.checkRelativePaths(h, calls)
}

func (c commandChecker) reportObstacle(h *survey.Hook, call programCall, found obstacle) {
	severity, effect := finding.Error, ""
	if call.hasFallback || found.code == finding.InteractivePath {
		severity = finding.Warning
	} else if h.Exchange().AnyStatusBlocks || (c.workspace.Conduct.Process.AnyStatus && h.Exchange().Blocked != "") {
		effect = fmt.Sprintf(" %s takes the shell's complaint for a refusal, so this blocks every %s.", c.workspace.Editor.Title, h.Event)
	}
	if found.code == finding.Launcher {
		h.Stop(found.code) // The command's fallback does nothing useful.
	}
	c.report.AddForHook(h, h.WrittenCommand(), found.code, severity, found.cause+"."+effect, found.fix)
}

// callsWithoutPOSIXShell returns the program that a hook starts directly, or through PowerShell or cmd.
// For those shells it judges only a command of bare words that starts with a file's name.
func callsWithoutPOSIXShell(launch survey.Launch) []programCall {
	texts := append([]string{launch.Command}, launch.Args...)
	if !launch.Direct {
		texts = strings.Fields(launch.Command)
		if len(texts) == 0 || strings.ContainsAny(launch.Command, "$%&|;(){}'\"`") || filepath.Ext(texts[0]) == "" {
			return nil
		}
	}
	call := programCall{dir: launch.Machine.Dir}
	for _, text := range texts {
		call.words = append(call.words, word{written: text, value: text, known: !strings.Contains(text, "${")})
	}
	if !call.words[0].known {
		return nil
	}
	return []programCall{call}
}

// checkPOSIXCommand reports what the shell would trip over, and returns what the hook is sure to start.
func (c commandChecker) checkPOSIXCommand(h *survey.Hook, launch survey.Launch) []programCall {
	at := h.WrittenCommand()
	calls, variables, err := readCalls(launch.Machine, command.Unwrap(launch.Command))
	if shell := filepath.Base(launch.POSIXShell); err != nil && slices.Contains([]string{"sh", "bash", "dash"}, shell) {
		c.report.AddForHook(h, at, finding.BadSyntax, finding.Warning, fmt.Sprintf("The command does not look valid to %s: %v.", shell, err),
			"Correct its quoting, or move it into a script.")
	}
	for _, name := range variables {
		if slices.Contains(editorVariables(), name) && launch.Machine.Getenv(name) == "" {
			c.report.AddForHook(h, at, finding.Variable, finding.Warning, fmt.Sprintf("The command uses $%s, which %s does not set.", name, c.workspace.Editor.Title),
				"Use "+c.projectWord()+".")
			break
		}
	}
	for _, text := range singleQuoted(h.Command) {
		if c.workspace.Editor.Rules.ExpandsVariables && survey.ExpandVariables(text, c.workspace.Machine) != text {
			c.report.AddForHook(h, at, finding.Variable, finding.Warning,
				fmt.Sprintf("%s replaces the variables in '%.80s' itself, in spite of the single quotes.", c.workspace.Editor.Title, text), "Move the command into a script.")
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
func (c commandChecker) projectWord() string {
	if names := c.workspace.Conduct.Process.Variables; len(names) > 0 {
		return `"${` + names[0] + `}"`
	}
	return `"$(git rev-parse --show-toplevel)"`
}

// checkRelativePaths warns of a program or a script that is found from the working folder, where that varies.
func (c commandChecker) checkRelativePaths(h *survey.Hook, calls []programCall) {
	editor, servesOneProject := c.workspace.Editor, h.Source.Folder != ""
	if servesOneProject && !c.workspace.Conduct.Process.Wanders {
		return
	}
	if _, isX7 := command.Recognise(h.Command); isX7 {
		return // `x7 run` looks for its script in the folders above.
	}
	start := `"$HOME"`
	if servesOneProject {
		start = c.projectWord()
	}
	for _, call := range calls {
		path, found := pathIntoEditorDir(editor, call)
		if !found && !h.StartsBesideItsFile() {
			path, found = relativeProgram(call)
		}
		if found && !call.hasFixedDir {
			c.report.AddForHook(h, h.WrittenCommand(), finding.RelativePath, finding.Warning,
				fmt.Sprintf("The path %.200s is relative, so the hook breaks when %s starts it in another folder.", path.written, editor.Title),
				"Start the path with "+start+".")
			return
		}
	}
}

// pathIntoEditorDir returns the first word of a call that leads into a folder such as .codex from the working folder.
func pathIntoEditorDir(editor *schemas.Editor, call programCall) (path word, found bool) {
	for _, w := range call.words {
		if strings.HasPrefix(strings.TrimPrefix(filepath.ToSlash(w.value), "./"), editor.Files.Dir+"/") {
			return w, true
		}
	}
	return word{}, false
}

// relativeProgram returns a call's program, or its interpreter's script, if a relative path names it.
func relativeProgram(call programCall) (path word, found bool) {
	isRelative := func(w word) bool { return w.known && !command.IsLocalPath(w.value) }
	if name := call.words[0]; isRelative(name) && strings.Contains(filepath.ToSlash(name.value), "/") {
		return name, true
	}
	script, hasScript := scriptOf(call.words)
	return script, hasScript && isRelative(script)
}

package survey

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/reconcile/internal/conform"
	"github.com/x7-code-line/x7/reconcile/internal/jsonedit"
	"github.com/x7-code-line/x7/schemas"
)

// Launch is how an editor starts a command hook.
type Launch struct {
	Machine schemas.Machine // Machine has the hook's working folder and environment.
	Command string          // Command is the text after the editor's own replacements.
	// Direct is set if Command is a program, to be run with Args and no shell.
	Direct bool
	Args   []string
	Shell  schemas.Shell
	// POSIXShell names the program that reads a POSIX command.
	POSIXShell string
}

// Launch returns how the editor would start the hook.
func (h *Hook) Launch() Launch {
	w := h.Workspace
	launch := Launch{Machine: machineFor(h), Command: replacePlaceholders(h)}
	launch.Shell, launch.POSIXShell = shellFor(h, launch.Machine)
	if w.Editor.Rules.ExpandsVariables {
		launch.Command = pasteVariables(w, launch.Shell, launch.Command)
	}
	if args := h.Field(w.Conduct.Process.ArgsKey); args.Kind() == jsonedit.List {
		var pairs []string
		for _, name := range w.Conduct.Process.Variables {
			pairs = append(pairs, "${"+name+"}", w.Project)
		}
		variables := strings.NewReplacer(pairs...)
		launch.Direct = true
		launch.Command = variables.Replace(launch.Command)
		for _, arg := range args.Children() {
			launch.Args = append(launch.Args, variables.Replace(arg.Text()))
		}
	}
	return launch
}

// machineFor returns the working folder and the environment that the editor gives a hook.
func machineFor(h *Hook) schemas.Machine {
	w := h.Workspace
	process, m := w.Conduct.Process, w.Machine
	m.Dir = w.Project
	if h.StartsBesideItsFile() {
		m.Dir = filepath.Dir(h.Source.Path)
	}
	m.Env = append(slices.Clone(m.Env), "PWD="+m.Dir)
	for _, name := range process.Variables {
		m.Env = append(m.Env, name+"="+w.Project)
	}
	for _, variable := range h.Field(process.EnvKey).Children() {
		m.Env = append(m.Env, variable.Key()+"="+conform.Word(variable))
	}
	return m
}

// shellFor returns the language of a hook's command, and the program that would read a POSIX one.
func shellFor(h *Hook, m schemas.Machine) (shell schemas.Shell, posixShell string) {
	process := h.Workspace.Conduct.Process
	shell, posixShell = schemas.POSIX, process.Shell
	if variable, isVariable := strings.CutPrefix(process.Shell, "$"); isVariable {
		posixShell = cmp.Or(m.Getenv(variable), "/bin/sh")
	}
	if m.OS == "windows" {
		shell, posixShell = h.Workspace.Editor.Shape.WindowsShell, "bash"
	}
	switch h.Field(process.ShellKey).Text() {
	case "powershell":
		shell = schemas.PowerShell
	case "bash":
		shell = schemas.POSIX
	}
	return shell, posixShell
}

func replacePlaceholders(h *Hook) string {
	w := h.Workspace
	process, m := w.Conduct.Process, w.Machine
	values := strings.NewReplacer("$CWD", w.Project, "$HOME", m.Home, "$PLUGIN", h.PluginDir(), "$SEP", string(filepath.Separator),
		"$DATA", filepath.Join(w.Editor.UserDir(m), "plugins", "data", h.PluginID()))
	var pairs []string
	for placeholder, value := range process.Replaces {
		pairs = append(pairs, placeholder, values.Replace(value))
	}
	if process.ReplacesEnv != "" {
		for _, after := range strings.Split(h.Command, process.ReplacesEnv)[1:] {
			name, _, _ := strings.Cut(after, "}")
			pairs = append(pairs, process.ReplacesEnv+name+"}", m.Getenv(name))
		}
	}
	return strings.NewReplacer(pairs...).Replace(h.Command)
}

// pasteVariables does what an editor does that expands variables itself. It pastes in the user's
// variables first, and then its own, which it quotes only if it sees the need.
func pasteVariables(w *Workspace, shell schemas.Shell, text string) string {
	project := w.Project
	if shell != schemas.POSIX || strings.ContainsAny(project, " \t'\"") {
		project = command.Quote(shell, project)
	}
	text = ExpandVariables(text, w.Machine)
	for _, name := range w.Conduct.Process.Variables {
		text = strings.ReplaceAll(text, "$"+name, project)
	}
	return text
}

// ExpandVariables pastes in the variables that are set, with no regard for quotes, as an editor
// does that expands them while it reads its settings.
func ExpandVariables(text string, m schemas.Machine) string {
	reference := regexp.MustCompile(`\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}`)
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		parts := reference.FindStringSubmatch(written)
		name, fallback := parts[1]+parts[2], parts[3]
		return cmp.Or(m.Getenv(name), fallback, written)
	})
}

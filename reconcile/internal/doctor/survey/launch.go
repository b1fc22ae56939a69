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
	Machine schemas.Machine // with the hook's working folder and environment
	Command string          // after the editor's own replacements
	// Direct is set if Command is a program, to be run with Args and no shell.
	Direct bool
	Args   []string
	Shell  schemas.Shell
	// POSIXShell names the program that reads a POSIX command.
	POSIXShell string
}

// Launch returns how the editor would start a hook.
func (s *Survey) Launch(h *Hook) Launch {
	process, m := s.Conduct.Process, s.Machine
	m.Dir, m.Env = s.Project, slices.Clone(m.Env)
	if process.UserDirIsCwd && h.Source.Scope == User {
		m.Dir = filepath.Dir(h.Source.Path)
	}
	m.Env = append(m.Env, "PWD="+m.Dir)
	var variables []string
	for _, name := range process.Variables {
		m.Env, variables = append(m.Env, name+"="+s.Project), append(variables, "${"+name+"}", s.Project)
	}
	for _, variable := range h.Field(process.EnvKey).Children() {
		m.Env = append(m.Env, variable.Key()+"="+conform.Word(variable))
	}
	launch := Launch{Machine: m, Command: s.replacePlaceholders(h), POSIXShell: process.Shell}
	if name, ok := strings.CutPrefix(process.Shell, "$"); ok {
		launch.POSIXShell = cmp.Or(m.Getenv(name), "/bin/sh")
	}
	if m.OS == "windows" {
		launch.Shell, launch.POSIXShell = s.Editor.Shape.WindowsShell, "bash"
	}
	switch h.Field(process.ShellKey).Text() {
	case "powershell":
		launch.Shell = schemas.PowerShell
	case "bash":
		launch.Shell = schemas.POSIX
	}
	if s.Editor.Rules.ExpandsVariables {
		// Its own variables come later, as words that it has quoted if it saw the need.
		word := s.Project
		if launch.Shell != schemas.POSIX || strings.ContainsAny(word, " \t'\"") {
			word = command.Quote(launch.Shell, word)
		}
		launch.Command = ExpandVariables(launch.Command, s.Machine)
		for _, name := range process.Variables {
			launch.Command = strings.ReplaceAll(launch.Command, "$"+name, word)
		}
	}
	if args := h.Field(process.ArgsKey); args.Kind() == jsonedit.List {
		fill := strings.NewReplacer(variables...).Replace
		launch.Direct, launch.Command = true, fill(launch.Command)
		for _, arg := range args.Children() {
			launch.Args = append(launch.Args, fill(arg.Text()))
		}
	}
	return launch
}

func (s *Survey) replacePlaceholders(h *Hook) string {
	process, m := s.Conduct.Process, s.Machine
	values := strings.NewReplacer("$CWD", s.Project, "$HOME", m.Home, "$PLUGIN", h.PluginDir(), "$SEP", string(filepath.Separator),
		"$DATA", filepath.Join(s.Editor.UserDir(m), "plugins", "data", h.Source.Plugin+s.Conduct.Switch.PluginSuffix))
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

// ExpandVariables pastes in the variables that are set, with no regard for quotes, as an editor
// does that expands them while it reads its settings.
func ExpandVariables(text string, m schemas.Machine) string {
	reference := regexp.MustCompile(`\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}`)
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		names := reference.FindStringSubmatch(found)
		return cmp.Or(m.Getenv(names[1]+names[2]), names[3], found)
	})
}

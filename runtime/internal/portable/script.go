package portable

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/dispatch"
	"github.com/x7-code-line/x7/runtime/internal/payload"
	"github.com/x7-code-line/x7/schemas"
)

// runScript runs the hook's command for one view. Nothing from the payload becomes part of the command.
func runScript(ctx context.Context, c Call, event payload.Translated, folders folders, view payload.View) (verdict, error) {
	argv, err := arguments(c, folders)
	if err != nil {
		return verdict{}, err
	}
	env := append(slices.Clone(c.Machine.Env),
		"PWD="+folders.project, "CLAUDE_PROJECT_DIR="+folders.project, "X7_CONFIG_DIR="+folders.config,
		"X7_EDITOR="+event.Editor.Name, "X7_FILE="+view.File)
	output, err := dispatch.Process{Argv: argv, Dir: folders.project, Env: env, Input: event.Payload(view), EndChildren: true}.Run(ctx)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	stdout := strings.TrimSpace(string(dispatch.AsUTF8(output.Stdout)))
	stderr := strings.TrimSpace(string(dispatch.AsUTF8(output.Stderr)))
	if stderr != "" {
		fmt.Fprintln(c.Stderr, stderr)
	}
	if err != nil {
		return verdict{}, err
	}
	if cause := whyNotStarted(c, folders, output.Status, stderr); cause != nil {
		return verdict{}, cause
	}
	return readAnswer(c.Hook.Event, c.Hook.Name, output.Status, stdout, stderr)
}

// arguments returns the shell that runs the hook's command on this OS, followed by its arguments.
func arguments(c Call, folders folders) ([]string, error) {
	hook, m := c.Hook, c.Machine
	command := overrideOn(m.OS, hook)
	switch {
	case hook.Script != "":
		stem := filepath.FromSlash(strings.ReplaceAll(hook.Script, `\`, "/"))
		if rest, inHome := strings.CutPrefix(stem, "~"+string(filepath.Separator)); inHome {
			stem = filepath.Join(m.Home, rest)
		} else if !filepath.IsAbs(stem) {
			stem = filepath.Join(folders.config, stem)
		}
		return dispatch.ScriptArgv(m, stem, c.Stderr)
	case command != "" && m.OS == "windows":
		return dispatch.PowerShellArgv(m, anchorInPowerShell(command))
	case command == "":
		command = hook.Run
	}
	return dispatch.CommandArgv(m, anchor(command))
}

// overrideOn returns the command that replaces a hook's Run on an OS, or "".
func overrideOn(system string, hook schemas.PortableHook) string {
	return map[string]string{"windows": hook.Windows, "darwin": hook.Darwin, "linux": hook.Linux}[system]
}

// relativeProgram returns the first word of a command, without quotes, and whether it starts with ./ or ../.
func relativeProgram(command string) (program string, relative bool) {
	command = strings.TrimSpace(command)
	end := " \t\n;|&<>"
	if strings.IndexAny(command, `"'`) == 0 {
		end, command = command[:1], command[1:]
	}
	if i := strings.IndexAny(command, end); i >= 0 {
		command = command[:i]
	}
	slashed := strings.ReplaceAll(command, `\`, "/")
	return command, strings.HasPrefix(slashed, "./") || strings.HasPrefix(slashed, "../")
}

// anchor makes a command that starts with ./ or ../ start at the folder of the file that declares it.
func anchor(command string) string {
	if _, relative := relativeProgram(command); !relative {
		return command
	}
	return `"$X7_CONFIG_DIR"/` + strings.TrimPrefix(strings.TrimSpace(command), "./")
}

func anchorInPowerShell(command string) string {
	program, relative := relativeProgram(command)
	if !relative {
		return command
	}
	_, rest, _ := strings.Cut(command, program)
	return "& (Join-Path $env:X7_CONFIG_DIR '" + strings.ReplaceAll(program, "'", "''") + "')" + strings.TrimLeft(rest, `"'`)
}

// whyNotStarted returns an error if the status means that the script never ran. Python, sh and uv exit
// with 2 when their script is missing, which must not be taken for a denial.
func whyNotStarted(c Call, folders folders, status int, stderr string) error {
	switch {
	case status == 127:
		return errors.New("a program that it names is missing (status 127)")
	case status == 126:
		return errors.New("a program that it names is not executable (status 126)")
	case status != blockingStatus || !strings.Contains(stderr, "No such file"):
		return nil
	}
	variables := map[string]string{"CLAUDE_PROJECT_DIR": folders.project, "X7_CONFIG_DIR": folders.config, "HOME": c.Machine.Home}
	// Only the last step of a command gives it its status.
	lastStep := strings.TrimSpace(c.Hook.Run)
	lastStep = lastStep[strings.LastIndexAny(strings.ReplaceAll(lastStep, ">&", ">>"), ";|&\n")+1:]
	for _, word := range strings.Fields(strings.NewReplacer(`"`, "", `'`, "", " ~/", " $HOME/").Replace(lastStep)) {
		path := os.Expand(word, func(name string) string { return variables[name] })
		if filepath.Ext(path) == "" && !strings.Contains(path, "/") {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(folders.project, path)
		}
		if strings.Contains(stderr, filepath.Base(path)) && !exists(path) && !exists(filepath.Join(folders.config, word)) {
			return fmt.Errorf("%s is missing", path)
		}
	}
	return nil
}

package dispatch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// shell is an interpreter. A settings file only ever picks one of these; it never names a program.
type shell string

const (
	bash       shell = "bash"
	pwsh       shell = "pwsh"
	powershell shell = "powershell"
)

const (
	localEnv    = ".cursor/local-env.json"
	maxLocalEnv = 1 << 20
)

func (s shell) extension() string {
	if s == bash {
		return ".sh"
	}
	return ".ps1"
}

// hasScriptExtension reports whether a script's name already says which of the pair it is.
func hasScriptExtension(script string) bool {
	extension := strings.ToLower(filepath.Ext(script))
	return extension == bash.extension() || extension == pwsh.extension()
}

// choose returns the file to run for stem, and its shell.
func choose(m schemas.Machine, stem string) (string, shell, error) {
	sh, err := preferredShell(m, filepath.Dir(stem))
	if err != nil {
		return "", "", err
	}
	switch extension := strings.ToLower(filepath.Ext(stem)); {
	case extension == sh.extension():
		return stem, sh, nil
	case extension == bash.extension():
		return stem, bash, nil
	case extension == pwsh.extension():
		return stem, pwsh, nil
	}
	script := stem + sh.extension()
	if !isFile(script) {
		return "", "", fmt.Errorf("%s is missing: write it, or set \"shell\" in %s to run its twin", script, localEnv)
	}
	return script, sh, nil
}

// preferredShell returns the shell that the nearest local-env.json above a script names, or else the OS's.
func preferredShell(m schemas.Machine, scriptDir string) (shell, error) {
	name, file := "", ""
	// Links are not followed: a hooks folder that several projects share obeys each one's own file.
	for _, dir := range foldersUpTo(scriptDir, "") {
		file = filepath.Join(dir, filepath.FromSlash(localEnv))
		if isFile(file) {
			var err error
			name, err = readShell(file)
			if err != nil {
				return "", fmt.Errorf("%s: %w: it should look like {\"shell\": \"bash\"}", file, err)
			}
			break
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	// People paste $SHELL here, so a path or an .exe stands for its name.
	switch strings.TrimSuffix(path.Base(strings.ToLower(strings.ReplaceAll(name, `\`, "/"))), ".exe") {
	case "bash", "zsh", "sh":
		return bash, nil
	case "pwsh":
		return pwsh, nil
	case "powershell":
		return powershell, nil
	}
	switch {
	case name != "":
		return "", fmt.Errorf("%s: unknown shell %.60q: use bash, zsh, sh, pwsh or powershell", file, name)
	case m.OS == "windows":
		return powershell, nil
	}
	return bash, nil
}

func readShell(file string) (string, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > maxLocalEnv {
		return "", fmt.Errorf("over %d MiB", maxLocalEnv>>20)
	}
	data, err := os.ReadFile(file)
	data = bytes.TrimSpace(AsUTF8(data))
	if err != nil || len(data) == 0 {
		return "", err
	}
	var settings struct {
		Shell string `json:"shell"`
	}
	err = json.Unmarshal(data, &settings)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("found a JSON %s", wrong.Value)
	}
	return strings.TrimSpace(settings.Shell), err
}

// command returns the program and arguments that run a script.
func (s shell) command(m schemas.Machine, script string) ([]string, error) {
	program, found := s.find(m)
	switch {
	case !found:
		return nil, fmt.Errorf("%s is not on PATH: install it, or set \"shell\" in %s", s, localEnv)
	case s == bash:
		return []string{program, filepath.ToSlash(script)}, nil // Git Bash drops backslashes.
	}
	return []string{program, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File", script}, nil
}

// CommandArgv returns the arguments that run a command as Claude Code would: in /bin/sh, or in Git Bash on Windows.
func CommandArgv(m schemas.Machine, command string) ([]string, error) {
	if m.OS != "windows" {
		return []string{"/bin/sh", "-c", command}, nil
	}
	program, found := bash.find(m)
	if !found {
		return nil, errors.New("there is no Git Bash: install Git for Windows, or give the hook a `windows:` command")
	}
	return []string{program, "-c", command}, nil
}

// PowerShellArgv returns the arguments that run a command in PowerShell, and keep its exit status.
func PowerShellArgv(m schemas.Machine, command string) ([]string, error) {
	program, found := powershell.find(m)
	if !found {
		return nil, errors.New("PowerShell is not on PATH")
	}
	// Left to itself, PowerShell turns every failure into status 1.
	const keepStatus = "\nif (!$?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"
	return []string{program, "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", command + keepStatus}, nil
}

func (s shell) find(m schemas.Machine) (program string, found bool) {
	for _, program := range s.programs(m) {
		// A relative entry of PATH would let the working folder supply the shell.
		info, err := os.Stat(program)
		if err == nil && filepath.IsAbs(program) && !info.IsDir() && (m.OS == "windows" || info.Mode()&0o111 != 0) {
			return program, true
		}
	}
	return "", false
}

// programs lists where the shell may be, best first. An editor started from the desktop has a short PATH.
func (s shell) programs(m schemas.Machine) []string {
	names := map[shell][]shell{bash: {bash}, pwsh: {pwsh, powershell}, powershell: {powershell, pwsh}}[s]
	dirs := append(strings.Split(m.Getenv("PATH"), ":"), "/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
	suffix := ""
	if m.OS == "windows" {
		// Git's bash comes first, since the one on PATH is often WSL's, which cannot see these paths.
		dirs = []string{filepath.Join(m.Getenv("ProgramFiles"), "Git", "bin")}
		for dir := range strings.SplitSeq(m.Getenv("PATH"), ";") {
			dirs = append(dirs, strings.Trim(dir, `"`))
		}
		dirs = append(dirs, filepath.Join(m.Getenv("SystemRoot"), "System32", "WindowsPowerShell", "v1.0"))
		suffix = ".exe"
	}
	var programs []string
	for _, name := range names {
		for _, dir := range dirs {
			programs = append(programs, filepath.Join(dir, string(name)+suffix))
		}
	}
	return programs
}

//go:build unix

package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

// launch is how an editor hands a command to a real shell.
type launch struct {
	program string
	shell   schemas.Shell
	flags   []string
	wrapper string // COMMAND stands for the hook's
}

const payload = "the payload"

func launches() map[string]launch {
	powerShell := []string{"-NoProfile", "-NonInteractive", "-Command"}
	return map[string]launch{
		"sh":   {"sh", schemas.POSIX, []string{"-c"}, "COMMAND"},
		"bash": {"bash", schemas.POSIX, []string{"-c"}, "COMMAND"},
		"PowerShell with a check after it": {
			"pwsh", schemas.PowerShell, powerShell, "COMMAND; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }",
		},
		"PowerShell with a pipe before it": {"pwsh", schemas.PowerShell, powerShell, "'" + payload + "' | & { $input | COMMAND }"},
	}
}

// run returns what a command prints under a bare PATH. The command must exit 0.
func (l launch) run(t *testing.T, home, command string) string {
	t.Helper()
	program, err := exec.LookPath(l.program)
	if err != nil && os.Getenv("X7_TEST_REQUIRE_TOOLS") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%s is not installed", l.program)
	}
	cmd := exec.Command(program, append(l.flags, strings.Replace(l.wrapper, "COMMAND", command, 1))...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}
	if strings.HasPrefix(l.wrapper, "COMMAND") {
		cmd.Stdin = strings.NewReader(payload + "\n")
	}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return string(out)
}

// install puts a stand-in for x7 at a path. Writing it from a child keeps this process from holding
// it open while another test forks, which would make it unrunnable for a moment.
func install(t *testing.T, path, body string) {
	t.Helper()
	write := exec.Command("sh", "-c", `mkdir -p "${1%/*}" && cat >"$1" && chmod +x "$1"`, "sh", path)
	write.Stdin = strings.NewReader("#!/bin/sh\n" + body + "\n")
	if out, err := write.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func TestPathsAndNamesStayText(t *testing.T) {
	const echo = `read -r line; printf '%s\n' "$line" "$@"`
	odd := strings.Join(awkward, " ")
	for name, l := range launches() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := filepath.Join(t.TempDir(), odd)
			install(t, filepath.Join(home, ".x7/bin/x7"), echo)
			for command, want := range map[string][]string{
				Call(l.shell, home+"/.x7/bin/x7", awkward...): awkward,
				Run(l.shell, "", "~/"+odd):                    {"run", home + "/" + odd},
			} {
				if got, want := l.run(t, home, command), payload+"\n"+strings.Join(want, "\n")+"\n"; got != want {
					t.Errorf("%s\ngot  %q\nwant %q", command, got, want)
				}
			}
		})
	}
}

func TestAMissingOrFailingX7BlocksNothing(t *testing.T) {
	for name, l := range launches() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			install(t, filepath.Join(home, "panics"), "echo panic >&2; exit 2")
			for _, binary := range []string{"", "x7-not-installed", "~/panics"} {
				if got := l.run(t, home, Call(l.shell, binary, Stop)); got != "{}\n" {
					t.Errorf("binary %q: got %q, want {}", binary, got)
				}
			}
		})
	}
}

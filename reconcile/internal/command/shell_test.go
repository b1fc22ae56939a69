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

// forms returns the forms that do their work in this shell, and those that it must only put up with.
func (l launch) forms() (own, foreign []Form) {
	switch {
	case l.shell == schemas.PowerShell:
		return []Form{powerShell, sharedPowerShell}, []Form{sharedPOSIX}
	case strings.Contains(l.wrapper, "<<"):
		return []Form{sharedPOSIX}, []Form{sharedPowerShell}
	}
	return []Form{posix, sharedPOSIX}, []Form{sharedPowerShell, windowsCmd}
}

func launches() map[string]launch {
	const hereDocument = "COMMAND <<'CURSOR_HOOK_EOF'\n" + payload + "\nCURSOR_HOOK_EOF"
	flags := []string{"-NoProfile", "-NonInteractive", "-Command"}
	return map[string]launch{
		"sh":                        {"sh", schemas.POSIX, []string{"-c"}, "COMMAND"},
		"bash":                      {"bash", schemas.POSIX, []string{"-c"}, "COMMAND"},
		"sh with a here-document":   {"sh", schemas.POSIX, []string{"-c"}, hereDocument},
		"bash with a here-document": {"bash", schemas.POSIX, []string{"-c"}, hereDocument},
		"PowerShell with a check after it": {
			"pwsh", schemas.PowerShell, flags, "COMMAND; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }",
		},
		"PowerShell with a pipe before it": {"pwsh", schemas.PowerShell, flags, "'" + payload + "' | & { $input | COMMAND }"},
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
	if !strings.Contains(l.wrapper, payload) {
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
			own, _ := l.forms()
			for _, form := range own {
				script := home + "/" + odd
				if form == sharedPowerShell {
					script = "~/" + odd
				}
				for command, want := range map[string][]string{
					form.Call(home+"/.x7/bin/x7", awkward...): awkward,
					form.Run("", "~/"+odd):                    {"run", script},
				} {
					if got, want := l.run(t, home, command), payload+"\n"+strings.Join(want, "\n")+"\n"; got != want {
						t.Errorf("%s\ngot  %q\nwant %q", command, got, want)
					}
				}
			}
		})
	}
}

// Cursor's desktop app uses the user's own shell. No tool list requires these two, so the test may skip.
func TestTheSharedFormRunsInOtherLoginShells(t *testing.T) {
	for _, shell := range []string{"zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skipf("%s is not installed", shell)
			}
			l, home := launch{shell, schemas.POSIX, []string{"-c"}, "COMMAND"}, t.TempDir()
			install(t, filepath.Join(home, ".x7/bin/x7"), "cat")
			if got := l.run(t, home, sharedPOSIX.Call("", Stop)); got != payload+"\n" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestAMissingOrFailingX7GivesTheFallbackReply(t *testing.T) {
	for name, l := range launches() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			install(t, filepath.Join(home, "panics"), "echo panic >&2; exit 2")
			own, _ := l.forms()
			for _, form := range own {
				for command, want := range map[string]string{form.Call("~/panics", Stop): "{}", form.CallOr("", denial, Stop): denial} {
					if got := l.run(t, home, command); got != want+"\n" {
						t.Errorf("%s: got %q, want %s", command, got, want)
					}
				}
			}
		})
	}
}

// A teammate's shell gets the command too. It must exit 0, print no objection, and run none of the arguments.
func TestACommandForAnotherSystemBlocksNothing(t *testing.T) {
	for name, l := range launches() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := t.TempDir()
			install(t, filepath.Join(home, "panics"), "echo panic >&2; exit 2")
			_, foreign := l.forms()
			for _, form := range foreign {
				args := append([]string{"$(touch " + home + "/ran)"}, awkward...)
				if form == windowsCmd {
					args = []string{Stop}
				}
				for _, command := range []string{form.Call("", Stop), form.Call("~/panics", args...)} {
					if got := l.run(t, home, command); got != "" && got != "{}\n" {
						t.Errorf("%s: got %q", command, got)
					}
				}
			}
			if _, err := os.Stat(filepath.Join(home, "ran")); err == nil {
				t.Error("an argument was run")
			}
		})
	}
}

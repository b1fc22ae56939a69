package dispatch

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/x7-code-line/x7/schemas"
)

// machine makes a throwaway home, which is also the working folder, holding these files.
func machine(t *testing.T, files map[string]string) schemas.Machine {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in shells are POSIX scripts")
	}
	home := schemas.RealPath(t.TempDir())
	for name, text := range files {
		put(t, filepath.Join(home, name), text)
	}
	return schemas.Machine{OS: "linux", Home: home, Dir: home, Env: []string{"HOME=" + home, "PATH=/usr/bin:/bin"}}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o755)); err != nil {
		t.Fatal(err)
	}
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// outcome checks for an exact result, or for an error that holds the text after "error: ".
func outcome(t *testing.T, got string, err error, want string) {
	t.Helper()
	if cause, fails := strings.CutPrefix(want, "error: "); fails {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %q and error %v, want an error with %q", got, err, cause)
		}
	} else if err != nil || got != want {
		t.Errorf("got %q and error %v, want %q", got, err, want)
	}
}

func TestReplies(t *testing.T) {
	for output, want := range map[string]string{
		"\n{ \"b\": 1.0,\r\n \"a\": \"<é>\" }\r\n": `{"b":1.0,"a":"<é>"}`,
		"\uFEFF{\"a\": 1}\r\n":                     `{"a":1}`,
		utf16("{\"a\": \"中\"}\r\n"):                `{"a":"中"}`,
		" \n":                                      "error: no reply",
		"{\"a\": \"\xe9\"}":                        "error: not UTF-8",
		"hello\n{}":                                "error: not JSON",
		"{}{}":                                     "error: not JSON",
		`{"a":`:                                    "error: not JSON",
		"[1]":                                      "error: not an object",
		"null":                                     "error: not an object",
	} {
		got, err := compactObject([]byte(output))
		outcome(t, string(got), err, want)
	}
}

func FuzzReply(f *testing.F) {
	for _, seed := range []string{"{}", utf16(`{"a": [1]}`), "\xff\xfe{", "\uFEFF[]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, output []byte) {
		reply, err := compactObject(output)
		var object map[string]json.RawMessage
		if err == nil && (json.Unmarshal(reply, &object) != nil || object == nil || bytes.ContainsAny(reply, "\r\n")) {
			t.Errorf("passed on %q", reply)
		}
	})
}

func TestScripts(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"arguments stay text":   {`printf '{"a": "%s"}' "$1"`, `{"a":"$(x) y"}`},
		"failure after a reply": {`echo '{"decision": "block"}'; exit 2`, "error: exit status 2"},
		"killed":                {`kill -9 $$`, "error: killed"},
		"endless reply":         {`yes`, "error: over 4 MiB"},
		// The child ends when the test's folder is removed.
		"lingering child": {`while [ -e "$0" ]; do sleep 0.1; done & echo '{"a": 1}'`, `{"a":1}`},
	} {
		t.Run(name, func(t *testing.T) {
			m := machine(t, map[string]string{"a hook.sh": c.script})
			got, err := Run(t.Context(), m, "a hook", []string{"$(x) y"}, strings.NewReader("{}"), io.Discard)
			outcome(t, string(got), err, c.want)
		})
	}
}

func TestPayloadIsForwardedUnchangedAndMessagesAreCapped(t *testing.T) {
	m := machine(t, map[string]string{"hook.sh": "tee seen >&2; echo {}"})
	payload := "\uFEFF{\"prompt\": \"" + strings.Repeat("é\xff", 200_000) + "\"}\r\n"
	var stderr bytes.Buffer
	got, err := Run(t.Context(), m, "hook", nil, strings.NewReader(payload), &stderr)
	outcome(t, string(got), err, "{}")
	if seen, _ := os.ReadFile(filepath.Join(m.Dir, "seen")); string(seen) != payload {
		t.Errorf("the script saw %d bytes that differ from the %d sent", len(seen), len(payload))
	}
	if stderr.String() != payload[:maxStderr]+"\n" {
		t.Errorf("stderr has %d bytes, want the first %d", stderr.Len(), maxStderr)
	}
}

func TestScriptSavedOnWindowsIsPointedOut(t *testing.T) {
	for script, want := range map[string]bool{
		"if true; then\r\necho {}\r\nfi\r\n": true, "set -e\r\necho {}\r\n": true, "\uFEFF#!/bin/sh\necho {}\n": true, "echo {}\n": false,
	} {
		var stderr strings.Builder
		_, _ = Run(t.Context(), machine(t, map[string]string{"hook.sh": script}), "hook", nil, strings.NewReader("{}"), &stderr)
		if got := strings.Contains(stderr.String(), "save it as plain UTF-8 with LF"); got != want {
			t.Errorf("for %q stderr is %q", script, stderr.String())
		}
	}
}

func TestCancellingStopsTheScript(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := Run(ctx, machine(t, map[string]string{"hook.sh": "exec sleep 600"}), "hook", nil, strings.NewReader(""), io.Discard)
	outcome(t, "", err, "error: stopped")
}

func TestChoiceOfShell(t *testing.T) {
	const sh, ps = "bin/bash h/hook.sh", " -NoProfile -NonInteractive -ExecutionPolicy Bypass -File h/hook.ps1"
	for name, c := range map[string]struct{ os, script, settings, want string }{
		"linux":               {"linux", "hook", "", sh},
		"macOS":               {"darwin", "hook", `{"other": 1}`, sh},
		"windows":             {"windows", "hook", "", "System32/WindowsPowerShell/v1.0/powershell.exe" + ps},
		"pwsh on windows":     {"windows", "hook", utf16("{\"shell\": \"pwsh\"}\r\n"), "bin/pwsh.exe" + ps},
		"Git's bash, not WSL": {"windows", "hook", "\uFEFF{\r\n\"shell\": \"Bash\"\r\n}", "Git/bin/bash.exe h/hook.sh"},
		"zsh means bash":      {"darwin", "hook", `{"shell": "/bin/zsh"}`, sh},
		"powershell on linux": {"linux", "hook", `{"shell": "powershell"}`, "bin/pwsh" + ps},
		"an extension wins":   {"linux", "hook.sh", `{"shell": "pwsh"}`, sh},
		"no twin":             {"windows", "lonely", "", "error: lonely.ps1 is missing"},
		"unknown shell":       {"linux", "hook", `{"shell": "./evil"}`, `error: unknown shell "./evil"`},
		"broken settings":     {"linux", "hook", `{"shell": `, "error: local-env.json"},
		"wrong type":          {"linux", "hook", `{"shell": 1}`, "error: local-env.json: found a JSON number"},
	} {
		t.Run(name, func(t *testing.T) {
			m := machine(t, map[string]string{
				"h/hook.sh": "", "h/hook.ps1": "", "h/lonely.sh": "", localEnv: c.settings,
				"bin/bash": "", "bin/pwsh": "", "bin/bash.exe": "", "bin/pwsh.exe": "", "bash": "",
				"Git/bin/bash.exe": "", "System32/WindowsPowerShell/v1.0/powershell.exe": "",
			})
			t.Chdir(m.Home)
			m.OS, m.Env = c.os, []string{"PATH=.:" + m.Home + "/bin"}
			if c.os == "windows" {
				m.Env = []string{"Path=.;" + m.Home + "/bin", "ProgramFiles=" + m.Home, "SystemRoot=" + m.Home}
			}
			script, shell, err := choose(m, filepath.Join(m.Home, "h", c.script))
			var argv []string
			if err == nil {
				argv, err = shell.command(m, script)
			}
			outcome(t, strings.ReplaceAll(strings.Join(argv, " "), m.Home+"/", ""), err, c.want)
		})
	}
}

func TestWhichSettingsFileCounts(t *testing.T) {
	const wantsPwsh = `{"shell": "pwsh"}`
	m := machine(t, map[string]string{
		localEnv:          wantsPwsh,
		"plain/.git/HEAD": "", "linked/.git/HEAD": "", "linked/" + localEnv: `{"shell": "powershell"}`,
		"library/.git/HEAD": "", "library/hooks/hook.sh": "",
	})
	if err := os.Symlink(filepath.Join(m.Home, "library/hooks"), filepath.Join(m.Home, "linked/.cursor/hooks")); err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]shell{"hooks": pwsh, "plain/.cursor/hooks": bash, "linked/.cursor/hooks": powershell} {
		got, err := preferredShell(m, filepath.Join(m.Home, dir))
		outcome(t, string(got), err, string(want))
	}
}

func TestScriptsUnderPowerShell(t *testing.T) {
	if _, err := exec.LookPath("pwsh"); err != nil && os.Getenv("X7_TEST_REQUIRE_TOOLS") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("pwsh is not installed")
	}
	const payload = "\uFEFF{\"prompt\": \"é中\"}\r\n"
	const echo = `$in = [IO.MemoryStream]::new(); [Console]::OpenStandardInput().CopyTo($in)
		[ordered]@{stdin = [Convert]::ToBase64String($in.ToArray()); arg = $args[0]; text = 'é中'} | ConvertTo-Json`
	for name, c := range map[string]struct{ script, want string }{
		"saved on Windows": {
			utf16(strings.ReplaceAll(echo, "\n", "\r\n")),
			`{"stdin":"` + base64.StdEncoding.EncodeToString([]byte(payload)) + `","arg":"$(x); y","text":"é中"}`,
		},
		"an error after a reply": {`'{"decision": "block"}'; throw 'no'`, "error: exit status 1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := machine(t, map[string]string{"it's $a [hook].ps1": c.script, localEnv: `{"shell": "pwsh"}`})
			m.Env = append(m.Env, "PATH="+os.Getenv("PATH"), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
			got, err := Run(t.Context(), m, "it's $a [hook]", []string{"$(x); y"}, strings.NewReader(payload), io.Discard)
			outcome(t, string(got), err, c.want)
		})
	}
}

package main

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/schemas"
)

func TestDoctor(t *testing.T) { runScripts(t, "doctor", applyVerbs()) }

// The manual's first example is played, and must print what the manual shows.
func TestTheManualShowsARealScan(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the example is for a POSIX shell")
	}
	manual, err := os.ReadFile("../../docs/doctor.md")
	if err != nil {
		t.Fatal(err)
	}
	_, want, _ := strings.Cut(string(manual), "$ x7 doctor\n")
	want, _, _ = strings.Cut(want, "```")

	dir := schemas.RealPath(t.TempDir())
	env, err := cleanEnv(dir)
	if err != nil {
		t.Fatal(err)
	}
	const script = `mkdir -p api/.codex "$HOME/.codex" && cd api &&
printf '[projects."%s"]\ntrust_level = "trusted"\n' "$PWD" >"$HOME/.codex/config.toml" &&
printf '{\n"hooks": {\n"Stop": [\n{"hooks": [{"type": "command", "command": "make-lint"}]}]}}' >.codex/hooks.json &&
x7 doctor`
	play := exec.Command("sh", "-c", script)
	play.Dir, play.Env = dir, env
	out, _ := play.CombinedOutput() // The scan finds an error.
	if got := strings.ReplaceAll(string(out), dir, "/work"); got != want {
		t.Errorf("the doctor prints\n%s\nand the manual shows\n%s", got, want)
	}
}

func TestTheManualListsEveryCode(t *testing.T) {
	t.Parallel()
	codes := func(file, pattern string) (found []string) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(text, -1) {
			found = append(found, string(match[1]))
		}
		return found
	}
	defined := codes("../../reconcile/internal/doctor/finding/finding.go", `= "([A-Z7]{3}\d{3})"`)
	if listed := codes("../../docs/doctor.md", `(?m)^\| ([A-Z7]{3}\d{3}) \|`); len(defined) == 0 || !slices.Equal(listed, defined) {
		t.Errorf("docs/doctor.md lists %v, and the codes are %v", listed, defined)
	}
}

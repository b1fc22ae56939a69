package desired

import (
	"os"
	"strings"
	"testing"
)

func TestMistakesAtSystemScope(t *testing.T) {
	const system = "editors:\n  claude: {scope: system}\n"
	for text, want := range map[string]string{
		system + "  codex: {scope: user}\n":                 "x7.yaml:3",
		system + "  x-code: {scope: system}\n":              "no machine-wide file",
		system + "base: .\n":                                "remove base",
		system + "repos: [$HOME/work/*]\n":                  "variables are not expanded",
		system + "repos: ['~/[a']\n":                        "not a valid glob",
		system + "repos: ['~/*', '!']\n":                    "what to exclude",
		"editors: {claude: {scope: system, local: true}}\n": "only in a project",
	} {
		w := newWorld(t)
		w.write("repo/x7.yaml", text)
		if _, err := Load(Options{Machine: w.machine}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSystemScopeTakesNoLayerThatAnyoneMayWrite(t *testing.T) {
	if os.PathSeparator != '/' {
		t.Skip("a file's mode means nothing")
	}
	w := newWorld(t)
	w.write("repo/x7.yaml", "repos: ['~/*']\neditors: {claude: {scope: system}}\n")
	w.write("repo/x7.local.yaml", "binary: ./mine\n")
	if err := os.Chmod(w.path("repo/x7.local.yaml"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := Load(Options{Machine: w.machine, File: "x7.yaml"})
	if err == nil || !strings.Contains(err.Error(), "x7.local.yaml") {
		t.Errorf("got %v", err)
	}
}

package schemas

import (
	"path/filepath"
	"testing"
)

func TestSystemPath(t *testing.T) {
	claude, codex := EditorNamed("claude").Files.System.Dir, EditorNamed("codex").Files.System.Dir
	for _, test := range []struct {
		path    SystemPath
		os, env string
		want    string
	}{
		{claude, "linux", "", "/etc/claude-code"},
		{claude, "freebsd", "", "/etc/claude-code"},
		{claude, "darwin", "", "/Library/Application Support/ClaudeCode"},
		{claude, "windows", "", `C:\Program Files/ClaudeCode`},
		{codex, "windows", `PROGRAMDATA=D:\Data`, `D:\Data/OpenAI/Codex`},
		{codex, "linux", SystemRootVar + "=/image", "/image/etc/codex"},
		{claude, "windows", SystemRootVar + "=/image", "/image/Program Files/ClaudeCode"},
		{SystemPath{}, "linux", SystemRootVar + "=/image", ""},
	} {
		got := test.path.On(Machine{OS: test.os, Env: []string{test.env}})
		if got != filepath.FromSlash(test.want) {
			t.Errorf("on %s with %q: got %q, want %q", test.os, test.env, got, test.want)
		}
	}
}

package commitmsg

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// newHook returns a commit-msg hook for a message given with -m, on a machine with this git configuration.
func newHook(t *testing.T, message, config string) Hook {
	t.Helper()
	home := t.TempDir()
	env := []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=:"}
	h := Hook{
		Machine: schemas.Machine{Env: env}, Repo: schemas.Repository{Root: home}, Parent: process.Git{PID: 100},
		Name: "commit-msg", Path: filepath.Join(home, "message"),
	}
	write(t, filepath.Join(home, ".gitconfig"), config, 0o644)
	write(t, h.Path, message, 0o644)
	return h
}

func write(t *testing.T, path, text string, mode os.FileMode) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), mode); err != nil {
		t.Fatal(err)
	}
}

func expectMessage(t *testing.T, h Hook, err error, want string) {
	t.Helper()
	if got, _ := Read(h.Path); err != nil || got != want {
		t.Fatalf("the message is %q (%v), want %q", got, err, want)
	}
}

func TestATrailerIsHiddenAndRestored(t *testing.T) {
	const message, hidden = "s\n\nx7-ai-lines: 3\nA: b\n", "s\n\nA: b\n"
	for afterHooks, want := range map[string]string{
		hidden:                        message,
		hidden + "Signed-off-by: A\n": hidden + "x7-ai-lines: 3\nSigned-off-by: A\n",
		hidden + "\nSee ABC-12.\n":    hidden + "\nSee ABC-12.\n\nx7-ai-lines: 3\n",
		"\n":                          "\n",
	} {
		h := newHook(t, message, "")
		expectMessage(t, h, h.HideTrailer(), hidden)
		// A configured hook and a hook file may both ask.
		expectMessage(t, h, h.HideTrailer(), hidden)
		write(t, h.Path, afterHooks, 0o644)
		_, err := h.RestoreTrailer()
		expectMessage(t, h, err, want)
		if HasCopy(h.Path) {
			t.Error("the copy is left")
		}
	}
}

func TestARefusedCommitLeavesNoCountToTheNext(t *testing.T) {
	h := newHook(t, "s\n\nx7-ai-lines: 3\n", "")
	expectMessage(t, h, h.HideTrailer(), "s\n")
	h.Parent.PID++
	_, err := h.RestoreTrailer()
	expectMessage(t, h, err, "s\n")
}

func TestCleanupFollowsGit(t *testing.T) {
	const auto = "[core]\ncommentChar = auto\n"
	for _, c := range []struct {
		text, config, args string
		want               trailer.Cleanup
	}{
		{"#1 s\n", "", "", trailer.Cleanup{Comment: "#"}},
		{"#1 s\n", "[commit]\ncleanup = strip\n", "", trailer.Cleanup{Comment: "#", DropsComments: true}},
		{"#1 s\n", "[commit]\ncleanup = strip\n", "--clean verbatim", trailer.Cleanup{Comment: "#"}},
		{"s\n", "", "--cleanup=scissors", trailer.Cleanup{Comment: "#", Edited: true}},
		{"s\n", "[core]\ncommentString = //\n", "", trailer.Cleanup{Comment: "//", DropsComments: true, Edited: true}},
		{"#1 s\n\n; Please\n;\n", auto, "", trailer.Cleanup{Comment: ";", DropsComments: true, Edited: true}},
		{"#1 s\n\n- a point\n", auto, "", trailer.Cleanup{Comment: ";", DropsComments: true, Edited: true}},
	} {
		h := newHook(t, c.text, c.config)
		h.Parent.Args = strings.Fields(c.args)
		if c.want.Edited {
			h.Machine.Env = append(h.Machine.Env, "GIT_EDITOR=vi")
		}
		if got := h.Cleanup(c.text); got != c.want {
			t.Errorf("%q with %q %s: got %+v, want %+v", c.text, c.config, c.args, got, c.want)
		}
	}
}

func TestOnlyAScriptThatStartsWithX7IsRunAgain(t *testing.T) {
	const x7 = ScriptVar + "=$0 x7 git-commit-msg\n"
	for text, want := range map[string]Script{
		"#!/bin/sh\n" + x7 + "# end\n\n":          {StartsWithX7: true},
		"\uFEFF#!/bin/sh\r\n" + x7 + "lint":       {StartsWithX7: true, HasMore: true},
		". \"$dir/_/husky.sh\"\n" + x7 + "lint\n": {StartsWithX7: true, HasMore: true},
		"#!/bin/sh\nlint\n" + x7 + "more\n":       {},
		"#!/bin/sh\n. ./commit-msg.real\nmore\n":  {},
	} {
		path := filepath.Join(t.TempDir(), "commit-msg")
		write(t, path, text, 0o755)
		if got := ReadScript(path); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

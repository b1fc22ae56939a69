package commitmsg

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/x7-code-line/x7/runtime/internal/process"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
	"github.com/x7-code-line/x7/schemas"
)

// A Hook is one run of prepare-commit-msg, commit-msg or applypatch-msg.
type Hook struct {
	Machine schemas.Machine
	Repo    schemas.Repository
	Parent  process.Git // This git command runs the hook.
	Name    string
	Path    string // This file holds the message.
	// Source says where the message came from, in the words of githooks(5). Only prepare-commit-msg is told.
	Source string
}

// Cleanup returns what git will do to a message, following --cleanup in git-commit(1).
// It starts git only for a message that has comments or may get some.
func (h Hook) Cleanup(text string) trailer.Cleanup {
	edited := h.isEdited()
	if !edited && !mayHaveComments(text) {
		return trailer.Cleanup{Comment: "#"}
	}
	comment, mode := h.settings()
	mode = cmp.Or(cleanupOption(h.Parent.Args), mode, "default")
	if strings.EqualFold(comment, "auto") {
		comment = automaticComment(text, edited)
	}
	return trailer.Cleanup{
		Comment:       cmp.Or(comment, "#"),
		DropsComments: mode == "strip" || (mode == "default" && edited) || h.isFixup(),
		Edited:        edited,
	}
}

// isEdited reports whether git treats the message as one from an editor. GIT_EDITOR=: is git's sign that
// no editor is used, but a user may have chosen that editor for a message that has no other source.
func (h Hook) isEdited() bool {
	needsEditor := h.Name == "prepare-commit-msg" && (h.Source == "" || h.Source == "template")
	return h.Machine.Getenv("GIT_EDITOR") != ":" || needsEditor || h.isFixup()
}

// isFixup reports whether a rebase is joining messages, whose headings it drops as comments.
func (h Hook) isFixup() bool {
	_, err := os.Stat(filepath.Join(h.Repo.GitDir, "rebase-merge", "current-fixups"))
	return err == nil
}

// settings returns core.commentChar and commit.cleanup. Each is "" if it is not set.
func (h Hook) settings() (comment, mode string) {
	const keys = `^(core\.comment(char|string)|commit\.cleanup)$`
	// The command fails when no key is set.
	out, _ := h.git("config", "-z", "--get-regexp", keys)
	for setting := range strings.SplitSeq(out, "\x00") {
		switch key, value, _ := strings.Cut(setting, "\n"); key {
		case "commit.cleanup":
			mode = value
		case "core.commentchar", "core.commentstring":
			comment = value
		}
	}
	return comment, mode
}

// cleanupOption returns the value of --cleanup, in any abbreviation, or "".
func cleanupOption(args []string) (mode string) {
	modes := []string{"default", "strip", "whitespace", "verbatim", "scissors"}
	for i, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		if strings.HasPrefix(name, "--cl") && strings.HasPrefix("--cleanup", name) && slices.Contains(modes, value) {
			mode = value
		}
	}
	return mode
}

// mayHaveComments reports whether a line starts with a character that could be core.commentChar.
func mayHaveComments(text string) bool {
	for line := range strings.Lines(text) {
		first := rune(line[0])
		if first > unicode.MaxASCII || unicode.IsPunct(first) || unicode.IsSymbol(first) {
			return true
		}
	}
	return false
}

// automaticComment returns the character that git picked for core.commentChar=auto. Git takes the first
// candidate that starts no line of the message, and may then add comments of its own at the end.
func automaticComment(text string, edited bool) string {
	const candidates = "#;@!$%^&|:"
	var last string
	for line := range strings.Lines(text) {
		last = cmp.Or(strings.TrimRight(line, "\r\n"), last)
		if trailer.IsScissors(line, line[:1]) {
			break
		}
	}
	endsWithComment := last != "" && strings.Contains(candidates, last[:1]) && (len(last) == 1 || last[1] == ' ' || last[1] == '\t')
	if edited && endsWithComment {
		return last[:1]
	}
	for _, candidate := range strings.Split(candidates, "") {
		if !strings.Contains("\n"+text, "\n"+candidate) {
			return candidate
		}
	}
	return "#"
}

package command

import (
	"path"
	"slices"
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// The commands that count, as editors' hooks call them.
const (
	PromptSubmit = "prompt-submit"
	Stop         = "stop"
	PreTool      = "pre-tool"
	PostTool     = "post-tool"
)

// Portable is the command through which a portable hook runs.
const Portable = "portable"

const (
	npmPackage = "x7-code-line"
	// No call to x7 comes near these limits, and the shell parser recurses.
	maxLength   = 16 << 10
	maxWrappers = 3
)

// Invocation is a hook command that does nothing but call x7.
type Invocation struct {
	Args   []string // The first is a counting command or an alias of one, git-HOOK, run or portable.
	Legacy bool     // Legacy is set if the call goes through npx or node, as x7-code-line's hooks did.
}

// Recognise reports whether text is one call to a command that x7 offers to hooks, in any form that
// x7 or x7-code-line has written. A command that also does something else is the user's.
// binaries are further names that x7 goes by.
func Recognise(text string, binaries ...string) (Invocation, bool) {
	// Most hooks are someone else's, and need no parser to tell.
	mentions := func(name string) bool {
		return name != "" && strings.Contains(strings.ToLower(text), strings.ToLower(plainStart(programName(name))))
	}
	if len(text) > maxLength || (!mentions("x7") && !slices.ContainsFunc(binaries, mentions)) {
		return Invocation{}, false
	}
	words := split(text)
	for range maxWrappers {
		if len(words) == 3 && isShell(words[0]) && slices.Contains([]string{"-c", "-lc", "-ic", "-lic", "-ilc"}, words[1]) {
			words = split(words[2])
		} else if len(words) == 4 && isShell(words[0]) && (words[1] == "-l" || words[1] == "--login") && words[2] == "-c" {
			words = split(words[3])
		}
	}
	words, legacy := withoutNode(words)
	if len(words) < 2 || !isX7(words[0], binaries) {
		return Invocation{}, false
	}
	call := Invocation{Args: words[1:], Legacy: legacy}
	hook, forGit := strings.CutPrefix(words[1], "git-")
	if call.Counting() != "" || words[1] == "run" || words[1] == Portable || (forGit && slices.Contains(schemas.GitHookNames(), hook)) {
		return call, true
	}
	return Invocation{}, false
}

// Counting returns the counting command that is called, or "" if it is another.
func (call Invocation) Counting() string {
	if len(call.Args) == 0 {
		return ""
	}
	switch verb := call.Args[0]; verb {
	case PromptSubmit, Stop, PreTool, PostTool:
		return verb
	case "cursor-before-submit-prompt", "codex-user-prompt-submit":
		return PromptSubmit
	case "cursor-stop", "codex-stop":
		return Stop
	}
	return ""
}

// split returns the words of a single command in whichever shell text is written for, or nil.
func split(text string) []string {
	text = Unwrap(strings.TrimSpace(text))
	if words := windowsWords(text); words != nil {
		return words
	}
	return posixWords(text)
}

// withoutNode takes npx or node from the front of a command.
func withoutNode(words []string) (rest []string, legacy bool) {
	if len(words) == 0 || (programName(words[0]) != "npx" && programName(words[0]) != "node") {
		return words, false
	}
	rest = words[1:]
	for len(rest) > 0 && slices.Contains([]string{"--no-install", "--no", "--yes", "-y", "--offline", "--"}, rest[0]) {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return nil, false
	}
	// To npx, any other name is some other package.
	if name, _, _ := strings.Cut(programName(rest[0]), "@"); strings.TrimSuffix(name, ".js") != npmPackage {
		return nil, false
	}
	return append([]string{npmPackage}, rest[1:]...), true
}

func isX7(program string, binaries []string) bool {
	name := programName(program)
	return name == "x7" || name == npmPackage ||
		slices.ContainsFunc(binaries, func(binary string) bool { return binary != "" && programName(binary) == name })
}

// plainStart returns as much of a name as every shell's quoting leaves as it is.
func plainStart(name string) string {
	return name[:len(name)-len(strings.TrimLeft(name, letters+digits))]
}

func isShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "$SHELL"}, programName(program))
}

// programName returns the last part of a path of any OS, without an extension that Windows adds.
func programName(program string) string {
	name := path.Base(strings.ReplaceAll(program, `\`, "/"))
	if extension := path.Ext(name); strings.EqualFold(extension, ".exe") || strings.EqualFold(extension, ".cmd") {
		return strings.ToLower(strings.TrimSuffix(name, extension))
	}
	return name
}

// Package command writes the text by which a hook calls x7, and recognises that text again.
//
// It touches nothing. What it writes is the same on every machine, passes each argument as text,
// and exits 0 when x7 is missing or crashes.
package command

import (
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// launcher has no .exe: every shell on Windows supplies that itself.
const launcher = "~/.x7/bin/x7"

// Program returns the word that names x7 in a shell. PowerShell needs & before it.
func Program(shell schemas.Shell, binary string) string {
	path, inHome := underHome(binary)
	switch {
	case shell == schemas.Cmd && inHome:
		return `"%USERPROFILE%` + strings.ReplaceAll(path, "/", `\`) + `"`
	case shell == schemas.Cmd:
		return Quote(shell, strings.ReplaceAll(path, "/", `\`))
	case shell == schemas.PowerShell && inHome:
		return `"$HOME` + escape(path, "$`\"“”„", func(rune) rune { return '`' }) + `"`
	case inHome:
		return `"$HOME` + escape(path, specialInPOSIXQuotes, func(rune) rune { return '\\' }) + `"`
	}
	return Quote(shell, path)
}

// underHome returns binary as a path with forward slashes, which Git Bash needs and PowerShell
// takes. One under the home folder is returned from the slash after ~.
func underHome(binary string) (path string, inHome bool) {
	if binary == "" {
		binary = launcher
	}
	binary = withForwardSlashes(binary)
	if strings.HasPrefix(binary, "~/") {
		return binary[1:], true
	}
	return binary, false
}

// withForwardSlashes replaces the backslashes in a path that is plainly one of Windows.
func withForwardSlashes(path string) string {
	if hasDrive(path) || strings.HasPrefix(path, `~\`) || strings.HasPrefix(path, `.\`) {
		return strings.ReplaceAll(path, `\`, "/")
	}
	return path
}

func hasDrive(path string) bool {
	return len(path) > 2 && strings.IndexByte(letters, path[0]) >= 0 && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
}

// IsLocalPath reports whether path, of any OS, is absolute: only one machine can be expected to have it.
func IsLocalPath(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\`) || hasDrive(path)
}

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"

	plainInPOSIX           = letters + digits + "-_./:"
	specialInPOSIXQuotes   = "$`\"\\"
	powerShellSingleQuotes = "'‘’‚‛"
)

func consistsOf(text, allowed string) bool { return text != "" && strings.Trim(text, allowed) == "" }

// Quote returns text as one word of a shell. cmd has no way to quote % or ", which Check refuses.
//
// The POSIX form is spelled out here because it is installed: a library that chose other quotes in
// a later release would cost every user their trust in Codex.
func Quote(shell schemas.Shell, text string) string {
	switch {
	case shell == schemas.POSIX && consistsOf(text, plainInPOSIX), shell == schemas.Cmd && consistsOf(text, letters+digits+"-_."):
		return text
	case shell == schemas.POSIX:
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	case shell == schemas.Cmd:
		return `"` + text + `"`
	case consistsOf(text, letters+digits+"-") && strings.IndexAny(strings.TrimPrefix(text, "--"), letters) == 0:
		return text // PowerShell would read 1kb as a number, and -a.b as two words
	}
	// PowerShell takes curly quotes for straight ones.
	return "'" + escape(text, powerShellSingleQuotes, func(r rune) rune { return r }) + "'"
}

// escape puts a mark before each of the special characters.
func escape(text, special string, mark func(rune) rune) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			out.WriteRune(mark(r))
		}
		out.WriteRune(r)
	}
	return out.String()
}

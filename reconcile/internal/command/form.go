package command

import (
	"strings"

	"github.com/x7-code-line/x7/schemas"
)

// Form is one way to spell a hook's call to x7.
type Form struct {
	// Shell is the shell in which the command does its work.
	Shell schemas.Shell
	// Shared is set for a command that other shells may be given too, because its file has one command
	// for all systems. Such a command blocks nothing in the shell that it was not written for.
	Shared bool
}

// The text around a call that only its own shell reads. Some editors append a check of $LASTEXITCODE to a
// PowerShell command, and cmd's echo leaves the error level alone, so both end in an exit of their own.
const (
	posixFallback      = ` || echo `
	powerShellStart    = `& `
	powerShellFallback = `; if (!$?) { `
	powerShellEnd      = ` }; exit 0`
	cmdFallback        = ` || echo `
	cmdEnd             = ` & exit 0`
)

// The text around a shared POSIX call. Cursor's CLI appends the payload as a here-document, which only
// the last command of a list would get, so eval makes one command of the call and its fallback. To eval the
// ending is a comment. PowerShell, to which a backslash is no escape, evaluates it before it looks for eval,
// and so exits with status 0.
const (
	sharedPOSIXStart = `eval `
	sharedPOSIXEnd   = ` "#\$(exit)"`
)

// The text after a shared PowerShell call. Cursor pipes the payload into the first statement, so that must be
// the call itself, and it goes without the & that sh would reject. To sh the text in backquotes is a comment.
// To PowerShell the backquotes only escape the next character, so it sets an unused variable and runs the test.
const (
	sharedPowerShellFallback = "; set x7 `#; if ($LASTEXITCODE -ne 0) { "
	sharedPowerShellEnd      = " } ` ; exit 0"
)

// emptyReply tells every editor that a hook has no opinion.
const emptyReply = "{}"

// FormFor returns the form of an editor's commands on an operating system.
func FormFor(editor *schemas.Editor, system string) Form {
	form := Form{Shell: schemas.POSIX, Shared: editor.Shape.CommandKeys["windows"] == ""}
	if system == "windows" {
		form.Shell = editor.Shape.WindowsShell
	}
	return form
}

// Call returns the command by which an editor's hook runs x7 with args. It replies {} if x7 fails.
// binary is a name on PATH, a path, a path under ~, or "" for the launcher. Check says whether the
// result will reach the shell whole.
func (f Form) Call(binary string, args ...string) string {
	return f.CallOr(binary, emptyReply, args...)
}

// CallOr is Call with another reply for when x7 fails. The reply is a JSON object on one line. It may
// hold no backslash or backquote, and for cmd none of % & | < > ^.
func (f Form) CallOr(binary, reply string, args ...string) string {
	words := []string{f.program(binary)}
	for _, arg := range args {
		words = append(words, f.quote(arg))
	}
	return f.withFallback(strings.Join(words, " "), reply)
}

// Run returns the Call of `x7 run` for a script, whose path may be under ~.
func (f Form) Run(binary, script string) string {
	word := f.program(script)
	if f.Shared && f.Shell == schemas.PowerShell {
		// PowerShell does not expand ~ in an argument. `x7 run` does that itself.
		word = f.quote(withForwardSlashes(script))
	}
	return f.withFallback(f.program(binary)+" run "+word, emptyReply)
}

// withFallback makes a call print a reply and exit 0 if it fails.
func (f Form) withFallback(call, reply string) string {
	switch f {
	case Form{Shell: schemas.POSIX}:
		return call + posixFallback + f.quote(reply)
	case Form{Shell: schemas.POSIX, Shared: true}:
		return sharedPOSIXStart + quoteForBothShells(call+posixFallback+f.quote(reply)) + sharedPOSIXEnd
	case Form{Shell: schemas.PowerShell}:
		return powerShellStart + call + powerShellFallback + f.quote(reply) + powerShellEnd
	case Form{Shell: schemas.PowerShell, Shared: true}:
		return call + sharedPowerShellFallback + f.quote(reply) + sharedPowerShellEnd
	}
	// The cmd form is harmless in sh as it is.
	return call + cmdFallback + reply + cmdEnd
}

// quote returns text as one argument of the call.
func (f Form) quote(text string) string {
	switch {
	case !f.Shared || f.Shell != schemas.POSIX:
		return Quote(f.Shell, text)
	case text == emptyReply || consistsOf(text, plainInPOSIX):
		return text
	}
	// Double quotes stay readable inside the single quotes of eval.
	return `"` + escape(text, specialInPOSIXQuotes, func(rune) rune { return '\\' }) + `"`
}

// program returns the first word of the call. A shared form names the home folder as ~, which both
// shells expand, and which no editor replaces with text that might end the quotes around it.
func (f Form) program(binary string) string {
	if !f.Shared || f.Shell == schemas.Cmd {
		return Program(f.Shell, binary)
	}
	path, inHome := underHome(binary)
	home := ""
	if inHome {
		home, path = "~/", path[1:]
	}
	if f.Shell == schemas.POSIX {
		return home + f.quote(path)
	}
	// Without &, PowerShell takes a word for a program only if it does not start with a quote.
	rest := strings.TrimLeft(path, plainInPOSIX)
	if rest == "" {
		return home + path
	}
	start := home + strings.TrimSuffix(path, rest)
	if start == "" {
		start = "./"
	}
	return start + Quote(schemas.PowerShell, rest)
}

// quoteForBothShells returns text as one word of sh. PowerShell, which takes curly quotes for straight
// ones, reads the result as a row of strings.
func quoteForBothShells(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune(powerShellSingleQuotes, r) {
			out.WriteString(`'"` + string(r) + `"'`)
		} else {
			out.WriteRune(r)
		}
	}
	return "'" + out.String() + "'"
}

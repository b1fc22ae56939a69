package command

import (
	"encoding/json"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// posixWords returns the words of the one command in text, or nil if text does anything more than
// run it, silence it and hide its failure.
func posixWords(text string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	statement := file.Stmts[0]
	if either, ok := statement.Cmd.(*syntax.BinaryCmd); ok && either.Op == syntax.OrStmt && isPlainStatement(statement) {
		if !isFallback(strings.Join(callWords(either.Y), " ")) {
			return nil
		}
		statement = either.X
	}
	words := callWords(statement)
	if len(words) > 0 && words[0] == "exec" {
		return words[1:]
	}
	return words
}

// isFallback reports whether a command only hides a failure, or prints a reply.
func isFallback(text string) bool {
	reply, prints := strings.CutPrefix(text, "echo ")
	return slices.Contains([]string{"true", ":", "exit 0"}, text) || (prints && isReply(reply))
}

func isReply(text string) bool { return strings.HasPrefix(text, "{") && json.Valid([]byte(text)) }

// Unwrap returns the command that a shared POSIX form hands to eval. It returns any other text as it is.
func Unwrap(text string) string {
	quoted, hasStart := strings.CutPrefix(text, sharedPOSIXStart)
	quoted, hasEnd := strings.CutSuffix(quoted, sharedPOSIXEnd)
	if !hasStart || !hasEnd || len(text) > maxLength {
		return text
	}
	if words := posixWords(quoted); len(words) == 1 && quoteForBothShells(words[0]) == quoted {
		return words[0]
	}
	return text
}

func callWords(statement *syntax.Stmt) []string {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || !isPlainStatement(statement) {
		return nil
	}
	for _, assign := range call.Assigns {
		if assign.Value != nil {
			if _, ok := wordText(assign.Value); !ok {
				return nil
			}
		}
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i], ok = wordText(arg)
		if !ok {
			return nil
		}
	}
	return words
}

// isPlainStatement reports whether a statement runs in the foreground and writes to no file.
func isPlainStatement(statement *syntax.Stmt) bool {
	return !statement.Negated && !statement.Background && !statement.Coprocess &&
		!slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool {
			return r.Word == nil || (r.Word.Lit() != "/dev/null" && r.Op != syntax.DplOut)
		})
}

// wordText removes a word's quotes and keeps its variables as $NAME. It fails on a word that runs code.
func wordText(word *syntax.Word) (string, bool) {
	var out strings.Builder
	for _, piece := range Pieces(word.Parts, false) {
		switch part := piece.Expansion.(type) {
		case nil:
			out.WriteString(piece.Text)
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
		case *syntax.ParamExp:
			if part.Param == nil || part.Exp != nil || part.Repl != nil || part.Slice != nil || part.Index != nil {
				return "", false
			}
			out.WriteString("$" + part.Param.Value)
		default:
			return "", false
		}
	}
	return out.String(), true
}

// windowsWords returns the words of a single command that is plainly written for PowerShell or cmd, or nil.
func windowsWords(text string) []string {
	if call, ok := strings.CutPrefix(text, powerShellStart); ok {
		call, _ = cutFallback(call, powerShellFallback+"'", "'"+powerShellEnd)
		return splitWindowsCommand(call, true)
	}
	if call, ok := cutFallback(text, sharedPowerShellFallback+"'", "'"+sharedPowerShellEnd); ok {
		return splitWindowsCommand(call, true)
	}
	if call, ok := cutFallback(text, cmdFallback, cmdEnd); ok {
		return splitWindowsCommand(call, false)
	}
	if program, rest, _ := strings.Cut(text, " /c "); programName(program) == "cmd" && !strings.Contains(program, " ") {
		if len(rest) > 1 && rest[0] == '"' && rest[len(rest)-1] == '"' {
			rest = rest[1 : len(rest)-1]
		}
		// x7-code-line set PATH first, so that npx could be found.
		if setting, call, ok := strings.Cut(rest, `"&&`); ok && strings.HasPrefix(setting, `set "PATH=`) && strings.Count(setting, `"`) == 1 {
			rest = call
		}
		return splitWindowsCommand(rest, false)
	}
	if bare := strings.TrimPrefix(text, `"`); strings.HasPrefix(bare, "%") || strings.HasPrefix(bare, `.\`) || (hasDrive(bare) && bare[2] == '\\') {
		return splitWindowsCommand(text, false)
	}
	return nil
}

// cutFallback removes a reply from the end of a command, together with the text before and after it.
func cutFallback(text, before, after string) (call string, found bool) {
	rest, hasEnd := strings.CutSuffix(text, after)
	i := strings.LastIndex(rest, before)
	if !hasEnd || i < 0 || !isReply(rest[i+len(before):]) {
		return text, false
	}
	return rest[:i], true
}

// splitWindowsCommand splits a command of PowerShell or of cmd. It returns nil at anything that could start another.
func splitWindowsCommand(text string, powerShell bool) []string {
	var (
		words  []string
		word   []rune
		inWord bool
		quote  rune
	)
	for runes, i := []rune(text+" "), 0; i < len(runes); i++ {
		r, last := runes[i], i+1 == len(runes)
		single := powerShell && strings.ContainsRune(powerShellSingleQuotes, r)
		doubledQuote := !last && quote == '\'' && single && strings.ContainsRune(powerShellSingleQuotes, runes[i+1])
		backtickEscape := !last && quote == '"' && powerShell && r == '`'
		switch {
		case doubledQuote || backtickEscape:
			i++
			word = append(word, runes[i])
		case quote == '\'' && single, quote == '"' && r == '"':
			quote = 0
		case quote == '"' && powerShell && r == '$' && !last && runes[i+1] == '(':
			return nil
		case quote != 0:
			word = append(word, r)
		case single:
			quote, inWord = '\'', true
		case r == '"':
			quote, inWord = '"', true
		case r == ' ' || r == '\t':
			if inWord {
				words = append(words, string(word))
			}
			word, inWord = nil, false
		case strings.ContainsRune("&|;<>(){}`^\r\n", r):
			return nil
		default:
			word, inWord = append(word, r), true
		}
	}
	if quote != 0 {
		return nil
	}
	return words
}

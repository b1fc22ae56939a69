package githook

import (
	"slices"
	"strings"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/schemas"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// switchedOffPrefix turns a line into a command that does nothing, so that an `if` around it stays whole.
	switchedOffPrefix = ": # x7 replaces: "
	// maxParsed keeps the parser, which recurses, from a file that nobody wrote by hand.
	maxParsed = 256 << 10
)

// A statement is one command of a user's script.
type statement struct {
	text       string
	start, end int
	top        bool // It is inside no other statement.
	alone      bool // It has one line to itself, apart from a comment.
	simple     bool // It is a program and its arguments.
}

// statements returns a script's commands, outer ones first, or nil if it cannot be parsed.
func statements(script string) []statement {
	if len(script) > maxParsed {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	var found []statement
	syntax.Walk(file, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if !ok || stmt.Cmd == nil {
			return true
		}
		s := statement{start: int(stmt.Pos().Offset()), end: int(stmt.End().Offset()), top: slices.Contains(file.Stmts, stmt)}
		if s.start >= s.end || s.end > len(script) {
			return true
		}
		// The parser counts the CR of a CRLF into the last word.
		s.text = strings.TrimRight(script[s.start:s.end], "\r")
		s.end = s.start + len(s.text)
		from, to := s.line(script)
		after := strings.TrimSpace(script[s.end:to])
		s.alone = !strings.Contains(s.text, "\n") && strings.TrimSpace(script[from:s.start]) == "" && (after == "" || after[0] == '#')
		_, s.simple = stmt.Cmd.(*syntax.CallExpr)
		s.simple = s.simple && !stmt.Semicolon.IsValid()
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && !s.simple && len(stmt.Redirs) == 0 && !s.alone {
			s.end = min(int(call.End().Offset()), s.end)
			s.text, s.simple = script[s.start:s.end], true
		}
		found = append(found, s)
		return true
	})
	return found
}

// line returns the bounds of the lines that s lies on, with the last newline.
func (s statement) line(script string) (from, to int) {
	from, to = strings.LastIndexByte(script[:s.start], '\n')+1, len(script)
	if i := strings.IndexByte(script[s.end:], '\n'); i >= 0 {
		to = s.end + i + 1
	}
	return from, to
}

// runs reports whether s is the command, as a hook's author would write it.
func (s statement) runs(wanted string) bool {
	text, wanted := s.text, strings.TrimSpace(wanted)
	for _, suffix := range []string{" || exit", " || exit 1", " || exit $?", ` "$@"`} {
		if text == wanted {
			break
		}
		text = strings.TrimSuffix(text, suffix)
	}
	return s.alone && (text == wanted || text == "exec "+wanted)
}

// hasCommand reports whether a script already runs the command, outside any condition or function.
func hasCommand(script, wanted string) bool {
	return strings.Contains(script, strings.TrimSpace(wanted)) &&
		slices.ContainsFunc(statements(script), func(s statement) bool { return s.top && s.runs(wanted) })
}

// switchOff switches off the lines that run one of the commands, keeping their text for switchBackOn.
func switchOff(script string, commands []string) string {
	if !slices.ContainsFunc(commands, func(c string) bool { return strings.Contains(script, strings.TrimSpace(c)) }) {
		return script
	}
	var out strings.Builder
	done := 0
	for _, s := range statements(script) {
		if s.start >= done && slices.ContainsFunc(commands, s.runs) {
			out.WriteString(script[done:s.start] + switchedOffPrefix + s.text)
			done = s.end
		}
	}
	return out.String() + script[done:]
}

func switchBackOn(script string) string {
	if !strings.Contains(script, switchedOffPrefix) {
		return script
	}
	var out strings.Builder
	for line := range strings.Lines(script) {
		if indent, rest, found := strings.Cut(line, switchedOffPrefix); found && strings.TrimSpace(indent) == "" {
			line = indent + rest
		}
		out.WriteString(line)
	}
	return out.String()
}

// withoutLegacyLines takes out the lines by which the npm package x7-code-line called itself.
func withoutLegacyLines(script string) (rest string, found bool) {
	if !strings.Contains(script, "x7-code-line") {
		return script, false
	}
	rest = removeStatements(script, func(s statement) bool {
		call, ok := command.Recognise(strings.TrimSuffix(strings.TrimSuffix(s.text, " || exit 1"), " || exit $?"))
		return ok && call.Legacy && strings.HasPrefix(call.Args[0], "git-")
	})
	if rest == script {
		return script, false
	}
	// The user's own lines may rely on the variable.
	if strings.Contains(rest, "$"+schemas.BaseVar) || strings.Contains(rest, "${"+schemas.BaseVar) {
		return rest, true
	}
	return removeStatements(rest, func(s statement) bool {
		quoted, assigns := strings.CutPrefix(strings.TrimPrefix(s.text, "export "), schemas.BaseVar+"='")
		quoted = strings.NewReplacer(`'\''`, "", `'"'"'`, "").Replace(quoted)
		return s.text == "export "+schemas.BaseVar || (assigns && strings.IndexByte(quoted, '\'') == len(quoted)-1)
	}), true
}

// removeStatements takes the chosen statements out. One that is part of another leaves `true` in its place.
func removeStatements(script string, chosen func(statement) bool) string {
	var out strings.Builder
	done := 0
	for _, s := range statements(script) {
		switch {
		case s.start < done || (!s.alone && !s.simple) || !chosen(s):
		case s.top && s.alone:
			from, to := s.line(script)
			out.WriteString(script[done:from])
			done = to
		default:
			out.WriteString(script[done:s.start] + "true")
			done = s.end
		}
	}
	return out.String() + script[done:]
}

// doesNothing reports whether a script has no more than a shebang, blank lines and shell options.
func doesNothing(script string) bool {
	for line := range strings.Lines(strings.TrimPrefix(script, bom)) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#!") && line != "set -e" && line != "set -eu" {
			return false
		}
	}
	return true
}

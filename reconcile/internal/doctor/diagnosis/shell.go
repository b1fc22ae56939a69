package diagnosis

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/x7-code-line/x7/reconcile/internal/command"
	"github.com/x7-code-line/x7/schemas"
)

// maxCommand bounds what is parsed, since the parser recurses.
const maxCommand = 16 << 10

// word is one word of a command, as far as it can be known without running anything.
type word struct {
	written string
	value   string
	known   bool // The word has exactly this value.
	splits  bool // An unquoted expansion holds a space, so the shell makes several words of it.
}

// programCall is a simple command that a hook is sure to reach.
type programCall struct {
	words       []word
	dir         string
	hasFixedDir bool // A cd has set dir, so it does not depend on where the editor is.
	hasFallback bool // Something else runs if this call fails.
}

// commandReader follows a POSIX command up to the first thing that it cannot foresee.
type commandReader struct {
	machine     schemas.Machine
	text        string
	hasFixedDir bool
	calls       []programCall
}

// parse takes a command that is too long to judge for an empty one.
func parse(text string) (*syntax.File, error) {
	if len(text) > maxCommand {
		text = ""
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// singleQuoted returns the parts of a command that the shell would leave alone.
func singleQuoted(text string) (parts []string) {
	if file, err := parse(text); err == nil {
		syntax.Walk(file, func(node syntax.Node) bool {
			if quoted, ok := node.(*syntax.SglQuoted); ok {
				parts = append(parts, quoted.Value)
			}
			return true
		})
	}
	return parts
}

// readCalls returns the calls in a command, and the variables that it needs and has no default for.
func readCalls(m schemas.Machine, text string) (calls []programCall, variables []string, err error) {
	file, err := parse(text)
	if err != nil {
		return nil, nil, err
	}
	r := commandReader{machine: m, text: text}
	for _, statement := range file.Stmts {
		if !r.follow(statement, false) {
			break
		}
	}
	var provided []string
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil {
				provided = append(provided, node.Name.Value)
			}
		case *syntax.ParamExp:
			if node.Param != nil && node.Exp == nil {
				variables = append(variables, node.Param.Value)
			}
			return node.Exp == nil
		case *syntax.TestClause, *syntax.IfClause, *syntax.CaseClause:
			return false // The command's author has allowed for a missing variable.
		}
		return true
	})
	return r.calls, slices.DeleteFunc(variables, func(name string) bool { return slices.Contains(provided, name) }), nil
}

// follow reports whether what comes after a statement can still be judged.
func (r *commandReader) follow(statement *syntax.Stmt, hasFallback bool) bool {
	switch cmd := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.OrStmt {
			r.follow(cmd.X, true)
			return false
		}
		before := len(r.calls)
		if !r.follow(cmd.X, hasFallback) {
			return false
		}
		// After any program but cd, && may be a test of whether to go on.
		isConditional := cmd.Op == syntax.AndStmt && len(r.calls) > before
		return r.follow(cmd.Y, hasFallback || isConditional)
	case *syntax.CallExpr:
		changesPath := slices.ContainsFunc(cmd.Assigns, func(a *syntax.Assign) bool { return a.Name.Value == "PATH" })
		return len(cmd.Args) > 0 && !changesPath && !statement.Negated && r.followCall(cmd.Args, hasFallback)
	}
	return false
}

func (r *commandReader) followCall(args []*syntax.Word, hasFallback bool) bool {
	var words []word
	for _, arg := range args {
		words = append(words, r.expand(arg))
	}
	for len(words) > 1 && slices.Contains([]string{"exec", "env", "/usr/bin/env", "nohup"}, words[0].value) && !strings.ContainsAny(words[1].written, "=") &&
		!strings.HasPrefix(words[1].written, "-") {
		words = words[1:]
	}
	switch name, last := words[0].value, words[len(words)-1]; {
	case !words[0].known && !words[0].splits:
		return false
	case name == "cd":
		r.machine.Dir, r.hasFixedDir = resolveFrom(r.machine.Dir, last.value), r.hasFixedDir || filepath.IsAbs(last.value)
		return len(words) > 1 && last.known && isFolder(r.machine.Dir)
	case slices.Contains([]string{"echo", "printf", "true", ":", "set", "pwd"}, name):
		return true
	case slices.Contains(strings.Fields(builtins), name):
		return false
	}
	r.calls = append(r.calls, programCall{words, r.machine.Dir, r.hasFixedDir, hasFallback})
	return true
}

// builtins may test something, or change what the rest of a command means.
const builtins = `. [ alias bg bind break builtin caller command compgen continue declare dirs disown enable eval exec exit export false fc fg
getopts hash history jobs kill let local logout mapfile popd print pushd read readarray readonly return setopt shift shopt source test times trap
type typeset ulimit umask unalias unset wait whence which`

func resolveFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (r *commandReader) expand(arg *syntax.Word) word {
	w := word{written: r.text[arg.Pos().Offset():arg.End().Offset()], known: true}
	r.appendParts(&w, arg.Parts, false)
	if strings.HasPrefix(w.written, "~") {
		rest := strings.TrimPrefix(w.value, "~")
		w.value, w.known = r.machine.Home+rest, w.known && (rest == "" || rest[0] == '/')
	}
	w.splits = w.splits && w.known
	w.known = w.known && !w.splits
	return w
}

// appendParts adds the value of each part to a word.
func (r *commandReader) appendParts(w *word, parts []syntax.WordPart, inDoubleQuotes bool) {
	for _, piece := range command.Pieces(parts, inDoubleQuotes) {
		switch part := piece.Expansion.(type) {
		case nil:
			isPattern := !piece.Quoted && piece.Text != "[" && strings.ContainsAny(piece.Text, "*?[{")
			w.value += piece.Text
			w.known = w.known && !isPattern
		case *syntax.ParamExp:
			r.appendVariable(w, part, piece.Quoted)
		case *syntax.CmdSubst:
			w.appendExpansion(r.outputOf(part), piece.Quoted)
		default:
			w.known = false
		}
	}
}

// appendVariable understands $NAME and ${NAME:-DEFAULT}.
func (r *commandReader) appendVariable(w *word, variable *syntax.ParamExp, quoted bool) {
	isPlain := variable.Param != nil && !variable.Excl && !variable.Length && variable.Index == nil && variable.Slice == nil && variable.Repl == nil
	hasDefault := variable.Exp != nil && variable.Exp.Op == syntax.DefaultUnsetOrNull && variable.Exp.Word != nil
	switch {
	case !isPlain || (variable.Exp != nil && !hasDefault):
		w.known = false
	case hasDefault && r.machine.Getenv(variable.Param.Value) == "":
		r.appendParts(w, variable.Exp.Word.Parts, quoted)
	default:
		w.appendExpansion(r.machine.Getenv(variable.Param.Value), quoted)
	}
}

// outputOf returns what a command substitution prints, or "" if that cannot be known without running it.
func (r *commandReader) outputOf(substitution *syntax.CmdSubst) string {
	switch strings.Trim(r.text[substitution.Pos().Offset():substitution.End().Offset()], "$()` ") {
	case "git rev-parse --show-toplevel":
		repo, _ := schemas.FindRepository(r.machine.Dir)
		return repo.Root
	case "pwd":
		return r.machine.Dir
	}
	return ""
}

// appendExpansion adds what the shell has worked out. An empty value counts as unknown.
func (w *word) appendExpansion(value string, quoted bool) {
	w.value += value
	w.known = w.known && value != ""
	w.splits = w.splits || (!quoted && strings.Contains(value, " "))
}

package diagnosis

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/x7-code-line/x7/schemas"
)

// maxCommand bounds what is parsed, since the parser recurses.
const maxCommand = 16 << 10

// word is one word of a command, as far as it can be known without running anything.
type word struct {
	written string
	value   string
	known   bool // it has exactly this value
	splits  bool // an unquoted expansion holds a space, and the shell makes several words of it
}

// call is a simple command that a hook is sure to reach.
type call struct {
	words   []word
	dir     string
	moved   bool // by a cd, so that dir does not depend on where the editor is
	guarded bool // something else runs if it fails
}

// reader follows a POSIX command up to the first thing that it cannot foresee. It expands words
// itself because the library's package for that does work at start-up, which every hook would pay for.
type reader struct {
	machine schemas.Machine
	text    string
	moved   bool
	calls   []call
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
func readCalls(m schemas.Machine, text string) (calls []call, variables []string, err error) {
	file, err := parse(text)
	if err != nil {
		return nil, nil, err
	}
	r := reader{machine: m, text: text}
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
			return false // the author has thought of it
		}
		return true
	})
	return r.calls, slices.DeleteFunc(variables, func(name string) bool { return slices.Contains(provided, name) }), nil
}

// follow reports whether what comes after a statement can still be judged.
func (r *reader) follow(statement *syntax.Stmt, guarded bool) bool {
	switch cmd := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.OrStmt {
			r.follow(cmd.X, true)
			return false
		}
		before := len(r.calls)
		// After any program but cd, && may be a test of whether to go on.
		return r.follow(cmd.X, guarded) && r.follow(cmd.Y, guarded || cmd.Op == syntax.AndStmt && len(r.calls) > before)
	case *syntax.CallExpr:
		changesPath := slices.ContainsFunc(cmd.Assigns, func(a *syntax.Assign) bool { return a.Name.Value == "PATH" })
		return len(cmd.Args) > 0 && !changesPath && !statement.Negated && r.call(cmd.Args, guarded)
	}
	return false
}

func (r *reader) call(args []*syntax.Word, guarded bool) bool {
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
		r.machine.Dir, r.moved = from(r.machine.Dir, last.value), r.moved || filepath.IsAbs(last.value)
		return len(words) > 1 && last.known && isFolder(r.machine.Dir)
	case slices.Contains([]string{"echo", "printf", "true", ":", "set", "pwd"}, name):
		return true
	case slices.Contains(strings.Fields(builtins), name):
		return false
	}
	r.calls = append(r.calls, call{words, r.machine.Dir, r.moved, guarded})
	return true
}

// builtins may test something, or change what the rest of a command means.
const builtins = `. [ alias bg bind break builtin caller command compgen continue declare dirs disown enable eval exec exit export false fc fg
getopts hash history jobs kill let local logout mapfile popd print pushd read readarray readonly return setopt shift shopt source test times trap
type typeset ulimit umask unalias unset wait whence which`

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (r *reader) expand(arg *syntax.Word) word {
	w := word{written: r.text[arg.Pos().Offset():arg.End().Offset()], known: true}
	r.add(&w, arg.Parts, false)
	if strings.HasPrefix(w.written, "~") {
		rest := strings.TrimPrefix(w.value, "~")
		w.value, w.known = r.machine.Home+rest, w.known && (rest == "" || rest[0] == '/')
	}
	w.splits = w.splits && w.known
	w.known = w.known && !w.splits
	return w
}

func (r *reader) add(w *word, parts []syntax.WordPart, quoted bool) {
	expanded := func(value string) {
		w.value, w.known = w.value+value, w.known && value != ""
		w.splits = w.splits || !quoted && strings.Contains(value, " ")
	}
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := strings.ReplaceAll(part.Value, `\ `, " ")
			w.value, w.known = w.value+text, w.known && !strings.Contains(text, `\`) && (quoted || text == "[" || !strings.ContainsAny(text, "*?[{"))
		case *syntax.SglQuoted:
			w.value, w.known = w.value+part.Value, w.known && !part.Dollar
		case *syntax.DblQuoted:
			r.add(w, part.Parts, true)
		case *syntax.ParamExp:
			plain := part.Param != nil && !part.Excl && !part.Length && part.Index == nil && part.Slice == nil && part.Repl == nil
			switch {
			case !plain || part.Exp != nil && (part.Exp.Op != syntax.DefaultUnsetOrNull || part.Exp.Word == nil):
				w.known = false
			case part.Exp != nil && r.machine.Getenv(part.Param.Value) == "":
				r.add(w, part.Exp.Word.Parts, quoted)
			default:
				expanded(r.machine.Getenv(part.Param.Value))
			}
		case *syntax.CmdSubst:
			repo, _ := schemas.FindRepository(r.machine.Dir)
			code := strings.Trim(r.text[part.Pos().Offset():part.End().Offset()], "$()` ")
			expanded(map[string]string{"git rev-parse --show-toplevel": repo.Root, "pwd": r.machine.Dir}[code])
		default:
			w.known = false
		}
	}
}

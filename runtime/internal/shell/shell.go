// Package shell reads an agent's command for what it may do to files. It runs nothing, and touches nothing.
package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// An Effect is what a command may do. In doubt, it writes.
type Effect struct {
	// Writes is false for a command that plainly writes no line of its own. It may still have git
	// bring lines in, or unpack an archive.
	Writes bool
	// Restores is set if it has git write over the working tree, which may hide a move that nobody has seen.
	Restores bool
	// Commits is set if the command names a git command that makes commits.
	Commits bool
	// Paths lists, absolute, what it may name as a file or folder.
	Paths []string
	// Revisions lists what it may name to git as a commit, or as commit:path.
	Revisions []string
}

const (
	maxParsed     = 64 << 10
	maxPaths      = 100
	maxRevisions  = 16
	maxNesting    = 3
	maxDirs       = 8
	maxPathLength = 1024
)

// A reader gathers the Effect of a command, one statement at a time.
type reader struct {
	effect Effect
	home   string
	dirs   []string // dirs lists every folder that the command may be in.
}

// Read returns the effect of a command that starts in dir.
func Read(command, dir, home string) Effect {
	r := &reader{home: home, dirs: []string{dir}}
	r.readScript(command, 0)
	// A path may also stand inside a program's text, as in python -c, or have the backslashes of
	// PowerShell, which a POSIX shell takes for escapes.
	for word := range strings.FieldsFuncSeq(command[:min(len(command), maxParsed)], isPunctuation) {
		word = filepath.ToSlash(word)
		if filepath.IsAbs(word) || strings.HasPrefix(word, "../") || strings.HasPrefix(word, "~/") {
			r.addPath(word)
		}
	}
	return r.effect
}

func isPunctuation(c rune) bool { return strings.ContainsRune(" \t\r\n\"'`()[]{}<>|&;,=", c) }

func (r *reader) readScript(command string, depth int) {
	var file *syntax.File
	if len(command) <= maxParsed && depth < maxNesting {
		file, _ = syntax.NewParser().Parse(strings.NewReader(command), "")
	}
	if file == nil || len(file.Stmts) == 0 {
		// The command cannot be read, perhaps because it is PowerShell, so it may do anything.
		r.effect.Writes = true
		r.effect.Commits = r.effect.Commits || strings.Contains(command, "git commit")
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			r.readRedirect(node)
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, arg := range node.Args {
				words[i] = r.text(arg)
			}
			r.readCall(words, depth)
		}
		return true
	})
}

// unknown stands in a word for what only running the command would tell.
const unknown = "\x00"

// text returns a word as the shell would hand it to a program. A leading ~ is left for resolve.
func (r *reader) text(word *syntax.Word) string {
	// After an empty first part the library expands no ~, and so looks up no user.
	parts := append([]syntax.WordPart{&syntax.SglQuoted{}}, r.withoutExpansions(word.Parts)...)
	text, err := expand.Literal(nil, &syntax.Word{Parts: parts})
	if err != nil {
		return unknown
	}
	return text
}

// withoutExpansions puts the home folder in place of $HOME, and unknown in place of any other expansion.
func (r *reader) withoutExpansions(parts []syntax.WordPart) []syntax.WordPart {
	plain := make([]syntax.WordPart, len(parts))
	for i, part := range parts {
		plain[i] = &syntax.SglQuoted{Value: unknown}
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			plain[i] = part
		case *syntax.DblQuoted:
			plain[i] = &syntax.DblQuoted{Parts: r.withoutExpansions(part.Parts)}
		case *syntax.ParamExp:
			if part.Param != nil && part.Param.Value == "HOME" {
				plain[i] = &syntax.SglQuoted{Value: r.home}
			}
		}
	}
	return plain
}

func (r *reader) readRedirect(redirect *syntax.Redirect) {
	target := r.text(redirect.Word)
	switch redirect.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
	default:
		descriptor := redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""
		if !descriptor && !slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr"}, target) {
			r.effect.Writes = true
			r.addPath(target)
		}
	}
}

func (r *reader) readCall(words []string, depth int) {
	words = withoutWrappers(words)
	if len(words) == 0 {
		return
	}
	program, args := words[0], words[1:]
	for _, arg := range args {
		if _, value, assigns := strings.Cut(arg, "="); assigns {
			r.addPath(value)
		} else if !strings.HasPrefix(arg, "-") {
			r.addPath(arg)
		}
	}
	if dir := filepath.Dir(program); dir == "/bin" || dir == "/usr/bin" {
		program = filepath.Base(program)
	}
	switch {
	case (program == "cd" || program == "pushd") && len(args) > 0 && len(r.dirs) < maxDirs:
		r.dirs = append(r.dirs, r.resolve(r.dirs[len(r.dirs)-1], args[len(args)-1]))
	case slices.Contains([]string{"sh", "bash", "zsh"}, program) && len(args) == 2 && (args[0] == "-c" || args[0] == "-lc"):
		r.readScript(args[1], depth+1)
	case program == "git":
		r.readGit(args)
	case !writesNothing(program, args):
		r.effect.Writes = true
		r.addPath(program)
	}
}

// withoutWrappers drops the programs that only start another.
func withoutWrappers(words []string) []string {
	for len(words) > 1 && !strings.HasPrefix(words[1], "-") {
		switch words[0] {
		case "command", "nice", "nohup", "xargs", "exec":
			words = words[1:]
		case "env":
			words = words[1:]
			for len(words) > 0 && strings.Contains(words[0], "=") {
				words = words[1:]
			}
		case "timeout":
			words = words[2:]
		default:
			return words
		}
	}
	return words
}

func (r *reader) resolve(dir, word string) string {
	if word == "~" || strings.HasPrefix(word, "~/") {
		return filepath.Join(r.home, word[1:])
	}
	if filepath.IsAbs(word) {
		return filepath.Clean(word)
	}
	return filepath.Join(dir, word)
}

func (r *reader) addPath(word string) {
	word, _, _ = strings.Cut(word, unknown)
	if word == "" || len(word) > maxPathLength || strings.Contains(word, "\n") {
		return
	}
	for _, dir := range r.dirs {
		if path := r.resolve(dir, word); len(r.effect.Paths) < maxPaths && !slices.Contains(r.effect.Paths, path) {
			r.effect.Paths = append(r.effect.Paths, path)
		}
	}
}

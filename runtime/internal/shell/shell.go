// Package shell reads an agent's command for what it may do to files. It runs nothing, and touches nothing.
package shell

import (
	"path/filepath"
	"slices"
	"strings"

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
	maxParsed    = 64 << 10
	maxPaths     = 100
	maxRevisions = 16
)

type reader struct {
	Effect
	home string
	dirs []string // every folder that the command may be in
}

// Read returns the effect of a command that starts in dir.
func Read(command, dir, home string) Effect {
	r := &reader{home: home, dirs: []string{dir}}
	r.script(command, 0)
	// A path may also stand inside a program's text, as in python -c.
	for word := range strings.FieldsFuncSeq(command[:min(len(command), maxParsed)], isPunctuation) {
		if filepath.IsAbs(word) || strings.HasPrefix(word, "../") || strings.HasPrefix(word, "~/") {
			r.path(word)
		}
	}
	return r.Effect
}

func isPunctuation(c rune) bool { return strings.ContainsRune(" \t\r\n\"'`()[]{}<>|&;,=", c) }

func (r *reader) script(command string, depth int) {
	var file *syntax.File
	if len(command) <= maxParsed && depth < 3 {
		file, _ = syntax.NewParser().Parse(strings.NewReader(command), "")
	}
	if file == nil || len(file.Stmts) == 0 { // PowerShell, perhaps
		r.Writes, r.Commits = true, r.Commits || strings.Contains(command, "git commit")
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			r.redirect(node)
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, arg := range node.Args {
				words[i] = r.text(arg.Parts)
			}
			r.call(words, depth)
		}
		return true
	})
}

// unknown stands in a word for what only running the command would tell.
const unknown = "\x00"

func (r *reader) text(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(r.text(part.Parts))
		case *syntax.ParamExp:
			if part.Param != nil && part.Param.Value == "HOME" {
				text.WriteString(r.home)
			} else {
				text.WriteString(unknown)
			}
		default:
			text.WriteString(unknown)
		}
	}
	return text.String()
}

func (r *reader) redirect(redirect *syntax.Redirect) {
	target := r.text(redirect.Word.Parts)
	switch redirect.Op {
	case syntax.RdrIn, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
	default:
		descriptor := redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""
		if !descriptor && !slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr"}, target) {
			r.Writes = true
			r.path(target)
		}
	}
}

func (r *reader) call(words []string, depth int) {
	words = unwrap(words)
	if len(words) == 0 {
		return
	}
	program, args := words[0], words[1:]
	for _, arg := range args {
		if _, value, assigns := strings.Cut(arg, "="); assigns {
			r.path(value)
		} else if !strings.HasPrefix(arg, "-") {
			r.path(arg)
		}
	}
	if dir := filepath.Dir(program); dir == "/bin" || dir == "/usr/bin" {
		program = filepath.Base(program)
	}
	switch {
	case (program == "cd" || program == "pushd") && len(args) > 0 && len(r.dirs) < 8:
		r.dirs = append(r.dirs, r.resolve(r.dirs[len(r.dirs)-1], args[len(args)-1]))
	case slices.Contains([]string{"sh", "bash", "zsh"}, program) && len(args) == 2 && (args[0] == "-c" || args[0] == "-lc"):
		r.script(args[1], depth+1)
	case program == "git":
		r.git(args)
	case !writesNothing(program, args):
		r.Writes = true
		r.path(program)
	}
}

// unwrap drops the programs that only start another.
func unwrap(words []string) []string {
	for len(words) > 1 && !strings.HasPrefix(words[1], "-") {
		switch words[0] {
		case "command", "nice", "nohup", "xargs", "exec":
			words = words[1:]
		case "env":
			for words = words[1:]; len(words) > 0 && strings.Contains(words[0], "="); {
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

func (r *reader) path(word string) {
	word, _, _ = strings.Cut(word, unknown)
	if word == "" || len(word) > 1024 || strings.Contains(word, "\n") {
		return
	}
	for _, dir := range r.dirs {
		if path := r.resolve(dir, word); len(r.Paths) < maxPaths && !slices.Contains(r.Paths, path) {
			r.Paths = append(r.Paths, path)
		}
	}
}

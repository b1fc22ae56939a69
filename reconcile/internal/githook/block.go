package githook

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// These are the marks around x7's lines in a file that takes # comments.
const (
	beginMark = "# >>> x7"
	endMark   = "# <<< x7"
	bom       = "\uFEFF"
	shebang   = "#!/bin/sh\n"
)

// An insertion says what else was done to make room for a block. It is written in the block's first
// line, so that undoing it needs no record.
type insertion string

const (
	inserted    insertion = ""
	createdFile insertion = " (which made this file)"
	endedLine   insertion = " (which ended the line above)"
)

// A block is x7's lines in one file.
type block struct {
	insertion insertion
	body      string // It holds whole lines.
}

// createdFile reports whether x7 made the block's file. It is false for a nil block.
func (b *block) createdFile() bool { return b != nil && b.insertion == createdFile }

func (b *block) String() string {
	return beginMark + string(b.insertion) + " >>> managed by `x7 apply`; put your own lines outside\n" + b.body + endMark + " <<<\n"
}

// cutBlock returns text without x7's blocks, and the first of them, or nil.
func cutBlock(text string) (rest string, first *block, err error) {
	if !strings.Contains(text, beginMark) && !strings.Contains(text, endMark) {
		return text, nil, nil
	}
	var (
		kept, body     strings.Builder
		open           *block
		number, opened int
	)
	for line := range strings.Lines(text) {
		number++
		// An editor may have added a BOM or carriage returns, and a formatter may have indented.
		bare := strings.TrimSpace(strings.TrimPrefix(line, bom))
		how, begins := parseBeginMark(bare)
		switch {
		case begins && open != nil:
			return "", nil, unclosedBlockError(opened)
		case begins:
			if strings.HasPrefix(line, bom) {
				kept.WriteString(bom)
			}
			open, opened = &block{insertion: how}, number
			body.Reset()
		case bare == endMark+" <<<" && open == nil:
			return "", nil, fmt.Errorf("line %d ends a block of x7's that has lost its first line: delete what is left of the block", number)
		case bare == endMark+" <<<":
			open.body = body.String()
			if first == nil {
				first = open
			}
			open = nil
		case open != nil:
			body.WriteString(line)
		default:
			kept.WriteString(line)
		}
	}
	if open != nil {
		return "", nil, unclosedBlockError(opened)
	}
	rest = kept.String()
	if first != nil && first.insertion == endedLine && strings.Index(rest, "\n") == len(rest)-1 {
		rest = strings.TrimSuffix(rest, "\n")
	}
	return rest, first, nil
}

func unclosedBlockError(line int) error {
	return fmt.Errorf("line %d starts a block of x7's that has lost its last line: put `%s <<<` back after x7's lines", line, endMark)
}

func parseBeginMark(line string) (insertion, bool) {
	if rest, ok := strings.CutPrefix(line, beginMark); ok {
		for _, how := range []insertion{inserted, createdFile, endedLine} {
			if strings.HasPrefix(rest, string(how)+" >>>") {
				return how, true
			}
		}
	}
	return inserted, false
}

// escapeMarks keeps a line of a user's command from being read as a mark. A mark can start a line of a
// body only inside single quotes, where a further pair of them changes nothing.
func escapeMarks(body string) string {
	var out strings.Builder
	for line := range strings.Lines(body) {
		bare := strings.TrimSpace(strings.TrimPrefix(line, bom))
		if strings.HasPrefix(bare, beginMark) || strings.HasPrefix(bare, endMark) {
			out.WriteString("''")
		}
		out.WriteString(line)
	}
	return out.String()
}

// insertBlock puts b before the first command of a shell script. Its lines end in LF whatever the
// script's do, since a shell takes CR for part of a word.
func insertBlock(script string, b block) string {
	at := 0
	if strings.HasPrefix(strings.TrimPrefix(script, bom), "#!") {
		at = strings.IndexByte(script, '\n') + 1
		if at == 0 {
			b.insertion = endedLine
			return script + "\n" + b.String()
		}
	}
	at = max(at, afterHuskyCommand(script))
	if b.insertion == endedLine {
		b.insertion = inserted
	}
	return script[:at] + b.String() + script[at:]
}

// afterHuskyCommand returns the offset after a script's first command if that starts husky 8 or older, or
// else 0. That command runs the whole script again.
func afterHuskyCommand(script string) int {
	end := 0
	for line := range strings.Lines(script) {
		end += len(line)
		bare := strings.TrimSpace(strings.TrimPrefix(line, bom))
		if bare == "" || bare[0] == '#' {
			continue
		}
		startsHusky := strings.HasPrefix(bare, ". ") && strings.HasSuffix(strings.TrimSuffix(bare, `"`), "/_/husky.sh")
		if startsHusky && strings.HasSuffix(line, "\n") {
			return end
		}
		break
	}
	return 0
}

// isShell reports whether a POSIX shell runs this hook. Git gives a text without a shebang to sh.
func isShell(script string) bool {
	line, _, _ := strings.Cut(strings.TrimPrefix(script, bom), "\n")
	interpreter, hasShebang := strings.CutPrefix(line, "#!")
	if !hasShebang {
		return !strings.Contains(script, "\x00")
	}
	words := strings.Fields(interpreter)
	for len(words) > 1 && (runsItsArgument(words[0]) || strings.HasPrefix(words[0], "-") || strings.Contains(words[0], "=")) {
		words = words[1:]
	}
	// A script that carries an archive finds it by counting its own lines or bytes.
	return len(words) > 0 && !strings.Contains(script, "\x00") &&
		slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", "mksh", "ash"}, strings.TrimSuffix(path.Base(words[0]), ".exe"))
}

// rereadsItself reports whether a script hands its own text to another program, as those do that
// start in sh and go on in Python, Tcl or another shell.
func rereadsItself(script string) bool {
	for line := range strings.Lines(script) {
		before, command, _ := strings.Cut(line, "exec")
		program, after, found := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(command, `"`, ""), "${0}", "$0"), " $0")
		nested := strings.Count(program, "(") > strings.Count(program, ")") || strings.Count(program, "`")%2 == 1
		if found && !nested && strings.IndexAny(after+" ", " \t\r\n;") == 0 && !strings.HasPrefix(strings.TrimSpace(before), "#") &&
			strings.IndexAny(command, " \t'\"") == 0 {
			return true
		}
	}
	return false
}

func runsItsArgument(program string) bool {
	return path.Base(program) == "env" || path.Base(program) == "busybox"
}

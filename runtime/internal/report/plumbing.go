package report

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
)

// stream runs git with lines on its stdin, and hands its output to read as it comes.
func (r *Reader) stream(input []string, read func(*bufio.Reader) error, args ...string) error {
	var complaint bytes.Buffer
	cmd := r.git.Command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(input, "\n")+"\n"), &complaint
	cmd.Env = append(slices.Clip(cmd.Env), "GIT_FLUSH=0")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if err = read(bufio.NewReaderSize(out, 64<<10)); errors.Is(err, io.EOF) {
		err = nil
	} else if err != nil {
		_ = cmd.Process.Kill()
	}
	failure := cmd.Wait()
	if _, cause, found := strings.Cut(complaint.String(), "fatal: "); found && failure != nil {
		cause, _, _ = strings.Cut(cause, "\n")
		return fmt.Errorf("git %s in %s: %s", args[0], r.git.Root, cause)
	}
	if err == nil && failure != nil {
		return fmt.Errorf("git %s in %s: %w", args[0], r.git.Root, failure)
	}
	return err
}

// readBlobs gives each blob's first bytes to use, which may not keep them. One that is missing has none.
func (r *Reader) readBlobs(ids []string, limit int, use func(i int, start []byte)) error {
	if len(ids) == 0 {
		return nil
	}
	return r.stream(ids, func(out *bufio.Reader) error {
		var start []byte
		for i := range ids {
			header, err := out.ReadString('\n')
			if err != nil {
				return err
			}
			size, missing := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1 : len(header)-1])
			start = slices.Grow(start[:0], min(size, limit))[:min(size, limit)]
			if _, err = io.ReadFull(out, start); err == nil && missing == nil {
				_, err = out.Discard(size - len(start) + 1)
			}
			if err != nil {
				return err
			}
			use(i, start)
		}
		return nil
	}, "cat-file", "--batch", "--buffer")
}

// diff sets each commit's changes to its first parent. Without numstat, no blob is read.
func (r *Reader) diff(commits []*Commit, numstat bool) error {
	if len(commits) == 0 {
		return nil
	}
	args := []string{"diff-tree", "--stdin", "-r", "--root", "--always"}
	for _, flag := range git.DiffFlags() {
		if numstat || flag != "--numstat" && flag != "-M" {
			args = append(args, flag)
		}
	}
	var input []string
	for _, c := range commits {
		input = append(input, strings.Join(append([]string{c.ID}, c.parents[:min(len(c.parents), 1)]...), " "))
	}
	return r.stream(input, func(out *bufio.Reader) error {
		var text strings.Builder
		_, err := out.WriteTo(&text)
		fields := strings.Split(text.String(), "\x00")
		for _, c := range commits {
			if len(fields) > 0 && fields[0] == c.ID {
				c.changes, fields = git.ParseDiff(fields[1:])
			}
		}
		return err
	}, args...)
}

// resolve sets each merge's own files: those with lines that none of its parents has.
func (r *Reader) resolve(merges []*Commit) error {
	if len(merges) == 0 {
		return nil
	}
	var input []string
	for _, c := range merges {
		input = append(input, c.ID)
	}
	return r.stream(input, func(out *bufio.Reader) error {
		var merge *Commit
		var file *git.Change
		novel := "" // starts such a line, within a hunk
		for {
			line, err := out.ReadString('\n')
			line = strings.TrimSuffix(line, "\n")
			switch path, isFile := strings.CutPrefix(line, "diff --cc "); {
			case err != nil:
				return err
			case len(merges) > 0 && line == merges[0].ID:
				merge, merges, file = merges[0], merges[1:], nil
			case isFile && merge != nil:
				merge.own = append(merge.own, git.Change{Path: unquote(path)})
				file, novel = &merge.own[len(merge.own)-1], ""
			case file == nil:
			case strings.HasPrefix(line, "index "):
				_, file.New, _ = strings.Cut(line, "..")
			case strings.HasPrefix(line, "@@@"):
				novel = strings.Repeat("+", len(merge.parents))
			case novel != "" && strings.HasPrefix(line, novel):
				file.Added++
			}
		}
	}, "diff-tree", "--stdin", "-r", "--always", "--cc", "-U0", "-M", "--full-index", "--diff-algorithm=myers",
		"--no-ext-diff", "--no-textconv", "--ignore-submodules", "--no-color")
}

// unquote reads a path as git prints it without -z.
func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}

package report

import (
	"bufio"
	"crypto/rand"
	"errors"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/gitop"
)

// plumbing asks git about history, through processes that stay running from one batch of commits to the next.
type plumbing struct {
	git     *git.Client
	servers [servers]server
	// Notes and files are read at the same time, by different batches of a walk.
	noteBlobs, fileBlobs *git.ObjectReader
}

func newPlumbing(client *git.Client) *plumbing {
	return &plumbing{git: client, noteBlobs: client.NewObjectReader(memoryLimits(4)...), fileBlobs: client.NewObjectReader(memoryLimits(2)...)}
}

// stop frees the memory of the git processes that a walk uses. The next question starts them again.
func (g *plumbing) stop() {
	for i := range g.servers {
		g.servers[i].stop()
	}
	g.noteBlobs.Close()
	g.fileBlobs.Close()
}

// between returns what a commit or tree changes in each of the parents.
func (g *plumbing) between(parents []string, to string) (diffs gitop.Diffs, err error) {
	diffs = make(gitop.Diffs, len(parents))
	for i, parent := range parents {
		if diffs[i], err = g.git.Between(parent, to); err != nil {
			return nil, err
		}
	}
	return diffs, nil
}

// endOfBatch returns a line that no repository holds. diff-tree echoes a line that names no object,
// and flushes its output.
func endOfBatch() string { return "end " + rand.Text() }

// diff sets each commit's changes to its first parent. Without numstat, no blob is read.
func (g *plumbing) diff(commits []*Commit, numstat bool) error {
	s := &g.servers[rawServer]
	if numstat {
		s = &g.servers[numstatServer]
	}
	return g.askForChanges(s, commits, diffArgs(numstat), func(c *Commit, changes []git.Change) { c.changes = changes })
}

func diffArgs(numstat bool) []string {
	args := []string{"diff-tree", "--stdin", "-r", "--root", "--always"}
	for _, flag := range git.DiffFlags() {
		if numstat || flag != "--numstat" && flag != "-M" {
			args = append(args, flag)
		}
	}
	return args
}

// askForChanges has a diff-tree, which args start, compare each commit with its first parent.
func (g *plumbing) askForChanges(s *server, commits []*Commit, args []string, use func(*Commit, []git.Change)) error {
	if len(commits) == 0 {
		return nil
	}
	var input []string
	for _, c := range commits {
		input = append(input, strings.Join(append([]string{c.ID}, c.parents[:min(len(c.parents), 1)]...), " "))
	}
	fields, err := g.askForFields(s, input, args)
	for _, c := range commits {
		if len(fields) > 0 && fields[0] == c.ID {
			var changes []git.Change
			changes, fields = git.ParseDiff(fields[1:])
			use(c, changes)
		}
	}
	return err
}

// askForFields returns what `diff-tree --stdin -z` answers to some lines, split at each NUL.
func (g *plumbing) askForFields(s *server, input, args []string) ([]string, error) {
	end := endOfBatch()
	var text strings.Builder
	err := g.ask(s, append(input, end), func(out *bufio.Reader) error {
		for !strings.HasSuffix(text.String(), end+"\n") {
			part, err := out.ReadSlice('\n')
			text.Write(part)
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return err
			}
		}
		return nil
	}, args...)
	return strings.Split(text.String(), "\x00"), err
}

// resolve sets each merge's own files: those with lines that none of its parents has.
func (g *plumbing) resolve(merges []*Commit) error {
	if len(merges) == 0 {
		return nil
	}
	var input []string
	for _, c := range merges {
		input = append(input, c.ID)
	}
	end := endOfBatch()
	return g.ask(&g.servers[mergeServer], append(input, end), func(out *bufio.Reader) error {
		var merge *Commit
		var file *git.Change
		novel := "" // starts such a line, within a hunk
		for {
			line, err := out.ReadString('\n')
			line = strings.TrimSuffix(line, "\n")
			switch path, isFile := strings.CutPrefix(line, "diff --cc "); {
			case err != nil || line == end:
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

package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
)

// A Line is one line of a file in the working tree.
type Line struct {
	Number int
	Text   string
	Commit *Commit // nil if it is not committed
	Writer Writer

	isListed bool // isListed is set once a record or a note lists the line, which is final.
}

// learn takes the line's writer from an earlier or better source, in which it is at some path and number.
func (l *Line) learn(w writers, path string, number int) {
	if !l.isListed {
		l.Writer = w.of(path, number)
		l.isListed = w.lists(path, number)
	}
}

// learnFrom takes the line's writer from the commit that git blames. c is nil for an uncommitted line.
func (l *Line) learnFrom(c *Commit, o origin) {
	if c == nil {
		return
	}
	w := writersOf(c)
	isCounted := func(change git.Change) bool { return change.Path == o.path }
	if w.unlisted.Kind == ByAgent && !slices.ContainsFunc(c.own, isCounted) {
		w.unlisted = Writer{Kind: ByHuman} // The trailer does not cover an excluded file.
	}
	l.learn(w, o.path, o.line)
}

// An origin is where git finds that a line came from.
type origin struct {
	commit, path string // commit is "" for an uncommitted line
	line         int
}

// Blame returns a file's lines, or those in the ranges, which are as git blame's -L takes them.
func (r *Reader) Blame(path string, ranges []string) (lines []Line, err error) {
	head, err := r.git.Commit("HEAD")
	if err != nil {
		return nil, err
	}
	tracked, err := r.git.Output(nil, "ls-files", "--", path)
	if err != nil {
		return nil, err
	}
	if head.ID == "" || len(tracked) == 0 {
		lines, err = newLines(r.git.Root, path, ranges)
	} else {
		lines, err = r.committedLines(path, ranges)
	}
	if err != nil {
		return nil, err
	}
	written := writtenHere(r, head, path)
	for i, line := range lines {
		written.unlisted = line.Writer
		if line.Commit == nil && !line.isListed {
			written.unlisted = uncommittedWriter(r)
		}
		lines[i].Writer = written.of(path, line.Number)
	}
	return lines, nil
}

func authorAt(record *linedb.Record, path string, line int) *linedb.Author {
	if record == nil {
		return nil
	}
	span, found := spanAt(record.Spans(path), line)
	if !found {
		return nil
	}
	return &record.Authors[span.Author]
}

func spanAt(spans []linedb.Span, line int) (linedb.Span, bool) {
	i, _ := slices.BinarySearchFunc(spans, line, func(span linedb.Span, line int) int { return span.Line + span.Length - 1 - line })
	if i == len(spans) || spans[i].Line > line {
		return linedb.Span{}, false
	}
	return spans[i], true
}

// committedLines asks git twice: a line that has been indented since is still its first author's.
func (r *Reader) committedLines(path string, ranges []string) (lines []Line, err error) {
	var exact, loose []origin
	var both errgroup.Group
	both.Go(func() (err error) { lines, exact, err = r.plumbing.blame(path, ranges); return err })
	both.Go(func() (err error) { _, loose, err = r.plumbing.blame(path, ranges, "-w"); return err })
	if err := both.Wait(); err != nil {
		return nil, err
	}
	byID := map[string]*Commit{"": nil}
	err = r.readOrigins(slices.Concat(exact, loose), byID)
	for i := range min(len(lines), len(loose)) {
		lines[i].Commit = byID[exact[i].commit]
		lines[i].learnFrom(byID[exact[i].commit], exact[i])
		if loose[i] != exact[i] {
			lines[i].learnFrom(byID[loose[i].commit], loose[i])
		}
	}
	if err == nil {
		err = followReformatted(r, lines, exact, byID)
	}
	return lines, err
}

// readOrigins adds the origins' commits to byID, with their counts, notes and records.
func (r *Reader) readOrigins(origins []origin, byID map[string]*Commit) error {
	var ids []string
	for _, o := range origins {
		if _, known := byID[o.commit]; !known {
			byID[o.commit], ids = nil, append(ids, o.commit)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	var commits []*Commit
	err := r.list(ids, []string{"--no-walk", "--stdin"}, func(c *Commit) error { byID[c.ID], commits = c, append(commits, c); return nil })
	if err == nil {
		err = r.measure(commits)
	}
	if err == nil {
		// A commit at the edge of a shallow clone has no count, but its note still names lines.
		err = r.readNotes(those(commits, func(c *Commit) bool { return r.cut[c.ID] }))
	}
	return err
}

// newLines reads a file that git has no history of, and so refuses to blame.
func newLines(root, path string, ranges []string) (lines []Line, err error) {
	data, err := os.ReadFile(filepath.Join(root, filepath.FromSlash(path)))
	if err != nil {
		return nil, err
	}
	for text := range strings.Lines(string(data)) {
		lines = append(lines, Line{Number: len(lines) + 1, Text: strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")})
	}
	wanted := make([]bool, len(lines))
	for _, span := range ranges {
		first, last, valid := numberedRange(span, len(lines))
		if !valid {
			return nil, fmt.Errorf("-L %s: %s is not committed, so it takes only line numbers, from 1 to %d", span, path, len(lines))
		}
		for n := first; n <= last; n++ {
			wanted[n-1] = true
		}
	}
	return slices.DeleteFunc(lines, func(line Line) bool { return len(ranges) > 0 && !wanted[line.Number-1] }), nil
}

// numberedRange reads FIRST,LAST, FIRST,+COUNT or LAST,-COUNT. Either end may be left out.
func numberedRange(span string, size int) (first, last int, valid bool) {
	start, end, _ := strings.Cut(span, ",")
	first, badFirst := strconv.Atoi(cmp.Or(start, "1"))
	last, badLast := strconv.Atoi(cmp.Or(end, strconv.Itoa(max(size, first))))
	valid = badFirst == nil && badLast == nil && first > 0 && last != 0
	if strings.HasPrefix(end, "+") {
		last = first + min(last, size) - 1
	} else if last < 0 {
		last = max(first+last+1, 1)
	}
	return min(first, last), min(max(first, last), size), valid && min(first, last) <= size
}

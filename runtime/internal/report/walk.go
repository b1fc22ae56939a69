package report

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/linedb"
	"github.com/x7-code-line/x7/runtime/internal/notes"
)

// A Commit is one commit, with what is known of its count.
type Commit struct {
	ID      string
	Author  string    // as .mailmap has it
	Date    time.Time // the author's
	Subject string

	Counted    bool // if not, the figures are 0
	UpperBound bool
	AI, Added  int

	parents  []string
	likeness uint64 // of what a rebase keeps: the author, the date and the message
	stated   statement
	changes  []git.Change   // to the first parent
	own      []git.Change   // the files with additions that count
	record   *linedb.Record // this machine's
	note     *linedb.Record
	recovery *notes.Recovery // recovery is set if the note is a recovered one.
	whole    *Commit         // whole is set if this Commit has been cut down to some of its files.
}

// A Selection is the commits that a report covers.
type Selection struct {
	Range string // as gitrevisions(7) has it; "" for all of HEAD
	// Since and Until are the first and the last author date to include. Either may be "".
	Since, Until string
	Paths        Paths
	// NeedsFiles asks for the files of the commits that have no count too, for SplitBy.
	NeedsFiles bool

	// IDs lists the commits one by one, in place of Range.
	IDs []string
}

// revisions returns the arguments that make rev-list walk a range, or nil before the first commit.
func (r *Reader) revisions(span string) ([]string, error) {
	if span == "" {
		head, err := r.git.Commit("HEAD")
		if err != nil || head.ID == "" {
			return nil, err
		}
		span = head.ID
	}
	if strings.HasPrefix(span, "-") {
		return nil, fmt.Errorf("%q is not a revision or a range, such as main..HEAD", span)
	}
	return []string{span, "--"}, nil
}

// IsRange reports whether git takes a text for a revision or a range.
func IsRange(r *Reader, text string) bool {
	revisions, err := r.revisions(text)
	if err == nil {
		_, err = r.git.Output(nil, append([]string{"rev-list", "--max-count=0"}, revisions...)...)
	}
	return err == nil
}

// Size returns how many commits a walk of the range passes.
func (r *Reader) Size(span string) int {
	revisions, _ := r.revisions(span) // the walk reports what is wrong
	out, _ := r.git.Output(nil, append([]string{"rev-list", "--count"}, revisions...)...)
	size, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	return size
}

// list reads commits from rev-list, without their diffs.
func (r *Reader) list(input, args []string, use func(*Commit) error) error {
	const format = "--format=%x00%H %P%x00%aN%x00%aI%x00%B%x00"
	return r.plumbing.stream(input, func(out *bufio.Reader) (err error) {
		for {
			var fields [5]string // the first is rev-list's own heading
			for i := range fields {
				if fields[i], err = out.ReadString(0); err != nil {
					return err
				}
				fields[i] = fields[i][:len(fields[i])-1]
			}
			ids := strings.Fields(fields[1])
			c := &Commit{ID: ids[0], parents: ids[1:], Author: fields[2], stated: readStatement(fields[4])}
			subject, _, _ := strings.Cut(fields[4], "\n")
			c.Subject = strings.Clone(subject) // The rest of the message need not stay in memory.
			c.likeness = xxhash.Sum64String(fields[2] + fields[3] + fields[4])
			c.Date, _ = time.Parse(time.RFC3339, fields[3]) // git has none for a broken header
			if err := use(c); err != nil {
				return err
			}
		}
	}, append([]string{"rev-list", "--encoding=UTF-8", format}, args...)...)
}

// These bound the memory of a walk. Batches overlap, so that git compares one while headers are read for another.
const batchSize, batchesAhead = 1000, 2

// Walk gives the commits to use in batches, the newest first, with the number passed over so far.
func (r *Reader) Walk(selection Selection, use func(commits []*Commit, passed int) error) error {
	dates, badDate := readPeriod(r.git, selection.Since, selection.Until)
	revisions, err := r.revisions(selection.Range)
	if len(selection.IDs) > 0 {
		revisions, err = []string{"--no-walk=unsorted", "--stdin"}, nil
	}
	if err = errors.Join(badDate, err); err != nil || revisions == nil {
		return err
	}
	type batch struct {
		commits []*Commit
		passed  int
		done    chan error
	}
	var running []*batch
	var next batch
	// settle waits until no more than a number of batches are running.
	settle := func(most int) (err error) {
		for ; len(running) > most; running = running[1:] {
			if failure := <-running[0].done; err == nil && failure != nil {
				err = failure
			} else if err == nil {
				err = use(running[0].commits, running[0].passed)
			}
			running[0] = nil
		}
		return err
	}
	start := func() error {
		started := &batch{next.commits, next.passed, make(chan error, 1)}
		go func() {
			var err error
			started.commits, err = readBatch(r, selection, started.commits)
			started.done <- err
		}()
		running, next.commits = append(running, started), nil
		return settle(batchesAhead)
	}
	err = r.list(selection.IDs, revisions, func(c *Commit) error {
		next.passed++
		if dates.includes(c.Date) {
			next.commits = append(next.commits, c)
		}
		if len(next.commits) == batchSize {
			return start()
		}
		return nil
	})
	if err == nil {
		err = start()
	}
	return errors.Join(err, settle(0))
}

func those(commits []*Commit, wanted func(*Commit) bool) []*Commit {
	return slices.DeleteFunc(slices.Clone(commits), func(c *Commit) bool { return !wanted(c) })
}

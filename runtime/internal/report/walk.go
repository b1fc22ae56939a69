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
	"github.com/x7-code-line/x7/runtime/internal/notes"
	"github.com/x7-code-line/x7/runtime/internal/tracker"
)

// A Commit is one commit, with what is known of its count.
type Commit struct {
	ID     string
	Author string    // as .mailmap has it
	Date   time.Time // the author's

	Counted    bool // if not, the figures are 0
	UpperBound bool
	AI, Added  int

	parents  []string
	likeness uint64 // of what a rebase keeps: the author, the date and the message
	stated   statement
	changes  []git.Change    // to the first parent
	own      []git.Change    // the files with additions that count
	record   *tracker.Record // this machine's
	note     *tracker.Record
	recovery *notes.Recovery // recovery is set if the note is a recovered one.
}

// A Selection is the commits that a report covers.
type Selection struct {
	Range string // as gitrevisions(7) has it; "" for all of HEAD
	Since string // a date; "" for all time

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

// since returns the first second that a date covers. git would read nonsense as now, and a day as
// this time on that day.
func (r *Reader) since(date string) (int64, error) {
	spelt := strings.TrimSpace(date)
	if spelt == "" {
		return 0, nil
	}
	count, unit := spelt[:len(spelt)-1], map[byte]string{'h': "hours", 'd': "days", 'w': "weeks", 'y': "years"}[spelt[len(spelt)-1]]
	if _, err := strconv.Atoi(count); err == nil && unit != "" {
		spelt = count + " " + unit + " ago"
	} else if day, err := time.Parse("2006-1-2", strings.ReplaceAll(spelt, "/", "-")); err == nil {
		spelt = day.Format(time.DateTime)
	} else if spelt == "today" {
		spelt = time.Now().Format(time.DateOnly) + " 00:00:00"
	}
	out, _ := r.git.Output(nil, "-c", "x7.since="+spelt, "config", "--type=expiry-date", "x7.since") // it prints nothing if it fails
	seconds, err := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date, such as 2026-01-31 or \"2 weeks ago\"", date)
	}
	return seconds, nil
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
	return r.stream(input, func(out *bufio.Reader) (err error) {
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
	since, badDate := r.since(selection.Since)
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
	var running []batch
	var next batch
	// settle waits until no more than a number of batches are running.
	settle := func(most int) (err error) {
		for ; len(running) > most; running = running[1:] {
			if failure := <-running[0].done; err == nil && failure != nil {
				err = failure
			} else if err == nil {
				err = use(running[0].commits, running[0].passed)
			}
			running[0] = batch{}
		}
		return err
	}
	start := func() error {
		started := batch{next.commits, next.passed, make(chan error, 1)}
		go func() { started.done <- r.measure(started.commits) }()
		running, next.commits = append(running, started), nil
		return settle(batchesAhead)
	}
	err = r.list(selection.IDs, revisions, func(c *Commit) error {
		if next.passed++; c.Date.Unix() >= since || since == 0 {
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

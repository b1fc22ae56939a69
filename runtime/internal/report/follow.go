package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/lineage"
	"github.com/x7-code-line/x7/runtime/internal/trailer"
)

// A follower looks past the commits that only wrapped or moved a line. Git blames such a commit for the
// line, but the note or the count that tells its writer is on an earlier one.
type follower struct {
	reader  *Reader
	lines   []Line
	commits map[string]*Commit
	// oldestCount is the commit time of the oldest commit with a note or a trailer. Nothing is to be found before it.
	oldestCount int64
}

// followed holds the origins that have been found so far, by the index of the line in the blamed file.
type followed map[int]origin

// A version is one file in one commit.
type version struct{ commit, path string }

// followReformatted gives each line that is not listed the writer of its earliest form.
func followReformatted(r *Reader, lines []Line, origins []origin, commits map[string]*Commit) error {
	oldest, err := oldestCount(r)
	if err != nil {
		return err
	}
	f := follower{reader: r, lines: lines, commits: commits, oldestCount: oldest}
	open := followed{}
	for i, line := range lines {
		if !line.isListed && line.Commit != nil {
			open[i] = origins[i]
		}
	}
	for len(open) > 0 {
		earlier, err := f.placesInParents(open)
		if err != nil {
			return err
		}
		open, err = f.blameAgain(earlier)
		if err != nil {
			return err
		}
	}
	return nil
}

// placesInParents returns the lines that their commit did not write, at their places in its first parent.
func (f *follower) placesInParents(open followed) (followed, error) {
	paths := map[string][]string{}
	for _, o := range open {
		if !slices.Contains(paths[o.commit], o.path) {
			paths[o.commit] = append(paths[o.commit], o.path)
		}
	}
	times, err := commitTimes(f.reader, slices.Collect(maps.Keys(paths)))
	if err != nil {
		return nil, err
	}
	comparisons := map[string]lineage.Comparison{}
	for id, followedPaths := range paths {
		c := f.commits[id]
		if len(c.parents) == 0 || (times[id] < f.oldestCount && !c.Counted) {
			continue
		}
		known := writersOf(c)
		comparisons[id], err = lineage.CompareCommits(f.reader.git, c.parents[0], id, lineage.Question{
			IsFollowed: func(path string) bool { return slices.Contains(followedPaths, path) },
			IsNew:      func(place lineage.Place) bool { return known.lists(place.Path, place.Line) },
			Moves:      !c.isMerge(),
		})
		if err != nil {
			return nil, err
		}
	}
	earlier := followed{}
	for i, o := range open {
		comparison, compared := comparisons[o.commit]
		before, found := comparison.Before(lineage.Place{Path: o.path, Line: o.line})
		if compared && found {
			earlier[i] = origin{commit: f.commits[o.commit].parents[0], path: before.Path, line: before.Line}
		}
	}
	return earlier, nil
}

// blameAgain asks git where the lines at some places came from. It sets their writers, and returns the origins
// of those that are still not listed.
func (f *follower) blameAgain(places followed) (followed, error) {
	numbers := map[version][]int{}
	for _, place := range places {
		in := version{place.commit, place.path}
		numbers[in] = append(numbers[in], place.line)
	}
	found := map[origin]origin{}
	for in, wanted := range numbers {
		span := fmt.Sprintf("%d,%d", slices.Min(wanted), slices.Max(wanted))
		lines, origins, err := f.reader.plumbing.blame(in.path, []string{span}, in.commit)
		if err != nil {
			return nil, err
		}
		for i, line := range lines {
			found[origin{commit: in.commit, path: in.path, line: line.Number}] = origins[i]
		}
	}
	open := followed{}
	for i, place := range places {
		open[i] = found[place]
	}
	err := f.reader.readOrigins(slices.Collect(maps.Values(open)), f.commits)
	if err != nil {
		return nil, err
	}
	for i, o := range open {
		c := f.commits[o.commit]
		f.lines[i].learnFrom(c, o)
		if c == nil || f.lines[i].isListed {
			delete(open, i)
		}
	}
	return open, nil
}

// oldestCount returns the commit time of the oldest commit that has a note, or a trailer in HEAD's history.
func oldestCount(r *Reader) (int64, error) {
	noted, err := commitTimes(r, slices.Collect(maps.Keys(r.notes)))
	if err != nil {
		return 0, err
	}
	out, err := r.git.Output(nil, "rev-list", "--timestamp", "--regexp-ignore-case", "--grep="+trailer.Key, "HEAD", "--")
	oldest := int64(math.MaxInt64)
	for _, times := range []map[string]int64{noted, parseTimes(out)} {
		for _, time := range times {
			oldest = min(oldest, time)
		}
	}
	return oldest, err
}

// commitTimes returns when each of some commits was committed, leaving out those that this clone lacks.
func commitTimes(r *Reader, ids []string) (map[string]int64, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	input := []byte(strings.Join(ids, "\n") + "\n")
	out, err := r.git.Output(input, "rev-list", "--no-walk=unsorted", "--timestamp", "--ignore-missing", "--stdin")
	return parseTimes(out), err
}

// parseTimes reads what `rev-list --timestamp` prints.
func parseTimes(out []byte) map[string]int64 {
	times := map[string]int64{}
	for line := range strings.Lines(string(out)) {
		seconds, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		times[id], _ = strconv.ParseInt(seconds, 10, 64) // Git prints a number even for a broken date.
	}
	return times
}

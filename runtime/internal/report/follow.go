package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/x7-code-line/x7/runtime/internal/lineage"
)

// A follower looks past the commits that only wrapped or moved a line. Git blames such a commit for the
// line, but the note that names its agent is on an earlier one.
type follower struct {
	reader  *Reader
	lines   []Line
	commits map[string]*Commit
	// oldestNote is the commit time of the oldest commit with a note. Nothing is to be found before it.
	oldestNote int64
}

// followed holds the origins that have been found so far, by the index of the line in the blamed file.
type followed map[int]origin

// A version is one file in one commit.
type version struct{ commit, path string }

// followReformatted sets the agent of each line that has none, if a note knows an earlier form of the line.
func followReformatted(r *Reader, lines []Line, origins []origin, commits map[string]*Commit) error {
	if len(r.notes) == 0 {
		return nil
	}
	noted, err := commitTimes(r, slices.Collect(maps.Keys(r.notes)))
	if err != nil {
		return err
	}
	f := follower{reader: r, lines: lines, commits: commits, oldestNote: math.MaxInt64}
	for _, time := range noted {
		f.oldestNote = min(f.oldestNote, time)
	}
	open := followed{}
	for i, line := range lines {
		if line.Agent == nil && line.Commit != nil {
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
		if len(c.parents) == 0 || times[id] < f.oldestNote {
			continue
		}
		comparisons[id], err = lineage.CompareCommits(f.reader.git, c.parents[0], id, lineage.Question{
			IsFollowed: func(path string) bool { return slices.Contains(followedPaths, path) },
			IsNew:      func(place lineage.Place) bool { return authorAt(c.note, place.Path, place.Line) != nil },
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

// blameAgain asks git where the lines at some places came from. It sets the agents that notes name there,
// and returns the origins of the other lines.
func (f *follower) blameAgain(places followed) (followed, error) {
	numbers := map[version][]int{}
	for _, place := range places {
		in := version{place.commit, place.path}
		numbers[in] = append(numbers[in], place.line)
	}
	found := map[origin]origin{}
	for in, wanted := range numbers {
		span := fmt.Sprintf("%d,%d", slices.Min(wanted), slices.Max(wanted))
		lines, origins, err := f.reader.blame(in.path, []string{span}, in.commit)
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
		if c != nil {
			f.lines[i].Agent = cmp.Or(authorAt(c.record, o.path, o.line), authorAt(c.note, o.path, o.line))
		}
		if c == nil || f.lines[i].Agent != nil {
			delete(open, i)
		}
	}
	return open, nil
}

// commitTimes returns when each of some commits was committed, leaving out those that this clone lacks.
func commitTimes(r *Reader, ids []string) (map[string]int64, error) {
	input := []byte(strings.Join(ids, "\n") + "\n")
	out, err := r.git.Output(input, "rev-list", "--no-walk=unsorted", "--timestamp", "--ignore-missing", "--stdin")
	times := map[string]int64{}
	for line := range strings.Lines(string(out)) {
		seconds, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		times[id], _ = strconv.ParseInt(seconds, 10, 64) // Git prints a number even for a broken date.
	}
	return times, err
}

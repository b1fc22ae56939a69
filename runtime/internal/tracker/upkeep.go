package tracker

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// What the store keeps, and for how long. The lines of uncommitted files, the authors of batches and
// the records of commits are kept for good.
const (
	cleanFiles       = 64 // the lines of so many committed files in each working tree
	versionDays      = 365
	versionBytes     = 16 << 20
	conversationDays = 90
	removedTreeDays  = 30
	// Upkeep runs once a day, or when this many batches and runs have been stored since it last did.
	upkeepEvery = 5_000
)

// retire stops watching all but the latest files that git has a copy of. Their versions are still known.
func (c *checkpoint) retire(watched map[string]seen) {
	var clean []string
	for path, last := range watched {
		if last.clean {
			clean = append(clean, path)
		}
	}
	if len(clean) <= cleanFiles {
		return
	}
	slices.SortFunc(clean, func(a, b string) int { return cmp.Or(cmp.Compare(watched[b].at, watched[a].at), cmp.Compare(a, b)) })
	for _, path := range clean[cleanFiles/2:] { // to half, so that most hooks have none to retire
		c.Delete(seenBucket, c.key+path)
		c.Delete(lineBucket, linesKey(c.key, path))
	}
}

// upkeep drops what has outlived its bounds.
func (t *Tracker) upkeep(r records) error {
	last := fields(r.Get(counterBucket, "upkeep"))
	if day, counter := last.number(), last.number(); day == t.today() && int64(r.last())-counter < upkeepEvery {
		return nil
	}
	if err := t.wanting(); err != nil {
		return err
	}
	r.Put(counterBucket, "upkeep", numbers(t.today(), int64(r.last())))
	t.dropVersions(r)
	for key, data := range r.Scan(conversationBucket, "") {
		if t.today()-first(data)/secondsPerDay > conversationDays && !strings.HasSuffix(key, "\x00") {
			r.Delete(conversationBucket, key)
		}
	}
	for key, data := range r.Scan(treeBucket, "") {
		state, _ := load[treeState](data)
		gitDir := filepath.FromSlash(state.GitDir)
		if !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(t.Base.StateDir, gitDir)
		}
		if _, err := os.Stat(gitDir); os.IsNotExist(err) && t.today()-state.Day > removedTreeDays {
			for file := range r.Scan(seenBucket, key) {
				r.Delete(seenBucket, file)
				r.Delete(lineBucket, linesKey(key, file[len(key):]))
			}
			r.Delete(treeBucket, key)
		}
	}
	return nil
}

// dropVersions drops whole days, the oldest first, and never today's.
func (t *Tracker) dropVersions(r records) {
	sizes := map[int64]int{}
	for key, data := range r.Scan(versionBucket, "") {
		sizes[first(data)] += len(key) + len(data)
	}
	oldest, total := t.today()-versionDays, 0
	days := slices.Sorted(maps.Keys(sizes))
	for _, day := range slices.Backward(days) {
		if total += sizes[day]; total > versionBytes {
			oldest = max(oldest, min(day+1, t.today()))
		}
	}
	if len(days) == 0 || days[0] >= oldest {
		return
	}
	for key, data := range r.Scan(versionBucket, "") {
		if first(data) < oldest {
			r.Delete(versionBucket, key)
		}
	}
}

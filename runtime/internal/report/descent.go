package report

import (
	"bufio"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/x7-code-line/x7/runtime/internal/content"
	"github.com/x7-code-line/x7/runtime/internal/count"
	"github.com/x7-code-line/x7/runtime/internal/exclude"
	"github.com/x7-code-line/x7/runtime/internal/git"
	"github.com/x7-code-line/x7/runtime/internal/lineage"
)

// A descent follows the lines that some commits wrote down to HEAD, each with a tag for its writer.
type descent struct {
	reader   *Reader
	history  *lineage.History
	taggers  map[string]*lineage.Tagger // taggers holds the commits whose lines are followed.
	writers  []Writer                   // writers holds the Writer of each tag. Lines without one are unknown.
	tags     map[Writer]lineage.Tag
	progress Progress

	// paths tells for each path met so far whether it may count, and ruledIn whether it does whatever its header says.
	paths, ruledIn map[string]bool
}

// Progress is told how far a stage of the work has come.
type Progress func(done, total int)

// A descent reports its progress in thousandths, since how much there is to compare is known only midway.
// These say where each of its stages ends.
const (
	commitsMeasured = 250
	commitsListed   = 350
	linesFollowed   = 1000
)

// between returns a Progress that takes p from one thousandth to another.
func (p Progress) between(from, to int) Progress {
	return func(done, total int) { p(from+(to-from)*done/max(total, done, 1), linesFollowed) }
}

func newDescent(r *Reader, progress Progress) *descent {
	return &descent{
		reader: r, history: lineage.NewHistory(), progress: progress,
		taggers: map[string]*lineage.Tagger{}, writers: []Writer{{}}, tags: map[Writer]lineage.Tag{},
		paths: map[string]bool{}, ruledIn: map[string]bool{},
	}
}

// followCommits has the lines followed of those selected commits that pick returns.
func (d *descent) followCommits(selection Selection, pick func([]*Commit) ([]*Commit, error)) error {
	size := d.reader.Size(selection.Range)
	progress := d.progress.between(0, commitsMeasured)
	return d.reader.Walk(selection, func(commits []*Commit, passed int) error {
		picked, err := pick(those(commits, func(c *Commit) bool { return !d.reader.cut[c.ID] }))
		for _, c := range picked {
			// Where two sides of a clean merge meet, a brace can seem to be new.
			if !c.isMerge() || additions(c.own) > 0 {
				d.taggers[strings.Clone(c.ID)] = d.newTagger(writersOf(c), selectedPaths(c))
			}
		}
		progress(passed, size)
		return err
	})
}

// selectedPaths returns the files that a commit has been cut down to, or nil if it is whole.
func selectedPaths(c *Commit) map[string]bool {
	if c.whole == nil {
		return nil
	}
	paths := map[string]bool{}
	for _, change := range c.changes {
		paths[strings.Clone(change.Path)] = true
	}
	return paths
}

// newTagger tags the lines in some files, or in all if only is nil.
func (d *descent) newTagger(w writers, only map[string]bool) *lineage.Tagger {
	return &lineage.Tagger{
		IsNew: func(place lineage.Place) bool { return w.lists(place.Path, place.Line) },
		Tag: func(place lineage.Place) lineage.Tag {
			if only != nil && !only[place.Path] {
				return 0
			}
			return d.tagOf(w.of(place.Path, place.Line))
		},
	}
}

func (d *descent) tagOf(writer Writer) lineage.Tag {
	if d.tags[writer] == 0 {
		d.tags[writer] = lineage.Tag(len(d.writers))
		d.writers = append(d.writers, writer)
	}
	return d.tags[writer]
}

// addCommits adds to the history the commits from the followed ones to HEAD. span is the range that they
// were selected from. It returns how many of the followed commits are not in HEAD's history.
func (d *descent) addCommits(span string) (unmerged int, err error) {
	d.reader.plumbing.stop()
	if len(d.taggers) == 0 {
		return 0, nil
	}
	ids, err := descendants(d.reader, span, func(id string) bool { return d.taggers[id] != nil })
	if err != nil {
		return 0, err
	}
	unmerged = len(d.taggers)
	done := 0
	differs := make([]server, runtime.GOMAXPROCS(0))
	for i := range differs {
		defer differs[i].stop()
	}
	for batch := range slices.Chunk(ids, batchSize) {
		changes, err := changesToAllParents(d.reader, differs, batch)
		if err != nil {
			return 0, err
		}
		err = d.ruleOn(pathsIn(slices.Concat(slices.Collect(maps.Values(changes))...)))
		if err != nil {
			return 0, err
		}
		for _, id := range batch {
			d.add(changes[id], d.taggers[id])
			if d.taggers[id] != nil {
				unmerged--
			}
		}
		done += len(batch)
		d.progress.between(commitsMeasured, commitsListed)(done, len(ids))
	}
	return unmerged, nil
}

// add leaves out the files that are excluded both before and after the change. They must have been ruled on.
func (d *descent) add(files [][]git.Change, tagger *lineage.Tagger) {
	mayCount := func(change git.Change) bool { return d.paths[change.Path] || d.paths[change.OldPath] }
	d.history.Add(slices.DeleteFunc(files, func(byParent []git.Change) bool { return !slices.ContainsFunc(byParent, mayCount) }), tagger)
}

func pathsIn(files [][]git.Change) []string {
	var paths []string
	for _, change := range slices.Concat(files...) {
		paths = append(paths, change.OldPath, change.Path)
	}
	return paths
}

// ruleOn finds out which of some paths their names or attributes exclude.
func (d *descent) ruleOn(paths []string) error {
	var fresh []string
	for _, path := range paths {
		if _, met := d.paths[path]; !met {
			path = strings.Clone(path)
			d.paths[path] = true
			fresh = append(fresh, path)
		}
	}
	rulings, err := count.Rulings(d.reader.tree, fresh)
	for path, ruling := range rulings {
		d.paths[path] = ruling != content.Excluded
		d.ruledIn[path] = ruling == content.Included
	}
	return err
}

// counts tells whether a file's lines count for anybody. Its path must have been ruled on.
func (d *descent) counts(path string, content []byte) bool {
	return d.ruledIn[path] || (d.paths[path] && !exclude.Generated(content))
}

// follow takes the lines through the history on every core, as far as some files.
func (d *descent) follow(tip []lineage.Version) (*lineage.Outcome, error) {
	options := lineage.FollowOptions{
		Tip:    slices.DeleteFunc(slices.Clone(tip), func(file lineage.Version) bool { return !d.paths[file.Path] }),
		Counts: d.counts, Progress: d.progress.between(commitsListed, linesFollowed),
	}
	cores := runtime.GOMAXPROCS(0)
	for range cores {
		blobs := d.reader.git.NewObjectReader(memoryLimits(cores)...)
		defer blobs.Close()
		options.Readers = append(options.Readers, wholeBlobs(d.reader.git.Root, blobs))
	}
	return d.history.Follow(options)
}

// wholeBlobs returns a reader for which a missing blob is an error, and one that is too large has no content.
func wholeBlobs(root string, blobs *git.ObjectReader) lineage.BlobReader {
	return func(ids []string, use func(i int, content []byte)) error {
		missing := ""
		err := blobs.Each(ids, git.MaxObject, func(i int, blob git.Object) {
			if blob.ID == "" {
				missing = ids[i]
			}
			if blob.TooLarge() {
				blob.Data = nil
			}
			use(i, blob.Data)
		})
		if err == nil && missing != "" {
			return fmt.Errorf("%s lacks the old version %.12s of a file, and x7 fetches nothing: in a partial clone, `git log --numstat` brings it", root, missing)
		}
		return err
	}
}

// descendants returns the commits of HEAD's history that are wanted or descend from one that is, parents first.
func descendants(r *Reader, span string, isWanted func(id string) bool) ([]string, error) {
	head, err := r.git.Commit("HEAD")
	if err != nil || head.ID == "" {
		return nil, err
	}
	revisions, err := r.revisions(span)
	if err != nil {
		return nil, err
	}
	// What the range leaves out cannot descend from what it holds, so git need not walk there.
	var newestFirst [][]string // Each is a commit and then its parents.
	inHead := map[string]bool{head.ID: true}
	err = r.plumbing.stream(nil, func(out *bufio.Reader) error {
		for {
			line, err := out.ReadString('\n')
			if err != nil {
				return err
			}
			ids := strings.Fields(line)
			if !inHead[ids[0]] {
				continue
			}
			delete(inHead, ids[0])
			newestFirst = append(newestFirst, ids)
			for _, parent := range ids[1:] {
				inHead[parent] = true
			}
		}
	}, append([]string{"rev-list", "--topo-order", "--parents", head.ID}, revisions...)...)

	var found []string
	descends := map[string]bool{}
	for _, ids := range slices.Backward(newestFirst) {
		if isWanted(ids[0]) || slices.ContainsFunc(ids[1:], func(parent string) bool { return descends[parent] }) {
			descends[ids[0]] = true
			found = append(found, ids[0])
		}
	}
	return found, err
}

// changesToAllParents returns, for each commit, the files that differ from every parent, each with its change to each.
// The servers share the work.
func changesToAllParents(r *Reader, differs []server, ids []string) (map[string][][]git.Change, error) {
	args := slices.Concat(memoryLimits(len(differs)), diffArgs(false), []string{"-M", "-c", "--combined-all-paths"})
	answers := make([][]string, len(differs))
	var group errgroup.Group
	for i := range differs {
		share := slices.Clone(ids[i*len(ids)/len(differs) : (i+1)*len(ids)/len(differs)])
		if len(share) == 0 {
			continue
		}
		group.Go(func() (err error) {
			answers[i], err = r.plumbing.askForFields(&differs[i], share, args)
			return err
		})
	}
	err := group.Wait()
	changes := map[string][][]git.Change{}
	for _, fields := range answers {
		for len(fields) > 0 {
			id := fields[0]
			changes[id], fields = git.ParseCombined(fields[1:])
		}
	}
	return changes, err
}

// filesIn returns the regular files of a commit or a tree, or those at some paths.
func filesIn(r *Reader, tree string, paths ...string) ([]lineage.Version, error) {
	out, err := r.git.Output(nil, append([]string{"ls-tree", "-r", "-z", tree, "--"}, paths...)...)
	var files []lineage.Version
	for entry := range strings.SplitSeq(string(out), "\x00") {
		about, path, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(about, "100") {
			files = append(files, lineage.Version{Path: path, Blob: strings.Fields(about)[2]}) // The mode and type come first.
		}
	}
	return files, err
}

package lineage

import (
	"slices"
	"sync"

	"github.com/x7-code-line/x7/runtime/internal/authorship"
)

// A BlobReader gives the content of each blob to use, in order. use does not keep it.
type BlobReader func(ids []string, use func(i int, content []byte)) error

// FollowOptions says how a History is followed.
type FollowOptions struct {
	Tip     []Version    // Tip lists the files in which lines are sought at the end.
	Readers []BlobReader // As many steps are compared at once as there are Readers.
	// Counts tells whether new lines in a file with this content are tagged. It is called from several goroutines.
	Counts   func(path string, content []byte) bool
	Progress func(done, total int)
}

// stepsAhead is how many comparisons may wait for their turn, for each reader.
const stepsAhead = 8

// Follow takes the tagged lines through all the commits. It may be called once.
//
// A comparison does not depend on the steps before it, so those that are likely to be needed run ahead on
// every reader. Only their results are applied in order.
func (h *History) Follow(options FollowOptions) (*Outcome, error) {
	outcome := &Outcome{tags: []Tag{0}, hosts: map[lineID]lineID{}, tip: map[string]*versionState{}}
	for _, file := range options.Tip {
		outcome.tip[file.Path] = h.use(file.Path, file.Blob)
	}
	h.versions = nil
	f := follower{counts: options.Counts, idle: make(chan BlobReader, len(options.Readers)), outcome: outcome, paths: map[string]bool{}}
	for _, reader := range options.Readers {
		f.idle <- reader
	}
	defer f.running.Wait()

	next := 0
	for i, s := range h.steps {
		for ; next < len(h.steps) && f.waiting < stepsAhead*len(options.Readers); next++ {
			f.startIfLikelyNeeded(h.steps[next])
		}
		err := f.take(s)
		if err != nil {
			return nil, err
		}
		h.steps[i] = nil
		options.Progress(i+1, len(h.steps))
	}
	return outcome, nil
}

type follower struct {
	counts  func(path string, content []byte) bool
	idle    chan BlobReader
	running sync.WaitGroup
	waiting int // waiting is how many steps have been started and not taken.
	// paths holds the files that have had tagged lines, or are about to.
	paths   map[string]bool
	outcome *Outcome
}

func (f *follower) startIfLikelyNeeded(s *step) {
	isFollowed := func(v *versionState) bool { return v != nil && f.paths[v.Path] }
	if s.tagger == nil && !s.changesAny(isFollowed) {
		return
	}
	for _, change := range s.changes {
		if change.after != nil && (s.tagger != nil || slices.ContainsFunc(change.before, isFollowed)) {
			f.paths[change.after.Path] = true
		}
	}
	if !s.onlyRenames() {
		f.start(s)
	}
}

func (f *follower) start(s *step) {
	s.result = make(chan comparedStep, 1)
	f.waiting++
	f.running.Go(func() {
		reader := <-f.idle
		s.result <- compareStep(s, reader, f.counts)
		f.idle <- reader
	})
}

// take gives their lines to the versions that a step makes.
func (f *follower) take(s *step) error {
	isNeeded := s.tagger != nil || s.changesAny((*versionState).hasTaggedLines)
	if isNeeded && s.result == nil && !s.onlyRenames() {
		f.start(s)
	}
	var compared comparedStep
	if s.result != nil {
		compared = <-s.result
		f.waiting--
	}
	if compared.err != nil {
		return compared.err
	}
	if isNeeded {
		f.outcome.apply(s, compared)
	}
	for _, change := range s.changes {
		if change.after.hasTaggedLines() {
			f.paths[change.after.Path] = true
		}
		change.after.release()
		for _, before := range change.before {
			before.release()
		}
	}
	return nil
}

// A comparedStep is a step's matching with each of its parents.
type comparedStep struct {
	byParent []matching
	counts   []bool // counts tells for each file whether its new lines are tagged.
	err      error
}

func compareStep(s *step, read BlobReader, counts func(path string, content []byte) bool) comparedStep {
	var wanted []*versionState
	for _, change := range s.changes {
		wanted = append(append(wanted, change.before...), change.after)
	}
	wanted = slices.DeleteFunc(wanted, func(v *versionState) bool { return v == nil })
	blobs := make([]string, len(wanted))
	for i, version := range wanted {
		blobs[i] = version.Blob
	}
	lines := map[*versionState][]authorship.Line{}
	contentCounts := map[*versionState]bool{}
	err := read(blobs, func(i int, content []byte) {
		lines[wanted[i]] = Split(content)
		contentCounts[wanted[i]] = s.tagger != nil && counts(wanted[i].Path, content)
	})
	if err != nil {
		return comparedStep{err: err}
	}

	var compared comparedStep
	files := make([]filePair, len(s.changes))
	for i, change := range s.changes {
		compared.counts = append(compared.counts, contentCounts[change.after])
		if change.after != nil {
			files[i] = filePair{path: change.after.Path, after: lines[change.after]}
		}
	}
	isNew := func(Place) bool { return false }
	if s.tagger != nil {
		isNew = s.tagger.IsNew
	}
	for parent := range s.changes[0].before {
		for i, change := range s.changes {
			files[i].before = lines[change.before[parent]]
			files[i].isAdded = change.before[parent] == nil
		}
		compared.byParent = append(compared.byParent, matchFiles(files, isNew))
	}
	return compared
}
